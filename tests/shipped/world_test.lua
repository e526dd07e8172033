-- The shipped scripts that move and fall.
local tests = {}

---@param t Test
function tests.spin_turns_at_its_speed(t)
  local cube = t:Spawn("spin", { speed = 30 })
  t:Step(120)
  t:Near(cube:GetRotation(), Quaternion.AngleAxis(60, Vector3.up))
end

---@param t Test
function tests.a_target_falls_when_its_health_is_gone(t)
  local target, falls = t:Spawn("target", { health = 3, points = 10 }), t:Record("fell")
  Events.Send(target, "hit", 2)
  t:Equal(falls, {})
  Events.Send(target, "hit", 1)
  t:Equal(falls, { { target, 10 } })
  t:False(GameObject.Exists(target))
end

---@param t Test
function tests.the_door_opens_for_a_guest_and_shuts_behind_it(t)
  t:LoadScene("door")
  local leaf = assert(GameObject.Find("/Door/Leaf"))
  t:Step(120)
  t:Near(leaf:GetLocalPosition(), Vector3.new(0, 3, 0))
  t:Step(120)
  t:Near(leaf:GetLocalPosition(), Vector3.zero)
end

return tests
