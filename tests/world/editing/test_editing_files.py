"""What `save_scene` does to a file."""

import codecs
import json
import re
import shutil
from contextlib import suppress
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from paths import ROOT
from pyglm import glm

import venus
from venus._world.inspector import Inspector

PREFAB = """
name: Lamp
tags: [lit]
components: [{type: mesh, model: a.obj}, {type: script, script: lamp, params: {watts: 40}}]
children: [{name: Bulb, components: [{type: light}]}, {name: Bulb}]
"""
ODD = """\
# head
Objects:
-   &a
    Name: A   # first
    rotation: [0, 270.0, 0]
    position: {x: 1}
    scale: 2
    tags: one
    components: &parts
    - &light { type: Light, Intensity: &n 2, color: '#ff0000' }
    -
      type: script
      script: missing
      params:
        a: |
          text

        b: [x: 1]
        c:
# between
-   *a
-   <<: *a
    Name: C
    children: []  # none
-   {name: D, components: [
      *light,  # shared
      {type: camera, fov: *n},
    ], children: [{components: *parts}]}
-   prefab: lamp
    children:
      - name: Own
      - name: Bulb
        position:
          - 1  # x
          - 2
          - 3
ui:  # later
"""


def everything(world):
    def tree(found):
        return found.get(), list(map(tree, found.children))

    return [
        tree(world._engine.handles.of(node))
        for each in Inspector(world).graph.trees
        for node in each.top.children or ()
    ]


@pytest.fixture
def edited(project):
    """The text of a scene after a change."""
    project.write("prefabs/lamp.yaml", PREFAB)

    def run(text, change):
        world = project.load(text, mode="edit")
        if isinstance(change, dict):
            for path, patch in change.items():
                world.find(path).patch(patch)
        else:
            change(world)
        world.save_scene("scenes/main.yaml")
        return (project.root / "scenes/main.yaml").read_bytes()

    return run


@pytest.mark.parametrize(
    ("mark", "encoding", "newline"),
    [(b"", "utf-8", "\n"), (codecs.BOM_UTF8, "utf-8", "\r\n"), (codecs.BOM_UTF16_BE, "utf-16-be", "\r\n")],
)
def test_only_the_change_shows(edited, mark, encoding, newline):
    def saved(text):
        return mark + text.replace("head", "é😀").replace("\n", newline).encode(encoding)

    assert edited(saved(ODD), {}) == saved(ODD)
    patches = {"/C": {"object": {"active": False}}, "/Lamp/Bulb": {"object": {"position": [0.1, 2, 3]}}}
    after = ODD.replace("Name: C\n", "Name: C\n    active: false\n").replace("- 1  # x", "- 0.1  # x")
    assert edited(saved(ODD), patches) == saved(after)


def test_those_that_share_an_entry_stay_as_they_were(edited):
    text = "objects:\n- &a {name: A, scale: 2}\n- {<<: *a, name: B}\n- *a\n"
    after = b"objects:\n- &a {name: A, scale: 3}\n- {<<: *a, name: B, scale: 2}\n- {<<: *a, scale: 2}\n"
    assert edited(text, {"A": {"object": {"scale": 3}}}) == after


def test_overrides_are_minimal(edited):
    patches = {
        "Lamp": {"object": {"tags": ["lit", "hot"]}, "mesh": {"model": None}, "script": {"params": {"watts": None}}},
        "Bulb": {"light": {"range": 3, "intensity": 1}},
    }
    assert edited("objects:\n  - prefab: lamp\n", patches).decode() == dedent("""\
        objects:
          - prefab: lamp
            tags: [hot]
            components:
              - type: mesh
                model: ""
              - type: script
                script: lamp
                params: {watts: null}
            children:
              - name: Bulb
                components:
                  - type: light
                    range: 3
        """)


def test_what_an_entry_cannot_say_is_refused(edited):
    def change(world):
        lamp, bulb, before = world.find("Lamp"), world.find("Bulb"), everything(world)
        for attempt in (
            lambda: setattr(bulb, "name", "B"),
            lambda: setattr(bulb, "parent", None),
            lambda: bulb.patch({"object": {"name": "B"}}),
            lambda: lamp.patch({"object": {"tags": []}}),
        ):
            with pytest.raises(ValueError, match="from a prefab"):
                attempt()
        assert everything(world) == before

    assert edited("objects: [{prefab: lamp}]", change) == b"objects: [{prefab: lamp}]"


