"""The order of a frame, its clock, and OnTransformChanged."""

import pytest

import venus

PHASES = """
for _, name in ipairs({ "FixedUpdate", "Update", "LateUpdate", "OnTransformChanged", "OnPreCull" }) do
  M[name] = function(self) print(name .. ":" .. self.object:GetName()) end
end
"""
NAMED = "function M.Update(self) print(self.object:GetName()) end"
WATCH = "function M.OnTransformChanged(self) print(Time.FrameCount() .. self.object:GetName()) end\n"
TREE = """
objects:
  - name: P
    position: [1, 2, 3]
    components: &watch [{type: script, script: watch}]
    children: [{name: C, scale: 2, components: *watch, children: [{name: G, rotation: [0, 9, 0], components: *watch}]}]
  - {name: Other, components: [{type: script, script: mover}]}
"""


def test_phases_run_in_order_with_3d_before_ui(game):
    game.script("s", PHASES)
    game.script("early", "Script.Order(-1)" + PHASES)
    game.script("grow", "function M.OnCreate(self) self.object:SetLocalScale(2) end")
    world = game.load("ui: [{name: U}]")
    panel, cube = world.find("U"), world.create("A")
    panel.attach("early")
    cube.attach("s")
    cube.position = (1, 0, 0)
    panel.attach("grow")
    world.step(dt=2 / 60)
    later = [
        f"{phase}:{name}" for phase in ("Update", "LateUpdate", "OnTransformChanged", "OnPreCull") for name in "AU"
    ]
    assert game.printed() == ["FixedUpdate:A", "FixedUpdate:A", *later]


def test_scripts_run_by_order_then_first_load_and_instances_as_they_were_enabled(game):
    for name, order in {
        "z": "",
        "a": "Script.Order(0)",
        "early": "Script.Order(-0.5)",
        "late": "Script.Order(9)",
    }.items():
        game.script(name, f"{order} {NAMED}")
    world = game.start({"L": "late", "Z1": "z", "A1": "a", "Z2": "z", "A2": "a"})
    world.step()
    assert game.printed() == ["Z1", "Z2", "A1", "A2", "L"]
    world.create("E").attach("early")
    world.find("Z1").active = False
    world.find("Z1").active = True
    world.step()
    assert game.printed() == ["E", "Z2", "Z1", "A1", "A2", "L"]


def test_order_is_for_file_scope_only(game):
    assert "file scope" in game.lua_error("Script.Order(1)").message


def test_the_order_of_many_instances_survives_churn(game):
    game.script("s", NAMED)
    world = game.world()
    behaviors = {str(n): world.create(str(n)).attach("s") for n in range(200)}
    running = list(behaviors)
    for stride in (50, 2, 3, 7, 1, 11):
        for name in list(behaviors)[::stride]:
            behaviors[name].enabled = name not in running
            running = [other for other in running if other != name] if name in running else [*running, name]
        world.step()
        assert game.printed() == running


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lengths", "steps"),
    [
        ([1 / 120] * 4, [0, 1, 0, 1]),
        ([0.025] * 4, [1, 2, 1, 2]),
        ([0, 1 / 60], [0, 1]),
        ([1, 1 / 60, 1 / 60], [8, 1, 1]),
        ([1 / 60] * 3000, [1] * 3000),
        ([0.1] * 300, [6] * 300),
    ],
)
def test_fixed_steps_do_not_drift_and_their_excess_is_dropped(game, lengths, steps):
    game.script("s", "local n = 0 function M.FixedUpdate() n = n + 1 end function M.Update() print(n) n = 0 end")
    world = game.start({"A": "s"})
    for dt in lengths:
        world.step(dt=dt)
    assert list(map(int, game.printed())) == steps


def test_time_answers_for_the_frame_or_for_the_fixed_step(game):
    game.script(
        "s",
        """
        local function show()
          print(("%d %.4g %.4g %.4g"):format(Time.FrameCount(), 60 * Time.Time(), 60 * Time.DeltaTime(),
            60 * Time.FixedDeltaTime()))
        end
        M.OnCreate, M.FixedUpdate, M.Update = show, show, show
        """,
    )
    world = game.start({"A": "s"})
    world.step(dt=2.5 / 60)
    world.step(dt=0.5 / 60)
    assert game.printed() == ["0 0 0 1", "1 1 1 1", "1 2 1 1", "1 2.5 2.5 1", "2 3 1 1", "2 3 0.5 1"]


