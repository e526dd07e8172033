-- The lists of `t:Record`. They are the test's own, so a save that is loaded does not take them back.
local GAME = require("venus.base.names").GAME
local instances = require("venus.base.instances")
local lifecycle = require("venus.behaviors.lifecycle")
local objects = require("venus.base.objects")
local python = require("venus.base.python")
local savable = require("venus.base.savable")
local schedule = require("venus.behaviors.schedule")
local services = require("venus.behaviors.services")
local test_thread = require("venus.tools.test_thread")
local types = require("venus.base.types")

local KEY = types.KEY

local recordings = {}

local function listener_of(number)
  return function(_, ...)
    local recording = test_thread.state.recordings[number]
    if recording then table.insert(recording.heard, { ... }) end
  end
end

savable.closure("recording", listener_of(), "number:number", listener_of)

local function listen(number)
  local script, recording = test_thread.script, test_thread.state.recordings[number]
  local slot = recording.object and recording.object[KEY]
  if not slot then
    slot = python.ask("create", false, "recorder", 0)
    python.ask("keep", slot, GAME)
  end
  -- A listener belongs to a behavior, so the test file serves as one that has no callbacks.
  script.callbacks = script.callbacks or {}
  local instance = instances.add(schedule.group(script, objects.is_ui(slot)), slot, true)
  lifecycle.sync(instance)
  local service = services.start(instance, "listener", listener_of(number))
  services.await_event(service, recording.name)
  recording.service = service.handle
end

function recordings.start(name, object)
  local all = test_thread.state.recordings
  all[#all + 1] = { name = name, object = object, heard = {} }
  listen(#all)
  return all[#all].heard
end

-- For those that began after the save which has been loaded was made.
function recordings.resume()
  for number, recording in ipairs(test_thread.state.recordings) do
    if recording.service[KEY] == 0 and (not recording.object or recording.object[KEY] ~= 0) then listen(number) end
  end
end

return recordings
