-- What each member of the API does to the game. A reload and a transaction both go by this.
local util = require("jit.util")
local blame = require("venus.base.blame")

local band, funcbc = bit.band, util.funcbc

local BY_KEY = {
  Create = "makes", Instantiate = "makes", Find = "finds", FindAllWithTag = "recalls", Attach = "attaches",
}
-- Bytecode has four kinds of return in a row, of which the third gives nothing, and two kinds of tail call.
local RETURN, TAIL_CALL = band(funcbc(function() end, 1), 255), band(funcbc(function() return type() end, 2), 255)
local GIVES = { [RETURN - 2] = true, [RETURN - 1] = true, [RETURN + 1] = true, [TAIL_CALL - 1] = true,
  [TAIL_CALL] = true }

---@alias Role "reads"|"recalls"|"finds"|"makes"|"attaches"|"acts"|"outside"|"exposes"

local roles = {
  -- What a member does beside giving a result, where its name does not tell.
  ---@type table<function, Role>
  declared = setmetatable({}, { __mode = "k" }),
  CHANGING = { acts = true, makes = true, attaches = true },
}

-- Each prototype is read as its first member is published, before the JIT can have patched it.
local by_prototype = {}

local function scan(prototype, count)
  for pc = 1, count - 1 do
    if GIVES[band(funcbc(prototype, pc), 255)] then return "reads" end
  end
  return "acts"
end

jit.off(scan)

-- Unless it is declared otherwise, a member that gives no result changes the game.
---@return Role
function roles.of(fn)
  local role = roles.declared[fn] or BY_KEY[blame.members[fn].key]
  if role then return role end
  local info = util.funcinfo(fn)
  by_prototype[info.proto] = by_prototype[info.proto] or scan(info.proto, info.bytecodes)
  return by_prototype[info.proto]
end

return roles
