-- A script's function, as its number in a version of the file and its upvalues. Making one takes the code from there.
local util = require("jit.util")
local blame = require("venus.base.blame")
local bytecode = require("venus.code.bytecode")
local cells = require("venus.code.cells")
local internals = require("venus.code.internals")
local names = require("venus.base.names")
local prototypes_in = require("venus.base.prototypes")
local python = require("venus.base.python")
local savable = require("venus.base.savable")

local funcinfo = util.funcinfo
local WEAK_KEYS, MOST_SLOTS, MOST_UPVALUES = { __mode = "k" }, 250, 60

-- The functions of one version of a file, outer ones first: 1 is the chunk. It holds no prototype, so that those of
-- an old version can go. `outline.lua` adds what finds a function again after an edit.
---@class Listing
---@field [integer] Origin
---@field script string its name
---@field digest string
---@field guards table<string, Cell>? by name; a save's listing has none
---@field method string? the string method that serves as its guard
---@field generator string? for code from `load`, the name of the script that made it
---@field retired true? another version has taken its place
---@field halted true? the version was stopped at a limit, and must not run again

---@class Origin
---@field listing Listing
---@field number integer
---@field parent integer?
---@field line integer
---@field upvalues (Variable|false)[] false for a guard's

---@class Variable
---@field name string
---@field immutable boolean
---@field hash integer
---@field slot integer in the function that declares it
---@field file_scope string? its name, if it is a local of the file's own scope

-- Stands for a saved function that has no code: its script is gone, or was edited and has yet to be matched.
---@class Ghost
---@field script string|false
---@field name string? a builtin's or an engine table's
---@field number integer? a function's
---@field cells table<string, Cell>? a function's upvalues
---@field line integer? in place of all those: it was old code when it was saved, and began here

---@class Code
---@field listing Listing?
---@field prototypes userdata[]? beside that
---@field is_listed true? for code from `load`: so is all that its file made before it

local closures = {
  -- Code from `load` may have any table as its globals, which a save has as an upvalue of this name.
  GLOBALS = "(globals)",
  -- A ghost's upvalue of this name has the function that it had wrapped or replaced.
  BENEATH = "(beneath)",
  ---@type table<function|table|thread, Ghost>
  ghosts = setmetatable({}, WEAK_KEYS),
}

---@type table<userdata, Origin>
local origins = setmetatable({}, WEAK_KEYS)

