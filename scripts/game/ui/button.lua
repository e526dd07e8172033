-- A menu's button. It is labelled with its object's name, and emits an event. Start it with `fsm: idle`.
local sound = require("game.lib.sound")

Script.Param("event", "menu:play", { doc = "What a press emits" })

local INK, PAPER = Color.Hex("#231a3a"), Color.Hex("#fff4e0")
local SHADE, EMBER = Color.Hex("#ffffff1f"), Color.Hex("#ffb02e")

local M = { idle = {}, selected = {} }

local function paint(self, fill, letters, scale)
  Panel.Get(self.object):SetColor(fill)
  Text.Get(self.label):SetColor(letters)
  self.object:SetLocalScale(scale)
end

function M.idle.enter(self) paint(self, SHADE, PAPER, 1) end
function M.selected.enter(self) paint(self, EMBER, INK, 1.04) end

function M.OnCreate(self)
  self.label = self.object:Find("Label")
  Text.Get(self.label):SetText(self.object:GetName())
end

function M.OnPointerEnter(self)
  Events.Send(self.object:GetParent(), "hovered", self.object)
end

function M.OnPointerClick(self)
  Events.Emit(self.event)
  sound.play("game/select", 0.6) -- Afterwards, since the event may turn the sound on or off.
end

return M
