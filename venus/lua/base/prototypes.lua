-- Gives the prototypes of the functions that are written directly inside a function or a prototype.
local util = require("jit.util")

return function(outer)
  local list = {}
  for i = 1, util.funcinfo(outer).gcconsts do
    local constant = util.funck(outer, -i)
    if type(constant) == "proto" then list[#list + 1] = constant end
  end
  return list
end
