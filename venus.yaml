title: Ember Isle
icon: game/icon.png
main_scene: game
version: 2.0.0

# The layers and the actions of scenes/game.yaml.
layers: [world, keeper, enemy, shot, trigger]
actions:
  move_x: { negative: [a, left, gamepad_left], positive: [d, right, gamepad_right, left_stick_x] }
  move_y: { negative: [s, down, gamepad_down], positive: [w, up, gamepad_up, left_stick_y] }
  jump: [space, gamepad_a]
  fire: [f, j, mouse_left, gamepad_x, right_trigger]
  pause: [escape, p, gamepad_start]
  back: [escape, gamepad_b]
