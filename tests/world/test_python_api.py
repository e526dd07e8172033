"""World and its handles, as a host uses them."""

import gc
import math
import pickle
import threading
import weakref

import numpy as np
import pytest
from pyglm import glm

import venus

LIFE = """
for _, name in ipairs({"OnCreate", "OnEnable", "OnDisable", "OnDestroy"}) do M[name] = function() print(name) end end
"""
NOT_EVENTS = (*venus.CALLBACKS_UI[:8], "FixedUpdate")
TRANSFORM = ("position", "rotation", "local_position", "local_rotation", "local_scale")


@pytest.fixture
def world(project):
    project.script("empty", "")
    project.script("life", LIFE)
    return project.world()


@pytest.fixture
def cube(world):
    return world.create("Cube")


def test_the_public_names():
    assert all(getattr(venus, name) for name in venus.__all__)
    assert (len(set(venus.CALLBACKS_3D)), len(set(venus.CALLBACKS_UI))) == (33, 15)
    assert set(venus.CALLBACKS_UI) < set(venus.CALLBACKS_3D)


def test_step_advances_the_clock(world):
    assert (world.frame, world.time) == (0, 0)
    world.step()
    world.step(dt=0.5, frames=4)
    world.step(frames=0)
    assert (world.frame, world.time) == (5, pytest.approx(2 + 1 / 60))


@pytest.mark.parametrize("given", [{"dt": -1}, {"dt": math.nan}, {"dt": "1"}, {"frames": -1}, {"frames": 1.5}])
def test_a_bad_step_runs_nothing(world, given):
    with pytest.raises((TypeError, ValueError)):
        world.step(**given)
    assert world.frame == 0


def test_quit_stops_a_step_and_the_host_may_go_on(project, world, cube):
    project.script("a", "function M.Update() if Time.FrameCount() == 3 then Application.Quit() end end")
    cube.attach("a")
    world.step(frames=10)
    assert (world.frame, world.quit_requested) == (3, True)
    world.step(frames=10)
    assert world.frame == 13


def test_create_and_find(world, cube):
    moon, menu = world.create("Moon", parent=cube), world.create_ui("Menu")
    button = world.create_ui("Moon", menu)
    assert {world.find("/Cube/Moon"), world.find("Moon"), world.find("Cube/Moon")} == {moon}
    assert (world.find("/Menu/Moon"), world.find("/Moon"), world.find("")) == (button, None, None)
    assert (moon.path, moon.parent, cube.parent, cube.children) == ("/Cube/Moon", cube, None, [moon])
    assert (type(moon), type(button)) == (venus.GameObject, venus.UIObject)


def test_a_parent_must_be_alive_and_of_the_same_kind_and_world(project, world, cube):
    gone = world.create("Gone")
    gone.destroy()
    for parent in (gone, world.create_ui("Menu"), project.world().create("Other"), "Cube"):
        with pytest.raises((TypeError, ValueError), match="parent"):
            world.create("Child", parent)
    with pytest.raises(ValueError, match="own ancestor"):
        cube.parent = world.create("Child", cube)


def test_scripts_see_what_the_host_sets(project, world, cube):
    project.script("a", "function M.Update(self) print(self.object:GetName(), self.object:GetPosition()) end")
    cube.attach("a")
    world.step()
    cube.name, cube.position = "Box", (1, 2, 3)
    world.step()
    assert project.printed() == ["Cube\tVector3(0, 0, 0)", "Box\tVector3(1, 2, 3)"]
    assert (world.find("Cube"), world.find("Box")) == (None, cube)


@pytest.mark.parametrize("given", [(1, 2, 3), [1.0, 2, 3], range(1, 4), glm.vec3(1, 2, 3), np.array([1, 2, 3])])
def test_a_position_is_set_from_any_three_numbers_and_read_as_a_copy(cube, given):
    cube.position = given
    cube.position.x = 9
    assert (type(cube.position), cube.position) == (glm.dvec3, glm.dvec3(1, 2, 3))


@pytest.mark.parametrize("name", TRANSFORM)
@pytest.mark.parametrize("given", [1, "abc", (1, 2), (1, 2, 3, 4), (1, 2, math.inf), frozenset({1, 2, 3}), None])
def test_a_bad_transform_changes_nothing(cube, name, given):
    before = getattr(cube, name)
    with pytest.raises(ValueError, match="got"):
        setattr(cube, name, given)
    assert getattr(cube, name) == before


@pytest.mark.parametrize("given", [(0, 90, 0), glm.quat(2, 0, 2, 0), glm.dquat(1.5e308, 0, 1.5e308, 0)])
def test_a_rotation_is_euler_degrees_or_any_quaternion(cube, given):
    cube.rotation = given
    assert type(cube.rotation) is glm.dquat
    assert tuple(cube.rotation * glm.dvec3(1, 0, 0)) == pytest.approx((0, 0, -1))


