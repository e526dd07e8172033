-- The engine's own closures and stack frames that a script's data can hold. A save has them by name, never by their
-- place in the engine's code, so they outlast any change to it.
local funcinfo = require("jit.util").funcinfo

---@class ClosureKind
---@field name string
---@field upvalues string[] those that make it what it is
---@field types string[] of those
---@field make function takes their values
---@field read (fun(fn: function): ...)? gives them, if they are no upvalues of those names

---@class FrameKind
---@field name string
---@field count integer of its values, which are its parameters from the second, or its varargs if it has no others
---@field enter fun(inner: function, ...: any) calls `inner` from a frame like the saved one

local savable = {
  -- Both by name. A closure's is also under its prototype or its builtin's number, and a frame's under its function.
  ---@type table<any, ClosureKind>
  closures = {},
  ---@type table<any, FrameKind>
  frames = {},
  -- Functions that do nothing after a wait but return, and so need no frame.
  ---@type table<function, true>
  passing = {},
  -- Single values that no sandbox has, by name.
  named = {},
}

---@param sample function any closure of the kind
---@param parts string such as "thread:thread"
function savable.closure(name, sample, parts, make, read)
  local kind = { name = name, upvalues = {}, types = {}, make = make, read = read }
  for upvalue, type in parts:gmatch("([%w_]+):(%w+)") do
    table.insert(kind.upvalues, upvalue)
    table.insert(kind.types, type)
  end
  local info = funcinfo(sample)
  savable.closures[name], savable.closures[info.proto or info.ffid] = kind, kind
end

-- By default, `fn` itself takes the function that it calls first, and then its values.
function savable.frame(name, fn, count, enter)
  savable.frames[name] = { name = name, count = count, enter = enter or fn }
  savable.frames[fn] = savable.frames[name]
end

return savable
