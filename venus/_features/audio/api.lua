-- The Audio class, and what AudioSource has beyond its fields.
local calls = require("venus.limits.calls")
local component = require("venus.api.component")
local expect = require("venus.base.expect")
local python = require("venus.base.python")
local names = require("venus.base.names")
local origin = require("venus.base.origin")
local sandbox = require("venus.scripts.sandbox")
local Vector3 = require("venus.base.types").Vector3

---@class AudioSource : Component
local AudioSource, slot_of = component.extend("audio_source")

---Plays the clip from its beginning, even if it is playing. Warns if it has no clip or its object is not active.
function AudioSource:Play()
  local slot = slot_of(self)
  if slot ~= 0 then calls.warn(python.ask("audio.play_source", slot)) end
end

---Stops the clip, if it is playing.
function AudioSource:Stop()
  local slot = slot_of(self)
  if slot ~= 0 then python.ask("audio.stop_source", slot) end
end

sandbox.publish_bound("Audio", function(script)
  ---Sound that belongs to no object.
  ---@class Audio
  local Audio = {}

  ---Plays a clip once, to its end. It belongs to no object, and any number may overlap.
  ---@param clip ClipName
  ---@param volume number? from 0 to 1, and 1 by default
  ---@param bus string? "master" by default
  function Audio.PlayOneShot(clip, volume, bus)
    expect.string(1, clip)
    if volume ~= nil then expect.finite(2, volume) end
    if bus ~= nil then expect.string(3, bus) end
    python.ask("audio.play_one_shot", names.qualify(script.mod, clip), volume or 1, bus)
  end

  ---As `PlayOneShot`, but heard from a point in the world.
  ---@param clip ClipName
  ---@param position Vector3
  ---@param volume number? from 0 to 1, and 1 by default
  ---@param bus string? "master" by default
  ---@param range number? metres from the camera at which it has faded out; 30 by default
  function Audio.PlayAt(clip, position, volume, bus, range)
    expect.string(1, clip)
    expect.finite_vector(2, Vector3, position)
    local x, y, z = position.x, position.y, position.z
    if volume ~= nil then expect.finite(3, volume) end
    if bus ~= nil then expect.string(4, bus) end
    if range ~= nil then expect.finite(5, range) end
    python.ask("audio.play_at", names.qualify(script.mod, clip), x, y, z, volume or 1, bus, range)
  end

  ---Sets the volume of the sources on a bus, and of its one-shots from now on. "master" is over all the others.
  ---@param bus string
  ---@param volume number from 0 to 1
  function Audio.SetBusVolume(bus, volume)
    expect.string(1, bus)
    expect.finite(2, volume)
    python.ask("audio.set_bus_volume", bus, volume, origin.mod(script.mod))
  end

  ---A bus's own volume, which is 1 until it is set.
  ---@param bus string
  ---@return number
  function Audio.GetBusVolume(bus)
    expect.string(1, bus)
    return (python.ask("audio.bus_volume", bus))
  end

  return Audio
end)
