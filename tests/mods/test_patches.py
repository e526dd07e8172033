"""Patches of scenes and prefabs: what they do, whose their objects are, and what a wrong one costs."""

import json
import subprocess
import sys
import zipfile

import pytest
from cli_rig import clean, invoke
from system_rig import CAP

import venus
from venus._world.inspector import Inspector
from venus._yaml.prefabs import Shelf

SCENE = "scenes/main"
BODY, CLASH = "components: [{type: rigid_body}]", "components: [{type: kinematic_controller}]"


def patch(project, mod, file, text):
    project.write(f"mods/{mod}/mod.yaml", f"{{id: {mod}, version: 1}}")
    return project.write(f"mods/{mod}/patches/game/{file}.yaml", text)


def paths(world):
    return [node.path for tree in Inspector(world).graph.trees for node in tree.top.subtree() if node.slot]


def many(count):
    return f"[{', '.join(['{}'] * count)}]"


def test_a_scene_patch_reaches_into_prefabs_and_its_names_are_its_own(project, caplog):
    project.write("prefabs/lamp.yaml", "{name: Lamp, children: [{name: Bulb, components: [{type: light, range: 7}]}]}")
    project.write("mods/a/prefabs/lamp.yaml", "name: Own")
    text = """
        objects:
          - {name: Lamp, children: [{name: Bulb, components: [{type: light, intensity: 5}]}]}
          - {name: Sign, remove: true}
          - prefab: lamp
        ui: [{name: Hud, children: [{name: Bar}]}]
    """
    patch(project, "a", SCENE, text)
    patch(project, "b", SCENE, "objects: [{name: Sign, remove: true}, {name: Own, children: [{name: Hat}]}]")
    world = project.load("{objects: [{prefab: lamp}, {name: Sign}], ui: [{name: Hud}]}")
    assert paths(world) == ["/Lamp", "/Lamp/Bulb", "/Own", "/Own/Hat", "/Hud", "/Hud/Bar"]
    light = world.find("Bulb").get()["light"]
    assert (light["range"], light["intensity"], caplog.text) == (7, 5, "")


def test_a_zipped_mod_patches_another_mods_scene_that_a_script_loads(project):
    project.write("mods/a/mod.yaml", "{id: a, version: 1}")
    project.write("mods/a/scenes/deep/cave.yaml", "objects: [{name: Bat}]")
    with zipfile.ZipFile(project.root / "mods/b.zip", "w") as archive:
        archive.writestr("mod.yaml", "{id: b, version: 1}")
        archive.writestr("patches/a/Scenes/deep/Cave.yml", "objects: [{name: Moth}]")
    project.script("go", "function M.OnCreate() Scene.Load('a:deep/cave') end")
    world = project.start({"Go": "go"})
    world.step()
    assert paths(world) == ["/Bat", "/Moth"]


def test_a_path_that_names_a_prefab_means_it_and_assets_and_data_get_no_warning(project, caplog):
    project.write("prefabs/scenes/main.yaml", "name: P")
    project.write("scripts/data.yaml", "a: 1")
    patch(project, "a", SCENE, "children: [{name: Hat}]")
    patch(project, "a", "scripts/data", "a: 2")
    assert (paths(project.load("objects: [{prefab: scenes/main}]")), caplog.text) == (["/P", "/P/Hat"], "")


@pytest.mark.parametrize("padding", [0, 40_000], ids=["read", "cached"])
def test_each_load_has_the_patches_of_that_moment(project, padding):
    patch(project, "a", SCENE, "").unlink()
    world = project.load("objects: [{name: A, components: [{type: light}]}]\n#" + "x" * padding)
    for name in ("B", "B", "C", None):
        text = f"objects: [{{name: A, components: [{{type: light, remove: true}}]}}, {{name: {name}}}]\n#"
        file = patch(project, "a", SCENE, text + "x" * padding)
        if not name:
            file.unlink()
        world.load_scene("scenes/main.yaml")
        assert (paths(world), "light" in world.find("A").get()) == (
            (["/A", f"/{name}"], False) if name else (["/A"], True)
        )
        assert not name or Inspector(world).graph.store.owner[Inspector(world).graph.trees[0].find(name).slot] == 1


