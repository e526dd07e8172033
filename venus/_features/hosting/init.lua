-- Plugs the host's functions, jobs and components into the engine.
require("venus.features.hosting.jobs_api")
local blame = require("venus.base.blame")
local component = require("venus.api.component")
local exposed = require("venus.features.hosting.exposed_api")
local GAME = require("venus.base.names").GAME
local hiding = require("venus.features.hosting.hiding")
local jobs = require("venus.features.hosting.jobs")
local objects = require("venus.base.objects")
local scripts = require("venus.scripts.scripts")
local services = require("venus.behaviors.services")
local stack = require("venus.base.stack")

services.kinds.request = { restore = jobs.cancel_later }

local questions = { add_component = component.add, hide = hiding.hide }

-- A mod can hand its function to one of the game's behaviors, and must not pass for the game by that.
local function acting_script(frame)
  if frame.script.mod ~= GAME then return frame.script end
  local places = blame.trace()
  places[#places + 1] = blame.start_of(frame.fn, frame.script)
  for _, place in ipairs(places) do
    if scripts.at(place.file).mod ~= GAME then return scripts.at(place.file) end
  end
  return frame.script
end

function questions.caller()
  local frame = stack.top()
  if not frame then return nil end
  local script, instance = acting_script(frame), stack.instance_of(frame)
  return { mod = script.mod, script = script.name, object = instance and objects.handle(instance.slot) or nil }
end

return { tick = jobs.deliver, questions = questions, entries = { expose = exposed.add } }
