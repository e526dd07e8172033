"""What `venus play` draws, judged by the pixels of its screenshots."""

import ast
import io
import itertools
import json
import random
from pathlib import Path

import numpy as np
import pytest
from model_rig import CORNERS, Gltf, strip
from system_rig import symlink
from window_rig import at, displayless, hue, shoot, thing, x_server

import venus

Image = pytest.importorskip("PIL.Image", reason="the window's tests need the extra `play`")

# From here the plane z = 0 has 20 pixels to the metre on a screen of 400 by 300, with hardly any perspective.
EYE = "{name: Eye, position: [0, 0, 85.73], components: [{type: camera, fov: 10, far: 9999, background: '#000000'}]}"
SQUARE = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3 4/4\n"


def widget(x, y, width, height, component, more=""):
    return f"{{name: W, position: [{x}, {y}], size: [{width}, {height}], components: [{{{component}}}], {more}}}"


def scene(objects=(), ui=()):
    return f"objects: [{', '.join([EYE, *objects])}]\nui: [{', '.join(ui)}]"


def ink(picture, x, y, width, height):
    """The box around all that is not black in a rectangle, from its corner."""
    return picture.crop((x, y, x + width, y + height)).convert("L").point(lambda value: value > 30).getbbox()


def png(top, bottom):
    picture, file = Image.new("RGB", (16, 16), top), io.BytesIO()
    picture.paste(bottom, (0, 8, 16, 16))
    picture.save(file, "PNG")
    return file.getvalue()


