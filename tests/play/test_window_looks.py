"""Textures, glow, spot lights, orthographic views and particles, judged by the pixels of screenshots."""

import io

import pytest
from window_rig import at, hue, playing, shoot, thing

import venus

Image = pytest.importorskip("PIL.Image", reason="the window's tests need the extra `play`")

# 20 pixels to the metre on a screen of 400 by 300.
EYE = "{position: [0, 0, 20], components: [{type: camera, orthographic: 15, background: '#000000'}]}"
DOT = "type: particles, rate: 999, speed: 0, size: 2"


def scene(*objects, eye=EYE):
    return f"objects: [{', '.join([eye, *objects])}]"


def png(*quarters):
    picture, file = Image.new("RGBA", (2, 2)), io.BytesIO()
    picture.putdata(quarters)
    picture.resize((32, 32), Image.Resampling.NEAREST).save(file, "PNG")
    return file.getvalue()


RED, GREEN, BLUE, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 255, 255, 0)


def corners(picture, x, y, apart):
    return [hue(at(picture, x + dx * apart, y + dy * apart)) for dy in (1, -1) for dx in (-1, 1)]


@pytest.mark.slow
def test_textures_and_particles_are_upright_and_missing_ones_are_checks(project, env):
    project.write("assets/a.png", png(RED, GREEN, BLUE, CLEAR))
    project.write("assets/broken.png", b"no picture")
    mesh = "type: mesh, texture: a.png"
    objects = [
        *(thing(x, 5, f"{mesh}, shape: {shape}", "scale: 3") for x, shape in ((-8, "cube"), (-4, "sphere"))),
        thing(0, 5, f"{mesh}, shape: plane", "scale: 3, rotation: [90, 0, 0]"),
        thing(5, 5, f"{mesh}, tiling: 2", "scale: 4"),
        thing(-8, 0, f"{DOT}, image: a.png"),
        thing(-4, 0, f"{DOT}, image: broken.png"),
        thing(0, 0, "type: mesh, texture: gone.png", "scale: 2"),
        thing(-8, -4, f"{DOT}, color: '#00ff00'", z=1),
        thing(-8, -4, f"{DOT}, color: '#ff0000'"),
        thing(-4, -4, f"{DOT}, color: '#00ff00', additive: true", z=1),
        thing(-4, -4, f"{DOT}, color: '#ff0000'"),
        thing(0, -4, f"{DOT}, color: '#ff0000'", z=-1),
        thing(0, -4, "type: mesh, color: '#000000', emissive: '#0000ff'"),
    ]
    done, picture = shoot(project, env, scene(*objects))
    for x, y in ((-8, 5), (-4, 5), (0, 5), (4, 6), (6, 4), (-8, 0)):
        assert corners(picture, x, y, 0.5)[:3] == ["r", "g", "b"], (x, y)
    assert at(picture, -7.5, 4.5) == at(picture, -7.5, -0.5) == (0, 0, 0)
    assert "rb" in corners(picture, -4, 0, 0.25) and "rb" in corners(picture, 0, 0, 0.25)
    assert [hue(at(picture, x, -4)) for x in (-8, -4, 0)] == ["g", "rg", "b"]
    assert 'cannot load the image "broken.png"' in done.stderr and 'cannot load the texture "gone.png"' in done.stderr


def test_glass_tints_the_particles_behind_it_and_not_those_before_it(project, env):
    glass = "type: mesh, color: '#000000e0', emissive: '#0000ff'"
    rows = (4, f"{DOT}, color: '#ff0000'"), (0, f"{DOT}, color: '#ff0000', additive: true, max: 1")
    objects = [
        thing(-4, 2, glass, "scale: [8, 8, 0.1]"),
        thing(4, 2, glass, "scale: [4, 8, 0.1]", z=-6),
        *(thing(x, y, dot, z=z) for y, dot in rows for x, z in ((-6, -2), (-2, 2), (4, -2), (8, -9))),
        thing(-6, -5, f"{DOT}, color: '#ff000080', max: 1"),
    ]
    _, picture = shoot(project, env, scene(*objects))
    assert [hue(at(picture, x, 4)) for x in (-6, -2, 4, 8)] == ["b", "r", "r", "r"]
    assert [at(picture, x, 0)[0] > 200 for x in (-6, -2, 4, 8)] == [False, True, True, True]
    assert at(picture, -6, -5)[0] == pytest.approx(128, abs=3), "it is drawn once"


def test_a_clear_terrain_is_not_meshed(project):
    terrain = pytest.importorskip("venus._play.terrain")
    ground = "type: voxel_terrain, color: '#00ff0000', boxes: [{from: [0, 0, 0], to: [3, 3, 3]}]"
    with venus.World(project.root) as world:
        world.load_scene(project.write("scenes/main.yaml", scene(thing(0, 0, ground))))
        assert world.voxel_chunks()
        assert terrain.Terrain().batches(world.voxel_chunks(), (0, 0, 0)) == []


def test_a_spot_light_lights_only_its_cone(project, env):
    wall, spot = thing(0, 0, "type: mesh", "scale: [20, 15, 0.1]"), "type: light, kind: spot, range: 30, angle: 90"
    red, green = thing(-5, 0, f"{spot}, color: '#ff0000'", z=3), f"{spot}, color: '#00ff00'"
    _, picture = shoot(project, env, scene(wall, red, thing(5, 0, green, "rotation: [0, 180, 0]", z=3)))
    assert [hue(at(picture, x, 0)) for x in (-5, -3, -1.8, 5)] == ["r", "r", "", ""]


@pytest.mark.slow
def test_a_far_orthographic_view_has_shadows_with_a_textures_holes(project, env):
    project.write("assets/a.png", png(RED, CLEAR, RED, CLEAR))
    eye = "{position: [0, 300, 0], rotation: [-90, 0, 0], components: [{type: camera, orthographic: 15, far: 9999}]}"
    sun = thing(0, 0, "type: light", "rotation: [-45, 0, 0]")
    ground = thing(0, 0, "type: mesh, shape: plane", "scale: 99")
    roof = thing(7, 5, "type: mesh, shape: plane, texture: a.png", "scale: 4")
    _, picture = shoot(project, env, scene(sun, ground, roof, eye=eye))
    assert sum(at(picture, 6, 5)) + 100 < sum(at(picture, 8, 5)) == pytest.approx(sum(at(picture, 0, 0)), abs=9)


@pytest.mark.slow
def test_edited_images_are_loaded_again(project, env):
    project.write("assets/a.png", png(*[RED] * 4))
    project.script("a", "function M.OnCreate() print('ready') end")
    objects = thing(-4, 0, "type: mesh, texture: a.png"), thing(4, 0, f"{DOT}, image: a.png, max: 5")
    with playing(project, env, scene(*objects, thing(0, 0, "type: script, script: a"))) as player:
        for color, name in ((RED, "r"), (BLUE, "b")):
            project.write("assets/a.png", png(*[color] * 4))
            player.until(lambda name=name: hue(player.pixel(120, 150)) == hue(player.pixel(280, 150)) == name)
