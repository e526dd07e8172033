"""Undo and redo in edit mode, and what else `world.editing` gives an editor."""

from contextlib import suppress
from dataclasses import dataclass, field
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import venus

LAMP = """
name: Lamp
tags: [lit]
components: [{type: mesh, color: "#ff0000"}, {type: script, script: lamp, params: {watts: 40}}]
children: [{name: Bulb, components: [{type: light}]}, {name: Bulb}]
"""
SCENE = """\
objects:
  - &floor
    name: Floor # of the hall
    rotation: [0, 270.0, 0]
    components: [{ type: mesh }, { type: collider }, { type: rigid_body }]

  # The one by the door
  - prefab: lamp
    position: [0.7, 0, 0]
    components:
      - { type: mesh, color: "#00ff00" } # green
      - { type: script, script: lamp, params: { watts: 60 } }
    children:
      - { name: Bulb, scale: 2 }
      - name: Shade # of paper

  - name: Guard
    components: [{ type: watch, target: Bulb }]
    children: [{ name: Hat }, { name: Boot, active: false }]

  - { <<: *floor, name: Roof }
ui:
  - name: Menu
    anchor: fill
    components: [{ type: script, script: menu, fsm: title }]
    children:
      - { name: Title, shown_in: [title], components: [{ type: text, text: Hello }] }
      - name: Pause # with a slider
        shown_in: paused
        anchor: center
        size: [200, auto]
        components: [{ type: panel }, { type: stack }]
        children: [{ name: Volume, components: [{ type: slider, value: 0.8 }] }]
"""
PATCHES = [
    {"light": {"intensity": 5}},
    {"light": None, "mesh": None, "collider": None},
    {"mesh": {"shape": "sphere"}, "collider": {"shape": "sphere"}},
    {"object": {"tags": ["lit", "b"], "position": {"y": 0.1}}},
    {"script": [{"script": "lamp", "params": {"watts": 1}}]},
    {"script": None},
    {"watch": {"target": "/Guard/Hat"}},
    {"slider": {"max": 0.5}},
    {"text": {"text": "Bye"}, "panel": None},
    {"object": {"remove": True}},
    {"light": {"wrong": 1}},
    {"joint": [{"to": "/Roof"}, {}]},
]


@dataclass
class Watch:
    target: venus.GameObject | None = None
    reach: float = field(default=2, metadata={"min": 0, "max": 9, "doc": "How far it sees"})


@pytest.fixture
def world(project):
    project.write("prefabs/lamp.yaml", LAMP)
    world = project.world(mode="edit")
    world.register_component("watch", Watch)
    world.load_scene(project.write("scenes/main.yaml", SCENE))
    return world


def text(world):
    return world.editing.content().decode()


def everything(world):
    def walk(objects):
        return [found for each in objects for found in (each, *walk(each.children))]

    return walk(world.roots)


def picture(world):
    """All that a host can see. Handles compare by identity."""
    try:
        written = text(world)
    except ValueError as error:  # A reference has come to be ambiguous.
        assert "does not lead to just that object" in str(error)
        written = None
    meshes = world.query("mesh")
    drawn = dict(zip(meshes.objects, zip(meshes.matrices.tolist(), meshes.column("shape"), strict=True), strict=True))
    items = [(each.object, each.rect, each.text) for each in world.ui_draw_list()]
    return written, [(each, each.path, each.get()) for each in everything(world)], drawn, items


def edit(world, action, one, other, number):
    match action:
        case "patch":
            one.patch(PATCHES[number])
        case "create":
            (world.create_ui if isinstance(one, venus.UIObject) else world.create)("New", one if number else None)
        case "destroy":
            one.destroy()
        case "duplicate":
            world.editing.duplicate(one)
        case "place":
            world.editing.place("lamp", one if number % 2 else None)
        case "revert":
            world.editing.revert(one, *list(world.editing.overrides(one))[number % 2 :])
        case "parent":
            one.parent = other if type(other) is type(one) else None
        case "order":
            one.sibling_index = number % 4
        case "name":
            one.name = other.name if number % 2 else "Other"
        case "turn" if isinstance(one, venus.GameObject):
            one.rotation = (10 * number, 33.3, 0)
        case _:
            one.active = not one.active


ACTIONS = ["patch", "create", "destroy", "duplicate", "place", "revert", "parent", "order", "name", "turn", "undo"]


