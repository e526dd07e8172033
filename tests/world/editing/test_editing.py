"""Edit mode, and `get` and `patch` in both modes."""

import json
from dataclasses import dataclass

import pytest
from cli_rig import invoke

import venus

LAMP = """
objects:
  - name: Lamp
    rotation: [0, 270, 0]
    tags: [lit]
    components:
      - {type: light, intensity: 2}
      - {type: rigid_body, gravity_scale: 0}
      - {type: script, script: lamp, params: {watts: 40, modes: [a, b]}}
ui: [{name: Label, components: [{type: text, text: Hi}]}]
"""
both_modes = pytest.mark.parametrize("mode", ["play", "edit"])


@pytest.fixture
def lamp(project):
    project.script("lamp", "")
    return project


def test_edit_mode_runs_no_lua(project):
    project.script("lamp", "print('chunk')")
    project.write("mods/extra/mod.yaml", "{id: extra, version: 1}")
    project.write("mods/extra/scripts/init.lua", "print('mod') return {}")
    world = project.load(LAMP, mode="edit")
    before = world.find("Lamp").get()
    world.step(frames=3)
    assert world.create("New").attach("lamp") is None
    assert not world.reload("lamp")
    assert world.find("Lamp").get() == before
    assert [mod.loaded for mod in world.mods] == [True]
    world.close()
    assert project.printed() == [] and not world.errors


def test_only_edit_mode_saves(project):
    with pytest.raises(ValueError, match="mode"):
        project.world(mode="editor")
    with pytest.raises(RuntimeError, match="edit"):
        project.world().save_scene("a.yaml")


@both_modes
def test_get_gives_every_field(lamp, mode):
    found = lamp.load(LAMP, mode=mode).find("Lamp")
    data = found.get()
    assert data["light"] == {"kind": "directional", "color": [1, 1, 1, 1], "intensity": 2, "range": 10, "angle": 45}
    assert data["object"]["rotation"] == [0, 270, 0]
    assert data["script"] == [
        {"script": "lamp", "params": {"watts": 40, "modes": ["a", "b"]}, "enabled": True, "fsm": None}
    ]
    found.patch(json.loads(json.dumps(data)))
    assert found.get() == data
    found.destroy()
    assert found.get() is None


@both_modes
def test_patch_sets_adds_and_removes(lamp, mode):
    world = lamp.load(LAMP, mode=mode)
    found = world.find("Lamp")
    found.patch({"Light": {"KIND": "Point", "range": -1}, "mesh": {}, "rigid_body": None, "kinematic_controller": {}})
    found.patch({"object": {"position": {"y": 2}}, "script": {"params": {"watts": 5, "modes": None}}})
    data = found.get()
    assert [data["light"][key] for key in ("kind", "range", "intensity")] == ["point", 0, 2]
    assert data.keys() == {"object", "light", "mesh", "kinematic_controller", "script"}
    assert data["script"][0]["params"] == {"watts": 5} and tuple(found.position) == (0, 2, 0)
    world.find("Label").patch({"text": {"text": "Bye"}, "object": {"size": [5, 6]}})
    assert [(item.fields["text"], item.rect[2:]) for item in world.ui_draw_list()] == [("Bye", (5, 6))]


@both_modes
def test_a_rejected_patch_changes_nothing(lamp, mode):
    found = lamp.load(LAMP, mode=mode, limits=venus.Limits(host_memory=1)).find("Lamp")
    before = found.get()
    for patch, words in [
        ({"ligth": {}}, 'did you mean "light"'),
        ({"light": {"intensty": 1}}, 'did you mean "intensity"'),
        ({"light": {"kind": "area"}}, "choose from"),
        ({"light": {"range": float("nan")}}, "finite"),
        ({"light": {"range": True}}, "a number"),
        ({"light": {"range": object()}}, "not plain data"),
        ({"light": 5}, "a map"),
        ({"text": {}}, "UI component"),
        ({"dynamic_character": {}}, "already has a rigid_body"),
        ({"position": [1, 2, 3]}, 'under "object"'),
        ({"script": {"params": {"object": 1}}}, "cannot be named"),
        ({"script": {"params": {"a": "\ud800"}}}, "Unicode"),
        ({"voxel_terrain": {"boxes": [{"from": [0, 0, 0], "to": [300, 0, 300]}]}}, "host_memory"),
    ]:
        with pytest.raises(ValueError, match=words):
            found.patch({"object": {"name": "Other"}, "camera": {}, **patch})
        assert found.get() == before


