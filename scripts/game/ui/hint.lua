-- Names the keys, as they are bound.
Script.RunOn("client")
local controls = require("game.lib.controls")

return {
  OnEnable = function(self) Text.Get(self.object):SetText(Locale.Text("game.hud.hint", controls.labels())) end,
}
