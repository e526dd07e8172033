-- The page that rebinds keys. Each button is named after its control.
Script.RunOn("client")
local controls = require("game.lib.controls")

local M = {}

local function label(self)
  for control, key in pairs(controls.labels()) do
    Button.Get(self.object:Find(control)):SetLabel(Locale.Text("game.controls." .. control, { key = key }))
  end
end

local function pressed_key() return Input.GetPressed() end

-- With the focus, it alone sees the keys. It passes over the frame of the press that began it.
local function listen(self, button)
  Button.Get(button):SetLabel(Locale.Text("game.controls.prompt"))
  Input.SetFocus(self.object)
  Task.Wait()
  local key = Task.WaitUntil(pressed_key)
  if not Input.WasPressed("back") and not Input.WasPressed("pause") then controls.bind(button:GetName(), key) end
  label(self)
  Task.WaitUntil(function() return not Input.IsDown(key) end)
  Task.Wait()
  Input.SetFocus(nil)
end

local function on_pressed(self, button)
  if Input.GetFocus() then return end
  if button:HasTag("control") then return self.behavior:StartTask(listen, button) end
  if button:GetName() == "Reset" then Input.ResetBindings() end
  label(self)
end

function M.OnDisable(self)
  self.behavior:CancelAll()
  Input.SetFocus(nil)
end

function M.OnEnable(self)
  label(self)
  self.behavior:Subscribe("venus:pressed", on_pressed)
end

return M
