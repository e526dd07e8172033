-- Checks the values that go into the save folder as JSON: settings, and a slot's info.
local blame = require("venus.base.blame")
local config = require("venus.config")
local types = require("venus.base.types")
local utf8 = require("venus.stdlib.utf8")

local type, DEEPEST = type, config.features.storage.deepest
local LEAST_SIZE = 2 -- Of any value in the file.

local plain_data = { SCALARS = { ["nil"] = true, boolean = true, number = true, string = true } }

-- Gives a function that raises unless a value is plain data, and gives what is left of `room`. That ends the walk of
-- a huge value early.
---@param noun string such as "a setting"
---@param too_large string the message for that
---@return fun(value: any, depth: integer, room: integer): integer
function plain_data.checker(noun, too_large)
  local function check(value, depth, room)
    local kind = type(value)
    room = room - LEAST_SIZE - (kind == "string" and #value or 0)
    if room < 0 then blame.raise(too_large) end
    if kind == "string" then
      if not utf8.len(value) then blame.raise("a string in " .. noun .. " must be UTF-8 text") end
    elseif kind == "table" then
      if depth == DEEPEST then
        blame.raise(("the table contains itself, or nests past the limit of %d levels"):format(DEEPEST))
      end
      for key, item in next, value do
        if type(key) == "string" then
          room = check(key, depth, room)
        elseif type(key) ~= "number" then
          blame.raise("a key in " .. noun .. " must be a string or a number, got " .. types.describe(key))
        end
        room = check(item, depth + 1, room)
      end
    elseif not (plain_data.SCALARS[kind] or types.FIELDS[types.name_of(value)]) then
      blame.raise(("%s is plain data, and cannot hold %s"):format(noun, types.describe(value)))
    end
    return room
  end
  return check
end

return plain_data
