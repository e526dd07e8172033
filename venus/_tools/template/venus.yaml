title: My game
main_scene: main
version: 0.1.0

# Names for Input, each with the keys and buttons that set it off.
actions:
  reverse: [space, gamepad_a]
  menu: [escape, gamepad_start]