@pytest.mark.parametrize("package", ["_play", "_editor"])
def test_the_window_and_the_editor_import_only_public_names(package):
    imported = set()
    for file in Path(venus.__file__).parent.glob(f"{package}/**/*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                module = "venus." * node.level + f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                imported |= {module + alias.name for alias in node.names}
            elif isinstance(node, ast.Attribute) and node.attr.startswith("_") and not node.attr.endswith("__"):
                assert ast.unparse(node.value) == "self", f"{file.name}:{node.lineno}"
    outside = {
        name
        for name in imported
        if name.startswith("venus") and not name.startswith(("venus._play", f"venus.{package}."))
    }
    # Text has to be drawn as the UI measures it, and a model as the engine reads it.
    outside = {name for name in outside if not name.startswith(("venus._features.ui.text", "venus._models"))}
    assert {"venus.World"} <= outside <= {f"venus.{name}" for name in venus.__all__}


@pytest.mark.slow
def test_shapes_lights_and_terrain(project, env):
    shapes = ("cube", "sphere", "cylinder", "capsule")
    wall = "{from: [0, 0, 0], to: [19, 7, 0]}"
    done, picture = shoot(project, env, scene([
        *(thing(4 * n - 8, 5, f"type: mesh, shape: {shape}", "scale: 2") for n, shape in enumerate(shapes)),
        thing(8, 5, "type: mesh, shape: plane", "scale: 2, rotation: [-90, 0, 0]"),
        thing(-8, 0, "type: mesh, shape: sphere, color: '#ff0000'", "scale: [3, 1.5, 1]"),
        thing(-4, 0, "type: mesh, shape: sphere, color: '#ff0000'", "scale: [-3, 1.5, 1]"),
        thing(0, 0, "type: mesh, color: '#0000ff80'", z=2),
        thing(0, 0, "type: mesh, color: '#ff0000'", "scale: 2"),
        thing(3, -1, f"type: voxel_terrain, color: '#00ff00', voxel_size: 0.25, boxes: [{wall}]"),
        thing(0, -5, "type: mesh", "scale: [18, 3, 0.1]"),
        thing(4, -5, "type: mesh", z=3),
        thing(-6, -5, "type: light, kind: point, color: '#0000ff', intensity: 4, range: 2", z=0.5),
        thing(0, 0, "type: light, intensity: 0.5", "rotation: [0, 45, 0]"),
        thing(0, 0, "type: mesh", "scale: 0"),
    ]))  # fmt: skip
    assert (done.returncode, done.stdout) == (0, "")
    assert "no audio device" in done.stderr
    boxes = [ink(picture, 80 * n, 0, 80, 100) for n in range(5)]
    sizes = [(right - left, bottom - top) for left, top, right, bottom in boxes]
    assert np.allclose(sizes, [(40, 40), (40, 40), (40, 40), (40, 80), (40, 40)], atol=5)
    for side in (-1, 0, 1):
        assert np.allclose(at(picture, -8 + side, 0), at(picture, -4 + side, 0), atol=8), "a mirror changes no shading"
    assert at(picture, -7, 0)[0] > at(picture, -9, 0)[0]
    assert [hue(at(picture, x, 0)) for x in (0, 0.8, 4, 7.5, 9)] == ["rb", "r", "g", "g", ""]
    assert len({at(picture, 3.1 + n / 4, 0.1) for n in range(20)}) > 4, "voxels differ faintly"
    assert hue(at(picture, -6, -5)) == "b"
    assert at(picture, 1, -5)[0] < at(picture, -2, -5)[0] - 40, "the cube casts a shadow"


@pytest.mark.slow
def test_lights_that_change_are_drawn_as_they_now_are(project, env):
    in_frame = "function M.Update(self) if Time.FrameCount() == %d then %s end end"
    project.script("paint", in_frame % (5, "Light.Get(self.object):SetColor(Color.new(0, 1, 0))"))
    project.script("slide", in_frame % (3, "self.object:Translate(Vector3.right * 4)"))
    lamp = "type: light, kind: point, color: '#0000ff', intensity: 4, range: 2}, {type: script, script: "
    wall = thing(0, 0, "type: mesh", "scale: [18, 3, 0.1]")
    things = [wall, thing(-6, 0, lamp + "paint", z=0.5), thing(0, 0, lamp + "slide", z=0.5)]
    _, picture = shoot(project, env, scene(things), frames=7)
    assert [hue(at(picture, x, 0)) for x in (-6, 4)] == ["g", "b"]
    assert at(picture, 0, 0)[2] < at(picture, 4, 0)[2] - 40


@pytest.mark.slow
def test_the_ui(project, env):
    project.write("assets/flag.png", png("red", "blue"))
    project.write("assets/signs.otf", pytest.importorskip("pymupdf_fonts").myfont("spacembo"))
    words = "type: text, font_size: 20, text: "
    _, picture = shoot(project, env, scene(ui=[
        widget(0, 0, 60, 60, "type: panel, color: '#00ff00', corner_radius: 20"),
        widget(70, 0, 60, 60, "type: image, image: flag.png"),
        widget(140, 0, 60, 60, "type: panel", "opacity: 0.5, scale: 0.5"),
        widget(210, 0, 30, 30, "type: stack", f"clip: true, children: [{widget(0, 0, 90, 90, 'type: panel')}]"),
        *(widget(130 * n, 70, 120, 50, f"{words}HH, align: {to}") for n, to in enumerate(("left", "center", "right"))),
        widget(0, 130, 60, 100, f"{words}HHH HHH HHH, wrap: true"),
        *(widget(100 + 40 * n, 130, 40, 40, words + letter) for n, letter in enumerate("éλЖ♥\ue123")),
        widget(100, 200, 100, 40, f"{words}iiii"),
        widget(200, 200, 100, 40, f"{words}iiii, font: signs.otf"),
    ]))  # fmt: skip
    assert [hue(picture.getpixel(each)) for each in ((2, 2), (30, 1), (100, 10), (100, 50))] == ["", "g", "r", "b"]
    assert ink(picture, 140, 0, 60, 60) == (15, 15, 45, 45)
    assert picture.getpixel((170, 30)) == pytest.approx((128, 128, 128), abs=2)
    assert ink(picture, 210, 0, 100, 65) == (0, 0, 30, 30)
    left, centre, right = (ink(picture, 130 * n, 70, 120, 50) for n in range(3))
    assert [left[0], (centre[0] + centre[2]) / 2, right[2]] == pytest.approx([0, 60, 120], abs=3)
    assert (left[1] + left[3]) / 2 == pytest.approx(25, abs=1)
    assert ink(picture, 0, 130, 100, 100) == pytest.approx((2, 5, 40, 70), abs=3)
    assert len({picture.crop((100 + 40 * n, 130, 140 + 40 * n, 170)).tobytes() for n in range(5)}) == 5
    assert ink(picture, 200, 200, 100, 40)[2] > 1.5 * ink(picture, 100, 200, 100, 40)[2]


@pytest.mark.slow
def test_styled_text_slices_and_turns(project, env):
    frame = Image.new("RGB", (12, 12), "red")
    frame.paste("blue", (4, 4, 8, 8))
    frame.save(project.write("assets/frame.png", b""))
    words, turned = "type: text, font_size: 30, text: ", widget(-20, -20, 99, 99, "type: panel", "rotation: 9")
    _, picture = shoot(project, env, scene(ui=[
        *(widget(50 * n, 0, 50, 80, f"{words}H, valign: {to}") for n, to in enumerate(("top", "center", "bottom"))),
        widget(160, 0, 50, 80, f"{words}H, outline: 4, outline_color: '#00ff00'"),
        widget(220, 0, 80, 80, f"{words}'[color=#ff0000]H[/color]', rich: true"),
        widget(300, 0, 80, 80, f"{words}H, bold: true"),
        widget(0, 100, 100, 40, "type: image, image: frame.png, slice: 4"),
        widget(120, 130, 80, 20, "type: panel", "rotation: 90"),
        widget(220, 130, 80, 20, "type: panel, corner_radius: 5", "rotation: 30"),
        widget(320, 120, 80, 40, f"{words}HHH", "rotation: 90"),
        widget(0, 200, 50, 50, "type: stack", f"clip: true, children: [{turned}]"),
    ]))  # fmt: skip
    top, centre, bottom = (ink(picture, 50 * n, 0, 50, 80) for n in range(3))
    assert [centre[1] - top[1], bottom[1] - centre[1]] == pytest.approx([21, 21], abs=1)
    assert ink(picture, 150, 0, 60, 80) == pytest.approx(np.add(centre, (6, -4, 14, 4)), abs=1)
    assert [hue(picture.getpixel((x + centre[0], 40))) for x in (158, 161, 221)] == ["g", "", "r"]
    assert np.sum(picture.crop((300, 0, 350, 80))) > 1.3 * np.sum(picture.crop((50, 0, 100, 80)))
    red, blue = (255, 0, 0), (0, 0, 255)
    assert [picture.getpixel(each) for each in ((3, 120), (4, 120), (95, 135), (95, 136))] == [red, blue, blue, red]
    assert ink(picture, 110, 90, 100, 100) == (40, 10, 60, 90)
    assert [picture.getpixel((290, y))[0] for y in (123, 157)] == [0, 255], "it turns clockwise"
    assert len({picture.getpixel((x, 140)) for x in range(230, 290)}) > 3, "its edges are smooth"
    left, upper, right, lower = ink(picture, 310, 90, 90, 100)
    assert (right - left, lower - upper, upper) == pytest.approx((21, 56, 13), abs=3)
    assert ink(picture, 0, 195, 100, 100) == (0, 5, 50, 55)


@pytest.mark.slow
def test_what_turned_objects_clip_is_drawn_just_where_it_is_hit(project, env):
    filling = widget(-200, -200, 600, 600, "type: panel, color: '#ff0000'", "rotation: 10").replace("W", "In")
    inner = widget(
        60, -30, 160, 110, "type: panel, color: '#00000000'", f"clip: true, rotation: -50, children: [{filling}]"
    )
    outer = widget(80, 80, 200, 120, "type: panel", f"clip: true, rotation: 30, scale: 1.2, children: [{inner}]")
    text = scene(ui=[outer, widget(0, 0, 20, 20, "type: panel")])
    _, picture = shoot(project, env, text)
    assert picture.getpixel((10, 10)) == (255, 255, 255), "what comes after is not clipped"
    world = project.load(text)
    world.screen_size = 400, 300
    drawn, hit = set(), set()
    for x, y in itertools.product(range(100, 340, 13), range(20, 260, 13)):
        world.input.pointer("mouse", at=(x + 0.5, y + 0.5))
        world.step()
        if project.run_in(world, "return Input.PointerTarget() == UIObject.Find('In')"):
            hit.add((x, y))
        if (color := picture.getpixel((x, y)))[0] - color[1] > 127:
            drawn.add((x, y))
    assert len(drawn) > 60 and len(drawn ^ hit) <= 1


@pytest.mark.slow
def test_more_glyphs_than_the_atlas_holds(project, env):
    unseen = [
        widget(0, 0, 9, 9, f"type: text, text: MWQ@Ж, font_size: {size}, color: '#00000000'")
        for size in range(220, 257)
    ]
    probe = "type: text, text: Legible, font_size: 30"
    _, picture = shoot(project, env, scene(ui=[widget(0, 0, 200, 50, probe), *unseen, widget(0, 50, 200, 50, probe)]))
    assert ink(picture, 0, 0, 200, 50)
    assert picture.crop((0, 0, 200, 50)).tobytes() == picture.crop((0, 50, 200, 100)).tobytes()


def gltf(image):
    views = [{"buffer": 0, "byteOffset": 0, "byteLength": 72}, {"buffer": 0, "byteOffset": 72, "byteLength": 48}]
    return json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, "scale": [2, 2, 2]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}], "images": [{"uri": image}], "buffers": [{"uri": "a%20b.bin", "byteLength": 120}],
        "accessors": [{"bufferView": n, "componentType": 5126, "count": 6, "type": f"VEC{3 - n}"} for n in (0, 1)],
        "bufferViews": views,
    })  # fmt: skip


