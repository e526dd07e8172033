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
