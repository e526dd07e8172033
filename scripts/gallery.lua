-- The little that the gallery of widgets does beyond its scene.
local M = { browsing = { enter = function() end }, asking = {} }

local function say(self, words)
  Text.Get(self.object:Find("Page/Status")):SetText(words)
  print(words)
end

local function label_levels(self)
  for number, row in ipairs(self.rows:GetChildren()) do
    Button.Get(row):SetLabel(Locale.Text("gallery.level", { number = number }))
  end
end

local function pressed(self, button)
  if button:GetName() == "Quit" then Application.Quit() end
  say(self, "pressed " .. button:GetName())
end

local function changed(self, widget, value)
  local name = widget:GetName()
  if name == "Language" then
    Locale.Set(value)
  elseif name == "Volume" then
    self.behavior:Tween(Progress.Get(widget:GetParent():Find("Meter")), { value = value }, 0.4, { ease = "out_cubic" })
  end
  if name ~= "List" then say(self, ("%s is %s"):format(name, tostring(value))) end
end

local function dropped(self, slot, gem)
  local other = slot:GetChildren()[1]
  if other then other:SetParent(gem:GetParent(), false) end
  gem:SetParent(slot, false)
  say(self, ("%s is in %s"):format(gem:GetName(), slot:GetName()))
end

function M.OnCreate(self)
  self.rows = self.object:Find("Page/Columns/Levels/List/Rows")
  for number = 1, 20 do
    local row = UIObject.Create("Level " .. number, self.rows)
    row:SetWidth("fill")
    row:SetHeight("auto")
    Button.Attach(row)
  end
  label_levels(self)
  Dropdown.Get(self.object:Find("Page/Columns/Settings/Language")):SetValue(Locale.Get())

  self.behavior:Subscribe("venus:pressed", pressed)
  self.behavior:Subscribe("venus:changed", changed)
  self.behavior:Subscribe("venus:dropped", dropped)
  self.behavior:Subscribe("venus:submitted", function(_, _, name) say(self, "hello, " .. name) end)
  self.behavior:Subscribe("venus:language_changed", label_levels)
end

function M.asking.update(_, fsm)
  if Input.WasPressed("escape") or Input.WasPressed("gamepad_b") then fsm:Pop() end
end

return M