def test_world_and_local_space(world, cube):
    cube.position, cube.rotation, cube.local_scale = (1, 0, 0), (0, 90, 0), (2, 2, 2)
    moon = world.create("Moon", cube)
    moon.position, moon.rotation = (1, 0, -2), glm.quat()
    assert tuple(moon.local_position) == pytest.approx((1, 0, 0))
    assert moon.local_rotation.y == pytest.approx(-math.sqrt(0.5))
    moon.parent = None
    assert (*moon.local_position, *moon.local_scale) == pytest.approx((1, 0, -2, 2, 2, 2))


def test_changes_take_effect_before_the_call_returns(project, cube):
    behavior = cube.attach("life")
    assert project.printed() == ["OnCreate", "OnEnable"]
    for handle, switch in ((cube, "active"), (behavior, "enabled")):
        for value, callback in ((False, "OnDisable"), (True, "OnEnable")):
            setattr(handle, switch, value)
            assert (getattr(handle, switch), project.printed()) == (value, [callback])
    behavior.destroy()
    assert (project.printed(), behavior.exists, cube.exists) == (["OnDisable", "OnDestroy"], False, True)


def test_attach_gives_a_behavior_with_its_own_params(cube):
    params = {"speed": 2, "path": [1, 2], "none": None}
    first, second = cube.attach("empty", params=params), cube.attach("empty")
    params["path"].append(3)
    assert dict(first.state) == {"object": cube, "behavior": first, "speed": 2, "path": [1, 2]}
    assert (first.script, first.object, cube.behavior("empty"), cube.behavior("life")) == ("empty", cube, first, None)
    assert first != second


@pytest.mark.parametrize("params", [{"object": 1}, {"behavior": 1}, {"id": 2**53 + 1}, {"f": print}, ["ab"], 5])
def test_bad_params_attach_nothing(cube, params):
    with pytest.raises((TypeError, ValueError)):
        cube.attach("empty", params=params)
    assert cube.behavior("empty") is None


def test_state_is_a_mapping_of_copies(project, world, cube):
    project.script("a", "function M.Update(self) print(self.bag[1], #self.bag, self.off, self.gone) end")
    state = cube.attach("a", {"gone": 1}).state
    state.update(bag=["sword"], off=False)
    state["bag"].append("lost")
    del state["gone"]
    world.step()
    assert project.printed() == ["sword\t1\tfalse\tnil"]
    assert (state["off"], state.get("gone"), "gone" in state, len(state)) == (False, None, False, 4)
    with pytest.raises(KeyError):
        state["gone"]


def test_listing_state_skips_what_cannot_cross(project, cube):
    project.script(
        "a",
        r'function M.OnCreate(self) self.f, self.me, self["\255"], self[{}] = print, {}, 1, 1 self.me[1] = self.me end',
    )
    state = cube.attach("a").state
    assert set(dict(state)) == {"object", "behavior"}
    for key, why in (("f", "function"), ("me", "contains itself")):
        with pytest.raises(ValueError, match=why):
            state[key]


@pytest.mark.parametrize("end", ["destroy", "load", "close"])
def test_a_stale_handle_gives_none_and_does_nothing(project, world, cube, end):
    behavior, by_handle = cube.attach("empty"), {cube: 1}
    {"destroy": cube.destroy, "close": world.close, "load": lambda: world.load_scene(project.write("e.yaml", ""))}[
        end
    ]()
    heir = (project.world() if end == "close" else world).create("Heir")
    heirs = heir.attach("empty")
    cube.name, cube.position, cube.active, behavior.enabled, behavior.state["x"] = "X", (1, 1, 1), False, False, 1
    cube.fire("OnMouseDown")
    cube.destroy()
    behavior.destroy()
    assert {getattr(cube, name) for name in ("name", "path", "active", "parent", *TRANSFORM)} == {None}
    assert {cube.attach("empty"), cube.behavior("empty"), behavior.script, behavior.object, behavior.enabled} == {None}
    assert (cube.exists, behavior.exists, cube.children, dict(behavior.state), by_handle[cube]) == (
        False,
        False,
        [],
        {},
        1,
    )
    assert (heir.name, heir.position, heirs.enabled, "x" in heirs.state) == ("Heir", (0, 0, 0), True, False)


@pytest.mark.parametrize(("create", "names"), [("create", venus.CALLBACKS_3D), ("create_ui", venus.CALLBACKS_UI)])
def test_fire_delivers_every_event_that_the_object_can_get(project, world, create, names):
    events = [name for name in venus.CALLBACKS_3D if name not in NOT_EVENTS]
    project.script("a", "\n".join(f'function M.{name}() print("{name}") end' for name in events))
    target = getattr(world, create)("A")
    target.attach("a")
    target.attach("a").enabled = False
    for name in events:
        target.fire(name)
    assert project.printed() == [name for name in names if name in events]


