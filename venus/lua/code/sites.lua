-- The places in a function at which it can be suspended, and what its frame holds at each.
local util = require("jit.util")
local bytecode = require("venus.code.bytecode")
local internals = require("venus.code.internals")
local statements = require("venus.code.statements")

local KINDS = { CALL = "call", CALLM = "call", ITERC = "call", CAT = "concat" }
for kind, ops in pairs({
  get = "GGET TGETV TGETS TGETB UNM LEN POW ADDVN SUBVN MULVN DIVVN MODVN ADDNV SUBNV MULNV DIVNV MODNV ADDVV SUBVV "
    .. "MULVV DIVVV MODVV",
  set = "GSET TSETV TSETS TSETB",
  compare = "ISLT ISGE ISLE ISGT ISEQV ISNEV",
}) do
  for op in ops:gmatch("%u+") do KINDS[op] = kind end
end

-- A call, or an instruction that may call a metamethod. Its number does not count those of guards.
---@class Site
---@field number integer
---@field pc integer
---@field kind "call"|"get"|"set"|"compare"|"concat"
---@field text string
---@field whole string that, with the functions and the tables' fields that are written in it
---@field pending string the text of what its statement has worked out so far
---@field layout Layout?
---@field sign Sign?

-- What finds a site again after an edit.
---@class Sign
---@field line integer
---@field text string|false a digest of its whole text, if no other site of the function has the same
---@field rough string|false the same for its plain text, which outlasts an edit to a function in it
---@field context string a digest of its loops and of `pending`

---@class Layout
---@field [integer] Slot from the frame's first
---@field counting Loop[] the numeric loops around it
---@field iterating Loop[] the generic ones

---@class Slot
---@field name string a local that another hides has a number after it, and a temporary is just a number
---@field named boolean
---@field unassigned boolean whether it is a parameter that keeps its argument
---@field live boolean whether it may be read again
---@field shared boolean whether a closure may have it
---@field sure boolean whether it holds its value even if it is not live; compiled code leaves others stale
---@field is_table boolean whether an instruction takes it for a table unchecked

---@class Loop
---@field slot integer the first of its hidden three, from 0
---@field head integer? a generic one's first instruction
---@field tail integer?
---@field literals (number|false)[]? a numeric one's limit and its step, where the JIT takes them from the code

---@class Origin
---@field sites Sites?

---@class Sites
---@field [integer] Site
---@field at table<integer, Site> by `pc`
---@field code Instruction[]

local sites = {}

local function captured_by(proto)
  local slots = {}
  for index = 1, util.funcinfo(proto).upvalues do
    local slot, is_slot = internals.capture(proto, index)
    if is_slot then slots[slot] = true end
  end
  return slots
end

