"""Overrides, patches and `remove: true`, against a model that merges plain lists."""

import json
from contextlib import suppress
from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import venus
from venus._world.inspector import Inspector


@dataclass
class Aura:
    radius: int = 0


@dataclass
class Filter:
    remove: bool = False


def items(required, **optional):
    return st.fixed_dictionaries(required, optional={**optional, "remove": st.sampled_from([True, True, False])})


NUMBERS = st.integers(1, 3)
LIGHT = items({"type": st.just("light")}, range=NUMBERS, intensity=NUMBERS)
REPEATED = items({"type": st.just("aura")}, radius=NUMBERS) | items(
    {"type": st.just("script"), "script": st.sampled_from(["game:x", "game:y"])},
    params=st.dictionaries(st.sampled_from("pq"), NUMBERS),
)
COMPONENTS = st.builds(list.__add__, st.lists(LIGHT, max_size=1), st.lists(REPEATED, max_size=3))


def entries(depth):
    below = {"children": entries(depth - 1)} if depth else {}
    return st.lists(items({"name": st.sampled_from("AB")}, scale=NUMBERS, components=COMPONENTS, **below), max_size=3)


def merged(below, above):
    result, paired = list(below), set()
    for over in above:
        key = [over.get(word) for word in ("name", "type", "script")]
        alike = (at for at, each in enumerate(below) if [each.get(word) for word in ("name", "type", "script")] == key)
        index = next((at for at in alike if at not in paired), None)
        paired.add(index)
        base = {} if index is None else below[index]
        item = base | over | {"params": base.get("params", {}) | over.get("params", {})}
        item |= {word: merged(base.get(word, []), over.get(word, [])) for word in ("components", "children")}
        if index is None:
            result.append(item)
        else:
            result[index] = item
    return [each for each in result if not each.get("remove")]


def of_model(item):
    parts = {
        kind: [each for each in item["components"] if each["type"] == kind] for kind in ("light", "aura", "script")
    }
    return (
        item["name"],
        item.get("scale", 1),
        [(each.get("range", 10), each.get("intensity", 1)) for each in parts["light"]],
        [each.get("radius", 0) for each in parts["aura"]],
        [(each["script"][-1], each["params"]) for each in parts["script"]],
        list(map(of_model, item["children"])),
    )


def of_world(handle):
    data = handle.get()
    return (
        handle.name,
        data["object"]["scale"][0],
        [(data["light"]["range"], data["light"]["intensity"])] if "light" in data else [],
        [each["radius"] for each in data.get("aura", ())],
        [(each["script"], each["params"]) for each in data.get("script", ())],
        list(map(of_world, handle.children)),
    )


def opened(project, **options):
    world = venus.World(project.root, **options)
    world.register_component("aura", Aura, repeatable=True)
    world.register_component("filter", Filter)
    world.load_scene("scenes/main.yaml")
    return world


@settings(max_examples=18)
@given(st.lists(entries(1), min_size=7, max_size=7))
def test_every_layer_merges_as_the_model_does(project, layers):
    files = {
        "prefabs/base": lambda layer: {"name": "Top", "children": layer},
        "mods/a/patches/game/base": lambda layer: {"children": layer},
        "mods/b/patches/game/base": lambda layer: {"children": layer},
        "prefabs/variant": lambda layer: {"prefab": "base", "children": layer},
        "scenes/main": lambda layer: {"objects": [{"prefab": "variant", "children": layer}]},
        "mods/a/patches/game/scenes/main": lambda layer: {"objects": [{"name": "Top", "children": layer}]},
        "mods/b/patches/game/scenes/main": lambda layer: {"objects": [{"name": "Top", "children": layer}]},
    }
    expected = []
    for (file, wrap), layer in zip(files.items(), layers, strict=True):
        project.write(f"{file}.yaml", json.dumps(wrap(layer)))
        expected = merged(expected, layer)
    for mod, script in ("ax", "by"):
        project.write(f"mods/{mod}/mod.yaml", f"{{id: {mod}, version: 1}}")
        project.script(script, "")
    with opened(project) as world:
        assert list(map(of_world, world.find("Top").children)) == list(map(of_model, expected))
        graph, (top,) = (
            Inspector(world).graph,
            Inspector(world).library.scene(project.root / "scenes/main.yaml").objects,
        )
        assert top.count == len(graph.nodes)


EDITS = st.sampled_from(
    [
        *({kind: None} for kind in ("light", "aura", "script")),
        *({"aura": each} for each in ([None], [{}, None], [{}, {}, {"radius": 2}], [{"radius": 5}])),
        *({"script": {"script": name, **rest}} for name in "xy" for rest in ({"remove": True}, {"params": {"p": 9}})),
        {"light": {"range": 2}},
        {"object": {"remove": True}},
        {"object": {"scale": 7}},
    ]
)


