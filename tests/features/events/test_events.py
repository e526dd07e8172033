"""Which callbacks exist, and how the event callbacks reach a behavior."""

import pytest

import venus

GESTURES = ["Enter", "Exit", "Over", "Down", "Up", "Click", "Drag"]
POINTER = [f"OnPointer{gesture}" for gesture in GESTURES]
CONTACTS = [f"On{kind}{stage}" for kind in ("Trigger", "Collision") for stage in ("Enter", "Stay", "Exit")]
CHARACTER = ["OnLanded", "OnLeftGround", "OnWallHit", "OnCeilingHit"]
EVENTS_3D = [*POINTER, *(f"OnMouse{gesture}" for gesture in GESTURES), *CHARACTER, *CONTACTS]
COMMON = ["OnCreate", "OnEnable", "OnDisable", "OnDestroy", "Update", "LateUpdate", "OnTransformChanged", "OnPreCull"]


def test_the_callback_tables():
    assert sorted(venus.CALLBACKS_3D) == sorted([*COMMON, "FixedUpdate", *EVENTS_3D])
    assert sorted(venus.CALLBACKS_UI) == sorted(COMMON + POINTER)
    assert (len(venus.CALLBACKS_3D), len(venus.CALLBACKS_UI)) == (33, 15)


@pytest.mark.parametrize("ui", [False, True], ids=["3d", "ui"])
def test_an_object_gets_every_callback_of_its_kind_and_no_other(game, ui):
    game.script("s", " ".join(f'function M.{name}() print("{name}") end' for name in venus.CALLBACKS_3D))
    game.script("move", f"function M.OnCreate(self) self.object:SetLocalPosition(Vector{2 if ui else 3}.one) end")
    with game.load(("ui" if ui else "objects") + ": [{name: A}]") as world:
        owner = world.find("A")
        owner.attach("s")
        owner.attach("move")
        world.step()
        for name in EVENTS_3D:
            owner.fire(name)
    assert sorted(game.printed()) == sorted(venus.CALLBACKS_UI if ui else venus.CALLBACKS_3D)


@pytest.mark.parametrize(
    ("callback", "arguments", "shown"),
    [
        ("OnMouseDown", (), "0"),
        ("OnPointerClick", ("left hand",), "1\tleft hand"),
        ("OnLanded", (0, 1, 0.5), "3\t0\t1\t0.5"),
        ("OnLeftGround", (), "0"),
    ],
)
def test_arguments_follow_self(game, callback, arguments, shown):
    game.script("s", f"function M.{callback}(self, ...) print(self.object, select('#', ...), ...) end")
    game.start({"A": "s", "B": "s"}).find("B").fire(callback, *arguments)
    assert game.printed() == [f"GameObject(/B)\t{shown}"]


def test_other_is_the_objects_one_handle_or_a_stale_one(game):
    game.script(
        "s",
        """
        local function show(other)
          print(type(other), GameObject.Exists(other), other:GetName(), rawequal(other, GameObject.Find("B")))
        end
        function M.OnTriggerEnter(self, other) show(other) end
        function M.OnCollisionExit(self, other) show(other) end
        function M.OnCollisionEnter(self, collision) show(collision.gameObject) end
        """,
    )
    world = game.start({"A": "s", "B": "s"})
    a, gone = world.find("A"), world.create("Gone")
    gone.destroy()
    for other in (world.find("B"), None, gone):
        a.fire("OnTriggerEnter", other)
        a.fire("OnCollisionExit", other)
        a.fire("OnCollisionEnter", {"gameObject": other})
    assert game.printed() == ["userdata\ttrue\tB\ttrue"] * 3 + ["userdata\tfalse\tnil\tfalse"] * 6


def test_each_behavior_gets_its_own_collision_table(game):
    game.script("s", "function M.OnCollisionStay(self, hit) print(hit.impulse) hit.impulse = 0 end")
    owner = game.start({"A": "s"}).find("A")
    owner.attach("s")
    owner.fire("OnCollisionStay", {"impulse": 2.5})
    assert game.printed() == ["2.5", "2.5"]


def test_only_running_behaviors_get_an_event(game):
    game.script("s", "function M.OnMouseDown(self) print(self.n) end")
    owner = game.world().create("A")
    first, *_ = (owner.attach("s", params={"n": n}) for n in (1, 2, 3))
    first.enabled = False
    owner.fire("OnMouseDown")
    owner.active = False
    owner.fire("OnMouseDown")
    assert game.printed() == ["2", "3"]


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ('Behavior.Get(self.object, "second"):SetEnabled(false)', ["off", "first"]),
        ("self.object:SetActive(false)", ["off", "first"]),
        ("self.object:Destroy()", ["first", "off"]),
        ('Behavior.Attach(self.object, "second")', ["first", "second"]),
        ('error("boom")', ["second"]),
    ],
)
def test_what_one_behavior_does_to_the_next_ones_event(game, action, expected):
    game.script("first", f'function M.OnMouseDown(self) {action} print("first") end')
    game.script("second", 'function M.OnMouseDown() print("second") end function M.OnDisable() print("off") end')
    owner = game.start({"A": "first"}).find("A")
    owner.attach("second")
    owner.fire("OnMouseDown")
    assert game.printed() == expected
