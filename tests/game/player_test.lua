-- The demo game's player.
local tests = {}

---@param t Test
local function start(t)
  t:LoadScene("game")
  t:Step(2)
  t:Tap("enter")
  return assert(GameObject.Find("Player"))
end

---@param t Test
function tests.the_stick_moves_the_player(t)
  local player = start(t)
  local before = player:GetPosition().x
  t:Axis("left_stick_x", 1)
  t:Step(20)
  t:True(player:GetPosition().x > before + 0.5, "it went right")
end

---@param t Test
function tests.two_hits_at_once_cost_one_heart(t)
  local player = start(t)
  local changes = t:Record("health", player)
  Events.Send(player, "hurt")
  Events.Send(player, "hurt")
  t:Equal(changes, { { 4, 5 } })
end

return tests