@settings(max_examples=18)
@given(entries(1), entries(1), st.lists(st.tuples(st.integers(0, 20), EDITS), min_size=2, max_size=8))
def test_edit_mode_saves_what_it_holds(project, prefab, override, edits):
    kept = [{"name": "A", "components": [{"type": "aura"}, {"type": "script", "script": "x"}]}]
    project.write("prefabs/p.yaml", json.dumps({"name": "Top", "children": kept + prefab}))
    scene = json.dumps({"objects": [{"prefab": "p", "children": override}]})
    file = project.write("scenes/main.yaml", scene.replace("game:", ""))
    with opened(project, mode="edit") as world:
        for number, edit in edits:
            if handles := [each for child in world.find("Top").children for each in (child, *child.children)]:
                with suppress(ValueError):  # It has no such script.
                    handles[number % len(handles)].patch(edit)
        world.save_scene(file)
        held = of_world(world.find("Top"))
    with opened(project, mode="edit") as world:
        assert of_world(world.find("Top")) == held


PREFAB = """
name: Top
components:
  - {type: light, range: 4}
  - {type: aura, radius: 1}
  - {type: aura, radius: 2}
  - {type: filter}
  - {type: script, script: x, params: {p: 1}}
children: [{name: A}, {name: A}]
"""


@pytest.mark.parametrize(
    ("before", "edit", "after"),
    [
        ("components: [{type: light, range: 2}]", {"light": None}, "components: [{type: light, remove: true}]"),
        ("components: [{type: light, remove: true}]", {"light": {"range": 2}}, "components: [{type: light, range: 2}]"),
        ("components: [{type: light, remove: true}], scale: 2", {"light": {"range": 4}}, "scale: 2"),
        ("components: []", {"aura": [None]}, "components: [{type: aura, remove: true}]"),
        ("components: []", {"aura": [{}, {"remove": True}]}, "components: [{type: aura}, {type: aura, remove: true}]"),
        ("components: []", {"script": None}, "components: [{type: script, script: x, remove: true}]"),
        (
            "components: [{type: script, script: x, remove: true}]",
            {"script": {"script": "x", "params": {"p": 2}}},
            "components: [{type: script, script: x, params: {p: 2}}]",
        ),
        ("components: []", {"filter": {"remove": True}}, "components: [{type: filter, remove: true}]"),
        ("children: []", 1, "children: [{name: A}, {name: A, remove: true}]"),
        ("children: [{name: A, scale: 2}]", 0, "children: [{name: A, remove: true}]"),
    ],
)
def test_edit_mode_writes_a_removal_and_takes_it_out(project, before, edit, after):
    project.write("prefabs/p.yaml", PREFAB)
    file = project.write("scenes/main.yaml", f"objects: [{{prefab: p, {before}}}]")
    with opened(project, mode="edit") as world:
        top = world.find("Top")
        top.children[edit].destroy() if isinstance(edit, int) else top.patch(edit)
        world.save_scene(file)
    assert file.read_text("utf-8") == f"objects: [{{prefab: p, {after}}}]"


def test_a_hosts_field_called_remove_keeps_its_meaning(project):
    project.write("prefabs/p.yaml", PREFAB)
    project.write("scenes/main.yaml", "objects: [{prefab: p, components: [{type: filter, remove: true}]}]")
    with opened(project, mode="edit") as world:
        assert world.find("Top").get()["filter"] == {"remove": True}
        with pytest.raises(ValueError, match="from a prefab"):
            world.find("Top").patch({"filter": None})


def test_a_removal_makes_room_and_one_that_finds_nothing_warns(project, caplog):
    project.write("prefabs/p.yaml", "components: [{type: rigid_body}]")
    swap = "[{type: kinematic_controller}, {type: rigid_body, remove: true}, {type: mesh, remove: true}]"
    world = project.load(f"objects: [{{prefab: p, components: {swap}}}, {{name: Ghost, remove: true}}]")
    assert (list(world.find("p").get()), world.find("Ghost")) == (["object", "kinematic_controller"], None)
    assert [text.partition("warning: ")[2] for text in caplog.messages] == [
        "there is no mesh here to remove",
        'there is no object "Ghost" here to remove',
    ]
    project.write("prefabs/p.yaml", "{name: P, remove: true}")
    assert "cannot be removed" in project.problems("objects: [{prefab: p}]")[0].message