@pytest.mark.usefixtures("watch_clock")
def test_a_saved_patch_reloads_only_its_own_scene_and_only_if_it_is_sound(project):
    project.write("scenes/other.yaml", "")
    patch(project, "a", SCENE, "objects: [{name: B}]")
    world = project.load(f"objects: [{{name: A, {BODY}}}]")
    world.watch()
    first = world.find("A")
    for file, text in [("scenes/other", "ui: []"), (SCENE, ""), (SCENE, f"objects: [{{name: A, {CLASH}}}]")]:
        patch(project, "a", file, text)
        world.step()
        assert first.exists
    assert [error.mod for error in world.errors] == ["a", "a"]
    patch(project, "a", SCENE, "objects: [{name: C}]")
    world.step()
    assert paths(world) == ["/A", "/C"]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("objects: [", "did not find"),
        ("name: A", 'no key "name"'),
        ("objects: [{name: B}, {remove: true}]", "by its name"),
        ("objects: [{prefab: nope}]", "no file"),
        (f"objects: [{{name: B}}, {{name: A, {CLASH}}}]", "cannot have"),
        (f"objects: {many(19)}", "limit of 20"),
        (f"objects: {many(18)}", "limit of 20"),
        ("objects: [{name: A, children: [{children: [{prefab: 'game:two'}]}]}]", "depth"),
        ("objects: [{name: A, components: [{type: mesh, model: %s}]}]" % ("m" * 900), "host_memory"),
    ],
)
def test_a_wrong_scene_patch_costs_only_itself(project, caplog, text, why):
    project.write("prefabs/two.yaml", "children: [{}]")
    patch(project, "a", SCENE, "objects: [{name: Before}]")
    patch(project, "b", SCENE, text)
    patch(project, "c", SCENE, "objects: [{name: After}]")
    limits = venus.Limits(objects=20, hierarchy_depth=3, host_memory=0.001 if why == "host_memory" else 1)
    world = project.load(f"objects: [{{name: A, {BODY}}}]", limits=limits)
    assert (paths(world), world.errors) == (["/A", "/Before", "/After"], [])
    (problem,) = [problem for mod in world.mods for problem in mod.problems]
    assert (problem.file, why in problem.message) == ("mods/b/patches/game/scenes/main.yaml", True)
    assert caplog.messages == [f"{problem} [mod b]"]


def test_the_commands_say_why_a_patch_is_ignored(project):
    project.write("scenes/main.yaml", f"objects: [{{name: A, {BODY}}}]")
    patch(project, "a", SCENE, f"objects:\n- {{name: A, {CLASH}}}")
    patch(project, "a", "scenes/mian", "")
    patch(project, "b", SCENE, "objects: [{components: [{type: script, script: nope}]}]")
    listed, checked = "\n".join(clean(project.root, "mods")), invoke(project.root, "check").stdout
    assert all(words in text for words in ("main.yaml:2:", 'did you mean "main"') for text in (listed, checked))
    assert "mods/b/scripts/nope.lua" in checked


@pytest.mark.parametrize("file", [SCENE, "p"])
def test_a_patch_leaves_room_for_what_the_game_keeps(project, file):
    project.write("prefabs/p.yaml", "name: P")
    project.write("scenes/next.yaml", "objects: [{prefab: p}]")
    patch(project, "a", file.replace("main", "next"), f"{'objects' if file == SCENE else 'children'}: {many(9)}")
    project.script("keep", "function M.OnCreate(self) Scene.Keep(self.object) end")
    world = project.start({"Kept": "keep"}, limits=venus.Limits(objects=10))
    world.load_scene("scenes/next.yaml")
    assert paths(world) == ["/Kept", "/P"]


def test_wrong_values_and_states_fall_back_on_the_scenes(project, caplog):
    project.script("gun", "Script.Param('speed', 1) M.idle = {enter = function(self) print(self.speed) end}")
    entry = "objects: [{name: A, components: [{type: script, script: 'game:gun', fsm: %s, params: {speed: %s}}]}]"
    patch(project, "a", SCENE, entry % ("nope", "fast"))
    world = project.load(entry % ("idle", 2))
    assert (project.printed(), world.errors, len(caplog.messages)) == (["2"], [], 2)


def test_edit_mode_keeps_a_prefabs_patches_out_of_the_files_before_them(project):
    project.write("prefabs/lamp.yaml", "name: Lamp")
    for mod in "ab":
        patch(project, mod, "lamp", f"{{position: [0, 5, 0], children: [{{name: {mod}}}]}}")
    world = project.world(mode="edit")
    assert not world.editing.place("lamp").children
    world.load_scene(project.write("scenes/main.yaml", "objects: [{prefab: lamp}]"))
    with pytest.raises(venus.SceneError):
        world.load_scene(project.write("mods/b/scenes/broken.yaml", "objects: 3"))
    world.find("Lamp").patch({"object": {"position": {"x": 1}}})
    assert (paths(world), world.editing.content()) == (["/Lamp"], b"objects: [{prefab: lamp, position: [1, 0, 0]}]")
    world.load_scene(project.write("mods/a/scenes/cave.yaml", "objects: [{prefab: 'game:lamp'}]"))
    assert paths(world) == ["/Lamp", "/Lamp/a"]


def test_edit_mode_applies_no_scene_patch_and_can_open_one(project):
    text = "objects:\n  - {name: A, remove: true}\n  - {name: B, components: [{type: mesh, remove: true}]}\n"
    file = patch(project, "a", SCENE, text)
    assert paths(project.load("objects: [{name: A}]", mode="edit")) == ["/A"]
    clean(project.root, "patch", file, "B", '{"light": {}}')
    assert file.read_text("utf-8") == text.replace("true}]", "true}, {type: light}]")


