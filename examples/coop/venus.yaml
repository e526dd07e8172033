# A co-operative scene for two. One player stands on a plate, so that the other can pass the gate.
title: Two at the Gate
main_scene: main
network: { player: hero, max_players: 4 }

actions:
  move_x: { negative: [a, left], positive: [d, right, left_stick_x] }
  move_y: { negative: [s, down], positive: [w, up, left_stick_y] }
  jump: [space, gamepad_a]
  use: [e, gamepad_x]
