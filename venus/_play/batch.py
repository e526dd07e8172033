"""What the renderer draws: a model, and its instances."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from venus._models.surfaces import VERTEX
from venus._play.gpu import Array, Buffer, Table, Texture


@dataclass
class Part:
    """The triangles of a model that share a material."""

    vertices: Buffer
    texture: Texture | None = None
    glow: tuple[float, ...] = (0, 0, 0)
    blended: bool = False
    cutoff: float = 0
    glow_texture: Texture | None = None
    unlit: bool = False


@dataclass
class Model:
    parts: list[Part]
    centre: Array
    radius: float

    @classmethod
    def plain(cls, vertices: Array) -> "Model":
        return cls([Part(Buffer(VERTEX, vertices))] if len(vertices) else [], *sphere_of(vertices[:, :3]))

    def free(self) -> None:
        for part in self.parts:
            part.vertices.free()
        for texture in {each for part in self.parts for each in (part.texture, part.glow_texture) if each}:
            texture.free()


def sphere_of(points: Array) -> tuple[Array, float]:
    """The centre and the radius of one that holds them."""
    centre = (points.min(axis=0).astype("f8") + points.max(axis=0)) / 2 if len(points) else np.zeros(3)
    return centre, float(np.linalg.norm(points - centre, axis=1).max(initial=0))


class Covering(NamedTuple):
    """A mesh's own texture."""

    texture: Texture
    has_holes: bool


class Batch:
    """Instances that one call for each part can draw."""

    def __init__(self, model: Model, mirrored: bool = False, translucent: bool = False) -> None:
        self.model, self.mirrored, self.translucent = model, mirrored, translucent
        self.placements, self.colors = Buffer((4, 4, 4, 4)), Buffer((4,))
        self.finishes = Buffer((3, 2))
        """Each one's emissive color and tiling."""
        self.poses = Table()
        """Only of an animated model."""
        self.covering: Covering | None = None
        self.distance = 0.0
        """From the eye, if anything of it is blended."""

    @property
    def parts(self) -> list[Part]:
        """The model's, with the covering in place of their base color textures."""
        if not self.covering:
            return self.model.parts
        texture, cutoff = self.covering.texture, 0.5 * (self.covering.has_holes and not self.translucent)
        return [replace(part, texture=texture, cutoff=0 if part.blended else cutoff) for part in self.model.parts]

    @property
    def blended(self) -> bool:
        return self.translucent or any(part.blended for part in self.model.parts)

    def free(self) -> None:
        self.placements.free()
        self.colors.free()
        self.finishes.free()
        self.poses.free()


def mirrored(matrices: Array) -> Array:
    """Which of them have a negative determinant. This is many times quicker than `numpy.linalg.det`."""
    (a, b, c), (d, e, f), (g, h, i) = matrices[:, :3, :3].transpose(1, 2, 0)
    return np.asarray(a * (e * i - f * h) + b * (f * g - d * i) + c * (d * h - e * g) < 0)
