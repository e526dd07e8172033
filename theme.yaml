# The look of the widgets in scenes/game.yaml. Other scenes keep the built-in one.
styles:
  ember:
    default:
      normal: { color: "#463670", text_color: "#fff4e0", accent_color: "#ffb02e", font_size: 22, corner_radius: 12 }
      selected: { sound: game/select }
    button:
      selected: { color: "#ffb02e", text_color: "#231a3a", accent_color: "#fff4e0" }
      pressed: { color: "#ffd166", text_color: "#231a3a", sound: game/select }
