-- LuaJIT's own structures, where `debug` and `jit.util` do not reach. No other file of saving reads or writes them.
-- The offsets are those of `lj_obj.h` in a 64-bit build. `threads.lua` tries them before it relies on them.
local ffi = require("ffi")

local band = bit.band
local halves, shorts, bytes = ffi.cast("uint32_t *", 0), ffi.cast("uint16_t *", 0), ffi.cast("uint8_t *", 0)
local doubles = ffi.cast("double *", 0)

local NEXT, MARKED, TYPE = 0, 8, 9
local TABLE = { array = 16, type = 11, tag = 0xfffa0000 }
local FUNCTION = { builtin = 10, code = 32, first_upvalue = 40 }
local UPVALUE = { immutable = 11, slot = 32, hash = 40 }
local PROTOTYPE = { constants = 32, captures = 40, variables = 96, code = 104, tag = 0xfffc0000 }
local THREAD = { base = 32, stack = 56, open = 64 }
local HIDDEN = { "(for index)", "(for limit)", "(for step)", "(for generator)", "(for state)", "(for control)" }
local WHITES = 3

local internals = { FITS = ffi.abi("gc64") and ffi.abi("le") }

local function pointer(at)
  return halves[at / 4] + band(halves[at / 4 + 1], 0x7fff) * 2 ^ 32
end

local function set_pointer(at, to, tag)
  halves[at / 4], halves[at / 4 + 1] = to % 2 ^ 32, math.floor(to / 2 ^ 32) + (tag or 0)
end

-- Values pass to and from memory through this table's slot, which never moves.
local box = { false }
local BOX = internals.FITS and pointer(tonumber(("%p"):format(box)) + TABLE.array) + 8

local function copy_slot(to, from)
  halves[to / 4], halves[to / 4 + 1] = halves[from / 4], halves[from / 4 + 1]
end

local function unbox()
  local value = box[1]
  box[1] = false
  return value
end

local function address(value)
  box[1] = value
  local at = pointer(BOX)
  box[1] = false
  return at
end

-- Whether the collector has condemned it, and has yet to sweep it.
local function is_dead(at, fresh)
  return band(bytes[at + MARKED], WHITES - band(bytes[address(fresh) + MARKED], WHITES)) ~= 0
end

-- Slots ---------------------------------------------------------------------------------------------------------

function internals.get(at)
  copy_slot(BOX, at)
  return (unbox())
end

-- For a slot of a stack, which needs no write barrier.
function internals.set(at, value)
  box[1] = value
  copy_slot(at, BOX)
  box[1] = false
end

-- Where LuaJIT tells integers from doubles, those of a loop have to be of one kind.
function internals.set_double(at, number)
  if number == number then doubles[at / 8] = number else internals.set(at, number) end
end

-- Prototypes ----------------------------------------------------------------------------------------------------

-- A function's prototype, or else its number among the builtins. `jit.util.funcinfo` tells both, far more slowly.
function internals.code_of(fn)
  if type(fn) ~= "function" then return false end
  local at = address(fn)
  if bytes[at + FUNCTION.builtin] ~= 0 then return bytes[at + FUNCTION.builtin] end
  set_pointer(BOX, pointer(at + FUNCTION.code) - PROTOTYPE.code, PROTOTYPE.tag)
  return (unbox())
end

-- Gives where an upvalue comes from: a slot of the enclosing function or else its upvalue, from 0; whether a slot;
-- whether nothing ever assigns it; and the hash by which the JIT tells it from other variables.
function internals.capture(proto, index, parent)
  local word = shorts[pointer(address(proto) + PROTOTYPE.captures) / 2 + index - 1]
  local hash = parent and bit.bxor(bit.tobit((address(parent) + PROTOTYPE.code) % 2 ^ 32), bit.lshift(word, 24))
  return band(word, 0xff), word >= 0x8000, band(word, 0x4000) ~= 0, hash
end

