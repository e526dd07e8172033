"""world.profile"""

import time

import pytest

import venus


def calls(world):
    return {(row.script.removeprefix("scripts/"), row.callback): row.calls for row in world.profile()}


def test_every_kind_of_callback_is_counted_while_it_is_on(game):
    game.script(
        "a",
        """
        M.idle = { update = function() end }
        function M.OnCreate(self)
          self.behavior:Every(0, function() end)
          self.behavior:Subscribe("ping", function() end)
          FixedUpdateFSM.Attach(self.behavior, "idle")
        end
        function M.Update() end
    """,
    )
    game.script("b", "function M.Update(self) Events.Emit('ping') assert(Time.FrameCount() ~= 2) end")
    world = game.world()
    for _ in range(20):
        world.create("A").attach("a")
    world.step()
    assert (world.profiling, world.profile()) == (False, [])
    world.profiling = True
    world.create("B").attach("b"), world.create("B").attach("b")
    world.step(frames=3)
    world.profiling = False
    world.step()
    assert calls(world) == {
        ("a.lua", "Update"): 60,
        ("a.lua", "idle.update"): 60,
        ("a.lua", "an Every timer"): 60,
        ("a.lua", 'the "ping" listener'): 120,
        ("b.lua", "Update"): 6,
        ("b.lua", "file scope"): 1,
    }
    assert len(world.errors) == 2
    world.profiling = True
    assert world.profile() == []


def test_time_goes_to_the_callback_that_spent_it(game):
    game.script("ear", "function M.OnCreate(self) self.behavior:Subscribe('ping', function() Nap() end) end")
    game.script("mouth", "function M.Update() Events.Emit('ping') end")
    world = game.world()
    world.expose("Nap")(lambda: time.sleep(0.1))
    world.create("E").attach("ear"), world.create("M").attach("mouth")
    world.profiling = True
    began = time.perf_counter()
    world.step()
    elapsed = time.perf_counter() - began
    ear, mouth = sorted(world.profile(), key=lambda row: row.script)
    assert (ear.mod, ear.script, mouth.script) == ("game", "scripts/ear.lua", "scripts/mouth.lua")
    assert ear.seconds >= 0.1 and 0 <= mouth.seconds <= elapsed - ear.seconds
    assert world.profile() == sorted((ear, mouth), key=lambda row: -row.seconds)


@pytest.mark.usefixtures("work_clock")
def test_a_stuck_script_is_still_stopped(game):
    game.script("a", "function M.Update()\nwhile true do end end")
    game.script("b", "function M.Update() print('alive') end")
    world = game.start({"A": "a", "B": "b"}, limits=venus.Limits(time=0.1))
    world.profiling = True
    world.step(frames=2)
    assert ([error.line for error in world.errors], game.printed()) == ([2], ["alive"] * 2)
    assert calls(world) == {("a.lua", "Update"): 1, ("b.lua", "Update"): 2}


def test_the_line_that_keeps_a_callback_from_compiling_is_named_and_no_other(project):
    project.write("scripts/lib.lua", "return function(n)\n  return function() return n end\nend")
    project.script("a", "function M.Update(self) self.f = require('lib')(1) end")
    project.script(
        "b",
        """function M.Update(self)
          for _ = 1, 30 do
            for _ = 1, 3 do self.object:Translate(math.random() < 0.5 and Vector3.up or Vector3.right) end
          end
          for _, child in pairs({ a = 1, b = 2 }) do self.text = ("%d"):format(child) end
          if self.object:GetPath() == "" then print("never") end
        end""",
    )
    world = project.world()
    for script in "ab" * 50:
        world.create("A").attach(script)
    world.profiling = True
    world.step(frames=100)
    found = {row.script: row.uncompiled for row in world.profile() if row.uncompiled}
    assert list(found) == ["scripts/a.lua"]
    assert found["scripts/a.lua"].startswith("scripts/lib.lua:2: this line keeps it from being compiled: it makes a f")


def test_a_branch_with_many_vectors_in_use_is_no_fault_of_the_scripts(project):
    project.script(
        "a",
        """function M.Update(self)
          local a = Vector3.new(math.random(), math.random(), math.random())
          local b, c, d, e, f, g, h, i = a * 2, a * 3, a * 4, a * 5, a * 6, a * 7, a * 8, a * 9
          if a.x < 0.5 then a = -a end
          self.object:SetLocalPosition(a + b + c + d + e + f + g + h + i)
        end""",
    )
    world = project.world()
    for _ in range(50):
        world.create("A").attach("a")
    world.profiling = True
    world.step(frames=20)
    (row,) = world.profile()
    assert row.uncompiled is None
