"""Scene.Load, and what outlives it."""

import pytest

import venus

LOG = """
    for _, name in ipairs({ "OnCreate", "OnDestroy" }) do
      M[name] = function(self) print(self.object:GetName(), name, Scene.GetName()) end
    end
"""


def holder(name, script):
    return f"{{name: {name}, components: [{{type: script, script: {script}}}]}}"


@pytest.fixture(autouse=True)
def next_scene(project):
    project.script("log", LOG)
    project.write("scenes/levels/Next.yml", f"objects: [{holder('N', 'log')}]")


@pytest.mark.parametrize("name", ["levels/Next", "LEVELS/next.yaml", r"levels\\next"])
def test_the_last_request_loads_after_the_frame_and_is_announced(game, name):
    game.script(
        "a",
        f"""
        function M.Update() Scene.Load("main") Scene.Load("{name}") end
        function M.OnPreCull() print("last phase") end
    """,
    )
    world = game.world()
    world.subscribe("venus:scene_loaded", lambda name: print("loaded", name))
    world.load_scene(game.write("scenes/main.yaml", f"objects: [{holder('A', 'a')}, {holder('L', 'log')}]"))
    world.step(frames=2)
    assert game.printed() == [
        "L\tOnCreate\tmain",
        "loaded main",
        "last phase",
        "L\tOnDestroy\tmain",
        "N\tOnCreate\tlevels/Next",
        "loaded levels/Next",
    ]


@pytest.mark.parametrize(
    ("name", "place", "message"),
    [
        ("levels/nxt", ("scripts/a.lua", 2), 'did you mean "Next"'),
        ("../../outside", ("scripts/a.lua", 2), "leads outside"),
        ("broken", ("scenes/broken.yaml", 2), 'no key "nmae"'),
    ],
)
def test_a_bad_scene_is_logged_once_and_changes_nothing(game, name, place, message):
    game.write("scenes/broken.yaml", "objects:\n  - nmae: X")
    game.script("a", f'function M.OnCreate()\nScene.Load("{name}") Time.SetTimeScale(2) print("goes on") end')
    world = game.start({"A": "a"})
    world.step(dt=1, frames=2)
    (error,) = world.errors
    assert (error.script, error.line) == place
    assert message in error.message
    assert (game.printed(), world.find("A").exists, world.time) == (["goes on"], True, 4)


def test_kept_objects_and_file_scope_survive_and_the_pace_is_reset(game):
    game.script(
        "a",
        """
        local loads = 0
        function M.OnCreate(self)
          loads = loads + 1
          if loads > 1 then return self.object:Destroy() end
          Scene.Keep(self.object)
          GameObject.Create("Child", self.object)
          Scene.Keep(UIObject.Create("Hud"))
          local adopted = GameObject.Create("Adopted")
          Scene.Keep(adopted)
          adopted:SetParent(GameObject.Find("L"))
          Time.SetPaused(true) Time.SetTimeScale(3) Scene.Load("main")
        end
        function M.Update() print(loads, Time.IsPaused(), Time.GetTimeScale(), Time.FrameCount()) end
    """,
    )
    world = game.start({"A": "a", "L": "log"})
    kept = world.find("/A/Child")
    world.step(frames=2)
    assert game.printed()[-1] == "2\tfalse\t1\t2"
    assert (kept.exists, world.find("Hud").exists, world.find("Adopted"), world.errors) == (True, True, None, [])
    world.close()
    assert not kept.exists


def test_a_load_asked_for_in_the_teardown_is_dropped_and_one_from_on_create_waits_a_frame(game):
    game.script(
        "a",
        """
        function M.OnCreate() Scene.Load("levels/next") end
        function M.OnDestroy() Scene.Load("main") end
    """,
    )
    world = game.start({"A": "a"})
    assert world.find("A")
    world.step(frames=3)
    assert game.printed() == ["N\tOnCreate\tlevels/Next"]


def test_only_a_root_can_be_kept(game):
    error = game.lua_error('Scene.Keep(GameObject.Create("B", self.object))')
    assert error.message.startswith("Scene.Keep: /A/B is not a root object")


def test_kept_objects_count_towards_the_limit_before_anything_is_torn_down(game):
    game.script("a", "function M.OnCreate(self) Scene.Keep(self.object) end")
    world = game.start({"A": "a", "L": "log"}, limits=venus.Limits(objects=2))
    with pytest.raises(venus.SceneError, match="with the kept objects"):
        world.load_scene("scenes/main.yaml")
    assert world.find("L")


def test_a_refused_scene_is_logged_with_its_column(project, caplog):
    project.write("scenes/bad.yaml", "objects:\n- {name: B, scale: big}")
    project.script("a", "function M.OnCreate() Scene.Load('bad') end")
    world = project.start({"A": "a"})
    world.step()
    assert [(error.line, error.column) for error in world.errors] == [(2, 20)]
    assert caplog.messages[0].startswith("scenes/bad.yaml:2:20: scale must be")
