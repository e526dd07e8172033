-- A button with hover and press states. It needs a panel, and `fsm: idle` on its script entry.
-- Params: menu, the path of an object with a state machine, and opens, the state that a click asks it for.
local COLORS = { idle = Color.Hex("#3b4252"), hover = Color.Hex("#4c566a"), pressed = Color.Hex("#88c0d0") }

local M = {}

for state, color in pairs(COLORS) do
  M[state] = { enter = function(self) Panel.Get(self.object):SetColor(color) end }
end

local function show(self)
  local state = self.over and (self.held and "pressed" or "hover") or "idle"
  UIFsm.Request(self.object, state)
end

function M.OnPointerEnter(self) self.over = true; show(self) end
function M.OnPointerExit(self) self.over = false; show(self) end
function M.OnPointerDown(self) self.held = true; show(self) end
function M.OnPointerUp(self) self.held = false; show(self) end

-- A hidden button is told of no Exit or Up.
function M.OnDisable(self) self.over, self.held = false, false; show(self) end

function M.OnPointerClick(self, source)
  print(("%s clicked with %s"):format(self.object:GetName(), source))
  if self.menu then UIFsm.Request(assert(UIObject.Find(self.menu)), self.opens) end
end

return M
