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

game:
  menu:
    play: Play
    continue: Continue
    settings: Settings
    quit: Quit
    skip: Skip
    resume: Resume
    save: Save
    restart: Restart
    title: Title screen
    again: Play again
    controls: Controls
    reset: Reset the keys
    back: Back
  title:
    heading: Ember Isle
    note: Gather the embers. Light the beacon.
    failed: The save could not be loaded.
  intro:
    beacon: The beacon has gone out, and its gate has swung shut.
    embers: Its six embers lie scattered, and the gloom is stirring.
    keeper: Bring them home, keeper.
  hud:
    gather: "Gather the embers: {count} of {total}"
    light: The gate is open. Light the beacon!
    out: Your light is out. Hold on!
    hint: "{up} {left} {down} {right}  move   ·   {jump}  jump   ·   {fire}  fire   ·   Esc  pause"
  paused:
    heading: Paused
    note: The night can wait.
    saved: Saved.
    continued: Welcome back.
    failed: The game could not be saved.
  settings:
    heading: Settings
    sound: Sound
    effects: Effects
    ambience: Wind and waves
    fullscreen: Fullscreen
  languages: { en: English, de: Deutsch }
  controls:
    heading: Controls
    up: "Up: {key}"
    down: "Down: {key}"
    left: "Left: {key}"
    right: "Right: {key}"
    jump: "Jump: {key}"
    fire: "Fire: {key}"
    prompt: Press a key, or Esc
  key: "{key, select, space {Space} enter {Enter} left_shift {Shift} left_ctrl {Ctrl} up {↑} down {↓} left {←} right {→}
    mouse_left {Left click} mouse_right {Right click} other {{name}}}"
  won:
    heading: Beacon lit!
    note: "Time {time, number, ::.0} s   ·   Best {best, number, ::.0} s"
  lost:
    heading: Lights out
    note: The gloom has the isle, for now.
