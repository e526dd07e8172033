"""What is read from OBJ files."""

import numpy as np
import pytest
from model_rig import areas, read, strip

pytest.importorskip("raylib", reason="the window's tests need the extra `play`")

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"
NOTCHED = [(0, 0), (4, 0), (4, 4), (3, 4), (3, 1), (1, 1), (1, 4), (0, 4)]
DART = [(0, 0), (2, 1), (4, 0), (2, 3)]
KEYHOLE = [(0, 0), (3, 0), (3, 3), (0, 3), (0, 0), (1, 1), (1, 2), (2, 2), (2, 1), (1, 1)]


def painted(project, statements):
    project.write("assets/a.mtl", f"newmtl m\n{statements}")
    (surface,), problems = read(project, "a.obj", f"mtllib a.mtl\nusemtl m\n{TRIANGLE}")
    return surface, problems


@pytest.mark.parametrize(("outline", "area"), [(NOTCHED, 10), (DART, 4), (KEYHOLE, 8)])
@pytest.mark.parametrize("way", [1, -1])
def test_a_concave_face_keeps_its_outline_in_any_plane(project, outline, area, way):
    for turn in range(3):
        points = np.roll([(x, y, 0) for x, y in np.roll(outline[::way], turn, axis=0)], turn, axis=1)
        text = "".join(f"v {x} {y} {z}\n" for x, y, z in points) + f"f {' '.join(map(str, range(-len(points), 0)))}"
        found = areas(np.roll(read(project, "a.obj", text)[0][0].rows[:, :3], -turn, axis=1)) * way
        assert (found.sum(), found.min() >= 0) == (area, True)


def test_a_negative_index_counts_back_from_its_own_face(project):
    block = "v 0 0 {0}\nv 1 0 {0}\nv 0 1 {0}\nvt {0} 0\nvn {0} 0 0\nf -3/-1/-1 -2/-1/-1 \\\n -1/-1/-1 # end\n"
    (surface,), problems = read(project, "a.obj", block.format(1) + block.format(-1) + "v 9 9 9")
    assert (surface.rows[:, [2, 3, 6]].tolist(), problems) == ([[1] * 3] * 3 + [[-1] * 3] * 3, [])


@pytest.mark.parametrize(("group", "normals"), [("1", 3), ("off", 2)])
def test_a_smoothing_group_stands_in_for_normals(project, group, normals):
    (surface,), _ = read(project, "a.obj", f"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\ns {group}\nf 1 2 3\nf 2 1 4")
    assert len(np.unique(surface.rows[:, 3:6], axis=0)) == normals


@pytest.mark.parametrize(
    ("options", "uv"),
    [
        ("-s 2 3 1 -o .5 -1", (2.5, 2)),
        ("-s 2", (2, 1)),
        ("-blendu off -bm 1 -mm 0 1 -t 0 0 0 -texres 64 -imfchan l -clamp on -boost 2 -cc on", (1, 1)),
    ],
)
@pytest.mark.parametrize("name", ["a 1.png", "in\\b.png"])
def test_the_options_of_a_map(project, options, uv, name):
    project.write("assets/" + name.replace("\\", "/"), strip("red"))
    surface, problems = painted(project, f"map_Kd {options} {name}")
    assert (tuple(surface.rows[1, 6:8]), problems) == (uv, [])
    assert surface.material.color_map.sampling.wrap_u == (33071 if "clamp" in options else 10497)


def test_levels_and_masks(project):
    project.write("assets/a.png", strip("red", "red"))
    project.write("assets/b.png", strip("white", "black"))
    image = painted(project, "map_Kd -mm 0.2 0.4 a.png\nmap_d b.png")[0].material.color_map.image
    assert np.array(image).tolist() == [[[153, 51, 51, 255], [153, 51, 51, 0]]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        ("cp1252", "créé"), ("cp1250", "żółć"), ("cp1251", "кирпич"), ("cp932", "テクスチャ表"), ("gbk", "木头"),
        ("big5", "磚牆"), ("cp949", "나무"), ("utf-8", "é"), ("utf-8-sig", "é"), ("utf-16", "é"),
        ("utf-16-le", "é"), ("utf-32", "é"),
    ],
)  # fmt: skip
def test_names_in_any_encoding(project, encoding, word):
    project.write(f"assets/{word}.png", strip("red"))
    project.write(f"assets/{word}.mtl", f"newmtl {word}\r\n# {word}\r\nKd 0 1 0\r\nmap_Kd {word}.png".encode(encoding))
    for own in (encoding, "utf-8"):
        (surface,), problems = read(project, "a.obj", f"mtllib {word}.mtl\nusemtl {word}\n{TRIANGLE}".encode(own))
        assert (surface.rows[0, 8:].tolist(), bool(surface.material.color_map), problems) == ([0, 1, 0, 1], True, [])


def test_several_libraries_each_with_its_own_folder(project):
    project.write("assets/a.mtl", "newmtl a\nKd 1 0 0\nTr 0.25")
    project.write("assets/in/b.mtl", "newmtl b\nmap_Kd b.png")
    project.write("assets/in/b.png", strip("red"))
    (a, b), problems = read(project, "a.obj", f"mtllib a.mtl in/b.mtl\nusemtl a\n{TRIANGLE}usemtl b\nf 1 2 3")
    assert (a.rows[0, 8:].tolist(), bool(b.material.color_map), problems) == ([1, 0, 0, 0.75], True, [])


@pytest.mark.parametrize(
    ("statement", "named"), [("map_Kd no.png", "no.png"), ("bump a.png", "bump"), ("Kd spectral a.rfl", "spectral")]
)
def test_what_a_material_lacks_is_named(project, statement, named):
    (problem,) = painted(project, statement)[1]
    assert named in problem


@pytest.mark.parametrize(
    ("statement", "named"),
    [("l 1 2", "lines"), ("usemtl x", '"x"'), ("mtllib no.mtl", "no.mtl"), ("f 1//4 2 3", "line 1")],
)
def test_what_a_model_lacks_is_named(project, statement, named):
    (problem,) = read(project, "a.obj", f"{statement}\n{TRIANGLE}")[1]
    assert named in problem


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("f 1 2 4", "line 8 refers to vertex 4"),
        ("f 0 1 2", "vertex 0"),
        ("f -4 1 2", "vertex -4"),
        ("v 1 2", "line 8"),
        ("v nan 0 0\nf 1 2 3 4", "not finite"),
        pytest.param("f" + " 1" * 1_000_003, "1,000,000 triangles", id="too many"),
    ],
)
def test_a_model_of_no_use_is_refused(project, statement, message):
    with pytest.raises(ValueError, match=message):
        read(project, "a.obj", TRIANGLE + statement)
