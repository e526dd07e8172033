local function walk(t, client, key, metres)
  client:Key(key)
  t:Step(metres * 12)
  client:Key(key, false)
  t:Step(20)
end

local function try_the_chest(t, client)
  walk(t, client, "e", 1)
  return client:GetState("/Chest", "chest").opened
end

local tests = {}

function tests.two_players_hold_the_gate_for_each_other(t)
  t:Serve("main", { latency = 0.05, loss = 0.02 })
  local first, second = t:Join(), t:Join()
  t:Step(30)
  walk(t, first, "a", 5)
  walk(t, second, "a", 2)
  walk(t, second, "w", 11)
  t:Equal(try_the_chest(t, second), false)

  walk(t, second, "d", 5)
  walk(t, second, "w", 1)
  walk(t, first, "d", 5)
  walk(t, first, "w", 11)
  walk(t, second, "a", 3)
  t:Equal(try_the_chest(t, first), true)
  t:Equal(second:GetState("/Chest", "chest").opened, true)
end

return tests