def write_models(project, folder):
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]], "f4")
    arrays = np.pad(corners - 0.5, ((0, 0), (0, 1))), np.column_stack([corners[:, 0], 1 - corners[:, 1]])
    project.write(f"{folder}/a b.bin", b"".join(each.tobytes() for each in arrays))
    project.write(f"{folder}/flag.png", png("red", "blue"))
    project.write(f"{folder}/a.gltf", gltf("flag.png"))
    project.write(f"{folder}/a.mtl", "newmtl m\nKd 1 1 1\nmap_Kd Flag.PNG\n")
    project.write(f"{folder}/a.obj", f"\ufeffmtllib a.mtl\n{SQUARE}".replace("\n", "\r\n"))


@pytest.mark.slow
def test_models_keep_to_their_own_mod(project, env):
    project.write("mods/m/mod.yaml", "{id: m, version: 1}")
    write_models(project, "mods/m/assets/in")
    secret = project.write("assets/secret.png", png("lime", "lime"))
    symlink(project.root / "mods/m/assets/in/link.png", secret)
    ways = ("../../../../assets/secret.png", str(secret), "game:secret.png", "link.png")
    for number, way in enumerate(ways):
        project.write(f"mods/m/assets/in/{number}.gltf", gltf(way))
    project.write("mods/m/assets/in/plain.obj", SQUARE)
    names = ["a.obj", "a.gltf", "plain.obj", *(f"{number}.gltf" for number in range(4))]
    done, picture = shoot(
        project, env, scene(thing(2.5 * n - 8, 0, f"type: mesh, model: 'm:in/{name}'") for n, name in enumerate(names))
    )
    found = [(hue(at(picture, 2.5 * n - 8, 0.5)), hue(at(picture, 2.5 * n - 8, -0.5))) for n in range(len(names))]
    assert found == [("r", "b")] * 2 + [("", "")] * 5
    assert min(at(picture, -3, 0)) > 150
    assert done.stderr.count("outside") == len(ways)


