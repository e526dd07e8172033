-- Plugs the host's functions, jobs and components into the engine.
require("venus.features.hosting.jobs_api")
local component = require("venus.api.component")
local exposed = require("venus.features.hosting.exposed_api")
local hiding = require("venus.features.hosting.hiding")
local jobs = require("venus.features.hosting.jobs")
local objects = require("venus.base.objects")
local services = require("venus.behaviors.services")
local stack = require("venus.base.stack")

services.kinds.request = { restore = jobs.cancel_later }

local questions = { add_component = component.add, hide = hiding.hide }

function questions.caller()
  local frame = stack.top()
  if not frame then return nil end
  local script, instance = frame.chooser or frame.script, stack.instance_of(frame)
  return { mod = script.mod, script = script.name, object = instance and objects.handle(instance.slot) or nil }
end

return { tick = jobs.deliver, questions = questions, entries = { expose = exposed.add } }
