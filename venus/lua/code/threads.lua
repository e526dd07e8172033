-- Takes a suspended coroutine apart into frames, and builds one from frames. No line of a script runs for either.
-- To build one, small stand-ins call each other as the saved functions did, and yield. Each stand-in's frame is then
-- given the real function, its place and its slots, so what goes on is the script's own code.
local funcinfo = require("jit.util").funcinfo
local bytecode = require("venus.code.bytecode")
local cells = require("venus.code.cells")
local closures = require("venus.code.closures")
local heap_owners = require("venus.limits.heap_owners")
local internals = require("venus.code.internals")
local owners = require("venus.base.origin")
local ordered = require("venus.stdlib.ordered")
local savable = require("venus.base.savable")
local sites = require("venus.code.sites")
local spares = require("venus.code.spares")
local stack = require("venus.base.stack")

local create, resume, yield = coroutine.create, coroutine.resume, coroutine.yield
local get, set = internals.get, internals.set

-- Marks a local whose value a save did not have. The code never reads it.
local UNKNOWN, NONE = {}, {}
local OPEN_SLOT = 0xc000

---@class SavedFrame
---@field fn function|string a script's function, or the name of one of the engine's frames
---@field site integer 0 for the engine's
---@field detail integer which way a comparison goes, or how many operands a concatenation has left
---@field count integer of `arguments`
---@field arguments any[] its varargs, or the values of an engine's frame
---@field names string[]
---@field values any[] beside `names`; a cell for a variable that closures may share

local threads = {
  -- The frame of one that has not begun. Its one value is its function.
  UNSTARTED = "unstarted",
  -- The frames of those that are yet to be built. They stay here while a script that they need is gone.
  ---@type table<thread, SavedFrame[]>
  pending = setmetatable({}, { __mode = "k" }),
}

-- The routine that finishes a comparison whose result is turned round. Finding it also tries `internals.lua`.
local INVERTED = internals.FITS and (function()
  local operand = setmetatable({}, { __lt = yield })
  local function probe(a) if a < a then return a end end
  local thread = create(probe)
  resume(thread, operand)
  local call = internals.calls(thread)[1]
  local is_known = call and get(call.base - 16) == probe and get(call.base) == operand and call.continuation
    and internals.position(call, funcinfo(probe).proto) == 1 and internals.variables(funcinfo(probe).proto)[1].name
  return is_known == "a" and call.continuation
end)()
assert(INVERTED, "this LuaJIT lays stacks out in a way that Venus does not know")

-- Taking apart --------------------------------------------------------------------------------------------------

local function engine_frame(name, count, at)
  local arguments = {}
  for n = 1, count do arguments[n] = get(at + 8 * (n - 1)) end
  return { fn = name, site = 0, detail = 0, count = count, arguments = arguments, names = NONE, values = NONE }
end

-- The order of `next` differs between Lua states, so a loop goes on through the keys that it has yet to visit.
---@param layout Layout
local function unvisited(layout, base)
  local replaced = NONE
  for _, loop in ipairs(layout.iterating) do
    local at = base + 8 * loop.slot
    if get(at) == next and type(get(at + 8)) == "table" then
      replaced = replaced == NONE and {} or replaced
      replaced[loop.slot + 1], replaced[loop.slot + 3] = { ordered.rest_of(get(at + 8), get(at + 16)) }, NONE
    end
  end
  return replaced
end

