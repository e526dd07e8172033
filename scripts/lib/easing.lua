-- A module: any script gets this one table from require("lib.easing").
local easing = {}

-- Goes from 0 to 1 and back in each whole unit of `t`, slowing at both ends.
function easing.there_and_back(t)
  return 0.5 - 0.5 * math.cos(2 * math.pi * t)
end

return easing
