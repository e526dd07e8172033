title: Ember Isle
icon: game/ember.png
main_scene: game
version: 1.0.0

# The actions of scenes/game.yaml.
actions:
  move_x: { negative: [a, left, gamepad_left], positive: [d, right, gamepad_right, left_stick_x] }
  move_y: { negative: [s, down, gamepad_down], positive: [w, up, gamepad_up, left_stick_y] }
  jump: [space, gamepad_a]
  fire: [f, j, mouse_left, gamepad_x, right_trigger]
  pause: [escape, p, gamepad_start]
  confirm: [enter, keypad_enter, gamepad_a]
  back: [gamepad_b]
  menu_up: [w, up, gamepad_up]
  menu_down: [s, down, gamepad_down]
