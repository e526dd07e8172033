-- The rule for an edit: what play changed is kept, and the rest comes from the new files.
--
-- There are three of everything: as the old files made it (the base), as it was played, and as the new files make it.
-- The played tables and variables stay, so that all who hold one still do, and are given the new values. Those may be
-- the new files' own tables and functions, for which `relink.lua` then puts in the played ones.
local birthmarks = require("venus.base.birthmarks").of
local cells = require("venus.code.cells")
local Changes = require("venus.reload.changes")
local closures = require("venus.code.closures")
local GLOBALS = require("venus.code.builtins").GLOBALS
local key_order = require("venus.base.key_order")
local Pairing = require("venus.reload.pairing")
local Walk = require("venus.reload.walk")
local wrappers = require("venus.reload.wrappers")

local next, rawget, rawset, type, get = next, rawget, rawset, type, cells.get
local LONGEST_PATH = 80

-- One file in a merge.
---@class Versions
---@field script Script
---@field base Scope?
---@field played Scope?
---@field fresh Scope
---@field edited boolean?
---@field restarts boolean? whether its file scope is to start over

---@class Merge
---@field files Versions[]
---@field originals table<table, true> the played tables that file scope made
---@field reached table<any, true> all that is played
---@field classes table<table, true> the played tables that are metatables, or are inherited from
---@field makers table<table, Versions> the file that made each new table
---@field by_name table<string, Versions>
---@field script_of fun(fn: function): string?
---@field code_of function as a pairing has it
---@field cell_of fun(fn: function, index: integer?): Cell
---@field warn fun(script: Script, message: string)

local function file_scope_of(self)
  local set = {}
  for _, file in ipairs(self.files) do
    for _, scope in pairs({ file.base, file.played, file.fresh }) do
      for name, cell in pairs(scope.locals) do
        scope.locals[name] = self.cell_of(cell)
        set[scope.locals[name]] = true
      end
    end
  end
  return set
end

-- False where several have the same.
local function by_birthmark(values)
  local found = {}
  for value in pairs(values) do
    local mark = birthmarks[value]
    if mark then found[mark] = found[mark] == nil and value end
  end
  return found
end

local function pair_birthmarks(self, pairing, files)
  local walk, played = Walk.new(), by_birthmark(self.reached)
  for _, file in ipairs(files) do walk:add(file.base) end
  walk:finish()
  for mark, base in pairs(by_birthmark(walk.seen)) do
    if base and played[mark] then pairing:offer_roots(base, played[mark]) end
  end
end