@pytest.mark.slow
def test_samplers_and_materials(project, env):
    uvs, halves = CORNERS[:, :2].copy(), strip("red", "lime")
    models = [
        Gltf(TEXCOORD_0=uvs * 2).paint(halves, {"magFilter": 9728, "wrapS": wrap}) for wrap in (10497, 33648, 33071)
    ]
    glowing = Gltf(TEXCOORD_0=uvs * 0, TEXCOORD_1=uvs * 2).paint(strip("black"))
    glow = {"index": glowing.texture(halves, magFilter=9728), "texCoord": 1}
    glowing.material |= {"emissiveFactor": [1, 1, 1], "emissiveTexture": glow}
    unlit = Gltf(TEXCOORD_0=uvs).paint(strip("#336699"))
    unlit.material |= {"extensions": {"KHR_materials_unlit": {}}, "normalTexture": {"index": 0}}
    lacking = Gltf().paint(halves)
    lacking.material["normalTexture"] = {"index": 0}
    things = []
    for n, model in enumerate([*models, glowing, unlit, lacking]):
        project.write(f"assets/{n}.glb", model.binary())
        things.append(thing(0, 2 * n - 6, f"type: mesh, model: {n}.glb", "scale: [4, 1, 1]"))
    done, picture = shoot(project, env, scene(things))
    found = [",".join(hue(at(picture, x, 2 * n - 5.5)) for x in (0.85, 1.15, 2.15, 3.15)) for n in range(4)]
    assert found == ["r,g,r,g", "r,g,g,r", "r,g,g,g", "r,g,r,g"]
    assert at(picture, 2, 2.5) == pytest.approx((0x33, 0x66, 0x99), abs=2)
    (warning,) = (line for line in done.stderr.splitlines() if "model" in line)
    assert all(word in warning for word in ("5.glb", "normalTexture", "TEXCOORD_0"))


