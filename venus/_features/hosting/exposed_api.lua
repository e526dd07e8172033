-- The functions that the host has exposed.
local births = require("venus.base.births")
local calls = require("venus.limits.calls")
local classes = require("venus.base.classes")
local expect = require("venus.base.expect")
local blame = require("venus.base.blame")
local origin = require("venus.base.origin")
local python = require("venus.base.python")
local sandbox = require("venus.scripts.sandbox")
local stack = require("venus.base.stack")
local text_batch = require("venus.base.text_batch")
local wire = require("venus.base.wire")

local pcall, select, type = pcall, select, type
local LARGEST_WHOLE, HELD = 2 ^ 53, "held"

local exposed = {}

-- Python's type for a value that lupa hands over just as `wire` would: 1 for int, 2 for float and 3 for bool.
-- Any other makes the sum in `kinds_of` negative.
local function kind_of(value)
  if type(value) == "number" and value >= -LARGEST_WHOLE and value <= LARGEST_WHOLE then
    return value % 1 == 0 and 1 or 2
  end
  return type(value) == "boolean" and 3 or -1000
end

local function kinds_of(count, a, b, c, d)
  if count > 4 then return -1 end
  return (count > 0 and kind_of(a) or 0) + (count > 1 and 4 * kind_of(b) or 0)
    + (count > 2 and 16 * kind_of(c) or 0) + (count > 3 and 64 * kind_of(d) or 0)
end

local function finish(ok, result)
  calls.checkpoint()
  if not ok then blame.raise(result) end
  return (wire.decode(result))
end

-- The JIT cannot go on past a call to C that is made with `...`, so the numbers of arguments are spelt out.
local function call_quickly(name, quick, count, a, b, c, d)
  text_batch.close()
  local outer = origin.enter_host()
  local called, result
  if count == 0 then called, result = pcall(quick)
  elseif count == 1 then called, result = pcall(quick, a)
  elseif count == 2 then called, result = pcall(quick, a, b)
  elseif count == 3 then called, result = pcall(quick, a, b, c)
  else called, result = pcall(quick, a, b, c, d) end
  stack.leave_host(outer)
  if not called then python.unwind(result) end
  if result == HELD then return (finish(python.try("hosting.fetch", name))) end
  calls.checkpoint()
  return result
end

local function caller_of(name, quick)
  local takes = {} -- By the kinds of its arguments: whether they can go the quick way.
  return function(...)
    local count, a, b, c, d = select("#", ...), ...
    local kinds = kinds_of(count, a, b, c, d)
    calls.require_depth() -- The host may set off callbacks.
    calls.require_stack()
    if takes[kinds] and not births.open then return (call_quickly(name, quick, count, a, b, c, d)) end
    if kinds >= 0 and takes[kinds] == nil then takes[kinds] = python.ask("hosting.takes", name, ...) end
    calls.prepare(false)
    if expect.class_of(a) then expect.no_class(a) end
    local arguments = wire.encode_all(...)
    local outer = origin.enter_host()
    local ok, result = python.try("hosting.call", name, arguments)
    stack.leave_host(outer)
    result = finish(ok, result)
    if births.open then births.note(name, nil, result) end
    return result
  end
end

local function refuser_of(name)
  return function()
    blame.raise(('it is a job, so ask for it with self.behavior:Request("%s", {arguments}, fn)'):format(name))
  end
end

---@param name string "Shop.Buy", or a bare name
---@param quick userdata? Python's callable, which no script may ever get; nil for a job
function exposed.add(name, quick)
  local call = quick and caller_of(name, quick) or refuser_of(name)
  local owner, key = name:match("(.*)%.(.*)")
  classes.effects[call], sandbox.personal[call], sandbox.additions = "outside", true, sandbox.additions + 1
  if not owner then
    sandbox.functions[name], blame.members[call] = call, { name = name, key = name, class = {}, static = true }
    return
  end
  if not classes.all[owner] then classes.publish({ name = owner }) end
  classes.all[owner].statics[key] = call
  classes.register(classes.all[owner], "static", key, call)
end

return exposed