-- A prototype and all that lie within it, in the order of their numbers.
function closures.flatten(proto, list, parents)
  local number = #list + 1
  list[number] = proto
  for _, inner in ipairs(prototypes_in(proto)) do
    if parents then parents[#list + 1] = number end
    closures.flatten(inner, list, parents)
  end
  return list
end

local function upvalues_of(proto, parent_proto, parent, guards)
  local upvalues = {}
  for index = 1, funcinfo(proto).upvalues do
    local name = util.funcuvname(proto, index - 1)
    local from, is_slot, immutable, hash = internals.capture(proto, index, parent_proto)
    upvalues[index] = not guards[name]
      and (is_slot and { name = name, immutable = immutable, hash = hash, slot = from } or parent.upvalues[from + 1])
  end
  return upvalues
end

---@param code Code
---@return Listing
function closures.listing(code)
  for index = code.generated and #code.generated or 0, 1, -1 do
    if code.generated[index].is_listed then break end
    code.generated[index].is_listed = closures.listing(code.generated[index]) and true
  end
  if code.listing then return code.listing end
  local listing, parents = { script = code.script, digest = code.digest, guards = {}, method = code.method }, {}
  listing.generator = names.generator(code.script)
  for index = 1, debug.getinfo(code.guarded, "u").nups do
    listing.guards[code.guard or debug.getupvalue(code.guarded, index)] = cells.of(code.guarded, index)
  end
  local protos = closures.flatten(funcinfo(code.chunk).proto, {}, parents)
  for number, proto in ipairs(protos) do
    local parent = parents[number]
    listing[number] = {
      listing = listing, number = number, parent = parent, line = math.max(funcinfo(proto).linedefined, 1),
      upvalues = upvalues_of(proto, protos[parent], listing[parent], listing.guards),
    }
    origins[proto] = listing[number]
  end
  code.listing, code.prototypes = listing, protos
  return listing
end

-- Adds a script to a table by name, and something like one for each text that its file gave to `load`.
---@param script Script
function closures.enrol(by_name, script)
  by_name[script.name] = closures.listing(script.code) and script
  for _, code in ipairs(script.code.generated or {}) do
    by_name[code.script] = { name = code.script, code = code, env = script.env, generator = script }
  end
end

-- Has the functions that a copy of its chunk makes count as that code's.
---@param code Code
function closures.add_copy(code, chunk)
  local listing = closures.listing(code)
  for number, proto in ipairs(closures.flatten(funcinfo(chunk).proto, {})) do origins[proto] = listing[number] end
end

-- It knows only the functions of code that has a listing.
---@return Origin?, userdata
function closures.origin(fn)
  local proto = internals.code_of(fn)
  return origins[proto], proto
end

-- Its upvalues by name, if it is a script's function or a ghost of one.
---@param cell_of fun(fn: function, index: integer?): Cell
---@return table<string, Cell>
function closures.cells(fn, cell_of)
  local found, ghost, origin = {}, closures.ghosts[fn], closures.origin(fn)
  for name, cell in pairs(ghost and ghost.cells or found) do found[name] = cell_of(cell) end
  for index, variable in ipairs(origin and origin.upvalues or {}) do
    if variable then found[variable.name] = cell_of(fn, index) end
  end
  return found
end

-- Whether it has an upvalue of that name which nothing ever assigns, as far as is known.
function closures.is_immutable(fn, name)
  for _, variable in ipairs((closures.origin(fn) or { upvalues = {} }).upvalues) do
    if variable and variable.name == name then return variable.immutable end
  end
  return false
end

-- It can capture any slot and any upvalue, so it can make a closure of any prototype.
local maker = bytecode.assemble({
  size = MOST_SLOTS + 1, params = MOST_SLOTS + 1, captures = { string.rep("\0", MOST_UPVALUES):byte(1, -1) },
  inner = { size = 1, captures = {}, code = { { "RET0", 0, 1 } } },
  code = { { "FNEW", MOST_SLOTS, 0 }, { "UCLO", 0, 0x8000 }, { "RET1", MOST_SLOTS, 2 } },
})
-- The second is kept here, since nothing else holds it while another prototype has its place.
local maker_protos = closures.flatten(funcinfo(maker).proto, {})

-- Gives a function of the script's own prototype, so that it shares compiled code with those that the script makes.
---@param script Script
---@param cell_for fun(variable: Variable): Cell
function closures.make(script, number, cell_for)
  local listing, proto = script.code.listing, script.code.prototypes[number]
  local fn = setfenv(internals.with_prototype(maker, maker_protos[1], proto), script.env)
  for index, variable in ipairs(listing[number].upvalues) do
    debug.upvaluejoin(fn, index, variable and cell_for(variable) or listing.guards[debug.getupvalue(fn, index)], 1)
    if variable then internals.describe_upvalue(fn, index, variable.immutable, variable.hash) end
  end
  return fn
end

---@param ghost Ghost
function closures.new_ghost(ghost)
  local is_told = false
  local function gone(...)
    -- The game is to go on as if the mod had never been there.
    if ghost.number and names.split(ghost.script) then
      local beneath = ghost.cells[closures.BENEATH] and cells.get(ghost.cells[closures.BENEATH])
      if beneath then return beneath(...) end
      if not is_told then
        local place = blame.trace()[1] or { file = ghost.script, line = 1 }
        python.ask("warn", place.file, place.line, "a function of " .. ghost.script .. ", which is gone, does nothing")
      end
      is_told = true
      return
    end
    blame.raise_plain(("this function is from %s, which is gone"):format(ghost.script or ghost.name))
  end
  closures.ghosts[gone] = ghost
  return gone
end

-- Calls `visit(value, index)` for each part of one of the engine's closures. `index` is its upvalue's, if it is one.
---@param kind ClosureKind
function closures.each_part(fn, kind, visit)
  local values, indices = kind.read and { kind.read(fn) }, {}
  for index = 1, values and 0 or debug.getinfo(fn, "u").nups do indices[debug.getupvalue(fn, index)] = index end
  for n, name in ipairs(kind.upvalues) do
    visit(values and values[n] or (select(2, debug.getupvalue(fn, indices[name]))), indices[name])
  end
end

---@return ClosureKind?
function closures.kind_of(fn)
  return savable.closures[internals.code_of(fn)]
end

return closures
