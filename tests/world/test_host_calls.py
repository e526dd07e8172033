"""What a host does to a running or an edited world, beyond making objects and stepping."""

import asyncio
import io
import math
import os
import subprocess
import sys
import time
from textwrap import dedent

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyglm import glm

import venus

SCENE = """
    ui: [{name: Hud, tags: [lit], components: [{type: text, text: Hi}]}]
    objects:
      - {name: Rig, position: [100, 0, 0], children: [{name: Wall, components: [{type: collider}]}]}
      - {name: Lamp, tags: [lit], components: [{type: light, intensity: 2}]}
"""


@pytest.fixture
def cave(project):
    project.script(
        "bat",
        """
        function M.OnCreate(self)
          self.born = self.object:GetPosition().y
          self.behavior:Subscribe("hit", function(self, a, b) self.health = self.health - a * b end)
        end
        """,
    )
    project.write("prefabs/bat.yaml", "components: [{type: script, script: bat, params: {health: 10}}]")
    project.write("prefabs/tag.yaml", "components: [{type: text, text: Boo}]")
    return project


def test_instantiate_places_and_sets_up_before_scripts_start(cave):
    world = cave.load(SCENE)
    bat = world.instantiate("bat", (0, 2, 0), (0, 90, 0), world.find("Rig"), {"bat": {"health": 30}})
    other, label = world.instantiate("bat"), world.instantiate("tag", position=(3, 4), parent=world.find("Hud"))
    world.send(bat, "hit", 2, 3)
    assert [(each.behaviors[0].state["born"], each.behaviors[0].state["health"]) for each in (bat, other)] == [
        (2, 24),
        (0, 10),
    ]
    assert (tuple(bat.position), bat.get()["object"]["rotation"]) == ((100, 2, 0), [0, 90, 0])
    assert (label.path, label.get()["object"]["position"]) == ("/Hud/tag", [3, 4])
    assert [each.name for each in world.roots] == ["Rig", "Lamp", "bat", "Hud"]
    assert [each.name for each in world.find_all(tag="lit")] == ["Lamp", "Hud"]
    assert len(world.find_all()) == 7
    bat.behaviors[0].destroy()
    assert (bat.behaviors, world.errors) == ([], [])


def test_an_exposed_function_may_instantiate(cave):
    world = cave.world()
    world.expose("Spawn")(lambda: world.instantiate("bat"))
    assert cave.run_in(world, "return Spawn()").behaviors[0].state["health"] == 10


MISTAKES = [
    (lambda world: world.instantiate("baat"), 'did you mean "bat'),
    (lambda world: world.instantiate(3), "prefab's name"),
    (lambda world: world.instantiate("bat", position=(0, math.nan, 0)), "finite"),
    (lambda world: world.instantiate("bat", position=(1, 2)), "position must be"),
    (lambda world: world.instantiate("tag", rotation=(0, 1, 0)), "no rotation"),
    (lambda world: world.instantiate("bat", params={"cat": {"a": 1}}), "^params go by script"),
    (lambda world: world.instantiate("bat", params={"health": 3}), "^params go by script"),
    (lambda world: world.instantiate("bat", params={"bat": {"a": b""}}), "bytes"),
    (lambda world: world.instantiate("bat", parent="Rig"), "parent must be"),
    (lambda world: world.set_positions(world.roots[:2], [[1, 2, 3], [1, 2, math.inf]]), "row 1"),
    (lambda world: world.set_positions(world.roots[:2], [[1, 2, 3]]), r"shape \(2, 3\)"),
    (lambda world: world.set_positions(world.roots, np.ones((3, 3))), "GameObjects"),
    (lambda world: world.set_positions(world.roots[:1], [["1", "2", "3"]]), "numbers"),
    (lambda world: world.set_rotations(world.roots[:2], [[0, 1, 0, 0], [0, 0, 0, 0]]), "zeros"),
    (lambda world: world.raycast((0, 0, 0), (0, 0, 1), max_distance=-1), "0 or more"),
    (lambda world: world.send("Lamp", "hit"), "GameObject"),
    (lambda world: world.send(world.roots[0], "venus:save_loaded"), "venus:"),
    (lambda world: world.find_all(tag=1), "str"),
    (lambda world: world.roots[1].component("ligth"), 'did you mean "light"'),
    (lambda world: setattr(world.roots[1].component("light"), "intensity", "bright"), "number"),
    (lambda world: setattr(world.roots[1].component("light"), "intensity", 10**400), "2\\^53"),
    (lambda world: setattr(world.roots[1].component("light"), "intensty", 1), 'did you mean "intensity"'),
    (lambda world: setattr(world, "time_scale", math.nan), "from 0 to 100"),
    (lambda world: setattr(world, "time_scale", "2"), "number"),
    (lambda world: setattr(world, "paused", "no"), "True or False"),
    (lambda world: setattr(world, "timescale", 2), 'did you mean "time_scale"'),
    (lambda world: setattr(world.net, "authorise", print), "authorize"),
    (lambda world: setattr(world.roots[0], "positon", (1, 2, 3)), "positon"),
]


