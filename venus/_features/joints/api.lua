-- The method that a joint has beyond its fields.
local component = require("venus.api.component")
local python = require("venus.base.python")

local results, value = python.results, python.quick("joints.value")

---@class Joint : Component
local Joint, joint_slot = component.extend("joint")

---A hinge's angle in degrees, a slider's travel, or how far a spring's or rope's ends have parted. It starts at 0.
---@return number
function Joint:GetValue()
  local slot, row = joint_slot(self)
  if slot == 0 then return nil end
  value(row)
  return results[1]
end
