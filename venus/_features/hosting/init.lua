-- What `_scripting/extensions.py` asks for.
local blame = require("venus.base.blame")
local component = require("venus.api.component")
local GAME = require("venus.base.names").GAME
local objects = require("venus.base.objects")
local patching = require("venus.tools.patching")
local profile = require("venus.limits.profile")
local scripts = require("venus.scripts.scripts")
local stack = require("venus.base.stack")
local types = require("venus.base.types")

local questions = { add_component = component.add, profile = profile.rows, set_profiling = profile.switch }
for name, question in pairs(patching) do questions[name] = question end

function questions.engine_types()
  local names = {}
  for name in pairs(types.named) do names[#names + 1] = name end
  return names
end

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

return { questions = questions }
