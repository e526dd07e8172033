"""A mistake that shows only later is still told at the line that made it."""

import shutil
from pathlib import Path

import pytest

from venus._scene.fields import Asset

ROBOT = Path(__file__).parents[2] / "assets/robot.glb"
ROBOT_PARTS = "{type: mesh, model: robot.glb}, {type: animator}"
CHILD = "local k = GameObject.Create('K') k:SetParent(o)"


def told(project, caplog, code, parts="", tree="objects"):
    """All that is logged. The object is on line 2 of its scene, and `code` on line 3 of its script."""
    shutil.copy(ROBOT, project.write("assets/robot.glb", ""))
    project.script("a", f"function M.OnCreate(self)\nlocal o, b = self.object, self.behavior\n{code}\nend")
    parts = ", ".join(filter(None, [parts, "{type: script, script: a}"]))
    project.load(f"{tree}:\n- {{name: A, components: [{parts}]}}").step(frames=70)
    return [each.splitlines()[0] for each in caplog.messages]


@pytest.mark.parametrize(
    ("parts", "code", "words"),
    [
        ("{type: mesh, model: robot.glb}", "Animator.Attach(o, {autoplay = 'Wlak'})", 'no clip "Wlak"'),
        (ROBOT_PARTS, "Animator.Get(o):SetAutoplay('Wlak')", 'no clip "Wlak"'),
        ("", "Animator.Attach(o)", "no mesh with a model"),
        (ROBOT_PARTS, f"{CHILD} Bone.Attach(k, {{bone = 'HandX'}})", 'no bone "HandX"'),
        ("", "Collider.Attach(o, {shape = 'convex'})", "needs a model"),
        ("", "Collider.Attach(o, {shape = 'sphere', size = Vector3.one * 2})", "size does nothing"),
        ("", "Collider.Attach(o, {shape = 'box', radius = 2})", "radius does nothing"),
        ("{type: rigid_body}", "Joint.Attach(o, {kind = 'ball', motor_speed = 2})", "motor_speed does nothing"),
        ("{type: rigid_body}", f"{CHILD} Collider.Attach(k) Joint.Attach(o, {{to = k}})", "its own body"),
        ("{type: mesh}", "for _ = 1, 9 do Mesh.Get(o):SetModel('robt' .. '.glb') end", 'did you mean "robot.glb"'),
        ("", "Particles.Attach(o, {image = 'smok.png'})", "there is no file assets/smok.png"),
        ("", "b:After(0, Scene.Load, 'next')", "Scene.Load: a callback is given self first"),
        ("", "b:Tween(o, {position = Vector3.up}, 0.1, {done = o.Destroy})", "a callback is given self first"),
        ("", "b:Subscribe('e', Audio.PlayOneShot) Events.Emit('e')", "a callback is given self first"),
    ],
)
def test_a_script_s_mistake_in_3d(project, caplog, parts, code, words):
    (message,) = told(project, caplog, code, parts)
    assert message.startswith("scripts/a.lua:3: ") and words in message


@pytest.mark.parametrize(
    ("parts", "code", "words"),
    [
        ("", "Button.Attach(o, {style = 'dangr'})", 'no style "dangr"'),
        ("", "Text.Attach(o, {rich = true, text = '[b]x'})", "bad markup"),
        ("", "Text.Attach(o, {text = 'x', font = 'no.ttf'}) o:GetRect()", "there is no file assets/no.ttf"),
        ("", "local k = UIObject.Create('K') k:SetParent(o) k:SetShownIn('menu')", "has a shown_in"),
    ],
)
def test_a_script_s_mistake_in_ui(project, caplog, parts, code, words):
    (message,) = told(project, caplog, code, parts, "ui")
    assert message.startswith("scripts/a.lua:3: ") and words in message


@pytest.mark.parametrize(
    ("parts", "code", "words"),
    [
        ("{type: collider, shape: convex}", "", "/A: its collider is left out"),
        ("{type: mesh}, {type: animator}", "", "no mesh with a model"),
        ("{type: rigid_body}, {type: joint}", "FixedRigidBody.Detach(o)", "/A: a joint needs a rigid_body"),
        (
            "{type: rigid_body}, {type: joint, kind: hinge, limits: [0, 90]}",
            "b:Tween(Joint.Get(o), {axis = Vector3.down}, 1)",
            "/A: a tween has skipped a value: axis is zero",
        ),
    ],
)
def test_a_scene_s_mistake(project, caplog, parts, code, words):
    (message,) = told(project, caplog, code, parts)
    assert message.startswith("scenes/main.yaml:2: warning: ") and words in message


def test_a_script_that_sets_the_shape_afterwards_has_made_no_mistake(project, caplog):
    assert told(project, caplog, "Collider.Attach(o, {radius = 2}):SetShape('sphere')") == []


def test_only_a_few_of_the_assets_that_a_script_names_are_searched_for(project, caplog, monkeypatch):
    searches, find = [], Asset.find
    monkeypatch.setattr(Asset, "find", lambda *given: searches.append(given[-1]) or find(*given))
    for n in range(100):
        project.write(f"assets/{n}.png", "")
    told(project, caplog, "for n = 0, 199 do Mesh.Get(o):SetTexture(n .. '.png') end", "{type: mesh}")
    assert searches == [f"{n}.png" for n in range(100, 132)]


def test_setting_a_name_does_the_same_each_time_and_gives_its_memory_back(project, caplog):
    shutil.copy(ROBOT, project.write("assets/robot.glb", ""))
    project.script(
        "a",
        """function M.Update()
          local o = GameObject.Create("R")
          Mesh.Attach(o, {model = "robot.glb"})
          local animator = Animator.Attach(o)
          animator:SetAutoplay("Walk")
          print(animator:GetClip())
          animator:SetAutoplay("Idle")
          o:Destroy()
        end""",
    )
    world, held = project.start({"A": "a"}), set()
    for _ in range(3):
        world.step()
        held.add(world.usage()["game"].host_memory)
    assert (project.printed(), len(held), caplog.messages) == (["Walk"] * 3, 1, [])
