-- Checks the keys of a table of options that a script passes.
local blame = require("venus.base.blame")
local expect = require("venus.base.expect")
local python = require("venus.base.python")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

local NONE, LONGEST_QUOTE = {}, 400

local options = {}

-- `word` in quotes, and which of `known` was probably meant.
---@param known string[]
function options.not_among(word, known)
  return python.ask("not_among", string.sub(word, 1, LONGEST_QUOTE), wire.encode(known))
end

-- Makes a function that checks the argument at `position`, and gives a table that is to be read raw.
---@param names string[]
function options.checker(position, names)
  local known = {}
  for _, name in ipairs(names) do known[name] = true end
  return function(given)
    if type(given) == "nil" then return NONE end
    if type(given) ~= "table" then expect.wrong(position, "a table of options or nil", given) end
    for key in next, given do
      if type(key) ~= "string" then
        blame.raise(("options go by name, as in {%s = ...}; got %s as a key"):format(names[1], types.describe(key)))
      elseif not known[key] then
        blame.raise("there is no option " .. options.not_among(key, names))
      end
    end
    return given
  end
end

return options