---@return Pairing
local function pair(self, from, to, by_content, admits, wanted)
  local pairing = Pairing.new({
    cell_of = self.cell_of, code_of = self.code_of, file_scope = self.file_scope, by_content = by_content,
    by_birthmark = not by_content, admits = admits,
  })
  local files = {}
  for _, file in ipairs(self.files) do
    if file[from] and file[to] and (not wanted or wanted(file)) then files[#files + 1] = file end
  end
  for _, file in ipairs(files) do pairing:offer_roots(file[from].value, file[to].value) end
  if not by_content then pair_birthmarks(self, pairing, files) end
  for _, file in ipairs(files) do
    local left, right, immutable = file[from], file[to], {}
    for name, t in pairs(left.tables) do pairing:accept(t, right.tables[name]) end
    for _, origin in ipairs(file.script.code.listing) do
      for _, variable in ipairs(origin.upvalues) do
        if variable and variable.file_scope then immutable[variable.file_scope] = variable.immutable end
      end
    end
    for name, cell in key_order.entries(left.locals) do
      if right.locals[name] then pairing:join_cells(cell, right.locals[name], immutable[name]) end
    end
  end
  pairing:finish()
  return pairing
end

-- Gives all of a file's versions the same names of tables.
local function even_out(file)
  local all = { file.base, file.played, file.fresh }
  for _, scope in pairs(all) do
    for name in pairs(scope.tables) do
      for _, other in pairs(all) do other.tables[name] = other.tables[name] or {} end
    end
  end
end

local function maker_of(self, fresh)
  local origin = type(fresh) == "function" and closures.origin(fresh)
  return self.makers[fresh] or origin and self.by_name[origin.listing.generator or origin.listing.script] or nil
end

local function path_below(path, key)
  local step = key_order.SCALARS[type(key)] and tostring(key):sub(1, LONGEST_PATH) or "..."
  if #path > LONGEST_PATH then return path end
  return type(key) ~= "string" and path .. "[" .. step .. "]" or path == "" and step or path .. "." .. step
end

local function is_index(key)
  return type(key) == "number" and key % 1 == 0
end

-- Whether a place keeps what it holds, and whether play put something there that the new files have no place for.
local function keeps(self, base, played, fresh)
  wrappers.trace(self, base, played, fresh)
  if not self.played:is_same(base, played) then return true, type(fresh) == "nil" and type(played) ~= "nil" end
  local is_stranded = self.played.deep[base] and not self.edited.pairing.right[base]
  return is_stranded, is_stranded
end

local function tell_dropped(self, file, name)
  self.warn(file.script, ('"%s" is gone or no longer used, so what play had made of it is dropped; '):format(name)
    .. "to migrate it, keep it for one more version")
end

local function is_permutation(self, base, fresh, length)
  local counts = {}
  for index = 1, length do
    local before, after = rawget(base, index), rawget(fresh, index)
    if self.edited.deep[before] or type(after) == "nil" or before ~= before or after ~= after then return false end
    before = self.edited.pairing.right[before] or before
    counts[before] = (counts[before] or 0) + 1
    counts[after] = (counts[after] or 0) - 1
  end
  for _, count in pairs(counts) do
    if count ~= 0 then return false end
  end
  return type(rawget(fresh, length + 1)) == "nil"
end

-- Gives whether its whole keys are a list's, and whether that is kept as it was played.
local function merge_list(self, base, played, fresh, at)
  local length = Pairing.length_of(base)
  if not (length and Pairing.length_of(fresh) and (length > 0 or Pairing.length_of(played))) then return false end
  if not self.played:has_other_elements(base, played, length) then
    for index = 1, math.max(length, Pairing.length_of(fresh)) do rawset(played, index, rawget(fresh, index)) end
    return true, false
  end
  for index = 1, length do wrappers.trace(self, rawget(base, index), rawget(played, index)) end
  -- A list that is made by `pairs` has another order in each process, and that is no edit.
  if self.edited:has_other_elements(base, fresh, length) and not is_permutation(self, base, fresh, length) then
    self.warn(at.file.script, ('play has changed the list "%s", so it is kept without the edit'):format(at.path))
  end
  return true, true
end

local function merge_map(self, base, played, fresh, at, is_list)
  for key, before in next, base do
    if not (is_list and is_index(key)) then
      local now, played_key = self.played:across(played, key)
      local after = self.edited:across(fresh, key)
      local kept, is_stranded = keeps(self, before, now, after)
      if is_stranded and at.path == "" and type(after) == "nil" then
        tell_dropped(self, at.file, path_below("", key))
        kept = false
      elseif is_stranded then
        local message = 'play has changed "%s", so it is kept, though the files no longer have it'
        self.warn(at.file.script, message:format(path_below(at.path, key)))
      end
      if not kept then rawset(played, played_key, after) end
    end
  end
  for key, after in next, fresh do
    local is_new = type(rawget(base, self.edited.pairing.left[key] or key)) == "nil"
    if is_new and not (is_list and is_index(key)) and type(rawget(played, self.standing[key] or key)) == "nil" then
      rawset(played, key, after)
    end
  end
  local meta = debug.getmetatable(fresh)
  if not keeps(self, debug.getmetatable(base), debug.getmetatable(played), meta) then
    debug.setmetatable(played, meta)
  end
end

-- With no base, what was played wins. Only what an edited file has added comes in.
local function merge_blindly(self, played, fresh)
  local is_list = (Pairing.length_of(fresh) or 0) > 0
  for key, after in next, fresh do
    local now, maker = rawget(played, self.standing[key] or key), maker_of(self, after) or self.makers[fresh]
    local is_gone = closures.ghosts[now] and not self.blind.right[now] and type(after) == "function"
    if (type(now) == "nil" and not (is_list and is_index(key)) or is_gone) and maker and maker.edited then
      rawset(played, key, after)
    end
  end
  return is_list
end

local function start_over(played, fresh)
  for key in next, played do played[key] = nil end
  for key, value in next, fresh do rawset(played, key, value) end
  debug.setmetatable(played, debug.getmetatable(fresh))
end

-- Gives whether its list is kept as it was played.
local function merge_table(self, fresh, at)
  local played, base, maker = self.standing[fresh], self.edited.pairing.left[fresh], self.makers[fresh]
  if not played then return false end
  if maker and maker.restarts then return start_over(played, fresh) end
  if not (base and rawequal(self.played.pairing.right[base], played)) then return merge_blindly(self, played, fresh) end
  local is_list, is_kept = merge_list(self, base, played, fresh, at)
  merge_map(self, base, played, fresh, at, is_list)
  return is_kept
end

local function merge_cell(self, fresh, at)
  local played, base = self.standing[fresh], self.edited.pairing.left[fresh]
  if not played then return end
  local now, after = get(played), get(fresh)
  local is_known = base and self.played.pairing.right[base] == played
  local is_gone = not is_known and closures.ghosts[now] and not self.blind.right[now] and type(after) == "function"
  if at.restarts or is_gone or is_known and not keeps(self, get(base), now, after) then cells.set(played, after) end
end

-- From the roots of the new files down, but not into a list that is kept.
local function descend(self)
  local queue, seen = {}, {}
  local function meet(value, file, path, restarts)
    if (type(value) == "table" or type(value) == "function") and not seen[value] then
      queue[#queue + 1], seen[value] = { value = value, file = file, path = path, restarts = restarts }, true
    end
  end
  for _, file in ipairs(self.files) do
    for name, t in key_order.entries(file.fresh.tables) do meet(t, file, name == GLOBALS and "" or name) end
    for name, cell in key_order.entries(file.fresh.locals) do meet(cell, file, name, file.restarts) end
  end
  for _, file in ipairs(self.files) do meet(file.fresh.value, file, "M") end
  for _, at in ipairs(queue) do
    local fresh = at.value
    if cells.is_one(fresh) then
      merge_cell(self, fresh, at)
      meet(get(fresh), at.file, at.path)
    elseif type(fresh) == "function" then
      local maker = maker_of(self, fresh)
      for name, cell in pairs(closures.cells(fresh, self.cell_of)) do
        meet(cell, maker or at.file, name, maker and maker.restarts)
      end
    elseif self.makers[fresh] then
      at.file = self.makers[fresh]
      local is_kept = merge_table(self, fresh, at)
      for key, value in next, fresh do
        meet(key, at.file, at.path)
        if not (is_kept and is_index(key)) and not seen[value] and not Pairing.is_constant(value) then
          meet(value, at.file, path_below(at.path, key))
        end
      end
      meet(debug.getmetatable(fresh), at.file, at.path)
    end
  end
end

local function tell_of_locals(self, file)
  for name, base in key_order.entries(file.base and file.played and not file.restarts and file.base.locals or {}) do
    local played = file.played.locals[name]
    if played and not (file.fresh.locals[name] or self.edited.pairing.right[base]) then
      local before = get(base)
      local has_moved = self.played:is_same(before, get(played)) and self.edited.pairing.right[before]
      if not (has_moved or self.played:is_same_throughout(before, get(played))) then tell_dropped(self, file, name) end
    end
  end
end

local function tell_of_upvalues(self)
  local lost = {}
  for base, found in pairs(self.played.pairing.upvalues) do
    local played, file = self.played.pairing.right[base], self.by_name[self.script_of(found.of)]
    local is_gone = played and file and not (file.restarts or self.edited.pairing.right[base])
    if is_gone and not self.played:is_same_throughout(get(base), get(played)) then
      lost[file.script.name .. " " .. found.name] = { file, found.name }
    end
  end
  for _, each in key_order.entries(lost) do tell_dropped(self, unpack(each)) end
end

-- Gives the played counterpart of each new table, function and cell that has one.
---@param self Merge
---@return table<any, any>
return function(self)
  local values = {}
  self.file_scope, self.standing = file_scope_of(self), {}
  for _, file in ipairs(self.files) do
    even_out(file)
    for _, t in pairs(file.fresh.tables) do self.makers[t] = file end
    values[type(file.fresh.value) == "table" and file.fresh.value or file] = true
  end
  local originals, makers, standing = self.originals, self.makers, self.standing
  local played = pair(self, "base", "played", false, function(_, t) return originals[t] end)
  local edited = pair(self, "base", "fresh", true, function(_, t) return makers[t] end)
  self.played, self.edited = Changes.new(played), Changes.new(edited)
  for base, fresh in pairs(edited.right) do standing[fresh] = played.right[base] end
  self.blind = pair(self, "played", "fresh", true, function(t, fresh)
    return originals[t] and makers[fresh] and not played.left[t] and not standing[fresh]
  end, function(file) return not file.base end)
  for now, fresh in pairs(self.blind.right) do standing[fresh] = standing[fresh] or now end

  -- A table with played data stays with those who hold it, where its file starts over.
  for fresh, now in pairs(standing) do
    local is_played = not played.left[now] or self.played.deep[played.left[now]]
    local is_shared = values[fresh] or self.classes[now] or not originals[now]
    if makers[fresh] and makers[fresh].restarts and is_played and not is_shared then standing[fresh] = nil end
  end
  for _, file in ipairs(self.files) do
    -- One that the old files made but never used has no base.
    for name, cell in pairs(file.played and file.fresh.locals or {}) do
      standing[cell] = file.played.locals[name] or standing[cell]
    end
    tell_of_locals(self, file)
  end
  tell_of_upvalues(self)
  descend(self)
  for _, now in pairs(played.right) do birthmarks[now] = nil end
  for fresh, now in pairs(standing) do birthmarks[now] = birthmarks[fresh] end
  return standing
end
