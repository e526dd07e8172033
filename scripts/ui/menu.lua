-- A menu with a state for each page. Each page is the child that is named like its state.
local M = {}

local function page(name)
  return {
    enter = function(self, _, data)
      data.page = self.object:Find(name)
      data.page:SetActive(true)
      print("showing " .. name)
    end,
    update = function(_, fsm)
      if Input.WasPressed("escape") then fsm:Request("main") end
    end,
    exit = function(_, _, data) data.page:SetActive(false) end,
  }
end

M.main, M.settings, M.terms = page("main"), page("settings"), page("terms")

-- The dialog refuses to close until its box is ticked.
function M.terms.can_transition(self)
  local agreed = Behavior.Get(self.object:Find("terms/Agree"), "ui/checkbox"):GetSelf().ticked
  if not agreed then print("tick the box first") end
  return agreed
end

return M