def test_fire_passes_its_arguments(project, world, cube):
    project.script(
        "a",
        """
        function M.OnLanded(_, ...) print(...) end
        function M.OnTriggerEnter(_, other) print(type(other), other:GetName()) end
        function M.OnCollisionEnter(_, c) print(c.impulse, type(c.gameObject), GameObject.Exists(c.gameObject)) end
        """,
    )
    cube.attach("a")
    cube.fire("OnLanded", 0, 1, 0.5)
    cube.fire("OnTriggerEnter", world.create("Player"))
    cube.fire("OnTriggerEnter", None)
    cube.fire("OnCollisionEnter", {"impulse": 2, "gameObject": cube})
    cube.fire("OnCollisionEnter", {"impulse": 3})
    printed = ["0 1 0.5", "userdata Player", "userdata nil", "2 userdata true", "3 userdata false"]
    assert [line.replace("\t", " ") for line in project.printed()] == printed


@pytest.mark.parametrize("name", [*NOT_EVENTS, "OnTrigerEnter", ["OnMouseUp"]], ids=str)
def test_fire_refuses_what_is_no_event(cube, name):
    with pytest.raises(ValueError, match="not an event callback"):
        cube.fire(name)


def test_errors_are_kept_and_logged(project, world, cube, caplog):
    project.script("a", 'function M.Update()\n error("boom")\nend')
    cube.attach("a")
    world.step()
    (error,) = world.errors
    assert (error.script, error.line, error.callback, error.object) == ("scripts/a.lua", 2, "Update", "/Cube")
    assert (error.message, caplog.records[0].name) == ("boom", "venus")
    assert caplog.messages[0].startswith("scripts/a.lua:2: boom (in Update of /Cube)")


def test_a_scene_error_can_cross_between_processes(world):
    with pytest.raises(venus.SceneError) as caught:
        world.load_scene("none.yaml")
    assert pickle.loads(pickle.dumps(caught.value)).problems == caught.value.problems


def test_worlds_share_nothing(project, world, cube):
    project.script("a", "local n = 0 function M.Update() n = n + 1 print(n, Time.FrameCount()) end")
    other = project.world()
    twin = other.create("Cube")
    state = cube.attach("a").state
    twin.attach("a")
    world.step(frames=2)
    other.step()
    assert project.printed() == ["1\t1", "2\t2", "1\t1"]
    assert twin != cube
    with pytest.raises(ValueError, match="another world"):
        state["twin"] = twin


def test_leaving_the_with_tears_down_even_after_an_exception(project, world, cube):
    with pytest.raises(ZeroDivisionError), world:
        cube.attach("life")
        raise ZeroDivisionError
    world.close()
    assert project.printed() == ["OnCreate", "OnEnable", "OnDisable", "OnDestroy"]
    for use in (world.step, lambda: world.create("A"), lambda: world.load_scene("a"), lambda: world.expose("F")(print)):
        with pytest.raises(RuntimeError, match="closed"):
            use()


def test_a_closed_world_leaves_no_thread_and_can_be_collected(project, world):
    world.create("A").attach("empty")
    threads = set(threading.enumerate())
    with venus.World(project.root) as other:
        other.create("A").attach("empty")
        other.step()
    alive = weakref.ref(other)
    del other
    gc.collect()
    assert alive() is None
    assert set(threading.enumerate()) <= threads


def test_pythons_collector_waits_in_a_frame_but_not_for_ever(project):
    world, first = project.world(limits=venus.Limits(time=60, phase_time=60)), []

    @world.expose("Litter")
    def litter(count):
        for _ in range(int(count)):
            cycle = threading.Event()
            cycle.itself = cycle
            if not first:
                first.append(weakref.ref(cycle))
        return first[0]() is None

    project.script("a", "function M.Update(self) self.soon, self.later = Litter(1000), Litter(30000) end")
    state, thresholds = world.create("A").attach("a").state, gc.get_threshold()
    world.step()
    assert (state["soon"], state["later"]) == (False, True)
    assert gc.get_threshold() == thresholds


def test_a_load_leaves_its_objects_for_no_frame_to_collect(project, world):
    project.write("scenes/many.yaml", "objects:\n" + "".join(f"  - name: A{i}\n" for i in range(5000)))
    gc.collect()
    world.load_scene("scenes/many.yaml")
    assert len(gc.get_objects(0)) + len(gc.get_objects(1)) < 2500


def test_closing_lets_go_of_exposed_functions(world):
    alive = weakref.ref(world.expose("Held")(lambda: None))
    world.close()
    gc.collect()
    assert alive() is None