@pytest.mark.parametrize("mode", ["play", "edit"])
def test_a_mistake_raises_and_changes_nothing(cave, mode):
    world = cave.load(SCENE, mode=mode)
    state = world.hash if mode == "play" else world.editing.content
    before = state()
    for mistake, words in MISTAKES:
        with pytest.raises((TypeError, ValueError, AttributeError), match=words):
            mistake(world)
        assert state() == before, words
    assert not world.errors and (mode == "play" or not world.undo())


def test_each_call_is_one_undo(cave):
    world = cave.load(SCENE, mode="edit")
    rig, lamp, _ = world.roots
    texts = [world.editing.content()]
    for edit in (
        lambda: world.instantiate("bat", (0, 2, 0), parent=rig, params={"bat": {"health": 30}}),
        lambda: setattr(lamp.component("light"), "color", (1, 0, 0)),
        lambda: world.set_positions([rig, lamp], [[0, 0, -9], [4, 5, 6]]),
        lambda: world.set_rotations([rig, lamp], [[0, 1, 0, 0]] * 2),
    ):
        edit()
        texts.append(world.editing.content())
    assert len(set(texts)) == 5 and b"health: 30" in texts[1] and b"prefab: bat" in texts[1]
    assert world.raycast((0, 0, 0), (0, 0, -1)).object.name == "Wall"
    for text in reversed(texts[:-1]):
        assert world.undo() and world.editing.content() == text


def test_a_component_handle_is_seen_by_scripts_and_outlasts_a_restore(project):
    world = project.load(SCENE)
    lamp, save = world.find("Lamp"), io.BytesIO()
    light = lamp.component("light")
    light.intensity, light.color = np.float32(5), (1, 0, 0)
    world.find("Hud").component("text").text = "Café"
    world.find("Wall").component("collider").size = np.array([2, 2, 4])
    assert world.eval('Light.Get(GameObject.Find("Lamp")):GetIntensity()') == 5
    assert (tuple(light.color), world.ui_draw_list()[0].text) == ((1, 0, 0, 1), "Café")
    assert world.raycast((100, 0, 10), (0, 0, -1e-200)).distance == pytest.approx(8)
    world.save(save)
    light.intensity = 1
    world.restore(io.BytesIO(save.getvalue()))
    assert (light.intensity, light, lamp.component("mesh")) == (5, lamp.component("light"), None)
    lamp.patch({"light": None})
    light.intensity = 9
    assert (light.exists, light.intensity) == (False, None)


def test_every_field_takes_back_what_it_gives(project):
    world, editing = project.world(), project.world(mode="edit").editing
    for ui in (False, True):
        for kind in set(editing.components(ui=ui)) - {"object", "script"}:
            owner = (world.create_ui if ui else world.create)(kind)
            owner.patch({kind: {}} | ({"rigid_body": {}} if "joint" in kind else {}))
            handle, before = owner.component(kind), owner.get()
            for name in set(dir(handle)) - {"exists"}:
                setattr(handle, name, getattr(handle, name))
            assert owner.get() == before


