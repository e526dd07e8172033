-- A line to type in. A click gives it the keyboard, and Enter hands that back. It needs a text.
local M = {}

local function show(self)
  Text.Get(self.object):SetText(self.value .. (Input.GetFocus() == self.object and "|" or ""))
end

function M.OnCreate(self)
  self.value = self.value or ""
  show(self)
end

function M.OnPointerClick(self)
  Input.SetFocus(self.object)
end

function M.Update(self)
  if Input.GetFocus() == self.object then
    self.value = self.value .. Input.GetText()
    -- A character may be several bytes.
    if Input.WasRepeated("backspace") and self.value ~= "" then
      self.value = self.value:sub(1, utf8.offset(self.value, -1) - 1)
    end
    if Input.WasPressed("enter") then
      Input.SetFocus(nil)
      print(("%s: %s"):format(self.object:GetName(), self.value))
    end
  end
  show(self)
end

return M