def test_scripts_follow_a_patch(game):
    game.script(
        "lamp",
        """
        function M.OnCreate(self)
          self.light, self.cached = Light.Get(self.object), self.object:GetName() and self.object:HasTag("lit")
        end
        function M.OnDisable(self)
          local o = self.object
          print(o:GetName(), o:HasTag("lit"), self.light:GetIntensity(), Light.Get(o), self.watts)
        end
        function M.OnDestroy(self) print("gone") end
        """,
    )
    game.script("other", "function M.OnCreate(self) print(self.word) end")
    found = game.load(LAMP).find("Lamp")
    own = {"name": "Off", "tags": [], "active": False}
    found.patch({"object": own, "light": None, "script": {"params": {"watts": 1}}})
    assert game.printed() == ["Off\tfalse\tnil\tnil\t1"]
    scripts = [{"script": "lamp.lua", "remove": True}, {"script": "other", "params": {"word": "new"}}]
    found.patch({"object": {"active": True}, "script": scripts})
    assert sorted(game.printed()) == ["gone", "new"]


def test_physics_follows_a_patch(lamp):
    world = lamp.load(LAMP)
    world.step()
    found = world.find("Lamp")
    found.patch({"rigid_body": {"velocity": [60, 0, 0]}, "collider": {}, "object": {"position": [0, 5, 0]}})
    world.step()
    assert tuple(found.position) == pytest.approx((1, 5, 0), abs=1e-4)


def test_a_declared_param_is_checked(project):
    project.script("lamp", "Script.Param('watts', 1)")
    found = project.load(LAMP).find("Lamp")
    with pytest.raises(ValueError, match="watts"):
        found.patch({"light": None, "script": {"params": {"watts": "bright"}}})
    assert "light" in found.get() and found.behavior("lamp").state["watts"] == 40


def test_a_hosts_components(project):
    @dataclass
    class Label:
        words: str = ""

    world = project.world(mode="edit")
    with pytest.raises(ValueError, match="own keys"):
        world.register_component("object", Label)
    world.register_component("name", Label)
    world.create("A").patch({"name": {"words": "007"}})
    world.save_scene("new.yaml")
    world.load_scene("new.yaml")
    assert world.find("A").get()["name"] == {"words": "007"}


def test_the_commands(project):
    def run(*arguments):
        return invoke(".", *arguments)

    scene, prefab = project.write("scenes/main.yaml", LAMP), project.write("prefabs/box.yaml", "size: [1, 2]  # wide\n")
    before = scene.read_text("utf-8")
    for path, patch in [("/Lamp", "{"), ("/Lamp", "[]"), ("/Lamp", '{"light": {"kind": 1}}'), ("/Lmap", "{}")]:
        assert run("patch", scene, path, patch).exit_code == 2
        assert scene.read_text("utf-8") == before
    assert run("patch", scene, "/Lamp", '{"light": {"intensity": 5}}').exit_code == 0
    assert scene.read_text("utf-8") == before.replace("intensity: 2", "intensity: 5")
    assert json.loads(run("get", scene, "Lamp").stdout)["light"]["intensity"] == 5
    assert run("patch", prefab, "/box", '{"object": {"size": [3, 2]}}').exit_code == 0
    assert prefab.read_text("utf-8") == "size: [3, 2]  # wide\n"