@settings(max_examples=25)
@given(st.integers(0, 2**32))
def test_many_at_once_is_as_one_by_one_parents_first(tmp_path_factory, seed):
    random = np.random.default_rng(seed)
    with venus.World(tmp_path_factory.getbasetemp()) as world:
        trees = [], []
        for index in range(12):
            parent, scale = random.integers(-2, index), random.choice([1, 1, 1, 2, -1, 0.5], 3) ** (seed % 3 > 0)
            for objects in trees:
                objects.append(world.create("A", objects[parent] if parent >= 0 else None))
                objects[-1].local_scale, objects[-1].local_rotation = scale, (index * 20, 30, 0)
        chosen, places, turns = random.permutation(12)[:8], random.normal(size=(12, 3)), random.normal(size=(12, 4))
        world.set_rotations([trees[0][each] for each in chosen], turns[chosen])
        world.set_positions([trees[0][each] for each in chosen], places[chosen])
        for each in sorted(chosen):
            trees[1][each].rotation, trees[1][each].position = glm.dquat(*np.roll(turns[each], 1)), places[each]
        for many, single in zip(*trees, strict=True):
            assert (*many.position, *many.rotation) == pytest.approx((*single.position, *single.rotation), abs=1e-8)


def test_a_list_that_is_used_again_follows_what_happens_to_its_objects(project):
    world = project.load(SCENE)
    rig, lamp, wall = objects = [world.find(name) for name in ("Rig", "Lamp", "Wall")]
    places = np.array([[1, 0, 0], [2, 0, 0], [0, 0, -5]])
    world.step()
    world.set_positions(objects, places)
    assert world.raycast((0, 0, 0), (0, 0, -1)).object == wall
    wall.parent = lamp
    rig.destroy()
    world.step()
    heir = world.create("Heir")
    world.set_positions(objects, 2 * places)
    assert [tuple(each.position) for each in (heir, lamp, wall)] == [(0, 0, 0), (4, 0, 0), (0, 0, -10)]
    objects[0] = heir
    world.set_positions(objects, places)
    world.set_positions([], [])
    assert tuple(heir.position) == (1, 0, 0)


def test_what_a_restore_took_away_is_not_mistaken_for_what_gets_its_number(project):
    project.script("idle", "")
    world = project.load(SCENE)
    lamp = world.find("Lamp")
    world.save(save := io.BytesIO())
    old = world.create("Old").attach("idle")
    gone = old.object
    world.restore(io.BytesIO(save.getvalue()))
    new = world.create("New").attach("idle")
    assert old != new and gone != new.object and lamp == world.find("Lamp")
    for listed, x, expected in ((gone, 1, 0), (new.object, 2, 2), (gone, 3, 2)):
        world.set_positions([listed], [(x, 0, 0)])
        assert new.object.position.x == expected


def test_glm_values_mean_what_they_do_elsewhere(project):
    world = project.load(SCENE)
    lamp, turn = world.find("Lamp"), glm.dquat(0.8, 0.6, 0, 0)
    world.set_rotations([lamp], glm.array(turn))
    assert tuple(lamp.rotation) == pytest.approx(tuple(turn))
    lamp.component("light").color = glm.dvec3(1, 0.5, 0)
    assert tuple(lamp.component("light").color) == (1, 0.5, 0, 1)


def test_a_stream_that_is_closed_or_open_the_other_way_is_refused(project):
    world, path = project.load(SCENE), project.root / "a.save"
    for call, mode in ((world.restore, "wb"), (world.save, "rb")):
        with path.open(mode) as file, pytest.raises(venus.SaveError, match="not open to"):
            call(file)
        with pytest.raises(venus.SaveError, match="closed"):
            call(file)


