-- The functions that the host has exposed.
local calls = require("venus.calls")
local classes = require("venus.classes")
local expect = require("venus.expect")
local blame = require("venus.blame")
local host = require("venus.host")
local sandbox = require("venus.sandbox")
local wire = require("venus.wire")

local exposed = {}

---@param name string "Shop.Buy", or a bare name
function exposed.add(name)
  local function call(...)
    if expect.class_of((...)) then expect.no_class((...)) end
    calls.prepare(true) -- The host may set off callbacks.
    local ok, result = host.try("exposed", name, wire.encode_all(...))
    calls.checkpoint()
    if not ok then blame.raise(result) end
    return (wire.decode(result))
  end

  local owner, key = name:match("(.*)%.(.*)")
  if not owner then
    sandbox.functions[name], blame.members[call] = call, { name = name, key = name, class = {}, static = true }
    return
  end
  if not classes.all[owner] then classes.publish({ name = owner }) end
  classes.all[owner].statics[key] = call
  classes.register(classes.all[owner], "static", key, call)
end

return exposed
