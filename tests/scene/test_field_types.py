"""References to objects, lists and repeatable components, in files, scripts, patches, queries and saves."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import jsonschema
import pytest
from pyglm import glm

import venus
from venus._tools.api import definitions
from venus._tools.schema import scene_schema
from venus._world.inspector import Inspector


@dataclass
class Follow:
    target: venus.GameObject | None = None


@dataclass
class Route:
    points: list[glm.vec3] = field(default_factory=list)
    waits: list[float] = field(default_factory=lambda: [1], metadata={"min": 0, "max": 9})
    stops: list[venus.GameObject] = field(default_factory=list)
    sounds: list[Path] = field(default_factory=list)


@dataclass
class Buff:
    power: int = 1
    label: str = ""


def load(project, scene, **options):
    world = project.world(**options)
    world.register_component("follow", Follow)
    world.register_component("route", Route)
    world.register_component("buff", Buff, repeatable=True)
    world.load_scene(project.write("scenes/main.yaml", scene))
    return world


def round_trip(project, world):
    before = world.hash()
    world.save(project.root / "a.save")
    world.restore(project.root / "a.save")
    assert world.hash() == before


FOLLOWER = """
    objects:
      - {name: Dog, components: [{type: follow, target: Cat}]}
      - {name: Cat}
      - {name: Cat}
"""
TARGET = 'Follow.Get(GameObject.Find("Dog")):GetTarget()'


def test_a_reference_may_name_an_object_that_comes_later(game):
    world = load(game, FOLLOWER)
    cat = world.find("Cat")
    assert game.run_in(world, f"return {TARGET}") == world.query("follow").fields[0]["target"] == cat
    assert world.find("Dog").get()["follow"] == {"target": "Cat"}


def test_it_stays_with_its_object_through_a_rename_and_a_save_and_ends_with_it(game):
    world = load(game, FOLLOWER)
    cat = world.find("Cat")
    cat.name = "Tom"
    round_trip(game, world)
    assert (game.run_in(world, f"return {TARGET}"), world.find("Dog").get()["follow"]) == (cat, {"target": "/Tom"})
    cat.destroy()
    world.create("Takes its slot")
    round_trip(game, world)
    assert (game.run_in(world, f"return {TARGET}"), world.find("Dog").get()["follow"]) == (None, {"target": None})


def test_a_handle_tells_namesakes_apart(game):
    world = load(game, FOLLOWER)
    third = world.create("Cat")
    world.find("Dog").patch({"follow": {"target": third}})
    world.find("Dog").patch(world.find("Dog").get())
    round_trip(game, world)
    assert game.run_in(world, f"return {TARGET}") == third


def test_a_script_sets_one_by_handle_by_path_or_to_nil(game, caplog):
    world = load(game, FOLLOWER + "    ui: [{name: Hud}]")
    seen = game.run_in(
        world,
        """local follow, seen = Follow.Get(GameObject.Find("Dog")), {}
        for i, value in ipairs({ self.object, "/Hud", "Nobody", false }) do
          follow:SetTarget(value or nil)
          seen[i] = follow:GetTarget() and follow:GetTarget():GetPath() or "nil"
        end
        seen[5] = select(2, pcall(follow.SetTarget, follow, 5))
        return seen""",
    )
    assert seen[:4] == ["/once0", "/Hud", "nil", "nil"]
    assert seen[4].endswith("SetTarget: argument 1 must be an object or its path, got a number")
    assert caplog.messages == [
        'scripts/once0.lua:3: warning: SetTarget: target is nil, since there is no object "Nobody"'
    ]


def test_a_path_that_leads_nowhere_is_told_at_its_line(project, caplog):
    load(project, FOLLOWER.replace("target: Cat", "target: Cta"))
    assert caplog.messages == ['scenes/main.yaml:2:53: warning: target is nil, since there is no object "Cta"']


def test_each_instance_of_a_prefab_refers_to_its_own_child(game):
    game.write("prefabs/pair.yaml", "{components: [{type: follow, target: Kid}], children: [{name: Kid}]}")
    world = load(game, "objects: [{prefab: pair}, {prefab: pair}]")
    game.run_in(world, 'Prefab.Instantiate("pair")')
    query = world.query("follow")
    assert [each["target"].parent for each in query.fields] == list(query.objects)
    assert len(query) == 3


def test_edit_mode_keeps_a_path_as_written_until_it_no_longer_holds(project):
    world = load(project, FOLLOWER, mode="edit")
    scene = project.root / "scenes/main.yaml"
    written = scene.read_text("utf-8")
    world.save_scene(scene)
    assert scene.read_text("utf-8") == written
    world.find("Cat").name = "Tom"
    world.save_scene(scene)
    assert scene.read_text("utf-8") == written.replace("target: Cat", 'target: "/Tom"').replace(
        "name: Cat", "name: Tom", 1
    )


def test_edit_mode_refuses_to_write_a_path_that_would_lead_to_a_namesake(project):
    world = load(project, FOLLOWER, mode="edit")
    world.find("Dog").patch({"follow": {"target": world.create("Cat")}})
    with pytest.raises(ValueError, match="/Dog refers to /Cat"):
        world.save_scene("scenes/main.yaml")


ROUTE = """
    objects:
      - name: Bus
        components:
          - {type: route, points: [[1, 2, 3], {z: 5}], waits: [2, 20], stops: [A, B], sounds: [horn.wav]}
      - {name: A}
      - {name: B}
