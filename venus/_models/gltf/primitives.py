"""A primitive as triangles: assembled, morphed, skinned and placed."""

from collections.abc import Iterator
from itertools import count, takewhile

import numpy as np
from msgspec.structs import replace

from venus._models.gltf.accessors import Accessors, scaled
from venus._models.gltf.looks import Look, Mapping
from venus._models.gltf.schema import Document, Primitive, item
from venus._models.surfaces import Array, Surface, limit_triangles, unit_normals, vertices, with_glow_uvs

_POINTS, _TRIANGLES, _STRIP = 0, 4, 5
_MOST_SETS = 64


def lack(primitive: Primitive) -> str | None:
    """Why it cannot be drawn."""
    if primitive.mode < _TRIANGLES:
        return f"{'points' if primitive.mode == _POINTS else 'lines'} are not drawn"
    return None if "POSITION" in primitive.attributes else "a primitive has no POSITION"


def triangle_count(document: Document, primitive: Primitive) -> int:
    """As declared, so that it is known before anything is read."""
    if lack(primitive):
        return 0
    index = primitive.attributes["POSITION"] if primitive.indices is None else primitive.indices
    corners = item(document.accessors, index, "accessor").count
    return corners // 3 if primitive.mode == _TRIANGLES else max(corners - 2, 0)


