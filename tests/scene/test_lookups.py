"""Lookups are answered from memory, and must never be out of date."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import venus

SCRIPT = """
local NAMES = { "A", "B", "C" }
local made, bystander = {}, GameObject.Create("Bystander")
local CHANGES = {
  create = function(a, _, name) table.insert(made, GameObject.Create(name, GameObject.Exists(a) and a or nil)) end,
  rename = function(a, _, name) a:SetName(name) end,
  adopt = function(a, b) pcall(a.SetParent, a, b) end,
  orphan = function(a) a:SetParent(nil) end,
  reorder = function(a) a:SetSiblingIndex(1) end,
  tag = function(a, _, name) a:AddTag(name) end,
  untag = function(a, _, name) a:RemoveTag(name) end,
  light = function(a) if Light.Get(a) then Light.Detach(a) else Light.Attach(a) end end,
  camera = function(a) if Camera.Get(a) then Camera.Detach(a) else Camera.Attach(a) end end,
  demote = function(a) if Camera.Get(a) then Camera.Get(a):SetPrimary(not Camera.Get(a):GetPrimary()) end end,
  toggle = function(a) a:SetActive(not a:IsActive()) end,
  destroy = function(a) a:Destroy() end,
}

local function survey()
  local numbers, seen = {}, {}
  for number, each in ipairs(made) do numbers[each] = number end
  local function note(list)
    for _, each in ipairs(list or {}) do table.insert(seen, numbers[each]) end
    table.insert(seen, "|")
  end
  for _, name in ipairs(NAMES) do
    note({ GameObject.Find(name) })
    note({ GameObject.Find("/A/" .. name) })
    note(GameObject.FindAllWithTag(name))
    for _, each in ipairs(made) do
      for _, start in ipairs({ "", "B/", "../", "/" }) do note({ each:Find(start .. name) }) end
    end
  end
  for _, each in ipairs(made) do
    note(each:GetChildren())
    note({ Light.Get(each) and each })
    note({ each:Find(".") })
    note({ Camera.GetMain() and Camera.GetMain() == Camera.Get(each) and each or nil })
  end
  return table.concat(seen, " ")
end

local function check(what)
  local remembered = survey()
  bystander:SetName("Bystander")
  for _, each in ipairs(made) do each:SetName(each:GetName() or "") end -- Each is now asked about again.
  assert(remembered == survey(), what)
end

function M.OnCreate()
  for _, name in ipairs(NAMES) do CHANGES.create(made[#made], nil, name) end
  Camera.Attach(made[3])
end

function M.Update(self)
  check("the last teardown")
  local change, a, b = unpack(self.changes[Time.FrameCount()])
  CHANGES[change](made[a % #made + 1], made[b % #made + 1], NAMES[b % 3 + 1])
  check(change)
  self.checked = Time.FrameCount()
end
"""
KINDS = re.findall(r"^  (\w+) = function", SCRIPT, re.MULTILINE)
CHANGE = st.tuples(st.sampled_from(KINDS), st.integers(0, 5), st.integers(0, 5))


@pytest.mark.slow
@settings(max_examples=9)
@given(st.lists(CHANGE, max_size=20), st.permutations(KINDS))
def test_an_answer_is_what_it_would_be_if_asked_afresh(game, changes, kinds):
    changes = [*changes, ("tag", 2, 1), *((kind, 2, 1) for kind in kinds), ("create", 0, 0)]
    game.script("a", SCRIPT)
    with game.world() as world:
        state = world.create("Host").attach("a", {"changes": [list(each) for each in changes]}).state
        world.step(frames=len(changes))
        assert (world.errors, state["checked"]) == ([], len(changes))


def test_what_the_host_changes_is_seen(game):
    game.script("a", "function M.Update() print(GameObject.Find('Key'), #GameObject.Find('Box'):GetChildren()) end")
    world = game.world()
    box = world.create("Box")
    box.attach("a")
    world.step()
    key = world.create("Key", box)
    world.step()
    key.parent = None
    world.step()
    key.name = "Lock"
    world.step()
    assert game.printed() == ["nil\t0", "GameObject(/Box/Key)\t1", "GameObject(/Key)\t0", "nil\t0"]


def test_a_new_screen_size_or_gravity_is_seen(game):
    game.script("a", "function M.Update() print(Screen.GetSize().x, Physics.GetGravity().y) end")
    world = game.start({"A": "a"})
    world.save(saved := game.root / "game.save")
    for width in 300, 400:
        world.screen_size = width, 200
        world.step()
    game.run_in(world, "Physics.GetGravity().y = 5 print(Physics.GetGravity().y) Physics.SetGravity(Vector3.up)")
    world.step()
    world.restore(saved)
    world.step()
    assert game.printed() == ["300\t-9.81", "400\t-9.81", "-9.81", "400\t1", "400\t-9.81"]


def test_require_gives_the_module_that_is_loaded_now(game):
    game.write("scripts/lib.lua", "return { 1 }")
    game.script("a", "function M.OnCreate(s) s.load = require end function M.Update(s) print(s.load('lib')[1]) end")
    world = game.start({"A": "a"})
    world.step(frames=2)
    game.write("scripts/lib.lua", "return { 2 }")
    assert world.reload("lib")
    world.step()
    assert game.printed() == ["1", "1", "2"]


def test_a_list_that_a_script_changes_is_its_own(game):
    code = "self.object:AddTag('t') table.remove(GameObject.FindAllWithTag('t')) print(#GameObject.FindAllWithTag('t'))"
    assert game.lua(code) == ["1"]


def test_endless_lookups_are_charged_to_no_one(project):
    loop = "for i = 1, 60000 do GameObject.Find(('x'):rep(150) .. i) end print('done')"
    assert project.lua(loop, limits=venus.Limits(memory=4, time=60, phase_time=60)) == ["done"]