"""


def test_each_item_of_a_list_is_read_as_a_field_of_its_type(game, caplog):
    world = load(game, ROUTE)
    round_trip(game, world)
    expected = {"points": [[1, 2, 3], [0, 0, 5]], "waits": [2, 9], "stops": ["A", "B"], "sounds": ["horn.wav"]}
    assert world.find("Bus").get()["route"] == expected
    clamped, missing = caplog.messages
    assert clamped.endswith("an item of waits goes from 0 to 9, so it is clamped") and "horn.wav" in missing
    assert world.query("route").fields[0]["stops"] == [world.find("A"), world.find("B")]


def test_a_script_gets_a_copy_of_a_list_and_sets_a_whole_one(game):
    world = load(game, ROUTE)
    world.find("A").destroy()
    seen = game.run_in(
        world,
        """local route = Route.Get(GameObject.Find("Bus"))
        local points = route:GetPoints()
        points[3] = Vector3.one
        local before = #route:GetPoints()
        route:SetPoints(points)
        route:SetWaits({})
        local _, why = pcall(route.SetWaits, route, { "x" })
        return { before, route:GetPoints(), route:GetWaits(), route:GetStops(), why }""",
    )
    assert seen[:4] == [2, [glm.dvec3(1, 2, 3), glm.dvec3(0, 0, 5), glm.dvec3(1)], [], [world.find("B")]]
    assert seen[4].endswith("an item of argument 1 must be a number, got a string")


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("waits: 3", 'waits must be a list, got "3"'),
        ("waits: [1, x]", 'an item of waits must be a number, got "x"'),
        ("points: [1, 2, 3]", "an item of points must be 3 numbers"),
        (f"waits: {[1] * 10_001}", "waits is over the limit of 10,000 items"),
    ],
    ids=range(4),
)
def test_a_wrong_list_is_refused(project, written, message):
    with pytest.raises(venus.SceneError, match=message):
        load(project, f"objects: [{{components: [{{type: route, {written}}}]}}]")


def test_lists_count_towards_the_host_memory_limit(project):
    world = load(project, ROUTE, limits=venus.Limits(host_memory=0.1))
    with pytest.raises(ValueError, match="host_memory"):
        world.find("Bus").patch({"route": {"waits": [1] * 5000}})
    for _ in range(5):
        world.create("More").patch({"route": {"waits": [1] * 1000}})
        world.find("More").destroy()


BUFFS = """
    objects:
      - name: Hero
        components:
          - {type: buff, power: 1}  # the first
          - {type: mesh}
          - {type: buff, power: 2, label: two}
