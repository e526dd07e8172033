-- The controls that a player can rebind. Each is the first key on one side of an action.
local SIDES = {
  up = { "move_y", "positive" },
  down = { "move_y", "negative" },
  left = { "move_x", "negative" },
  right = { "move_x", "positive" },
  jump = { "jump" },
  fire = { "fire" },
}

local M = {}

-- Gives a control's keys, and the bindings that they are part of.
local function keys_of(control)
  local action, side = unpack(SIDES[control])
  local bindings = Input.GetBindings(action) --[[@as table]]
  return bindings[side] or bindings, bindings
end

-- Each control's key, as the player reads it.
function M.labels()
  local labels = {}
  for control in pairs(SIDES) do
    local key = keys_of(control)[1] or ""
    labels[control] = Locale.Text("game.key", { key = key, name = key:gsub("_", " "):upper() })
  end
  return labels
end

-- Any control that had the key gets this one's old key in its place.
function M.bind(control, key)
  local old = keys_of(control)[1]
  for other, side in pairs(SIDES) do
    local keys, bindings = keys_of(other)
    for index, each in ipairs(keys) do keys[index] = each == key and old or each end
    if other == control then keys[1] = key end
    Input.Bind(side[1], bindings)
  end
end

return M
