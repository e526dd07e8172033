gallery:
  title: Bedienelemente
  help: Maus, Finger, Pfeiltasten mit Tabulator und Eingabetaste oder ein Gamepad.
  settings: Einstellungen
  name: Dein Spielername
  languages: { en: English, de: Deutsch }
  music: Hintergrundmusik
  music_tip: Eine Kurzbeschreibung wartet eine halbe Sekunde, bricht um und bleibt auf dem Bildschirm.
  hints: Einsteigerhinweise anzeigen
  volume: Gesamtlautstärke
  levels: Spielabschnitte
  level: Spielabschnitt {number}
  bag: Ausrüstungsgegenstände
  gem_tip: Ziehe ihn in ein anderes Fach, oder nimm ihn mit der Eingabetaste auf.
  sell: Sämtliche Gegenstände verkaufen
  leave: Verlassen
  question: Möchtest du die Bedienelementeübersicht wirklich verlassen?
  stay: Hierbleiben
  quit: Beenden

game:
  menu:
    play: Spielen
    continue: Fortsetzen
    settings: Einstellungen
    quit: Beenden
    skip: Überspringen
    resume: Weiter
    save: Speichern
    restart: Neu beginnen
    title: Hauptmenü
    again: Noch einmal
    controls: Steuerung
    reset: Tasten zurücksetzen
    back: Zurück
  title:
    heading: Glutinsel
    note: Sammle die Glut. Entzünde das Leuchtfeuer.
    failed: Der Spielstand ließ sich nicht laden.
  intro:
    beacon: Das Leuchtfeuer ist erloschen und sein Tor ist zugefallen.
    embers: Seine sechs Glutsteine liegen verstreut, und die Düsternis regt sich.
    keeper: Bring sie heim, Wächter.
  hud:
    gather: "Sammle die Glut: {count} von {total}"
    light: Das Tor ist offen. Entzünde das Feuer!
    out: Dein Licht ist aus. Halte durch!
    hint: "{up} {left} {down} {right}  laufen   ·   {jump}  springen   ·   {fire}  schießen   ·   Esc  Pause"
  paused:
    heading: Pause
    note: Die Nacht kann warten.
    saved: Gespeichert.
    continued: Willkommen zurück.
    failed: Das Spiel ließ sich nicht speichern.
  settings:
    heading: Einstellungen
    sound: Ton
    effects: Effekte
    ambience: Wind und Wellen
    fullscreen: Vollbild
  languages: { en: English, de: Deutsch }
  controls:
    heading: Steuerung
    up: "Hoch: {key}"
    down: "Runter: {key}"
    left: "Links: {key}"
    right: "Rechts: {key}"
    jump: "Springen: {key}"
    fire: "Schießen: {key}"
    prompt: Drücke eine Taste oder Esc
  key: "{key, select, space {Leertaste} enter {Eingabe} left_shift {Umschalt} left_ctrl {Strg} up {↑} down {↓} left {←} right {→}
    mouse_left {Linksklick} mouse_right {Rechtsklick} other {{name}}}"
  won:
    heading: Es leuchtet!
    note: "Zeit {time, number, ::.0} s   ·   Bestzeit {best, number, ::.0} s"
  lost:
    heading: Licht aus
    note: Die Insel gehört der Düsternis, vorerst.