class Corners:
    """The values at the three corners of each triangle."""

    def __init__(self, accessors: Accessors, primitive: Primitive, weights: list[float]) -> None:
        self._accessors, self.primitive = accessors, primitive
        self._morphs = [(target, weight) for target, weight in zip(primitive.targets, weights, strict=False) if weight]
        self._unpacked: dict[str, Array] = {}
        if packed := primitive.extensions.draco:
            from venus._models.gltf import draco

            self.faces, by_id = draco.decode(bytes(accessors.container.view(packed.buffer_view)))
            limit_triangles(len(self.faces))
            if missing := [name for name, number in packed.attributes.items() if number not in by_id]:
                raise ValueError(f"its Draco data lacks {missing[0]}")
            self._unpacked = {name: by_id[number] for name, number in packed.attributes.items()}
        elif primitive.indices is None:
            size = accessors.declared(primitive.attributes["POSITION"], "VEC3").count
            self.faces = _assemble(np.arange(size), primitive.mode)
        elif (indices := accessors.read(primitive.indices, "SCALAR")).dtype.kind == "u":
            self.faces = _assemble(indices, primitive.mode)
        else:
            raise ValueError(f"accessor {primitive.indices} has indices that are not unsigned integers")

    def __len__(self) -> int:
        return len(self.faces)

    def influences(self, joints: int) -> Iterator[tuple[Array, Array]]:
        """Sets of four joints with their weights, of a skin that has so many."""
        for number in takewhile(lambda each: f"JOINTS_{each}" in self.primitive.attributes, count()):
            if number == _MOST_SETS:
                raise ValueError(f"a vertex has more than {4 * _MOST_SETS} joints")
            weights = self._values(f"WEIGHTS_{number}", "VEC4")
            chosen = np.where(weights, self._values(f"JOINTS_{number}", "VEC4"), 0).astype(int)
            if ((chosen < 0) | (chosen >= joints)).any():
                raise ValueError("a vertex has a joint that its skin lacks")
            yield chosen, weights

    def skinned(self, joints: Array) -> Array:
        """The matrix of each corner."""
        matrices = np.zeros((len(self), 3, 4, 4), "f4")
        for chosen, weights in self.influences(len(joints)):
            for slot in range(4):
                matrices += joints.astype("f4")[chosen[..., slot]] * weights[..., slot, None, None].astype("f4")
        # This is the sum of the weights, which exporters round.
        return np.asarray(matrices / np.maximum(matrices[..., 3:, 3:], 1e-9))

    def positions(self, placement: Array) -> Array:
        """`placement` is one matrix, or one for each corner."""
        positions = _times(placement[..., :3, :3], self._values("POSITION", "VEC3")) + placement[..., :3, 3]
        return np.asarray(positions[:, ::-1] if mirrors(placement) else positions)

    def surface(self, placement: Array, look: Look, problems: list[str]) -> Surface:
        """`placement` is one matrix, or one for each corner."""
        has, linear, material = self.primitive.attributes, placement[..., :3, :3], look.material
        positions = _times(linear, self._values("POSITION", "VEC3")) + placement[..., :3, 3]
        cofactors, signs = _cofactors(linear)
        normals = _times(cofactors, self._values("NORMAL", "VEC3")) * signs if "NORMAL" in has else None

        colors = np.ones((len(self), 3, 4))
        if "COLOR_0" in has:
            painted = self._values("COLOR_0", "VEC3", "VEC4")
            colors[..., : painted.shape[2]] = painted.clip(0, 1)
        colors *= look.color
        if look.opaque:
            colors[..., 3] = 1
        uvs, glow_uvs = (self._uvs(each, problems) for each in (look.color_mapping, look.glow_mapping))
        if uvs is None:
            uvs, material = np.zeros((len(self), 3, 2)), replace(material, color_map=None)
        if glow_uvs is None and material.glow_map:
            material = replace(material, glow_map=None, glow=(0, 0, 0))

        # A mirror turns triangles inside out.
        order = slice(None, None, -1 if signs.sum() < 0 else 1)
        positions, normals = positions[:, order], None if normals is None else normals[:, order]
        rows = vertices(positions, unit_normals(positions, normals), uvs[:, order], colors[:, order])
        return Surface(rows if glow_uvs is None else with_glow_uvs(rows, glow_uvs[:, order]), material)

    def _uvs(self, mapping: Mapping | None, problems: list[str]) -> Array | None:
        if mapping and mapping.attribute in self.primitive.attributes:
            return mapping.apply(self._values(mapping.attribute, "VEC2"))
        if mapping:
            problems.append(f"a texture needs {mapping.attribute}, which its primitive lacks")
        return None

    def _values(self, name: str, *types: str) -> Array:
        if (index := self.primitive.attributes.get(name)) is None:
            raise ValueError(f"a primitive has no {name}")
        if name in self._unpacked:
            accessor = self._accessors.declared(index, *types)
            stored = scaled(self._unpacked[name], accessor)
            if f"VEC{stored.shape[-1]}" != accessor.type:
                raise ValueError(f"the {name} of its Draco data is not a {accessor.type}")
        else:
            stored = self._accessors.read(index, *types)
        values = self._gather(stored, name)
        for target, weight in self._morphs:
            if name in target:
                change = self._gather(self._accessors.read(target[name], *types), name)[..., : values.shape[2]]
                values[..., : change.shape[2]] += weight * change
        return values

    def _gather(self, values: Array, name: str) -> Array:
        try:
            return np.asarray(values[self.faces], "f8")
        except IndexError:
            raise ValueError(f"an index is past the end of {name}") from None


def mirrors(placement: Array) -> bool:
    return bool(_cofactors(placement[..., :3, :3])[1].sum() < 0)


def _assemble(indices: Array, mode: int) -> Array:
    if mode == _TRIANGLES:
        return indices[: len(indices) // 3 * 3].reshape(-1, 3)
    first = np.arange(len(indices) - 2)
    if mode == _STRIP:
        return np.asarray(indices[np.column_stack([first, first + 1 + first % 2, first + 2 - first % 2])])
    return np.asarray(indices[np.column_stack([first + 1, first + 2, 0 * first])])


def _cofactors(linear: Array) -> tuple[Array, Array]:
    """With the signs of the determinants. Unlike an inverse, cofactors exist at a scale of zero."""
    cofactors = np.cross(linear[..., (1, 2, 0), :], linear[..., (2, 0, 1), :])
    return cofactors, np.where((linear[..., 0, :] * cofactors[..., 0, :]).sum(axis=-1, keepdims=True) < 0, -1, 1)


def _times(matrices: Array, vectors: Array) -> Array:
    return np.asarray(vectors @ matrices.T if matrices.ndim == 2 else np.einsum("...ij,...j", matrices, vectors))
