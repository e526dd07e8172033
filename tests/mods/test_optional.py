"""Mods among other mods: optional dependencies, what a script can ask, and a great many."""

import pytest
from cli_rig import clean
from mod_rig import folder_mod, init, problems
from waiting_rig import step_until


@pytest.mark.parametrize(
    ("manifests", "order", "reason"),
    [
        ({"a": "optional: [z, ghost]", "z": ""}, "za", None),
        ({"a": "optional: {Z: '>=1.9'}\ndepends: [z]", "z": ""}, "za", None),
        ({"a": "optional: [z >=2]", "z": ""}, "z", "it works only with z >=2, and z is 1.10"),
        ({"a": "optional: [z >=2]", "z": "depends: [ghost]"}, "a", None),
        ({"a": "optional: [y]", "y": "depends: [z]", "z": "depends: [y]"}, "a", None),
        ({"a": "optional: [y]", "y": "depends: [a, z]", "z": "depends: [ghost]"}, "a", None),
        ({"a": "optional: [z]", "b": "optional: [a]", "z": "optional: [a]"}, "b", "circular: a -> z -> a"),
        ({"a": "optional: {z: '^1'}"}, "", "must be a range"),
    ],
)
def test_order_and_faults(project, manifests, order, reason):
    for name, more in manifests.items():
        folder_mod(project, name, more=more)
    world = project.world()
    assert "".join(mod.id for mod in world.mods if mod.loaded) == order
    assert reason in problems(world, "a")[0] if reason else problems(world, "a") == []


def test_asking(project):
    project.write("venus.yaml", "version: 2.0")
    folder_mod(project, "Zinc")
    folder_mod(project, "rust", more="depends: [ghost]")
    asks = "for _, id in ipairs({'zINC', 'game', 'rust', ''}) do print(Mods.IsLoaded(id), Mods.GetVersion(id)) end"
    assert project.lua(asks) == ["true\t1.10", "true\t2.0", "false\tnil", "false\tnil"]
    assert "Mods.IsLoaded: argument 1 must be a string" in project.lua_error("Mods.IsLoaded()").message


def test_naming_an_optional_mod_that_is_absent_is_no_mistake(project):
    files = {
        **init("if Mods.IsLoaded('zinc') then require('zinc:tools') Prefab.Instantiate('zinc:bar') end"),
        **dict.fromkeys((f"patches/zinc/{each}" for each in ("bar.yaml", "assets/a.png", "scripts/d.yaml")), "a: 1"),
    }
    folder_mod(project, "a", files, "optional: [zinc]")
    assert clean(project.root, "check") == []
    folder_mod(project, "a", files)
    world = project.world()
    world.step()
    assert len(problems(world, "a")) == 3


def test_more_mods_can_be_watched_than_the_system_has_watchers(project):
    for number in range(140):
        folder_mod(project, f"m{number}")
    project.write("mods/m139/scripts/n.yaml", "[1]")
    world = project.world()
    world.watch()
    project.write("mods/m139/scripts/n.yaml", "a: 1\na: 2")
    assert "duplicate key" in step_until(world, lambda: world.errors)[0].message
