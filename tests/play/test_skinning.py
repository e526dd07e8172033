"""Animated models in the window, judged by the pixels of a screenshot."""

import numpy as np
import pytest
from animation_rig import HIGH, SKIN, Arm, hero
from model_rig import CORNERS
from window_rig import shoot

pytest.importorskip("PIL", reason="the window's tests need the extra `play`")
pytestmark = pytest.mark.slow

# The plane z = 0 has 20 pixels to the metre on a screen of 400 by 300.
EYE = "{position: [0, 0, 50], components: [{type: camera, orthographic: 15, background: '#000000'}]}"


def box(picture, x, y):
    """Left, bottom, right and top of what is drawn in the 5 m square from there, in metres from its corner."""
    left, top = 200 + 20 * x, 50 - 20 * y
    found = picture.crop((left, top, left + 100, top + 100)).convert("L").point(lambda value: value > 20).getbbox()
    return found and pytest.approx((found[0] / 20, 5 - found[3] / 20, found[2] / 20, 5 - found[1] / 20), abs=0.11)


def test_each_instance_has_its_own_skin_morphs_and_nodes(project, env):
    skinned, rigid, shared = Arm(), Arm(), Arm()
    skinned.clip("Both", [0], [0.5, 1], "weights", SKIN)
    skinned.clip("Both", [0], [[0, 0, 0.5**0.5, 0.5**0.5]], "rotation", 1)
    # Half of each vertex's weight is in a second set, and goes to Arm.
    halves = {"JOINTS_1": np.zeros((6, 4), "u1"), "WEIGHTS_1": np.float32([[0, 0, 1, 0]] * 6)}
    shared.primitive["attributes"] |= {name: shared.accessor(each) for name, each in halves.items()}
    del rigid.node["skin"]
    rigid.node["scale"], rigid["meshes"][0]["weights"] = [-1, 1, 1], [0, 1]
    rigid.clip("Aside", [0], [[3, 1, 0]], node=SKIN)
    for name, model in {"arm": skinned, "shared": shared, "rigid": rigid}.items():
        project.write(f"assets/{name}.glb", model.binary())
    done, picture = shoot(project, env, f"""objects: [{EYE},
        {hero("autoplay: High", "position: [-10, 0, 0]")}, {hero("autoplay: Both", "position: [-4, 0, 0]")},
        {hero("", "position: [0, 0, 0]", model="shared.glb")},
        {hero("autoplay: Aside", "position: [5, 0, 0]", model="rigid.glb")},
        {{position: [0, -5, 0], components: [{{type: mesh, model: arm.glb}}]}}]""")  # fmt: skip
    assert "cannot" not in done.stderr
    assert box(picture, -10, 0) == (1, 3, 2, 4)
    assert box(picture, -5, 0) == (0, 1, 2, 2.5)
    assert box(picture, 0, 0) == (0.5, 1, 1.5, 2)
    assert box(picture, 5, 0) == (2, 1, 3, 3)
    assert box(picture, 0, -5) == (1, 1, 2, 2), "one with no animator is at rest"


def test_a_shadow_has_the_pose(project, env):
    project.write("assets/arm.glb", Arm().binary())
    wall = "{position: [0, 0, -3], scale: [20, 15, 0.01], components: [{type: mesh}]}"
    sun = "{rotation: [0, 45, 0], components: [{type: light}]}"
    _, picture = shoot(project, env, f"objects: [{EYE}, {wall}, {sun}, {hero('autoplay: High')}]")
    shaded, at_rest = (picture.getpixel((170, y))[0] for y in (80, 120))
    assert shaded < at_rest - 40


def test_the_default_camera_frames_the_pose(project, env):
    (model := Arm()).clip("Far", [0], [np.multiply(HIGH, 100)])
    model.material.update(
        doubleSided=True, emissiveFactor=[1, 0, 0], pbrMetallicRoughness={"baseColorFactor": [0, 0, 0, 1]}
    )
    model.primitive["attributes"]["NORMAL"] = model.accessor(0 * CORNERS + np.float32([0, 0, 1]))
    project.write("assets/arm.glb", model.binary())
    _, picture = shoot(project, env, f"objects: [{hero('autoplay: Far')}]")
    red, green, _ = picture.getpixel((200, 150))
    assert red > green + 100
