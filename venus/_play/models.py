"""glTF and OBJ files, which trimesh reads because raylib crashes on corrupt ones."""

import codecs
import io
import posixpath
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np
from PIL import Image

from venus._play import images, shapes
from venus._play.assets import Source
from venus._play.batch import Model, Part, radius_of
from venus._play.gpu import Array, Buffer, Texture

_KINDS = ("gltf", "glb", "obj")
_MOST_TRIANGLES = 1_000_000


class _Material(NamedTuple):
    color: Array
    """Linear: one, or one for each vertex."""
    image: Image.Image | None = None
    glow: tuple[float, ...] = (0, 0, 0)
    blended: bool = False
    cutoff: float = 0
    two_sided: bool = False


class _References:
    """All that trimesh may read beside the model."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def __getitem__(self, reference: str) -> bytes:
        try:
            return self._source.read(unquote(reference.strip())).removeprefix(codecs.BOM_UTF8)
        except (ValueError, OSError) as error:
            # trimesh goes on without a material or a texture, and says nothing.
            self._source.problems.append(str(error))
            raise

    get = __getitem__


def load_model(source: Source) -> Model:
    data, kind = source.read(), posixpath.splitext(source.name)[1][1:].lower()
    if kind not in _KINDS:
        raise ValueError("a model is a .gltf, .glb or .obj file")
    try:
        pieces = _pieces(data.removeprefix(codecs.BOM_UTF8), kind, source)
    except Exception as error:
        raise ValueError(f"it is not a valid .{kind} file ({error})") from None
    parts = [
        Part(Buffer(shapes.VERTEX, rows), Texture(look.image, repeat=True) if look.image else None, *look[2:5])
        for rows, look in pieces
    ]
    return Model(parts, max(radius_of(rows) for rows, _ in pieces))


def _pieces(data: bytes, kind: str, source: Source) -> list[tuple[Array, _Material]]:
    import trimesh  # It takes a while, and many games have no model.

    if kind == "obj":
        data = data.decode(errors="replace").encode()
    references: Any = _References(source)
    scene = trimesh.load_scene(io.BytesIO(data), file_type=kind, resolver=references, process=False)
    placements: dict[Any, list[Array]] = {}
    for node in scene.graph.nodes_geometry:
        matrix, name = scene.graph[node]
        if name and isinstance(mesh := scene.geometry[name], trimesh.Trimesh) and len(mesh.faces):
            placements.setdefault(name, []).append(matrix)
    triangles = sum(len(scene.geometry[name].faces) * len(matrices) for name, matrices in placements.items())
    if not 0 < triangles <= _MOST_TRIANGLES:
        raise ValueError(f"it has {triangles:,} triangles, and may have from 1 to {_MOST_TRIANGLES:,}")
    pieces = []
    for name, matrices in placements.items():
        look = _material(scene.geometry[name].visual, gltf=kind != "obj")
        rows = np.vstack([_triangles(scene.geometry[name], matrix, look) for matrix in matrices])
        if not np.isfinite(rows).all():
            raise ValueError("it has numbers that are not finite")
        pieces.append((rows, look))
    return pieces


def _triangles(mesh: Any, matrix: Array, look: _Material) -> Array:
    linear, faces = matrix[:3, :3], np.asarray(mesh.faces)
    if np.linalg.det(linear) < 0:
        faces = faces[:, ::-1]
    positions = np.asarray(mesh.vertices)[faces] @ linear.T + matrix[:3, 3]
    # Only the cache tells the file's own normals from those that trimesh would make up. Without any, faces are flat.
    if "vertex_normals" in mesh._cache:
        normals = np.asarray(mesh.vertex_normals)[faces] @ np.linalg.pinv(linear)
    else:
        normals = np.cross(positions[:, 1] - positions[:, 0], positions[:, 2] - positions[:, 0])[:, None]
    normals /= np.maximum(np.linalg.norm(normals, axis=2, keepdims=True), 1e-30)
    uv = getattr(mesh.visual, "uv", None)
    uvs = 0 if uv is None else np.asarray(uv)[faces] * (1, -1) + (0, 1)
    rows = shapes.vertices(positions, normals, uvs, look.color[faces] if look.color.ndim == 2 else look.color)
    if not look.two_sided:
        return rows
    backs = rows[::-1].copy()
    backs[:, 3:6] *= -1
    return np.vstack([rows, backs])


def _material(visual: Any, gltf: bool) -> _Material:
    """glTF's colors are linear. An OBJ's are as on the screen."""
    gamma = np.array([1, 1, 1, 1] if gltf else [2.2, 2.2, 2.2, 1])
    if visual.kind != "texture":
        return _Material((visual.vertex_colors / 255) ** gamma if visual.kind else np.ones(4), two_sided=not gltf)
    material = visual.material
    if not hasattr(material, "baseColorFactor"):
        # trimesh makes up a grey for a file with no diffuse color, and a tiny image for one with no material.
        image = material.image if material.image and material.image.format else None
        color = (material.diffuse / 255) ** gamma if "kd" in material.kwargs else np.ones(4)
        color[3] = np.ravel(material.kwargs.get("d", 1)).astype(float)[0]
        return _Material(color, image and images.rgba(image), (0, 0, 0), color[3] < 1, color[3] / 2, two_sided=True)
    color = np.ones(4) if material.baseColorFactor is None else material.baseColorFactor / 255
    if (painted := visual.vertex_attributes.get("color")) is not None:
        shares = painted / (np.iinfo(painted.dtype).max if painted.dtype.kind == "u" else 1)
        color = color * np.pad(shares, ((0, 0), (0, 4 - shares.shape[1])), constant_values=1)
    glows = material.emissiveFactor is not None and material.emissiveTexture is None
    return _Material(
        color,
        material.baseColorTexture and images.rgba(material.baseColorTexture),
        tuple(material.emissiveFactor) if glows else (0, 0, 0),
        material.alphaMode == "BLEND",
        float(material.alphaCutoff or 0.5) if material.alphaMode == "MASK" else 0,
        bool(material.doubleSided),
    )