@pytest.mark.slow
@pytest.mark.thorough
@settings(max_examples=50)
@given(st.lists(st.tuples(st.sampled_from(ACTIONS), *[st.integers(0, 30)] * 2, st.integers(0, 11)), max_size=9))
def test_undo_and_redo_give_back_the_same_text_objects_and_handles(world, steps):
    world.load_scene("scenes/main.yaml")
    pictures = [picture(world)]
    for action, one, other, number in steps:
        if action == "undo":
            assert world.undo() == (len(pictures) > 1)
            del pictures[max(len(pictures) - 1, 1) :]
        elif objects := everything(world):
            try:
                edit(world, action, objects[one % len(objects)], objects[other % len(objects)], number)
            except ValueError:
                pass
            else:
                pictures.append(picture(world))
        assert picture(world) == pictures[-1]
    for before in pictures[-2::-1]:
        assert world.undo()
        assert picture(world) == before
    assert (world.undo(), text(world), world.editing.modified) == (False, SCENE, False)
    for after in pictures[1:]:
        assert world.redo()
        assert picture(world) == after


def test_handles_and_references_come_back_with_their_objects(world):
    lamp, bulb = world.find("/Lamp"), world.find("Bulb")
    lamp.destroy()
    chair = world.create("Chair")
    assert (bulb.exists, world.find("Guard").get()["watch"]["target"]) == (False, None)
    assert world.undo() and world.undo()
    assert (bulb.path, world.find("Bulb"), chair.exists, chair.name) == ("/Lamp/Bulb", bulb, False, None)
    assert world.find("Guard").get()["watch"]["target"] == "Bulb"
    assert world.redo() and world.redo()
    assert (lamp.exists, chair.path, world.redo()) == (False, "/Chair", False)


def test_a_drag_is_one_undo_and_a_transaction_that_raises_is_none(world):
    floor, editing = world.find("Floor"), world.editing
    for drag, x in (("first", 1), ("first", 2), ("second", 3), ("second", 4)):
        with editing.transaction(merge=drag):
            floor.position = (x, 0, 0)
    with pytest.raises(ValueError, match="no field"), editing.transaction():
        world.find("Roof").destroy()
        floor.patch({"mesh": {"wrong": 1}})
    assert world.find("Roof") and world.undo() and floor.position.x == 2
    assert world.undo() and text(world) == SCENE and not editing.can_undo


def test_an_edit_that_no_file_could_hold_is_refused_at_once(world):
    with pytest.raises(ValueError, match="/Guard: a joint needs a rigid_body"):
        world.find("Guard").patch({"joint": {}})
    assert text(world) == SCENE and not world.editing.can_undo
    with world.editing.transaction():
        world.find("Guard").patch({"joint": {}})
        world.find("Guard").patch({"rigid_body": {}})
    with pytest.raises(ValueError, match="needs a rigid_body"):
        world.find("Guard").patch({"rigid_body": None})
    assert "type: rigid_body" in text(world).partition("Guard")[2]


def test_a_picked_color_is_not_written_in_sixteen_digits(world, project):
    world.load_scene(project.write("scenes/main.yaml", "objects: [{components: [{type: mesh, color: [1, 0, 0]}]}]"))
    world.roots[0].patch({"mesh": {"color": "#9a7235"}})
    assert text(world) == 'objects: [{components: [{type: mesh, color: "#9a7235"}]}]'


def test_modified_follows_saves_and_undos_and_a_load_starts_afresh(world, project):
    floor, editing = world.find("Floor"), world.editing
    floor.patch(floor.get())
    assert not editing.modified
    floor.name = "Ground"
    assert editing.modified
    world.save_scene("scenes/main.yaml")
    assert not editing.modified and not editing.changed_on_disk("scenes/main.yaml")
    assert world.undo() and editing.modified and world.redo() and not editing.modified
    project.write("scenes/main.yaml", SCENE)
    assert editing.changed_on_disk("scenes/main.yaml")
    world.load_scene("scenes/main.yaml")
    assert not (world.undo() or world.redo())
    for name in ("undo", "redo", "editing"):
        with pytest.raises(RuntimeError, match="edit"):
            getattr(project.world(), name)()


def test_an_entry_that_is_reordered_takes_its_comments_along(world):
    world.find("/Lamp").sibling_index = 3
    floor, lamp, guard, roof = SCENE.partition("ui:")[0].rstrip().split("\n\n")
    assert text(world).startswith("\n\n".join([floor, guard, roof, lamp]) + "\nui:")
    with pytest.raises(ValueError, match="comes from a prefab"):
        world.find("Bulb").sibling_index = 1
    world.find("Shade").sibling_index = 0
    assert world.find("Shade").sibling_index == 2


