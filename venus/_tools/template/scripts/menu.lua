-- The states of prefabs/menu.yaml. The widgets there write the settings that this reads.
local Menu = { playing = {}, paused = {}, settings = {}, rebinding = {} }

local function key_name()
  return Input.GetBindings("reverse")[1] or "nothing"
end

local function label_key(self, words)
  Button.Get(self.object:Find("Options/Key")):SetLabel("Turn back: " .. words)
end

local function go_back(_, fsm)
  if Input.WasPressed("menu") or Input.WasPressed("gamepad_b") then fsm:Pop() end
end

function Menu.OnCreate(self)
  self.behavior:Subscribe("venus:pressed", function(_, button)
    if button:GetName() == "Quit" then Application.Quit() end
  end)
end

function Menu.playing.enter()
  UI.Select(nil) -- Or Space would press the menu's button too.
  Time.SetPaused(false)
  Time.SetTimeScale(Prefs.Get("speed", 1))
  local hint = UIObject.Find("Hint")
  if not hint then return end
  hint:SetActive(Prefs.Get("hints", true))
  Text.Get(hint):SetText(("Press %s to turn them back"):format(key_name()))
end

function Menu.playing.update(_, fsm)
  if Input.WasPressed("menu") then fsm:Push("paused") end
end

function Menu.paused.enter()
  Time.SetPaused(true)
end

function Menu.settings.enter(self)
  label_key(self, key_name())
end

Menu.paused.update, Menu.settings.update = go_back, go_back

-- While a script has the focus, widgets ignore keys.
function Menu.rebinding.enter(self)
  label_key(self, "press a key")
  Input.SetFocus(self.object)
end

function Menu.rebinding.update(_, fsm, _, time, dt)
  local key = time > dt and Input.GetPressed() -- Not the one that pressed the button.
  if not key then return end
  if not Input.WasPressed("menu") then Input.Bind("reverse", { key }) end
  fsm:Pop()
end

function Menu.rebinding.exit()
  Input.SetFocus(nil)
end

return Menu