---@param origin Origin
---@return Sites
function sites.of(origin, proto)
  if origin.sites then return origin.sites end
  local clean = bytecode.clean(proto)
  local info = util.funcinfo(clean)
  local all = {
    at = {}, texts = {}, code = bytecode.read_all(clean), variables = internals.variables(clean),
    size = info.stackslots, params = info.params, varargs = info.isvararg,
  }
  local inside = {} -- By the slot that it is written into.
  statements.read(clean, origin.listing, function(pc, i, text, pending)
    if i.op == "FNEW" then
      local inner = util.funck(clean, -i.c - 1)
      all.code[pc].captured, inside[i.a] = captured_by(inner), table.concat((statements.read(inner, origin.listing)))
    elseif i.op:sub(1, 4) == "TSET" and inside[i.b] and text then
      inside[i.b] = statements.digest(inside[i.b] .. text .. (inside[i.a] or ""))
    elseif i.mode_a == "written" then
      inside[i.a] = (i.op == "TNEW" or i.op == "TDUP") and "" or nil
    end
    if i.op == "KNUM" then all.code[pc].literal = util.funck(clean, i.c) end
    if i.op == "KSHORT" then all.code[pc].literal = i.c - (i.c >= 0x8000 and 0x10000 or 0) end
    if not KINDS[i.op] then return end
    local site = { number = #all + 1, pc = pc, kind = KINDS[i.op], text = text, pending = pending(i.a) }
    site.whole = text .. "\0"
    for slot = i.a, site.kind == "call" and all.size or -1 do
      site.whole, inside[slot] = site.whole .. (inside[slot] or ""), nil
    end
    all[site.number], all.at[pc] = site, site
    for _, each in ipairs({ text, site.whole }) do all.texts[each] = all.texts[each] == nil and site end
  end)
  origin.sites = all
  return all
end

---@param i Instruction
local function reads(i, slot)
  local op, a = i.op, i.a
  if op == "CALL" or op == "CALLT" then return slot == a or slot >= a + 2 and slot <= a + i.c end
  if op == "CALLM" or op == "CALLMT" then return slot == a or slot >= a + 2 end
  if op == "ITERC" then return slot >= a - 3 and slot < a end
  if op == "FORI" or op == "FORL" then return slot >= a and slot <= a + 2 end
  if op == "RET" or op == "RET1" then return slot >= a and slot <= a + i.c - 2 end
  if op == "RETM" or op == "TSETM" then return slot >= (op == "RETM" and a or a - 1) end
  if op == "CAT" then return slot >= i.b and slot <= i.c end
  if op == "FNEW" then return i.captured[slot] and slot ~= a end
  return i.mode_a == "slot" and slot == a or i.mode_b == "slot" and slot == i.b or i.mode_c == "slot" and slot == i.c
end

---@param i Instruction
local function overwrites(i, slot)
  local op = i.op
  if op == "FORI" or op == "FORL" then return slot == i.a + 3 end
  if op == "KNIL" then return slot >= i.a and slot <= i.c end
  if op == "CALL" or op == "CALLM" or op == "ITERC" or op == "VARG" then return slot >= i.a end
  return i.mode_a == "written" and slot == i.a and op ~= "ISTC" and op ~= "ISFC"
end

local function is_live(code, from, slot)
  local pending, seen = { from }, {}
  while pending[1] do
    local pc = table.remove(pending)
    local i = code[pc]
    if not seen[pc] then
      seen[pc] = true
      if pc ~= from and reads(i, slot) then return true end
      if not (bytecode.leaves(i.op) or overwrites(i, slot)) then
        local is_test, copies = i.op:sub(1, 2) == "IS", i.mode_a == "written" and slot == i.a
        if i.op ~= "JMP" and i.op ~= "UCLO" and not copies then pending[#pending + 1] = pc + 1 end
        pending[#pending + 1] = is_test and pc + 2 or i.op ~= "LOOP" and i.to or nil
      end
    elseif pc == from and reads(i, slot) then
      return true
    end
  end
  return false
end

-- How many slots compiled code keeps up to date for sure: those in scope at the next jump, if that is not a return.
local function kept_slots(code, from)
  for pc = from + 1, #code do
    local i = code[pc]
    if i.op == "UCLO" or bytecode.leaves(i.op) then return 0, pc end
    if i.to then return i.a, pc end
  end
end

local function is_written(code, slot, from, to)
  for pc = from, to do
    if overwrites(code[pc], slot) then return true end
  end
  return false
end

local function is_captured(code, slot, variable)
  for pc = math.max(variable.first - 1, 1), math.min(variable.after, #code + 1) - 1 do
    if code[pc].op == "FNEW" and code[pc].captured[slot] then return true end
  end
  return false
end

local function is_being_filled(code, from, slot)
  for pc = from + 1, #code do
    if code[pc].op == "TSETM" and code[pc].a - 1 == slot then return true end
    if (code[pc].op == "TNEW" or code[pc].op == "TDUP") and code[pc].a == slot then return false end
  end
  return false
end

local function literal_in(code, slot, before)
  for pc = before - 1, 1, -1 do
    if overwrites(code[pc], slot) then return code[pc].literal or false end
  end
  return false
end

-- Calls `visit(op, head, tail)` for each loop around an instruction.
local function each_loop(code, at, visit)
  for pc, i in ipairs(code) do
    if (i.op == "FORL" or i.op == "ITERL") and i.to <= at and at < pc then visit(i.op, i.to - 1, pc) end
    if i.op == "LOOP" and pc < at and at < i.to then visit(i.op, pc, i.to) end
  end
end

---@param all Sites
---@param site Site
---@return Layout
function sites.layout(all, site)
  if site.layout then return site.layout end
  local code, pc, layout, in_scope, hidden = all.code, site.pc, { counting = {}, iterating = {} }, {}, {}
  for _, variable in ipairs(all.variables) do
    if variable.first <= pc and pc < variable.after then in_scope[#in_scope + 1] = variable end
  end
  local i, kept, jump = code[pc], kept_slots(code, pc)
  for slot = (site.kind == "call" and i.a or site.kind == "concat" and i.c or all.size) - 1, 0, -1 do
    local variable, name = in_scope[slot + 1], "#" .. slot + 1 - #in_scope
    if variable then
      hidden[variable.name] = (hidden[variable.name] or 0) + 1
      name = variable.name .. (hidden[variable.name] > 1 and "#" .. hidden[variable.name] or "")
    end
    layout[slot + 1] = {
      name = name, named = variable ~= nil,
      live = site.kind == "concat" and slot >= i.b or is_live(code, pc, slot),
      shared = variable and is_captured(code, slot, variable), is_table = is_being_filled(code, pc, slot),
      sure = slot < kept and not is_written(code, slot, pc, jump),
      unassigned = slot < all.params and not is_written(code, slot, 1, #code),
    }
  end
  each_loop(code, pc, function(op, head, tail)
    local slot = code[tail] and code[tail].a
    if op == "ITERL" then table.insert(layout.iterating, { slot = slot - 3, head = head, tail = tail }) end
    if op == "FORL" then
      local literals = { literal_in(code, slot + 1, head), literal_in(code, slot + 2, head) }
      table.insert(layout.counting, { slot = slot, literals = literals })
    end
  end)
  site.layout = layout
  return layout
end

---@param all Sites
---@param site Site
---@return Sign
function sites.sign(all, site, proto)
  if site.sign then return site.sign end
  local context = { site.kind, site.pending }
  each_loop(all.code, site.pc, function(op, head)
    context[#context + 1] = op
    for _, variable in ipairs(op ~= "LOOP" and all.variables or {}) do
      if variable.first > head then context[#context + 1] = variable.name break end
    end
  end)
  site.sign = {
    line = util.funcinfo(proto, site.pc).currentline, context = statements.digest(table.concat(context, "\0")),
    text = all.texts[site.whole] and statements.digest(site.whole),
    rough = all.texts[site.text] and statements.digest(site.text),
  }
  return site.sign
end

-- The site of an edited function that is the only one with that sign.
---@param all Sites
---@param sign Sign
---@return Site?
function sites.find(all, sign, proto)
  if not all.by_digest then
    all.by_digest = {}
    for text, site in pairs(all.texts) do all.by_digest[statements.digest(text)] = site end
  end
  local site = all.by_digest[sign.text] or all.by_digest[sign.rough]
  return site and sites.sign(all, site, proto).context == sign.context and site or nil
end

return sites