@pytest.mark.slow
def test_corrupt_assets_are_placeholders(project, env):
    import pymupdf_fonts
    import soundfile

    write_models(project, "assets")
    good = {kind: (project.root / f"assets/a.{kind}").read_bytes() for kind in ("gltf", "obj")}
    good |= {"glb": b"glTF\2\0\0\0" + bytes(99), "png": png("red", "blue"), "ttf": pymupdf_fonts.myfont("spacemo")}
    good["qoa"] = b"qoaf\0\0\0\x14\1\0\x56\x22\0\x14\0\x20" + bytes(24)
    for kind in ("wav", "ogg", "mp3", "flac"):
        soundfile.write(file := io.BytesIO(), np.sin(np.arange(4000) / 9), 22050, format=kind)
        good[kind] = file.getvalue()
    chance, objects, ui = random.Random(1), [], []
    for kind, data in good.items():
        flipped = (bytes(chance.randrange(256) if chance.random() < 0.02 else each for each in data) for _ in range(3))
        for number, bad in enumerate((chance.randbytes(500), b"", data[:30], data[: len(data) // 2], *flipped, None)):
            name = f"{number}.{kind}"
            if bad is not None:
                project.write(f"assets/{name}", bad)
            if kind in ("gltf", "obj", "glb"):
                objects.append(thing(2 * number - 8, 2 * list(good).index(kind) - 6, f"type: mesh, model: {name}"))
            elif kind == "png":
                ui.append(widget(50 * number, 0, 40, 40, f"type: image, image: {name}"))
            elif kind == "ttf":
                ui.append(widget(50 * number, 50, 40, 40, f"type: text, text: Hi, font: {name}"))
            else:
                objects.append(thing(0, 0, f"type: audio_source, autoplay: true, clip: {name}"))
    done, picture = shoot(project, env, scene(objects, ui))
    assert (done.returncode, done.stdout) == (0, "")
    assert all(line.startswith(("warning: ", "scenes/", "assets/", "ran ")) for line in done.stderr.splitlines()), (
        done.stderr
    )
    assert [f"{n}.{kind}" for kind in good for n in (0, 1, 2, 7) if f"{n}.{kind}" not in done.stderr] == []
    for number in (0, 1, 2, 7):
        assert [hue(at(picture, 2 * number - 8, y)) for y in (-6, -4, -2)] == ["rb"] * 3
        assert hue(picture.getpixel((50 * number + 15, 5))) == "rb"
        assert ink(picture, 50 * number, 50, 40, 40)


@pytest.mark.slow
def test_a_bare_scene_gets_a_camera_and_a_light_and_repeats(project, env):
    ball = thing(500, 0, "type: mesh, shape: sphere, color: '#ff0000'}, {type: rigid_body", "scale: 30")
    first, second = (shoot(project, env, f"objects: [{ball}]", frames=9, size="90x160")[1] for _ in range(2))
    assert first.size == (90, 160)
    assert first.getpixel((45, 75))[0] > 180
    assert [hue(first.getpixel(each)) == "r" for each in ((45, 80), (0, 80), (89, 80))] == [True, False, False]
    assert first.tobytes() == second.tobytes()


@pytest.mark.slow
@pytest.mark.thorough
@pytest.mark.parametrize(("mesh", "scale"), [("shape: cube", 1), ("shape: sphere", 0.001), ("model: aside.glb", 1)])
def test_a_small_scene_with_no_camera_is_seen(project, env, mesh, scale):
    project.write("assets/aside.glb", Gltf(CORNERS + 300).binary())
    red = thing(0, 0, f"type: mesh, {mesh}, color: '#ff0000'", f"scale: {scale}")
    _, picture = shoot(project, env, f"objects: [{red}]")
    assert [hue(picture.getpixel((x, 150))) for x in (190, 210)] == ["r", "r"]


@pytest.mark.slow
def test_a_screenshot_may_be_larger_than_the_display(project, env):
    corner = widget(1190, 690, 10, 10, "type: panel, color: '#00ff00'")
    _, picture = shoot(project, env, scene([thing(0, 0, "type: mesh, color: '#ff0000'")], [corner]), size="1200x700")
    assert picture.size == (1200, 700)
    assert [hue(picture.getpixel(each)) for each in ((600, 350), (1195, 695), (1185, 695))] == ["r", "g", ""]


@pytest.mark.slow
def test_overlays(project, env):
    project.script("a", "function M.OnCreate() error('oh') end")
    project.write("keys.yaml", "[{frame: 1, key: f1}, {frame: 1, key: F2}]")
    kinds = ("collider", "collider, shape: sphere, trigger: true", "kinematic_controller", "script, script: a")
    things = [thing(4 * n - 4, 0, f"type: {kind}") for n, kind in enumerate(kinds)]
    done, picture = shoot(project, env, scene(things), "--input", "keys.yaml")
    assert done.returncode == 1
    for x, expected in ((-4, "g"), (0, "rg"), (4, "gb")):
        assert hue(max((at(picture, x + step / 20, 0.2) for step in range(-12, 13)), key=sum)) == expected
    assert hue(picture.getpixel((380, 285))) == "r"
    assert ink(picture, 0, 0, 400, 100)


@pytest.mark.slow
def test_without_a_display_or_the_extra(project):
    project.write("a.yaml", "objects: []")
    done = project.venus("play", "a.yaml", env=displayless())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "no display" in done.stderr
    project.write("raylib.py", "raise ModuleNotFoundError('raylib')")
    done = project.venus("play", "a.yaml", env=displayless())
    assert (done.returncode, '"raylib' in done.stderr) == (2, True)


@pytest.mark.slow
def test_without_opengl(project):
    with x_server("-extension", "GLX") as env:
        done = project.venus("play", project.write("a.yaml", "objects: []"), "--frames", 1, env=env)
    assert (done.returncode, done.stdout, "OpenGL 3.3" in done.stderr) == (2, "", True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flag", "value", "message"),
    [
        ("--size", "0x5", "not a size"),
        ("--screenshot", "no/a.png", "no folder"),
        ("--screenshot", "/dev/full", "cannot write"),
    ],
)
def test_bad_flags(project, env, flag, value, message):
    done = project.venus("play", project.write("a.yaml", "objects: []"), "--frames", 0, flag, value, env=env)
    assert (done.returncode, message in done.stderr) == (2, True)
