# A press that slides off and is no click, then a real one.
- { frame: 1, pointer: mouse, at: [640, 360] }
- { frame: 2, pointer: mouse, down: true }
- { frame: 3, pointer: mouse, at: [10, 10] }
- { frame: 4, pointer: mouse, down: false }
- { frame: 5, pointer: mouse, at: [640, 360], down: true }
- { frame: 6, pointer: mouse, down: false }
