# The player waits to be seen, then runs away.
- { frame: 150, key: down, down: true }
- { frame: 240, key: down, down: false }