def test_the_host_pauses_and_slows_what_scripts_see(project):
    world = project.world()
    world.time_scale = 0.5
    world.step(0.1, 2)
    world.paused = True
    world.step(0.1, 2)
    assert (world.time, world.eval("Time.IsPaused(), Time.GetTimeScale()")) == (pytest.approx(0.1), (True, 0.5))


def test_streams_take_prints_and_saves(project):
    class Trickle(io.RawIOBase):
        def __init__(self):
            self.held = bytearray()

        def write(self, data):
            self.held += data[:99]
            return len(data[:99])

        def read(self, _):
            piece, self.held = bytes(self.held[:99]), self.held[99:]
            return piece

    project.script("a", "function M.Update(self) self.n = (self.n or 0) + 1 print(self.n) end")
    world = project.start({"A": "a"}, output=(output := io.StringIO()))
    world.step()
    world.save(pipe := Trickle())
    world.step()
    world.restore(pipe)
    with pytest.raises(venus.SaveError, match="the stream: cannot restore: it is at its end"):
        world.restore(pipe)
    with pytest.raises(TypeError, match="binary"):
        world.save(io.StringIO())
    world.step()
    assert (output.getvalue(), project.printed()) == ("1\n2\n2\n", [])


def test_params_of_an_instance_are_converted_as_those_of_an_attach(project, caplog):
    declared = 'Script.Param("aim", Vector3.up) Script.Param("tint", Color.red) '
    declared += 'Script.Param("title", "") Script.Param("hp", 1)'
    project.script("bat", declared + " function M.OnCreate(self) print(self.aim, self.tint, self.title, self.hp) end")
    project.write("prefabs/bat.yaml", "components: [{type: script, script: bat, params: {title: 1.10, hp: 3}}]")
    world, given = project.world(), {"aim": (1, 2, 3), "tint": "#00ff00", "title": 2}
    world.create("A").attach("bat", params=given | {"hp": 3})
    world.instantiate("bat", params={"bat": given})
    world.instantiate("bat", params={"bat": {"aimm": 1}})
    attached, made, plain = project.printed()
    assert (made, plain) == (attached, "Vector3(0, 1, 0)\tColor(1, 0, 0, 1)\t1.10\t3")
    assert 'prefabs/bat.yaml:1:1: warning: scripts/bat.lua declares no param "aimm"' in caplog.text


def test_an_async_job_is_awaited_and_stopped_at_its_timeout(project):
    world = project.world()

    async def price(count: int):
        await asyncio.sleep(0 if count else 3600)
        return f"{count} for {world.caller.script}"

    with pytest.raises(TypeError, match="job=True"):
        world.expose("Price")(price)
    world.expose("Price", job=True)(price)
    world.expose("Hasty", job=True, timeout=0.05)(price)
    project.script(
        "a",
        """
        function M.OnCreate(self)
          self.behavior:Request("Price", {4}, function(self, result) self.result = result end)
          self.behavior:Request("Hasty", {0}, function(self, _, failure) self.failure = failure end)
        end
        """,
    )
    state, deadline = world.create("A").attach("a").state, time.monotonic() + 30
    while not ("result" in state and "failure" in state) and time.monotonic() < deadline:
        world.step()
    assert state["result"] == "4 for a" and "timed out" in state["failure"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_physics_goes_on_alike_on_both_sides_of_a_fork(project):
    code = """
        import os, signal, venus
        world = venus.World()
        (ball := world.create("Ball")).patch({"collider": {}, "rigid_body": {}})
        world.step()
        if child := os.fork():
            os.waitpid(child, 0)
        signal.alarm(20)
        ball.position = 0, 5, 0
        world.create("Wall").patch({"collider": {}})
        hit = world.raycast((0, 9, 0), (0, -1, 0))
        world.step(frames=9)
        print(hit.object.name, world.hash(), flush=True)
        world.close()
    """
    printed = subprocess.check_output([sys.executable, "-c", dedent(code)], cwd=project.root, text=True, timeout=60)
    first, second = printed.splitlines()
    assert first == second and first.startswith("Ball")
