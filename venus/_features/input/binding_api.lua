-- The members of Input that change which keys an action has.
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local dry_run = require("venus.behaviors.dry_run")
local expect = require("venus.base.expect")
local origin = require("venus.base.origin")
local python = require("venus.base.python")
local wire = require("venus.base.wire")

local LONGEST_QUOTE = 1024

local function change(request, mod, ...)
  if dry_run.is_on() then return end
  calls.prepare(false)
  local place = blame.caller()
  python.ask(request, origin.mod(mod), place.file, place.line, ...)
end

return function(mod)
  ---@class Input
  local Own = {}

  ---Gives an action other keys at once, and keeps them with the player's settings.
  ---@param action ActionName
  ---@param keys string|string[]|{ positive: string|string[]|nil, negative: string|string[]|nil } as in `venus.yaml`
  function Own.Bind(action, keys)
    expect.string(1, action)
    local bytes = (type(keys) == "string" or type(keys) == "table") and wire.try_encode(keys)
    if not bytes then expect.wrong(2, "a key's name or a list of them", keys) end
    change("input.bind", mod, action:sub(1, LONGEST_QUOTE), bytes)
  end

  ---Gives every action its declared keys again. A mod resets only its own actions, and what it has bound.
  function Own.ResetBindings()
    change("input.reset_bindings", mod)
  end

  return Own
end
