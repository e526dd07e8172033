local tests = {}

---@param t Test
function tests.turns_at_its_speed(t)
  local cube = t:Spawn("spin", { speed = 45 })
  t:Step(60)
  t:Near(cube:GetRotation(), Quaternion.AngleAxis(45, Vector3.up))
end

---@param t Test
function tests.space_turns_it_back(t)
  local cube = t:Spawn("spin")
  t:Step(30)
  t:Key("space")
  t:Step(30)
  t:Near(cube:GetRotation(), Quaternion.identity)
end

return tests
