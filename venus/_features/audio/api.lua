-- The Audio class, and what AudioSource has beyond its fields.
local calls = require("venus.limits.calls")
local component = require("venus.api.component")
local expect = require("venus.base.expect")
local python = require("venus.base.python")
local names = require("venus.base.names")
local sandbox = require("venus.scripts.sandbox")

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
  function Audio.PlayOneShot(clip, volume)
    expect.string(1, clip)
    if volume ~= nil then expect.finite(2, volume) end
    python.ask("audio.play_one_shot", names.qualify(script.mod, clip), volume or 1)
  end

  return Audio
end)