def test_compiled_code_sees_the_clock_move(game):
    game.script("s", "function M.Update(self) self.sum = self.sum + Time.FrameCount() + Time.Time() end")
    world = game.world()
    behaviors = [world.create("A").attach("s", params={"sum": 0}) for _ in range(20)]
    world.step(dt=0.5, frames=200)
    assert {behavior.state["sum"] for behavior in behaviors} == {1.5 * sum(range(201))}


def test_quit_ends_the_run_after_this_frame(game):
    game.script(
        "s",
        """
        function M.Update() if Time.FrameCount() == 2 then Application.Quit() end end
        function M.OnPreCull() print(Time.FrameCount()) end
        """,
    )
    game.start({"A": "s"}).step(frames=10)
    assert game.printed() == ["1", "2"]


def moves(game, callback, action, frames=3):
    """Who hears of it, and in which frame, when `action` is done once with `c` as the middle of three objects."""
    game.script("watch", WATCH)
    game.script(
        "mover", f'function M.{callback}(self) local c = GameObject.Find("C") {action} self.behavior:Destroy() end'
    )
    world = game.load(TREE)
    world.step(frames=frames)
    assert world.errors == []
    return " ".join(game.printed())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("action", "heard"),
    [
        ("c:SetLocalPosition(Vector3.one)", "1C 1G"),
        ("c:SetPosition(Vector3.one)", "1C 1G"),
        ("c:SetLocalRotation(Quaternion.Euler(1, 2, 3))", "1C 1G"),
        ("c:SetRotation(Quaternion.Euler(1, 2, 3))", "1C 1G"),
        ("c:SetLocalEulerAngles(Vector3.one)", "1C 1G"),
        ("c:SetLocalScale(Vector3.one)", "1C 1G"),
        ("c:Rotate(Quaternion.Euler(1, 2, 3))", "1C 1G"),
        ("c:LookAt(Vector3.one)", "1C 1G"),
        ("c:SetParent(self.object)", "1C 1G"),
        ("c:SetParent(nil, false)", "1C 1G"),
        ("for _ = 1, 300 do c:Translate(Vector3.up) c:GetParent():Translate(Vector3.up) end", "1P 1C 1G"),
        ("c:GetPosition().x = 5 c:SetName('C') c:SetActive(false) c:SetActive(true)", ""),
        ("pcall(c.SetPosition, c, Vector3.one / 0)", ""),
        ("c:Translate(Vector3.up) c:SetActive(false)", ""),
    ],
)
def test_a_change_is_reported_once_to_the_object_and_all_below_it(game, action, heard):
    assert moves(game, "Update", action) == heard


@pytest.mark.parametrize(
    ("callback", "frame"), [("OnCreate", 1), ("FixedUpdate", 1), ("LateUpdate", 1), ("OnPreCull", 2)]
)
def test_the_frame_in_which_a_change_is_reported(game, callback, frame):
    assert moves(game, callback, "c:Translate(Vector3.up)") == f"{frame}C {frame}G"


def test_a_change_made_while_changes_are_reported_waits_for_the_next_frame(game):
    game.script("watch", WATCH)
    game.script("push", 'function M.OnTransformChanged() GameObject.Find("B"):Translate(Vector3.up) end')
    world = game.start({"A": "push", "B": "watch"})
    world.find("A").position = (1, 0, 0)
    world.step(frames=3)
    assert game.printed() == ["2B"]


def test_a_new_object_does_not_inherit_the_change_of_a_destroyed_one(game):
    game.script("watch", WATCH)
    world = game.start({"A": "watch"})
    world.find("A").position = (1, 0, 0)
    world.find("A").destroy()
    world.create("B").attach("watch")
    world.step()
    assert game.printed() == []


@pytest.mark.slow
@pytest.mark.usefixtures("work_clock")
def test_a_phase_goes_on_through_faults_and_halts_in_large_and_small_groups(game):
    bodies = {
        "big": "",
        "faulty": "assert(Time.FrameCount() ~= 150)",
        "small": "",
        "stuck": "while Time.FrameCount() == 150 do end",
        "last": "",
    }
    world, behaviors = game.world(limits=venus.Limits(time=0.2)), {}
    for name, body in bodies.items():
        game.script(name, f"function M.Update(self) self.n = (self.n or 0) + 1 {body} end")
        behaviors[name] = [world.create(name).attach(name) for _ in range(2 if name == "small" else 40)]
    world.step(frames=200)
    counts = {name: {each.state["n"] for each in group} for name, group in behaviors.items()}
    assert counts == {"big": {200}, "faulty": {200}, "small": {200}, "stuck": {149, 150}, "last": {200}}
    assert [error.object for error in world.errors] == ["/faulty"] * 40 + ["/stuck"]
