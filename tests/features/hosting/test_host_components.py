"""Components that a host declares, and `--host`."""

from dataclasses import dataclass, field, make_dataclass
from pathlib import Path
from typing import Literal

import pytest
from pyglm import glm

import venus


@dataclass
class Health:
    max_points: int = field(default=10, metadata={"min": 0})
    regrowth: float = field(default=0.5, metadata={"max": 2})
    armored: bool = False
    title: str = ""
    team: Literal["Red", "Blue"] = "Red"
    weak_spot: glm.vec3 = field(default_factory=lambda: glm.vec3(0, 1, 0))
    tint: glm.vec4 = field(default_factory=lambda: glm.vec4(1))
    icon: Path | None = None


@pytest.fixture
def world(game):
    world = game.world()
    world.register_component("health", Health)
    return world


def run(game, world, body, fields=""):
    game.script("a", f"function M.OnCreate(self) local o, h = self.object, Health.Get(self.object) {body} end")
    scene = f"objects: [{{name: A, components: [{{type: Health, {fields}}}, {{type: script, script: a}}]}}]"
    world.load_scene(game.write("scenes/main.yaml", scene))
    return game.printed()


def test_fields_go_from_a_scene_to_lua_and_to_the_host(game, world, caplog):
    body = """
        print(h:GetMaxPoints(), h:GetRegrowth(), h:GetArmored(), h:GetTitle(), h:GetTeam(), h:GetWeakSpot(),
          h:GetIcon())
        h:SetMaxPoints(-5)
        Health.Attach(GameObject.Create("B"), { tint = Color.new(1, 0, 0), max_points = 3 })
    """
    printed = run(game, world, body, "max_points: '4', regrowth: 9, armored: yes, title: 007, team: blue")
    assert printed == ["4\t2\ttrue\t007\tBlue\tVector3(0, 1, 0)\tnil"]
    assert "regrowth goes up to 2, so it is clamped" in caplog.text
    assert [(each["max_points"], each["tint"].y) for each in world.query("health").fields] == [(0, 1), (3, 0)]


def test_mistakes_are_reported_as_for_any_component(game, world):
    with pytest.raises(venus.SceneError, match=r'main.yaml:1:\d+: health has no field "armord"; did you mean'):
        run(game, world, "", "armord: true")
    run(game, world, "h:SetMaxPoints(1.5)")
    assert world.errors[0].message == "SetMaxPoints: argument 1 must be a whole number, got 1.5"


def test_a_marker_with_no_fields_on_ui(game):
    world = game.world()
    world.register_component("focusable", make_dataclass("Focusable", []), ui=True)
    game.script("a", "function M.OnCreate(self) print(Focusable.Attach(self.object)) Focusable.Detach(self.object) end")
    world.create_ui("U").attach("a")
    assert (game.printed(), world.errors) == (["Focusable(/U)"], [])


def test_a_component_is_its_own_worlds(game, world):
    with pytest.raises(venus.SceneError, match='no component type "Health"'):
        run(game, game.world(), "")


@pytest.mark.parametrize(
    ("name", "cls", "message"),
    [
        ("health", make_dataclass("Other", []), "already a component"),
        ("script", make_dataclass("Other", []), "already a component"),
        ("Armor", make_dataclass("Armor", []), "lower-case name"),
        ("armor", make_dataclass("Health", []), "scripts already have a Health"),
        ("armor", make_dataclass("Vector3", []), "scripts already have a Vector3"),
        ("armor", make_dataclass("Shop", []), "scripts already have a Shop"),
        ("armor", make_dataclass("int", []), "needs a capital"),
        ("armor", Health(), "declared by a dataclass"),
        ("armor", make_dataclass("Armor", [("n", int)]), "Armor.n needs a default"),
        ("armor", make_dataclass("Armor", [("n", int, "x")]), "the default of Armor.n must be a whole number"),
        ("armor", make_dataclass("Armor", [("n", bytes, b"")]), "Armor.n cannot be"),
        ("armor", make_dataclass("Armor", [("type", str, "")]), 'other than "type"'),
        ("armor", make_dataclass("Armor", [("n", int, field(default=0, metadata={"min": 1}))]), "default is outside"),
    ],
)
def test_a_bad_declaration_is_refused(project, name, cls, message):
    world = project.world()
    world.register_component("health", Health)
    world.expose("Shop.Buy")(print)
    with pytest.raises((TypeError, ValueError), match=message):
        world.register_component(name, cls)


def test_it_comes_before_the_first_script_and_keeps_its_name(game, world):
    with pytest.raises(ValueError, match="cannot be exposed"):
        world.expose("Health.Get")(print)
    run(game, world, "")
    with pytest.raises(RuntimeError, match="before the first script loads"):
        world.register_component("armor", make_dataclass("Armor", []))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("host", "message"),
    [
        ("studio", "--host takes a module and a function"),
        ("studio.py:setup", "--host takes a module and a function"),
        ("stduio:setup", "ModuleNotFoundError"),
        ("studio:missing", "AttributeError"),
        ("studio:setup", "studio.py:2: 'no good' is not a Lua name"),
    ],
)
def test_a_host_that_cannot_be_used(project, host, message):
    project.write("studio.py", "def setup(world):\n    world.expose('no good')(print)")
    done = project.venus("run", project.write("scenes/main.yaml", ""), "--host", host)
    assert done.returncode == 2 and message in done.stderr


def test_one_that_comes_after_the_mods_have_started_reaches_their_patches(project):
    project.write("prefabs/t.yaml", "name: T")
    project.write("mods/a/mod.yaml", "{id: a, version: 1}")
    project.write("mods/a/patches/game/t.yaml", "components: [{type: brain, params: hello}]")
    world = project.world()
    world.step()
    world.register_component("brain", make_dataclass("Brain", [("params", str, "")]))
    world.load_scene(project.write("scenes/main.yaml", "objects: [{prefab: t}]"))
    assert world.query("brain").fields[0]["params"] == "hello"