---@param call Call
---@param origin Origin
---@return SavedFrame?
local function script_frame(call, fn, origin, proto, open, with_spares, outermost)
  local all = sites.of(origin, proto)
  local site = call.return_at and all.at[internals.position(call, proto)]
  if not site then return nil end
  local first_vararg = call.entry + 8 * all.params
  local frame = engine_frame(fn, all.varargs and math.max((call.base - 16 - first_vararg) / 8, 0) or 0, first_vararg)
  local layout, names, values = sites.layout(all, site), {}, {}
  local top, replaced = #layout, unvisited(layout, call.base)
  if site.kind == "compare" then frame.detail = call.continuation == INVERTED and 1 or 0 end
  if site.kind == "concat" then
    top = (call.above - call.base) / 8 - 4
    frame.detail = top - all.code[site.pc].b
  end
  for index = 1, top do
    local slot, at = layout[index], call.base + 8 * (index - 1)
    local wanted, check = slot.live or slot.shared, nil
    if not wanted and with_spares and slot.named then wanted, check = spares.holds(slot, proto, outermost) end
    local value = wanted and get(at)
    if replaced[index] then value = replaced[index][1] end
    if wanted and not rawequal(value, UNKNOWN) and (not check or check(value)) then
      if slot.shared then value = open[at] or cells.new(value) end
      names[#names + 1], values[#names + 1] = slot.name, value
    end
  end
  frame.site, frame.names, frame.values = site.number, names, values
  return frame
end

-- Outermost first, and none if it is dead. Gives nil if it waits in a function that no save can name.
---@param with_spares boolean whether to take the locals that its code does not read again
---@return SavedFrame[]?
function threads.frames(thread, with_spares)
  if threads.pending[thread] then return threads.pending[thread] end
  if coroutine.status(thread) == "dead" then return {} end
  local calls, bottom = internals.calls(thread)
  if not calls[1] then return { engine_frame(threads.UNSTARTED, 1, bottom) } end
  local frames, open, outermost = {}, cells.open_in(thread), 1
  for level, call in ipairs(calls) do
    local fn = get(call.base - 16)
    local kind, origin, proto = savable.frames[fn], closures.origin(fn)
    if origin then
      local frame = script_frame(call, fn, origin, proto, open, with_spares, level == outermost)
      if not frame then return nil end
      frames[#frames + 1] = frame
    elseif kind and (fn ~= xpcall or level == 1) then
      frames[#frames + 1], outermost = engine_frame(kind.name, kind.count, call.entry + 8), fn == xpcall and 2 or 0
    elseif not (fn == yield or fn == pcall or fn == xpcall or savable.passing[fn]) then
      return nil
    end
  end
  frames[1] = frames[1] or engine_frame("yield", 0)
  return frames
end

-- Building ------------------------------------------------------------------------------------------------------

local building, entered = nil, 0

-- The first that the frames wait in.
---@return Ghost?
local function ghost_in(frames)
  for _, frame in ipairs(frames) do
    if closures.ghosts[frame.fn] then return closures.ghosts[frame.fn] end
  end
end

-- Enters the next frame of the thread that is being built.
local function step()
  if not building then
    local ghost = ghost_in(threads.pending[coroutine.running()] or {})
    local place = ghost and (": it was waiting in %s"):format(ghost.script) or ""
    error("this coroutine is from a script that is gone" .. place, 0)
  end
  entered = entered + 1
  local plan = building[entered]
  if building[entered - 1] and building[entered - 1].opens then
    building[entered - 1].holder = select(2, debug.getupvalue(building[entered - 1].enter, 2))
  end
  if plan then return plan.enter(unpack(plan.arguments, 1, plan.count)) end
  if building[1] then return yield() end
end

savable.frame("yield", function(inner) return inner() end, 0)

local operand = setmetatable({}, { __index = step, __newindex = step, __lt = step, __concat = step })

-- Its second upvalue is given a closure over the slots in `open`.
---@param all Sites
---@param site Site
local function stand_in(all, site, detail, open)
  local key = detail .. " " .. table.concat(open, " ")
  site.stand_ins = site.stand_ins or {}
  if site.stand_ins[key] then return site.stand_ins[key] end
  local i, code, captures = all.code[site.pc], {}, {}
  for n, slot in ipairs(open) do captures[n] = OPEN_SLOT + slot end
  local at = site.kind == "call" and i.a or site.kind == "concat" and i.b + detail or 0
  local acts = {
    call = { "CALL", at, 1, 1 }, get = { "TGETV", 0, 0 }, set = { "TSETV", 0, 0 },
    compare = { detail == 1 and "ISGE" or "ISLT", 0, 0 }, concat = { "CAT", at, at + 1, at },
  }
  if open[1] then code = { { "FNEW", 0, 0 }, { "USETV", 1, 0 } } end
  table.move({
    { "UGET", at, 0 }, { "UGET", site.kind == "concat" and at + 1 or at, 0 }, acts[site.kind], { "JMP", 0, 0x8000 },
    { "RET0", 0, 1 },
  }, 1, 5, #code + 1, code)
  local fn = bytecode.assemble({
    size = all.size, params = all.params, varargs = all.varargs, captures = { 0, 1 }, code = code,
    inner = { size = 1, captures = captures, code = { { "RET0", 0, 1 } } },
  })
  debug.setupvalue(fn, 1, site.kind == "call" and step or operand)
  site.stand_ins[key] = fn
  return fn
end

-- Gives what each slot is to hold, from 1, and their number. Gives nil if the frame lacks one that is read again, or
-- has one that an instruction would trust and must not.
---@param frame SavedFrame
---@param all Sites
---@param site Site
function threads.slots(frame, all, site)
  local layout, place, slots, i = sites.layout(all, site), {}, {}, all.code[site.pc]
  local top, most = #layout, site.kind == "concat" and i.c - i.b - 1 or site.kind == "compare" and 1 or 0
  if frame.detail < 0 or frame.detail > most or frame.detail % 1 ~= 0 then return nil end
  if site.kind == "concat" then top = i.b + frame.detail end
  for n, name in ipairs(frame.names) do place[name] = n end
  for index = 1, top do
    local slot = layout[index]
    local value = frame.values[place[slot.name]]
    if slot.live and not place[slot.name] or slot.is_table and type(value) ~= "table" then return nil end
    if not place[slot.name] and slot.named then value = UNKNOWN end
    slots[index] = value
  end
  for _, loop in ipairs(layout.counting) do
    for index = loop.slot + 1, loop.slot + 3 do
      if type(slots[index]) ~= "number" then return nil end
    end
  end
  return slots, top
end

---@param frame SavedFrame
local function plan_of(frame)
  if frame.site == 0 then
    local kind = savable.frames[frame.fn]
    return kind and { enter = kind.enter, arguments = { step, unpack(frame.arguments, 1, kind.count) },
      count = kind.count + 1 }
  end
  local origin, proto = closures.origin(frame.fn)
  local all = origin and origin.number > 1 and sites.of(origin, proto)
  local site = all and all[frame.site]
  if not site then return nil end
  local slots, top = threads.slots(frame, all, site)
  if not slots then return nil end
  local open, count = {}, all.varargs and all.params + frame.count or 0
  for index = 1, top do
    if site.layout[index].shared and cells.is_one(slots[index]) then open[#open + 1] = index - 1 end
  end
  return {
    enter = stand_in(all, site, frame.detail, open), count = count, opens = open[1] and open,
    arguments = count > 0 and table.move(frame.arguments, 1, frame.count, all.params + 1, {}) or NONE,
    fn = frame.fn, proto = proto, site = site, slots = slots, top = top,
  }
end

local function fill(call, plan, moves)
  local slots, layout, proto = plan.slots, plan.site.layout, plan.proto
  internals.divert(call, plan.fn, proto, plan.site.pc)
  for index = 1, plan.top do
    local value = slots[index]
    if cells.is_one(value) then value = cells.get(value) end
    set(call.base + 8 * (index - 1), value)
  end
  for n, slot in ipairs(plan.opens or NONE) do
    internals.describe_alike(plan.holder, n, slots[slot + 1], 1)
    -- The old cell is kept, or another could come to have its identity.
    moves[cells.identity(slots[slot + 1])] = { from = cells.of(slots[slot + 1], 1), to = cells.of(plan.holder, n) }
  end
  for _, loop in ipairs(layout.counting) do
    for n = 0, 2 do internals.set_double(call.base + 8 * (loop.slot + n), slots[loop.slot + n + 1]) end
    -- After an edit the loop keeps its old limit, where compiled code would take the new one.
    for n, literal in ipairs(loop.literals) do
      if literal and literal ~= slots[loop.slot + n + 1] then jit.off(proto) end
    end
  end
  -- A loop over `pairs` has instructions of its own, which trust its slots. LuaJIT makes the same change to one
  -- that proves to have another iterator.
  for _, loop in ipairs(layout.iterating) do
    internals.set_opcode(proto, loop.head, bytecode.OPCODES.JMP)
    internals.set_opcode(proto, loop.tail - 1, bytecode.OPCODES.ITERC)
  end
end

---@param frames SavedFrame[]
local function build(thread, frames, moves)
  if frames[1] and frames[1].fn == threads.UNSTARTED then
    local body = frames[1].arguments[1]
    if type(body) ~= "function" then return false end
    set(select(2, internals.calls(thread)), body)
    heap_owners.bodies[thread] = body
    return true
  end
  local plans, by_stand_in = {}, {}
  for n, frame in ipairs(frames) do
    plans[n] = plan_of(frame)
    if frame.site > 0 and plans[n] then owners.note(thread, frame.fn) end
    if not plans[n] then return false end
    by_stand_in[#by_stand_in + 1] = plans[n].fn and plans[n]
  end
  local floor = stack.floor
  building, entered, stack.floor = plans, 0, stack.nesting
  local ok = resume(thread)
  building, stack.floor = nil, floor
  if not plans[1] then return ok end
  if entered <= #plans or coroutine.status(thread) ~= "suspended" then return false end
  local done = 0
  for _, call in ipairs((internals.calls(thread))) do
    if by_stand_in[done + 1] and get(call.base - 16) == by_stand_in[done + 1].enter then
      done = done + 1
      fill(call, by_stand_in[done], moves)
    end
  end
  return done == #by_stand_in
end

-- A thread that `threads.build_all` is to build.
---@param frames SavedFrame[]
function threads.new(frames)
  local thread = create(step)
  threads.pending[thread] = frames
  return thread
end

-- Gives false if a frame does not fit its function. It flushes the JIT, whose code may count on what it changes.
---@param list thread[] from `threads.new`
---@param functions function[] every closure and cell that may share a variable with them
function threads.build_all(list, functions)
  jit.flush()
  local moves = {}
  for _, thread in ipairs(list) do
    local frames = threads.pending[thread]
    if frames and not ghost_in(frames) then
      if not build(thread, frames, moves) then return false end
      threads.pending[thread] = nil
    end
  end
  cells.move(functions, moves)
  return true
end

jit.off(step)

return threads
