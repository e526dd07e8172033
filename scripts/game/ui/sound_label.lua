-- Shows the sound setting on its button.
local sound = require("game.lib.sound")

Script.Param("label", "Label", { type = "object" })

local M = {}

function M.LateUpdate(self)
  local text = sound.is_on() and "Sound: on" or "Sound: off"
  if text ~= self.shown then Text.Get(self.label):SetText(text) end
  self.shown = text
end

return M
