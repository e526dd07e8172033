-- What Animator has beyond its fields.
local blame = require("venus.base.blame")
local component = require("venus.api.component")
local expect = require("venus.base.expect")
local options = require("venus.base.options")
local python = require("venus.base.python")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

local results, Vector3, Quaternion = python.results, types.Vector3, types.Quaternion
local play, get_clip = python.quick("animation.play"), python.quick("animation.clip")
local get_time = python.quick("animation.time")
local bone_position, bone_rotation = python.quick("animation.bone_position"), python.quick("animation.bone_rotation")
local checked = options.checker(2, { "fade", "loop" })

-- No clip or bone has a name as long as one that is cut.
local function text(name)
  return (python.text(string.sub(name, 1, python.LONGEST_TEXT)))
end

---@class Animator : Component
local Animator, slot_of = component.extend("animator")

---Begins a clip of the object's model. If that one is already playing, nothing changes.
---@param clip string
---@param how { fade: number?, loop: boolean? }? the seconds of the cross-fade, 0 by default; it loops by default
function Animator:Play(clip, how, ...)
  local slot = slot_of(self)
  expect.string(1, clip)
  how = checked(how)
  local fade, loop = rawget(how, "fade"), rawget(how, "loop")
  if type(fade) ~= "nil" and not (type(fade) == "number" and fade >= 0 and fade < math.huge) then
    blame.raise("fade must be a number of seconds, 0 or more, got "
      .. (type(fade) == "number" and tostring(fade) or types.describe(fade)))
  elseif type(loop) ~= "nil" and type(loop) ~= "boolean" then
    blame.raise("loop must be true or false, got " .. types.describe(loop))
  end
  if slot ~= 0 then play(slot, fade or 0, loop == false and 0 or 1, text(clip)) end
end

---Stops the clip and any fade, and holds the pose.
function Animator:Stop(...)
  local slot = slot_of(self)
  if slot ~= 0 then python.ask("animation.stop", slot) end
end

---The clip that is playing, or that has ended and holds its last pose.
---@return string? # nil before the first, and after `Stop`
function Animator:GetClip(...)
  local slot = slot_of(self)
  if slot == 0 then return nil end
  return (get_clip(slot))
end

---How far that clip has come, in its own seconds. It wraps in a loop.
---@return number
function Animator:GetTime(...)
  local slot = slot_of(self)
  if slot == 0 then return nil end
  get_time(slot)
  return results[1]
end

---The length in seconds of each of the model's clips, by its name.
---@return table<string, number>
function Animator:GetClips(...)
  local slot = slot_of(self)
  if slot == 0 then return nil end
  return (wire.decode(python.ask("animation.clips", slot)))
end

---Where a node of the model is in the world.
---@param name string
---@return Vector3
function Animator:GetBonePosition(name, ...)
  local slot = slot_of(self)
  expect.string(1, name)
  if slot == 0 then return nil end
  bone_position(slot, text(name))
  return (Vector3(results[1], results[2], results[3]))
end

---How a node of the model is turned in the world.
---@param name string
---@return Quaternion
function Animator:GetBoneRotation(name, ...)
  local slot = slot_of(self)
  expect.string(1, name)
  if slot == 0 then return nil end
  bone_rotation(slot, text(name))
  return (Quaternion(results[1], results[2], results[3], results[4]))
end
