-- `Behavior:Request`.
local behavior = require("venus.api.behavior")
local classes = require("venus.base.classes")
local expect = require("venus.base.expect")
local jobs = require("venus.features.hosting.jobs")
local services = require("venus.behaviors.services")

---@class Behavior
local Behavior = behavior.methods

local instance_of, can_start = behavior.instance_of, behavior.can_start

---Has the host run one of its jobs on a worker thread. `fn(self, result, error)` comes at the start of a later frame.
---@param name JobName
---@param arguments any[]?
---@param fn fun(self: table, result: any, error: string?)
---@return ServiceHandle
function Behavior:Request(name, arguments, fn)
  local instance = instance_of(self)
  expect.string(1, name)
  if type(arguments) ~= "table" and type(arguments) ~= "nil" then expect.wrong(2, "a list of arguments", arguments) end
  expect.callback(3, fn)
  return can_start(instance, false) and jobs.request(instance, name, arguments, fn).handle or services.STALE
end

classes.effects[Behavior.Request] = "acts"
