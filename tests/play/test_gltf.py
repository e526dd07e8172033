"""What is read from glTF files."""

import math

import numpy as np
import pytest
from model_rig import CORNERS, Gltf, areas, read, strip

pytest.importorskip("raylib", reason="the window's tests need the extra `play`")

UVS = CORNERS[:, :2].copy()
RING = CORNERS[[0, 1, 2, 5]]


@pytest.fixture
def rows(project):
    def rows(gltf):
        (surface,), problems = read(project, "a.glb", gltf.binary())
        assert not problems
        return surface.rows

    return rows


@pytest.mark.parametrize(("mode", "order"), [(4, [0, 1, 2, 0, 2, 3]), (5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
@pytest.mark.parametrize("kind", [None, "u1", "u4"])
def test_triangles_strips_and_fans_face_forward(rows, mode, order, kind):
    gltf = Gltf(RING if kind else RING[order])
    gltf.primitive |= {"mode": mode, **({"indices": gltf.accessor(np.array(order, kind))} if kind else {})}
    assert areas(rows(gltf)).tolist() == [0.5, 0.5]


@pytest.mark.parametrize("kind", ["i1", "u1", "i2", "u2"])
def test_integers_are_scaled_only_if_normalized(rows, kind):
    ends = np.where(CORNERS, np.iinfo(kind).max, np.iinfo(kind).min).astype(kind)
    gltf = Gltf(ends)
    assert (rows(gltf)[:, :3] == ends).all()
    gltf["accessors"][0]["normalized"] = True
    assert (rows(gltf)[:, :3] == np.where(CORNERS, 1, -1 if "i" in kind else 0)).all()


def test_interleaved_data_needs_no_padding_at_its_end(rows):
    gltf = Gltf()
    data = np.pad(CORNERS, ((0, 0), (1, 1)), constant_values=9).tobytes()[:-4]
    gltf["accessors"][0] |= {"bufferView": gltf.view(data, byteStride=20), "byteOffset": 4, "count": 6.0}
    assert (rows(gltf)[:, :3] == CORNERS).all()


@pytest.mark.parametrize("based", [True, False])
def test_sparse_accessors(rows, based):
    gltf, expected = Gltf(), CORNERS * based
    expected[[1, 2]] = [[3, 0, 0], [3, 3, 0]]
    gltf["accessors"][0]["sparse"] = {
        "count": 2,
        "indices": {"bufferView": gltf.view(bytes([9, 1, 2])), "byteOffset": 1, "componentType": 5121},
        "values": {"bufferView": gltf.view(expected[[1, 2]].tobytes())},
    }
    if not based:
        del gltf["accessors"][0]["bufferView"]
    assert (rows(gltf)[:, :3] == expected).all()


def test_the_columns_of_small_matrices_are_padded():
    from venus._models.gltf.accessors import Accessors
    from venus._models.gltf.container import Container

    gltf = Gltf()
    index = gltf.accessor(np.array([[[1, 2, 0, 0], [3, 4, 0, 0]]], "u1"), type="MAT2")
    assert Accessors(Container(gltf.text(), None)).read(index, "MAT2").tolist() == [[[1, 3], [2, 4]]]


def test_a_texture_has_its_own_coordinates_and_transform(rows):
    gltf = Gltf(TEXCOORD_0=UVS * 0, TEXCOORD_1=UVS).paint(strip("red"), texCoord=1)
    assert (rows(gltf)[:, 6:8] == UVS).all()
    transform = {"texCoord": 1, "scale": [2, 3], "rotation": math.pi / 2, "offset": [10, 20]}
    gltf.paint(strip("red"), extensions={"KHR_texture_transform": transform})
    assert np.allclose(rows(gltf)[:3, 6:8], [[10, 20], [10, 18], [13, 18]])


def test_vertex_colors_multiply_the_factor_and_alpha_needs_a_mode(rows):
    gltf = Gltf(COLOR_0=np.full((6, 4), 0.5, "f4"))
    gltf.material["pbrMetallicRoughness"] = {"baseColorFactor": [1, 0.5, 0, 0.5]}
    assert rows(gltf)[0, 8:].tolist() == [0.5, 0.25, 0, 1]
    gltf.material["alphaMode"] = "BLEND"
    assert rows(gltf)[0, 11] == 0.25


def test_nodes_nest_and_a_mirror_keeps_the_front(rows):
    gltf = Gltf(NORMAL=np.tile(np.float32([0, 0, 1]), (6, 1)))
    gltf.node |= {"scale": [-2, 1, 1], "rotation": [0, 0, math.sqrt(0.5), math.sqrt(0.5)]}
    gltf["nodes"] += [{"children": [0], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1]}, {"mesh": 0}]
    gltf |= {"scene": 1, "scenes": [{"nodes": [2]}, {"nodes": [1]}]}
    found = rows(gltf)
    assert np.allclose([found[:, :3].min(axis=0), found[:, :3].max(axis=0)], [[4, -2, 0], [5, 0, 0]], atol=1e-6)
    assert np.allclose(areas(found), 1) and np.allclose(found[:, 3:6], [0, 0, 1])


def test_morph_weights_and_skins_give_the_pose(rows):
    gltf = Gltf(
        JOINTS_0=np.tile(np.uint8([0, 1, 0, 0]), (6, 1)), WEIGHTS_0=np.tile(np.float32([1, 1, 0, 0]) / 2, (6, 1))
    )
    gltf.primitive["targets"] = [{"POSITION": gltf.accessor(CORNERS)}]
    gltf["meshes"][0]["weights"] = [0.5]
    gltf.node |= {"skin": 0, "translation": [99, 0, 0]}
    gltf["nodes"] += [{"translation": [0, 4, 0]}, {}]
    unbind = np.array([np.eye(4), np.eye(4)], "f4")
    unbind[1, 3, 2] = 2
    gltf["skins"] = [{"joints": [1, 2], "inverseBindMatrices": gltf.accessor(unbind)}]
    assert np.allclose(rows(gltf)[:, :3], CORNERS * 1.5 + (0, 2, 1))


def test_draco(rows):
    import DracoPy

    shades = np.uint8(CORNERS * 255)
    data = DracoPy.encode(CORNERS, np.arange(6).reshape(2, 3), colors=shades, tex_coord=UVS.astype("f8"))
    names = {0: "POSITION", 2: "COLOR_0", 3: "TEXCOORD_0"}
    ids = {names[each["attribute_type"]]: each["unique_id"] for each in DracoPy.decode(data).attributes}
    gltf = Gltf(COLOR_0=shades, TEXCOORD_0=UVS).paint(strip("red"))
    for accessor in gltf["accessors"]:
        del accessor["bufferView"]
    gltf["accessors"][1]["normalized"] = True
    gltf["extensionsRequired"] = ["KHR_draco_mesh_compression"]
    packed = {"bufferView": gltf.view(data), "attributes": ids}
    gltf.primitive["extensions"] = {"KHR_draco_mesh_compression": packed}
    found = rows(gltf)
    assert np.allclose(areas(found), [0.5, 0.5], atol=0.01)
    assert np.allclose(found[:, 6:11], found[:, [0, 1, 0, 1, 2]], atol=0.01)
    packed["bufferView"] = gltf.view(data[:30])
    with pytest.raises(ValueError, match="Draco"):
        rows(gltf)


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        (lambda gltf: gltf.paint(strip("red"), texCoord=1), "TEXCOORD_1"),
        (lambda gltf: gltf.paint(b"no picture"), "image 0"),
        (lambda gltf: gltf.material.update(normalTexture={"index": 0}), "normalTexture"),
        (lambda gltf: gltf.update(extensionsRequired=["KHR_materials_sheen"]), "KHR_materials_sheen"),
        (lambda gltf: gltf.update(extensionsUsed=["EXT_mesh_gpu_instancing"]), "EXT_mesh_gpu_instancing"),
        (lambda gltf: gltf["meshes"][0]["primitives"].append({**gltf.primitive, "mode": 1}), "lines"),
    ],
)
def test_what_is_not_drawn_is_named(project, edit, named):
    edit(gltf := Gltf())
    (surface,), (problem,) = read(project, "a.gltf", gltf.text())
    assert (len(surface.rows), named in problem) == (6, True)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda gltf: gltf.update(extensionsRequired=["EXT_meshopt_compression"]), "EXT_meshopt_compression"),
        (lambda gltf: gltf.update(asset={"version": "1.0"}, nodes={}), "glTF 1.0"),
        (lambda gltf: gltf.node.update(children=[0]), "loop"),
        (lambda gltf: gltf.node.update(mesh=-1), r"nodes\[0\].mesh"),
        (lambda gltf: gltf.node.update(mesh=1), "mesh 1"),
        (lambda gltf: gltf.node.update(scale=[1e300] * 3), "not finite"),
        (lambda gltf: gltf["accessors"][0].pop("bufferView"), "area"),
        (lambda gltf: gltf["accessors"][0].update(count=9), "past the end"),
        (lambda gltf: gltf["accessors"][0].update(count=10**12), "1,000,000 triangles"),
        (lambda gltf: gltf["accessors"][0].update(type="VEC2"), "VEC3"),
        (lambda gltf: gltf.primitive.update(indices=gltf.accessor(np.uint8([0, 1, 6]))), "past the end of POSITION"),
        (lambda gltf: gltf.primitive["attributes"].update(NORMAL=gltf.accessor(CORNERS, count=10**9)), "numbers"),
    ],
)
def test_a_model_of_no_use_is_refused(rows, edit, message):
    edit(gltf := Gltf())
    with pytest.raises(ValueError, match=message):
        rows(gltf)
