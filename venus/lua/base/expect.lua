-- Argument checks. Hot functions test their arguments in line, and come here only to raise.
local ffi = require("ffi")
local blame = require("venus.base.blame")
local stack = require("venus.base.stack")
local types = require("venus.base.types")

local istype, type, huge, KEY = ffi.istype, type, math.huge, types.KEY
local MOST_ARGUMENTS = 200

local expect = {
  -- The class behind each class table's metatable.
  ---@type table<table, Class>
  classes = {},
  MOST_ARGUMENTS = MOST_ARGUMENTS,
}

---@return Class?
function expect.class_of(value)
  return type(value) == "table" and expect.classes[debug.getmetatable(value)] or nil
end

-- Raises if `value` is a class table, which is what a colon after a class's name passes.
function expect.no_class(value)
  local member, colon = blame.call_site()
  if member and expect.class_of(value) == member.class then
    local class = member.class
    if not member.static then
      blame.raise(("this is a method, and it was called on the class; get the %s first, as in %s:%s(...)")
        :format(class.name, class.example, member.key))
    elseif colon then
      blame.raise(('call it with ".", not ":", as in %s.%s(...)'):format(class.name, member.key))
    end
  end
end

-- `position` counts as the script wrote the call: a method's receiver is 0.
function expect.wrong(position, expected, value)
  local member, colon = blame.call_site()
  local got = types.describe(value)
  local frame = stack.top()
  if member and frame and blame.members[frame.fn] == member and position <= 1 and type(value) == "table" then
    blame.raise("a callback is given self first, which this does not take; wrap it, as in function() ... end")
  end
  if position <= 1 then expect.no_class(value) end
  if position == 0 then
    blame.raise(('call it with ":", not ".", as in %s:%s(...); it got %s in place of %s')
      :format(member and member.class.example or "object", member and member.key or "Method", got, expected))
  end
  -- A function that is also a method counts its receiver as 1.
  local dual = member and member.static and member.method
  -- With a dot for a colon the arguments move up one: `a.Dot(b)` lacks its last, and `a.Lerp(b, t)` has `t` for `b`.
  local shifted = value == nil or position == 2 and type(value) == "number" and dual and member.arity > 2
  local advice = dual and not colon and shifted and '; as a method it takes ":", not "."' or ""
  blame.raise(("argument %d must be %s, got %s%s")
    :format(dual and colon and position - 1 or position, expected, got, advice))
end

local wrong = expect.wrong

-- The index in the handle that a method was called on; 0 if it is stale.
function expect.receiver(ctype, expected, handle)
  if not istype(ctype, handle) then wrong(0, expected, handle) end
  return handle[KEY]
end

-- The slot of a GameObject or a UIObject; 0 if it is stale.
function expect.object(position, value)
  if not (istype(types.GameObject, value) or istype(types.UIObject, value)) then
    wrong(position, "a GameObject or a UIObject", value)
  end
  return value[KEY]
end

function expect.number(position, value)
  if type(value) ~= "number" then wrong(position, "a number", value) end
end

function expect.finite(position, value)
  expect.number(position, value)
  if not (value > -huge and value < huge) then
    blame.raise(("argument %d must be finite, got %s"):format(position, value))
  end
end

-- For a Vector2 or a Vector3.
function expect.finite_vector(position, ctype, v)
  if not istype(ctype, v) then wrong(position, types.describe(ctype()), v) end
  if v.x * 0 + v.y * 0 + (istype(types.Vector3, v) and v.z * 0 or 0) ~= 0 then
    blame.raise(("argument %d must be finite, got %s"):format(position, tostring(v)))
  end
end

function expect.string(position, value)
  if type(value) ~= "string" then wrong(position, "a string", value) end
end

function expect.callback(position, value)
  if type(value) ~= "function" then wrong(position, "a function", value) end
  blame.note_callback(value)
end

function expect.boolean(position, value)
  if type(value) ~= "boolean" then wrong(position, "true or false", value) end
end

-- Unpacks a list of arguments, which may be nil or hold nils.
function expect.arguments(position, list)
  local last = 0
  for key in next, list or {} do
    if type(key) ~= "number" or key % 1 ~= 0 or key < 1 or key > MOST_ARGUMENTS then
      blame.raise(("argument %d must be a list of up to %d arguments; to pass one table, wrap it: { { ... } }")
        :format(position, MOST_ARGUMENTS))
    end
    last = math.max(last, key)
  end
  return unpack(list or {}, 1, last)
end

function expect.operands(verb, a, b, advice)
  blame.raise_plain(("cannot %s %s and %s%s"):format(verb, types.describe(a), types.describe(b), advice or ""))
end

return expect