-- Its locals as they are declared, each with the instructions from `first` to before `after` that have it in scope.
---@return { name: string, first: integer, after: integer }[]
function internals.variables(proto)
  local at, list, first = pointer(address(proto) + PROTOTYPE.variables), {}, 0
  local function number()
    local value, scale = 0, 1
    repeat
      value, scale, at = value + band(bytes[at], 127) * scale, scale * 128, at + 1
    until bytes[at - 1] < 128
    return value
  end
  while at ~= 0 and bytes[at] ~= 0 do
    local name = HIDDEN[bytes[at]] or ffi.string(bytes + at)
    at = at + 1 + (HIDDEN[bytes[at]] and 0 or #name)
    first = first + number()
    list[#list + 1] = { name = name, first = first, after = first + number() }
  end
  return list
end

-- Calls `maker`, whose one constant is a prototype, with `proto` in that one's place.
function internals.with_prototype(maker, maker_proto, proto)
  local at = pointer(address(maker_proto) + PROTOTYPE.constants) - 8
  local own = pointer(at)
  set_pointer(at, address(proto))
  local ok, made = pcall(maker)
  set_pointer(at, own)
  if not ok then error(made, 0) end
  return made
end

function internals.set_opcode(proto, pc, opcode)
  bytes[address(proto) + PROTOTYPE.code + 4 * pc] = opcode
end

-- Upvalues ------------------------------------------------------------------------------------------------------

local function upvalue_of(fn, index)
  return pointer(address(fn) + FUNCTION.first_upvalue + 8 * (index - 1))
end

-- Tells the JIT what it would know of an upvalue that the script had made itself.
function internals.describe_upvalue(fn, index, immutable, hash)
  local at = upvalue_of(fn, index)
  if not immutable then bytes[at + UPVALUE.immutable] = 0 end
  halves[(at + UPVALUE.hash) / 4] = hash % 2 ^ 32
end

function internals.describe_alike(fn, index, model, model_index)
  local at = upvalue_of(model, model_index)
  internals.describe_upvalue(fn, index, bytes[at + UPVALUE.immutable] ~= 0, halves[(at + UPVALUE.hash) / 4])
end

-- Gives a function that has just been made, and so needs no write barrier, another first upvalue.
function internals.adopt_upvalue(fn, upvalue)
  set_pointer(address(fn) + FUNCTION.first_upvalue, upvalue)
end

-- Threads -------------------------------------------------------------------------------------------------------

-- One call that is under way. All are addresses.
---@class Call
---@field base integer its first slot; the function lies two below
---@field entry integer where its arguments were put: `base`, unless it takes varargs
---@field return_at integer? of the word that says where it goes on, if it is a Lua function's
---@field continuation integer? the VM's routine that finishes a metamethod's instruction
---@field above integer? the `entry` of the call that it has made

-- Outermost first. One that has not begun has none, and its function lies at the address that is given too.
---@return Call[], integer
function internals.calls(thread)
  local state, inward = address(thread), {}
  local base, bottom = pointer(state + THREAD.base), pointer(state + THREAD.stack) + 16
  local call = {}
  while base > bottom do
    local link = pointer(base - 8)
    call.base = base
    if link % 8 == 3 then
      base = base - (link - 3)
      link = pointer(base - 8)
    end
    inward[#inward + 1], call.entry = call, base
    call = { above = base }
    if link % 4 == 0 then
      call.return_at, base = base - 8, base - 8 * (2 + bytes[link - 3])
    else
      -- A metamethod's frame, or that of a builtin which compiled code has called.
      if link % 8 == 2 then call.return_at, call.continuation = base - 24, pointer(base - 32) end
      base = base - (link - link % 8)
    end
  end
  for i = 1, #inward / 2 do inward[i], inward[#inward + 1 - i] = inward[#inward + 1 - i], inward[i] end
  return inward, bottom
end

-- The instruction that is under way.
---@param call Call
function internals.position(call, proto)
  return (pointer(call.return_at) - address(proto) - PROTOTYPE.code) / 4 - 1
end

-- Has a call go on in another function, after that instruction.
---@param call Call
function internals.divert(call, fn, proto, pc)
  internals.set(call.base - 16, fn)
  internals.set(call.entry - 16, fn)
  set_pointer(call.return_at, address(proto) + PROTOTYPE.code + 4 * (pc + 1))
end

-- Calls `visit(slot, upvalue)` for each variable on the stack that a closure shares. It must keep what it wants.
function internals.each_open(thread, visit)
  if pointer(address(thread) + THREAD.open) == 0 then return end
  collectgarbage("stop")
  local at, fresh = pointer(address(thread) + THREAD.open), {}
  while at ~= 0 do
    if not is_dead(at, fresh) then visit(pointer(at + UPVALUE.slot), at) end
    at = pointer(at + NEXT)
  end
  collectgarbage("restart", -1)
end

-- The heap ------------------------------------------------------------------------------------------------------

-- LuaJIT lists its objects newest first. This sets `into[t] = mark` for each table that was made between two others,
-- and gives whether there was one.
function internals.mark_tables_between(first, last, into, mark)
  collectgarbage("stop")
  local at, stop, fresh, found = pointer(address(last) + NEXT), address(first), {}, false
  while at ~= stop do
    if bytes[at + TYPE] == TABLE.type and not is_dead(at, fresh) then
      set_pointer(BOX, at, TABLE.tag)
      into[unbox()], found = mark, true
    end
    at = pointer(at + NEXT)
  end
  collectgarbage("restart", -1)
  return found
end

jit.off(true, true) -- Compiled code would not see that `box` is written through a pointer.

return internals