def test_objects_are_on_the_account_of_the_mod_that_first_wrote_them(project):
    project.write("prefabs/lamp.yaml", "{name: Lamp, children: [{name: Bulb}]}")
    project.write("mods/b/prefabs/sled.yaml", "{name: Sled, children: [{name: Rope}]}")
    patch(project, "a", "lamp", "children: [{name: Bulb, scale: 2}, {name: Moth}]")
    patch(project, "b", SCENE, "objects: [{name: Lamp, scale: 2}, {name: New, prefab: 'game:lamp'}]")
    world = project.load("objects: [{prefab: lamp}, {prefab: 'b:sled', children: [{name: Box}]}]")
    project.run_in(world, "Prefab.Instantiate('lamp'):SetName('Made')")
    graph = Inspector(world).graph
    owners = {node.path: owner for node in graph.nodes.values() if (owner := graph.store.owner[node.slot])}
    assert owners == {
        **dict.fromkeys(["/Lamp/Moth", "/New/Moth", "/Made/Moth"], 1),
        **dict.fromkeys(["/Sled", "/Sled/Rope", "/New", "/New/Bulb"], 2),
    }


def test_a_mod_cannot_run_up_anothers_account(project):
    project.write("prefabs/lamp.yaml", "name: Lamp")
    patch(project, "a", "lamp", "children: [{name: Moth}]")
    patch(project, "b", "lamp", "{}")
    project.write("mods/b/scripts/init.lua", "return {Update = function() Prefab.Instantiate('game:lamp') end}")
    world = project.load("objects: [{prefab: lamp}]")
    world.step()
    assert [world.usage()[mod].objects for mod in "ab"] == [1, 3]


def test_any_number_of_mods_can_patch_one_child_and_a_scene_can_still_swap_its_prefab(project):
    project.write("prefabs/hero.yaml", "{name: Hero, children: [{name: Head}]}")
    project.write("prefabs/skull.yaml", "children: [{name: Jaw}]")
    for number in range(120):
        patch(project, f"m{number}", "hero", f"children: [{{name: Head, children: [{{name: Hat{number}}}]}}]")
    world = project.load("objects: [{prefab: hero, children: [{name: Head, prefab: skull}]}]")
    assert len(world.find("Head").children) == 121


def test_patches_that_clash_with_a_scene_are_found_in_few_readings(project, caplog, monkeypatch):
    project.write("prefabs/hero.yaml", "name: Hero")
    for number in range(128):
        patch(project, f"m{number:03}", "hero", CLASH if number in (5, 90) else f"children: [{{name: Hat{number}}}]")
    readings, complete = [], Shelf.complete
    monkeypatch.setattr(Shelf, "complete", lambda *given: readings.append(1) or complete(*given))
    world = project.load(f"objects: [{{prefab: hero, {BODY}}}]")
    assert (len(world.find("Hero").children), len(caplog.messages), len(readings) < 32) == (126, 2, True)
    readings.clear()
    world = project.load(f"objects: [{', '.join(['{prefab: hero}'] * 10)}]", limits=venus.Limits(objects=200))
    assert (len(paths(world)), len(readings) < 64) == (200, True)


@pytest.mark.slow
@pytest.mark.parametrize("leaf", ["{}", "{prefab: 'game:p'}", "{children: [{name: X, remove: true}]}"])
def test_a_bomb_of_aliases_is_left_out(project, leaf):
    project.write("prefabs/p.yaml", "children: " + many(9))
    project.write("scenes/main.yaml", "objects: [{name: A}]")
    levels = [f"- &a{n + 1} {{children: [{', '.join([f'*a{n}'] * 11)}]}}" for n in range(6)]
    patch(project, "a", SCENE, "\n".join(["objects:", f"- &a0 {leaf}", *levels]))
    program = f"""{CAP}import sys, venus
with venus.World(sys.argv[1]) as world:
    world.load_scene("scenes/main.yaml")
    print(len(world.mods[0].problems))"""
    done = subprocess.run([sys.executable, "-c", program, project.root], capture_output=True, text=True, timeout=120)
    assert (json.loads(done.stdout), "the patch is ignored" in done.stderr) == (1, True)


@pytest.mark.usefixtures("watch_clock")
def test_a_patch_that_is_deleted_is_taken_out(project):
    project.write("prefabs/tower.yaml", "name: Tower")
    project.write("scripts/items.yaml", "price: 1")
    project.write("scenes/other.yaml", "")
    files = [
        patch(project, "a", "scenes/other", "ui: []"),
        patch(project, "a", "scripts/items", "price: 2"),
        patch(project, "a", SCENE, "objects: [{name: B}]"),
        patch(project, "a", "tower", "children: [{name: Flag}]"),
    ]
    world = project.load("objects: [{prefab: tower}]")
    world.watch()
    first, seen = world.find("Tower"), []
    for file in files:
        world.eval("require('items')")
        file.unlink()
        world.step()
        seen.append((world.eval("require('items').price"), first.exists, len(paths(world))))
    assert (seen, world.errors) == ([(2, True, 3), (1, True, 3), (1, False, 2), (1, False, 1)], [])
