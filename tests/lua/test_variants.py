"""A callback of many instances is rewritten for the JIT, which must make no other difference."""

import pytest
from fuzz import variants

import venus

STEER = """
local pulls = 0
function M.Update(self)
  local here = self.object:GetPosition()
  local function pull(point, strength)
    pulls = pulls + 1
    if self.broken then return here + self.broken end
    while self.stuck do end
    return (point - here) * strength
  end
  self.object:SetPosition(here + pull(Vector3.new(8, 0, 0), 0.5))
  self.pulls = pulls
end
"""


def crowd(project, body, **options):
    project.script("a", body)
    world = project.world(**options)
    for index in range(100):
        world.create(f"O{index}").attach("a")
    world.step(frames=3)
    return world


def uncompiled(world):
    world.profiling = True
    world.step(frames=30)
    return [row.uncompiled for row in world.profile() if row.uncompiled]


def test_a_local_function_is_no_bar_to_compiling_and_shares_the_files_locals(project):
    world = crowd(project, STEER)
    assert (world.find("O0").position.x, world.find("O99").behavior("a").state["pulls"]) == (7, 300)
    assert uncompiled(world) == []


def test_many_vectors_across_a_branch_are_no_bar_to_compiling(project):
    world = crowd(
        project,
        """function M.Update(self)
          local a = Vector3.new(math.random(), math.random(), math.random())
          local b, c, d, e, f, g, h, i = a * 2, a * 3, a * 4, a * 5, a * 6, a * 7, a * 8, a * 9
          if a.x < 0.5 then a = -a end
          self.object:SetLocalPosition(a + b + c + d + e + f + g + h + i)
        end""",
    )
    world.step(frames=20)
    assert uncompiled(world) == []


def test_an_error_in_a_lifted_function_has_its_lines_and_names(project):
    world = crowd(project, STEER)
    world.find("O7").behavior("a").state["broken"] = True
    world.step()
    (error,) = world.errors
    assert (error.line, error.object) == (6, "/O7")
    assert error.traceback == ("at scripts/a.lua:6 in pull", "at scripts/a.lua:10 in Update")


def test_a_lifted_function_is_under_the_time_limit(project, work_clock):
    world = crowd(project, STEER, limits=venus.Limits(time=0.1))
    world.find("O7").behavior("a").state["stuck"] = True
    world.step(frames=2)
    (error,) = world.errors
    assert error.line == 7 and "halted" in error.message


def test_an_edit_reaches_it_only_by_a_reload(project):
    project.script("a", STEER)
    world = project.world()
    for index in range(100):
        world.create(f"O{index}").attach("a")
    project.script("a", STEER.replace("new(8,", "new(-8,"))
    world.step(frames=3)
    assert world.find("O0").position.x == 7
    assert world.reload("a")
    world.step(frames=2)
    assert (world.find("O0").position.x, world.find("O99").behavior("a").state["pulls"]) == (-4.25, 500)


def test_a_function_that_outlasts_the_call_is_still_saved(project):
    world = crowd(project, "function M.Update(self) local function f() return self end self.f = f end")
    world.save(project.root / "a.save")
    world.restore(project.root / "a.save")
    assert project.run_in(
        world, ("local self = Behavior.Get(GameObject.Find('O3'), 'a'):GetSelf() return self.f() == self")
    )


@pytest.mark.slow
@pytest.mark.thorough
def test_generated_callbacks_do_the_same_rewritten(tmp_path):
    assert sum(variants.check(tmp_path, seed) for seed in range(16)) >= 4