def test_a_copy_of_an_instance_is_an_instance_and_no_other_line_changes(world):
    copy = world.editing.duplicate(world.find("/Lamp"))
    world.editing.duplicate(world.find("Floor"))
    assert [each.name for each in world.roots] == ["Floor", "Floor 2", "Lamp", "Lamp 2", "Guard", "Roof", "Menu"]
    assert (world.editing.prefab_of(copy), text(world).count("prefab: lamp")) == ("lamp", 2)
    assert [world.editing.is_inherited(each) for each in copy.children] == [True, True, False]
    lines = iter(text(world).splitlines())
    assert all(line in lines for line in SCENE.splitlines())


def test_a_copy_refers_to_its_own_parts(world):
    world.find("Guard").patch({"watch": {"target": "/Guard/Hat"}})
    assert world.editing.duplicate(world.find("Guard")).get()["watch"]["target"] == "/Guard 2/Hat"


def test_a_prefab_is_placed_by_its_name_and_never_inside_itself(world, project):
    world.editing.place("lamp").position = (1, 0, 0)
    assert "  - { prefab: lamp, name: Lamp 2, position: [1, 0, 0] }\n" in text(world)
    project.write("prefabs/hall.yaml", "children: [{prefab: lamp}]")
    world.load_scene("prefabs/lamp.yaml")
    for name, why in (("lamp", "contain itself"), ("hall", "contain itself"), ("lump", "did you mean")):
        with pytest.raises(ValueError, match=why):
            world.editing.place(name, world.roots[0])
    assert world.editing.is_prefab and not world.editing.can_undo


def test_a_reverted_override_leaves_the_file(world):
    lamp, editing = world.find("/Lamp"), world.editing
    assert editing.overrides(lamp) == {
        ("object", 0, "position"): [0, 0, 0],
        ("mesh", 0, "color"): [1, 0, 0, 1],
        ("script", 0, "params.watts"): 40,
    }
    editing.revert(lamp, *editing.overrides(lamp))
    assert "  - prefab: lamp\n    children:\n" in text(world)
    assert editing.overrides(lamp) == editing.overrides(world.find("Floor")) == {}
    assert world.undo() and text(world) == SCENE


def test_the_field_tables_describe_all_that_get_gives(world):
    for ui in (False, True):
        for name, table in world.editing.components(ui=ui).items():
            made = world.create_ui("Object") if ui else world.create("Object")
            with suppress(ValueError):  # Some need a field, or another component.
                made.patch({name: {}})
                held = made.get()[name][0] if table.repeatable else made.get()[name]
                assert {each.name: each.default for each in table.fields} == held
    target, reach = world.editing.components()["watch"].fields
    assert (target.kind, reach) == ("object", venus.FieldInfo("reach", "number", "How far it sees", 2, 0, 9))


@pytest.mark.slow
def test_declared_params_are_learnt_without_touching_the_scene(world, project):
    world.expose("Host.Most")(lambda: 100)
    body = """
        print("ran") GameObject.Create("Stray")
        Script.Param("watts", 40, {min = 0, max = Host.Most(), doc = "Power"})
        Script.Param("tint", Color.new(1, 0, 0, 1))
        Script.Param("mode", nil, {choices = {"on", "off"}})
        M.dark = {enter = function() end}
    """
    project.script("lamp", dedent(body))
    project.script("stuck", "while true do end")
    found = world.editing.script("lamp")
    assert found.problems == ()
    assert found.params[0] == venus.FieldInfo("watts", "number", "Power", 40, 0, 100)
    assert (found.params[1].default, found.params[2].choices, found.states) == ([1, 0, 0, 1], ("on", "off"), ("dark",))
    assert (project.printed(), text(world)) == ([], SCENE)
    assert world.editing.script("stuck").problems and world.editing.script("missing").problems
    assert list(world.editing.files("scripts")) == ["lamp", "stuck"]


def test_a_machine_is_previewed_one_state_at_a_time(world):
    def shown():
        return {item.object.name for item in world.ui_draw_list()}

    ((menu, states),) = world.editing.machines().items()
    assert (menu.name, states, shown()) == ("Menu", ["title", "paused"], {"Title", "Pause", "Volume"})
    world.editing.preview(menu, "title")
    assert shown() == {"Title"} and not world.editing.modified
    world.find("Pause").patch({"object": {"shown_in": ["title"]}})
    assert "Pause" in shown() and world.undo() and "Pause" not in shown()
    assert world.editing.box(menu) == ((0, 0, *world.screen_size), 1, 0)
