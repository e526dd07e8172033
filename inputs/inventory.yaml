# The sword goes to an empty slot. The shield is dropped on the sword, and goes home.
- { frame: 1, pointer: mouse, at: [160, 160], down: true }
- { frame: 2, pointer: mouse, at: [200, 220] }
- { frame: 3, pointer: mouse, at: [270, 270] }
- { frame: 4, pointer: mouse, down: false }
- { frame: 6, pointer: touch1, at: [270, 160], down: true }
- { frame: 7, pointer: touch1, at: [270, 270], down: false }