def test_handles_change_the_file(edited):
    def change(world):
        world.find("B").parent = world.find("A")
        world.find("C").destroy()
        made = world.create("yes")
        made.position, made.rotation = (0.1, 1e-7, 0), (10, 20, 30)
        made.attach("spin", {"axis": glm.vec3(0, 1, 0)})

    text = """
        objects:
        - name: A
        - name: B  # moves
          rotation: [10.0, 370, 0]
        # last
        - name: C
        """
    assert edited(text.rstrip(" "), change).decode() == dedent("""\
        objects:
        - name: A
          children:
          - name: B  # moves
            rotation: [10.0, 370, 0]
        - name: "yes"
          position: [0.1, 1.0e-07, 0]
          rotation: [10, 20, 30]
          components:
          - type: script
            script: spin
            params: {axis: [0, 1, 0]}
        # last
        """)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "- name: A\n  children: [{name: C}]\n- name: B # note\n",
            "- name: A\n  children: [{name: C}, {name: B}] # note\n",
        ),
        (
            "- {name: A} # note\n- name: B # note\n  # inside\n  tags:\n  - '#x' # tag\n",
            "# note\n# inside\n# tag\n- {name: A, children: [{name: B, tags: ['#x']}]} # note\n",
        ),
        (
            "- name: A\n- name: P\n  children: [{name: B, # why\n    scale: 2}] # all\n",
            "- name: A\n  children:\n  - {name: B, scale: 2} # why\n- name: P # all\n",
        ),
        (
            "- name: A\n- name: P\n  children:\n  # above\n  - name: B\n",
            "- name: A\n  children:\n  - name: B\n# above\n- name: P\n",
        ),
        (
            "- {name: A, tags: ['a\n  b']}\n- name: B # note\n",
            "# note\n- {name: A, tags: ['a\n  b'], children: [{name: B}]}\n",
        ),
    ],
)
def test_a_move_loses_no_comment(edited, before, after, newline):
    before, after = (f"objects:\n{text}".replace("\n", newline).encode() for text in (before, after))
    assert edited(before, lambda world: setattr(world.find("B"), "parent", world.find("A"))) == after


def test_only_the_comments_inside_a_removed_entry_go(edited):
    text = "objects:\n- name: A\n  children:\n  # above\n  - name: B # inside\n"
    assert edited(text, lambda world: world.find("B").destroy()) == b"objects:\n# above\n- name: A\n"


COMMENTED = """\
objects: # 1
  # 2
  - name: A # 3
    children: # 4
      # 5
      - name: B # 6
        position: # 7
          - 1 # 8
          - 2
          - 3
      # 9
      - {name: C} # 10
  - name: D
    children: [ # 11
      {name: E, # 12
       children: [{name: F}]}, # 13
      {name: G} # 14
    ] # 15
  - name: |- # 16
      H
    components: [{type: mesh, color: "#ff0000"}] # 17
# 18
"""


@pytest.mark.slow
@given(st.lists(st.tuples(st.sampled_from("ABCDEFGH"), st.sampled_from([*"ABCDEFGH", None]), st.booleans())))
def test_any_moves_keep_each_comment_once(edited, moves):
    def change(world):
        for name, parent, shifts in moves:
            with suppress(ValueError):  # It would be its own ancestor.
                world.find(name).parent = parent and world.find(parent)
            if shifts:
                world.find(name).position = (5, 2, 3)

    assert sorted(map(int, re.findall(rb"# (\d+)", edited(COMMENTED, change)))) == list(range(1, 19))


@pytest.mark.slow
@pytest.mark.parametrize("text", ["", "# nothing", "---\n", "objects: []\n", "objects:\n", "{}", "~\n"])
def test_an_empty_scene(project, edited, text):
    assert edited(text, {}) == text.encode()
    assert project.load(edited(text, lambda world: world.create("A"))).find("/A")


def test_a_block_of_text_that_ends_the_file_gains_no_line_end(edited):
    text = "objects:\n- name: |\n    A"
    assert edited(text, {}) == text.encode()
    assert edited(text, {"A": {"object": {"scale": 2}}}) == b"objects:\n- name: |-\n    A\n  scale: 2\n"


def test_the_deepest_scene(edited):
    def nest(world):
        parent = None
        for level in range(venus.Limits().hierarchy_depth):
            parent = world.create(f"n{level}", parent)

    text = edited("", nest)
    assert edited(text, {"n99": {"object": {"name": "last"}}}) == text.replace(b"n99", b"last")


