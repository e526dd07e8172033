gallery:
  title: Widgets
  help: Use the mouse, a finger, the arrows with Tab and Enter, or a gamepad.
  settings: Settings
  name: Your name
  languages: { en: English, de: Deutsch }
  music: Music
  music_tip: A tooltip waits half a second, wraps, and stays on the screen.
  hints: Show hints
  volume: Volume
  levels: Levels
  level: Level {number}
  bag: Bag
  gem_tip: Drag it to another slot, or press Enter to pick it up.
  sell: Sell everything
  leave: Leave
  question: Leave the gallery?
  stay: Stay
  quit: Quit
