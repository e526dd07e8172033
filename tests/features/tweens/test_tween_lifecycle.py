"""A tween as a service: how it ends, rests, is waited for, saved, reloaded and charged."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mod_rig import folder_mod, init

import venus


def start(game, body, more="", tree="objects", **options):
    game.script("a", f"{more}\nfunction M.OnCreate(self) self.x, self.y = 0, 0; local b = self.behavior\n{body}\nend")
    world = game.load(f"{tree}: [{{name: A, components: [{{type: script, script: a}}]}}]", **options)
    return world, world.find("A").behavior("a")


def after(world, behavior, frames=1):
    world.step(dt=0.25, frames=frames)
    assert not world.errors, str(world.errors[0])
    return behavior.state["x"], behavior.state["y"]


def test_a_new_tween_takes_a_field_and_one_left_with_none_never_finishes(game):
    body = """
        b:Tween(self, {x = 8, y = 8}, 1, {done = function() print("both") end})
        b:Tween(self, {x = 100}, 1, {done = function() print("never") end})
        b:Tween(self, {x = -4}, 0.5, {done = function(self) print("last", self.x) end})
    """
    assert after(*start(game, body), 4) == (-4, 8)
    assert game.printed() == ["last\t-4", "both"]


def test_after_a_delay_it_starts_from_where_the_field_is_then(project):
    world, behavior = start(project, "b:Tween(self, {x = 8}, 0.5, {delay = 0.5})")
    behavior.state["x"] = 4
    assert [after(world, behavior)[0] for _ in range(4)] == [4, 4, 6, 8]


def test_it_rests_while_its_behavior_is_off(game):
    world, behavior = start(game, "b:Tween(self, {x = 8}, 1); b:Tween(self, {y = 8}, 1, {delay = 0.5, loops = 0})")
    after(world, behavior)
    behavior.enabled = False
    assert after(world, behavior, 9) == (2, 0)
    behavior.enabled = True
    assert [after(world, behavior) for _ in range(3)] == [(4, 0), (6, 2), (8, 4)]


@pytest.mark.parametrize(("tree", "x"), [("objects", 0), ("ui", 4)])
def test_a_pause_stops_only_a_3d_behaviors(project, tree, x):
    assert after(*start(project, "b:Tween(self, {x = 8}, 1); Time.SetPaused(true)", tree=tree), 2)[0] == x


@pytest.mark.parametrize(
    ("ending", "said"),
    [
        ("", ["done", "true\t4"]),
        ("tween:Cancel()", ["false\t1"]),
        ("target:Destroy()", ["false\t2"]),
        ("Light.Detach(target)", ["false\t2"]),
        ("b:Tween(light, {intensity = 1}, 9)", ["false\t1"]),
        ("b:CancelAll()", []),
    ],
)
def test_a_task_waits_for_the_end(game, ending, said):
    body = f"""
        local target = GameObject.Create("T")
        local light = Light.Attach(target)
        local tween = b:Tween(light, {{intensity = 9}}, 1, {{done = function() print("done") end}})
        b:StartTask(function() print(tween:Wait(), Time.FrameCount()); assert(tween:Wait() == nil) end)
        b:After(0, function() {ending} end)
    """
    after(*start(game, body), 6)
    assert game.printed() == said


def test_only_a_task_can_wait_and_not_for_itself(project):
    assert "a.lua:1: Wait: only a task can wait" in str(project.lua_error("self.behavior:Tween(self, {}, 1):Wait()"))
    world, _ = start(project, "self.task = b:StartTask(function() b:After(0, type):Wait(); self.task:Wait() end)")
    world.step()
    assert "a task cannot wait for its own end" in str(world.errors[0])


def test_a_reload_keeps_it_going_with_the_new_done(project):
    body = "b:Tween(shared, {x = 8}, 1, {done = done})"
    world, behavior = start(project, body, "local shared = {x = 0}; local function done() print('old', shared.x) end")
    after(world, behavior, 2)
    script = project.root / "scripts/a.lua"
    script.write_text(script.read_text("utf-8").replace("'old'", "'new'"))
    assert world.reload("a")
    after(world, behavior, 2)
    assert project.printed() == ["new\t8"]


STARTS = st.tuples(
    st.sampled_from(
        [
            "self, {x = %s}",
            "self, {x = 1, y = %s}",
            "self.object, {position = {%s, 1, 2}, rotation = {0, 200, 10}}",
            "self.object, {rotation = Quaternion.Euler(%s, 50, 0)}",
            "self.light, {intensity = %s}",
            "self.body, {mass = %s}",
            "self.label, {opacity = 0, size = {%s, 4}}",
            "self.proxy, {y = %s}",
        ]
    ),
    st.integers(1, 9),
    st.sampled_from(["0", "0.3", "0.5, {loops = 0, yoyo = true}", "0.2, {delay = 0.25, ease = 'out_back', loops = 2}"]),
)


@pytest.mark.slow
@settings(max_examples=8)
@given(st.lists(STARTS, min_size=1, max_size=5), st.integers(1, 8))
def test_a_restored_game_goes_on_exactly(project, starts, saved_at):
    tasks = [
        f"b:StartTask(function() Task.Wait({index / 9}); self.w = b:Tween({what % goal}, {how}):Wait() end)"
        for index, (what, goal, how) in enumerate(starts)
    ]
    body = """
        self.light, self.label, self.body = Light.Attach(self.object), UIObject.Create("L"), GameObject.Create("B")
        self.body = FixedRigidBody.Attach(self.body)
        self.proxy = setmetatable({}, {__index = self, __newindex = self})
        Behavior.Attach(self.object, "switch")
    """
    project.script(
        "switch", "function M.Update(self) Behavior.Get(self.object, 'a'):SetEnabled(Time.FrameCount() % 4 > 0) end"
    )
    world, _ = start(project, body + "\n".join(tasks), deterministic=True)

    def hashes():
        return [world.step(dt=0.1) or world.hash() for _ in range(8)]

    with world:
        world.step(dt=0.1, frames=saved_at)
        world.save(project.root / "a.save")
        expected = hashes()
        world.restore(project.root / "a.save")
        assert hashes() == expected and not world.errors


def test_the_hash_covers_where_it_is_going(project):
    project.script(
        "a", "function M.OnCreate(self) self.x = 0; self.behavior:Tween(self, {x = self.n}, 1); self.n = 0 end"
    )
    worlds = [project.world() for _ in range(2)]
    for goal, world in enumerate(worlds):
        world.create("A").attach("a", {"n": goal})
    assert worlds[0].hash() != worlds[1].hash()


def test_endless_tweens_halt_their_script_at_the_memory_limit(project):
    more = "function M.Update(self) for _ = 1, 2000 do self.behavior:Tween({x = 0}, {x = 1}, 1, {loops = 0}) end end"
    world, _ = start(project, "", more, limits=venus.Limits(memory=16))
    world.step(frames=20)
    (error,) = world.errors
    assert error.script == "scripts/a.lua" and "memory limit" in error.message
    assert world.usage()["game"].memory < 2e6


def test_a_mods_tweens_on_the_games_behavior_are_the_mods(project):
    body = """self.behavior:After(0, function()
        local b = Behavior.Get(GameObject.Find("A"), "game:a")
        for _ = 1, 1000 do b:Tween({x = 0}, {x = 1}, 9) end
        b:Tween(b:GetSelf(), {x = 8}, 1)
    end)"""
    folder_mod(project, "fade", init(body))
    world, behavior = start(project, "b:Tween(self, {y = 8}, 1)")
    after(world, behavior)
    world.save(project.root / "a.save")
    world.restore(project.root / "a.save")
    world.profiling = True
    assert after(world, world.find("A").behavior("a")) == (2, 4)
    assert {row.mod: row.calls for row in world.profile() if row.callback == "tweens"} == {"fade": 1001, "game": 1}
    usage = world.usage()
    assert usage["fade"].memory > 1e6 > usage["game"].memory


def test_a_save_may_have_a_tween_whose_target_has_gone(project):
    body = """
        local target = GameObject.Create("T")
        local light = b:Tween(Light.Attach(target), {intensity = 9}, 1, {delay = 1, done = print})
        b:Tween(target, {scale = 2}, 1, {delay = 1, done = print})
        b:StartTask(function() print(light:Wait()) end)
        target:Destroy()
    """
    world, _ = start(project, body)
    world.step()
    world.save(project.root / "a.save")
    expected = world.hash()
    world.restore(project.root / "a.save")
    assert world.hash() == expected
    after(world, world.find("A").behavior("a"), 9)
    assert project.printed() == ["false"]


def test_it_goes_on_without_a_done_that_an_edit_removes(project):
    world, behavior = start(project, "b:Tween(self, {x = 8}, 1, {done = done})", "local function done() print(1) end")
    after(world, behavior)
    project.script("a", "")
    assert world.reload("a")
    assert after(world, behavior, 3) == (8, 0)


def test_keys_that_python_sets_end_exactly_too(project):
    body = """
        local list = UIObject.Create("List"); Stack.Attach(list, {spacing = 0})
        for i = 1, 200 do b:Tween(UIObject.Create("Row" .. i, list), {size = {5, 0.1}, margin = 1}, 0.6) end
    """
    world, behavior = start(project, body, tree="ui")
    after(world, behavior, 3)
    assert world.find("Row200").get()["object"]["size"] == [5, 0.1]
    assert project.run_in(world, "return (select(2, UIObject.Find('Row11'):GetRect()))") == pytest.approx(22)