def test_a_mods_scene_keeps_its_names(project):
    project.write("mods/extra/mod.yaml", "{id: extra, version: 1}")
    path = project.write("mods/extra/scenes/a.yaml", "objects: [{name: A, components: [{type: mesh, model: a.obj}]}]")
    world = project.world(mode="edit")
    world.load_scene("extra:a")
    assert world.find("A").get()["mesh"]["model"] == "extra:a.obj"
    world.find("A").patch({"mesh": {"model": "extra:b.obj"}, "script": {"script": "spin"}})
    world.save_scene(path)
    assert '{type: mesh, model: b.obj}, {type: script, script: "game:spin"}' in path.read_text("utf-8")


def test_a_file_that_changed_on_disk_is_kept(project):
    world = project.load("objects: [{name: A}]", mode="edit")
    for name in "BC":
        world.create(name)
        world.save_scene("scenes/main.yaml")
    theirs = project.write("scenes/main.yaml", "# theirs")
    with pytest.raises(ValueError, match="changed on disk"):
        world.save_scene(theirs)
    world.save_scene("copy.yaml")
    assert theirs.read_text("utf-8") == "# theirs"
    assert (project.root / "copy.yaml").read_text("utf-8") == "objects: [{name: A}, {name: B}, {name: C}]"


texts = st.sampled_from(["yes", "007", "#x", "a: b", "a\nb\n", "\x1b\0", "", " ", "null", "<<", "Bulb"]) | st.text(
    max_size=6
)
numbers = st.integers(-400, 400) | st.floats(-1e4, 1e4)
vectors = st.lists(numbers, min_size=3, max_size=3)
plain = st.recursive(
    st.none() | st.booleans() | numbers | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=3,
)
colors = st.just("#10203040") | vectors


def some(**fields):
    return st.fixed_dictionaries({}, optional=fields)


scripts = some(params=st.dictionaries(st.sampled_from(["a", "b", "c", "watts", 1]) | texts, plain, max_size=3))
common = {"name": texts, "active": st.booleans(), "tags": st.lists(texts | st.just("lit"), max_size=3)}
patches = {
    venus.GameObject: some(
        object=some(**common, position=vectors, rotation=vectors, scale=numbers | vectors),
        light=st.none() | some(intensity=numbers, color=colors),
        camera=st.none() | some(fov=numbers),
        collider=st.none() | some(mask=st.lists(st.integers(0, 31), max_size=3)),
        script=st.none() | scripts | st.just([{"script": "lamp", "enabled": False}] * 2),
    ),
    venus.UIObject: some(
        object=some(**common, size=st.tuples(numbers, numbers), opacity=numbers),
        text=st.none() | some(text=texts, color=colors),
        script=scripts,
    ),
}


@pytest.fixture
def shipped(project):
    for folder in ("scenes", "prefabs", "assets"):
        shutil.copytree(ROOT / folder, project.root / folder)
    shutil.copy(ROOT / "venus.yaml", project.root)
    project.write("prefabs/lamp.yaml", PREFAB)
    project.write("odd.yaml", ODD)
    return project.world(mode="edit"), sorted((project.root / "scenes").iterdir())


def test_patching_with_what_get_gave_leaves_the_same_bytes(project, shipped):
    world, scenes = shipped
    for scene in (*scenes, *(project.root / "prefabs").rglob("*.yaml")):
        world.load_scene(scene)
        for found in map(world._engine.handles.of, Inspector(world).graph.nodes.values()):
            found.patch(json.loads(json.dumps(found.get())))
        before = scene.read_bytes()
        world.save_scene(scene)
        assert scene.read_bytes() == before


@pytest.mark.slow
@settings(max_examples=30)
@given(st.data())
def test_random_changes_survive_a_save(shipped, data):
    world, scenes = shipped
    world.load_scene(data.draw(st.just("odd.yaml") | st.sampled_from(scenes)))
    for _ in range(data.draw(st.integers(1, 5))):
        handles = list(map(world._engine.handles.of, Inspector(world).graph.nodes.values())) or [world.create("A")]
        found, other = (handles[data.draw(st.integers(0, len(handles) - 1))] for _ in range(2))
        action = data.draw(st.sampled_from(["patch", "patch", "patch", "create", "destroy", "move", "attach"]))
        try:
            if action == "patch":
                found.patch(data.draw(patches[type(found)]))
            elif action == "create":
                (world.create if isinstance(found, venus.GameObject) else world.create_ui)(data.draw(texts), found)
            elif action == "destroy":
                found.destroy()
            elif action == "move":
                found.parent = other if type(other) is type(found) and other != found else None
            else:
                found.attach("lamp", data.draw(scripts).get("params"))
        except ValueError as refusal:
            assert any(why in str(refusal) for why in ("a prefab", "needs the name", "ancestor", "finite", "duplicate"))
    before = everything(world)
    world.save_scene("saved.yaml")
    world.load_scene("saved.yaml")
    assert everything(world) == before
