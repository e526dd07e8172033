-- Keeps one of its active children selected, and lets keys and gamepads choose and press it.
local sound = require("game.lib.sound")

Script.Param("card", "..", { type = "object", doc = "What grows to hold the buttons" })

local M = {}

local function buttons(self)
  local list = {}
  for _, child in ipairs(self.object:GetChildren()) do
    if child:IsActive() then table.insert(list, child) end
  end
  return list
end

local function choose(self, chosen)
  for index, button in ipairs(buttons(self)) do
    if button == chosen then self.index = index end
    UIFsm.Request(button, button == chosen and "selected" or "idle")
  end
end

-- Gives -1 for up, 1 for down, or 0. A stick has no presses one way only, so it steps as it passes halfway.
local function read_step(self)
  local stick, before = Input.Axis("left_stick_y"), self.stick
  self.stick = stick
  if Input.WasRepeated("menu_up") or stick > 0.5 and before <= 0.5 then return -1 end
  if Input.WasRepeated("menu_down") or stick < -0.5 and before >= -0.5 then return 1 end
  return 0
end

local function fit_card(self, list)
  local pitch = list[1]:GetSize().y + Stack.Get(self.object):GetSpacing()
  self.card:SetSize(Vector2.new(self.card:GetSize().x, self.object:GetLocalPosition().y + #list * pitch + 28))
end

function M.OnEnable(self)
  fit_card(self, buttons(self))
  self.index, self.stick = nil, Input.Axis("left_stick_y")
end

function M.Update(self)
  local list, step = buttons(self), read_step(self)
  -- OnEnable is too early for this: the buttons start after their parent, and have no machines until then.
  if not list[self.index] then choose(self, list[1]) end
  if Input.WasPressed("confirm") then
    list[self.index]:Fire("OnPointerClick", "keys")
  elseif step ~= 0 then
    choose(self, list[(self.index - 1 + step) % #list + 1])
    sound.play("game/select", 0.3)
  end
end

-- A save is made with Save selected.
local function on_loaded(self) self.index = nil end

function M.OnCreate(self)
  self.behavior:Subscribe("hovered", choose)
  self.behavior:Subscribe("game:continued", on_loaded)
end

return M