"""


def powers(thing):
    return [each["power"] for each in thing.get().get("buff", ())]


def test_a_script_reaches_each_of_several_and_its_handles_outlast_a_save(game):
    game.script(
        "a",
        """function M.OnCreate(self)
          self.third = Buff.Attach(self.object, { power = 3 })
          self.first, self.second = unpack(Buff.GetAll(self.object))
        end
        function M.Update(self)
          print(Buff.Get(self.object):GetPower(), self.first:GetPower(), self.second:GetPower(), self.third:GetPower())
          if Time.FrameCount() == 1 then self.second:Remove() else Buff.Detach(self.object) end
        end""",
    )
    world = load(game, BUFFS)
    world.find("Hero").attach("a")
    for expected in ([1, 2, 3], [1, 3], [3]):
        round_trip(game, world)
        query = world.query("buff")
        assert (query.column("power").tolist(), set(query.objects)) == (expected, {world.find("Hero")})
        world.step()
    assert game.printed() == ["1\t1\t2\t3", "1\t1\tnil\t3", "3\tnil\tnil\t3"]
    assert (len(world.query("buff")), world.errors) == (0, [])


@pytest.mark.parametrize("mode", ["play", "edit"])
@pytest.mark.parametrize(
    ("patch", "expected"),
    [
        ({"power": 5}, [5, 2]),
        ([{}, {"power": 5}], [1, 5]),
        ([{}, {}, {"power": 5}], [1, 2, 5]),
        ([None], [2]),
        ([None, {"power": 7}, {"power": 8}], [7, 8]),
        (None, []),
    ],
)
def test_a_patch_pairs_up_in_order(project, mode, patch, expected):
    world = load(project, BUFFS, mode=mode)
    world.find("Hero").patch({"buff": patch})
    assert powers(world.find("Hero")) == expected
    if mode == "edit":
        world.save_scene("scenes/main.yaml")
        world.load_scene("scenes/main.yaml")
        assert powers(world.find("Hero")) == expected


def test_overrides_of_a_prefab_pair_up_in_order(project):
    project.write("prefabs/hero.yaml", "components: [{type: buff, power: 1}, {type: buff, power: 2}]")
    world = load(project, "objects: [{name: Hero, prefab: hero}]", mode="edit")
    hero = world.find("Hero")
    hero.patch({"buff": [{}, {"label": "x"}, {"power": 3}]})
    world.save_scene("scenes/main.yaml")
    world.load_scene("scenes/main.yaml")
    assert [tuple(each.values()) for each in world.find("Hero").get()["buff"]] == [(1, ""), (2, "x"), (3, "")]


def test_there_is_a_limit_to_how_many(project):
    hero = load(project, BUFFS).find("Hero")
    with pytest.raises(ValueError, match="limit of 64 buff"):
        hero.patch({"buff": [{}] * 65})
    assert powers(hero) == [1, 2]


def test_the_schema_and_the_editor_types_describe_them(project):
    world = load(project, "{}")
    schema = json.loads(json.dumps(scene_schema(Inspector(world).options.types)))
    jsonschema.validate({"objects": [{"components": [{"type": "route", "stops": ["A"], "waits": [1]}]}]}, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"objects": [{"components": [{"type": "route", "waits": [10]}]}]}, schema)
    types = definitions(world)
    assert "---@return Vector3[]\nfunction Route:GetPoints" in types
    assert "function Buff.GetAll" in types and "function Route.GetAll" not in types


@dataclass
class Sample:
    number: float = 0
    boolean: bool = False
    vector3: glm.vec3 = field(default_factory=glm.vec3)
    color: glm.vec4 = field(default_factory=glm.vec4)


WRITTEN = {
    "number": ["0x10", "-0x10", '"0b11"', "0x1p4", "0o17", '" 2 "', "1e3", "1_000", "inf", "1,5", "true", "[1]"],
    "boolean": ["YES", '"off"', "1", "y"],
    "vector3": ["{}", "{X: 1}", "{x: null, y: 2}", "{x: 1, X: 2}", "{1: 5, 2: 5, 3: 5}", '["1", 2, 3]', "[1, 2]", "[]"],
    "color": ["[0,5, 1, 1]", "[0, 0.5, 1]", "{a: 0.5}", "[2, 0, 0]", '"ff0000"', '"#f00"', '"#FF000080"', "[1, 1]"],
}


@pytest.mark.slow
@pytest.mark.parametrize(("name", "written"), [(name, each) for name, many in WRITTEN.items() for each in many])
def test_a_field_and_a_declared_param_read_a_value_alike(project, name, written):
    def read(component, take):
        world = project.world()
        world.register_component("sample", Sample)
        try:
            world.load_scene(project.write("scenes/main.yaml", f"objects:\n- name: A\n  components:\n  - {component}"))
        except venus.SceneError:
            return None
        return None if world.errors else take(world)

    project.script("a", f'Script.Param("p", nil, {{ type = "{name}" }})')
    as_field = read(f"type: sample\n    {name}: {written}", lambda world: world.query("sample").fields[0][name])
    as_param = read(
        f"type: script\n    script: a\n    params:\n      p: {written}",
        lambda world: world.find("A").behavior("a").state["p"],
    )
    assert as_param == as_field
