-- Names of files, which `id:` before them places in a mod. Past the API, a bare one is the project's.
local match = string.match -- LuaJIT's own, which never polls.

local GAME = "game"

-- `TYPED` is the file that typed code is said to be in.
local names = { GAME = GAME, TYPED = "(eval)" }

-- Gives the id, or nil for a bare name, and the rest. `split_name` in _base/project.py has the same rule.
---@return string?, string
function names.split(name)
  local id, rest = match(name, "^([^:/\\]+):(.*)")
  return id, rest or name
end

-- What a name that was written in `mod` means, even for the project.
function names.resolve(mod, name)
  return names.split(name) and name or mod .. ":" .. name
end

-- The same, at no cost to the project, whose names may stay bare.
function names.qualify(mod, name)
  return mod == GAME and name or names.resolve(mod, name)
end

-- What a save calls the code that a script's file made with `load`.
function names.generated(script, digest)
  return ("%s (generated %s)"):format(script, (("%02x"):rep(12)):format(digest:byte(1, 12)))
end

-- The script behind such a name, or nil for any other.
function names.generator(name)
  return type(name) == "string" and match(name, "^(.*) %(generated %x+%)$") or nil
end

return names
