"""Draws particles, with one call for each batch."""

from enum import Enum

import numpy as np

from venus import ParticleBatch, World
from venus._play import gpu, images
from venus._play.assets import Assets
from venus._play.budget import Budget
from venus._play.targets import DepthMap
from venus._play.view import View

_PICTURE, _GLASS = 0, 3

Sorted = list[tuple[ParticleBatch, gpu.Array | None]]
"""Each batch, with the order of its rows if that matters."""


class Side(Enum):
    """Of the nearest transparent surface."""

    BEHIND = -1
    BOTH = 0
    BEFORE = 1


class Sprites:
    def __init__(self, world: World, budget: Budget, painter: gpu.Painter) -> None:
        self._world, self._painter, self._program = world, painter, gpu.Program("particles")
        self._images = Assets(world, budget, "image", images.load_image, lambda picture: picture.texture.free())
        self._checkers, self._square = images.checkers(), gpu.square()
        self._buffers = gpu.Buffer((3,)), gpu.Buffer((1,)), gpu.Buffer((4,))

    def sorted(self, view: View) -> Sorted:
        """What covers goes from far to near. What adds light comes last, and in any order."""
        batches = self._world.particles()
        covering = [(batch, batch.positions @ view.forward) for batch in batches if not batch.additive]
        covering.sort(key=lambda each: -each[1].mean())
        ordered: Sorted = [(batch, np.argsort(-depths, kind="stable")) for batch, depths in covering]
        return ordered + [(batch, None) for batch in batches if batch.additive]

    def draw(self, batches: Sorted, view: View, glass: DepthMap, side: Side) -> None:
        if batches:
            gpu.state(depth_test=True, blend=True)
            glass.bind(_GLASS)
            self._program.matrices(view_projection=view.projection @ view.view)
            self._program.use(right=view.view[0, :3], up=view.view[1, :3], **view.atmosphere)
            self._program.use(picture=_PICTURE, glass=_GLASS, side=side.value)
            for batch, order in batches:
                self._draw(batch, order)

    def end_frame(self) -> None:
        self._images.end_frame()

    def _draw(self, batch: ParticleBatch, order: gpu.Array | None) -> None:
        for buffer, rows in zip(self._buffers, (batch.positions, batch.sizes, batch.colors), strict=True):
            buffer.write(rows if order is None else rows.take(order, axis=0))
        picture = self._images.get(batch.image) if batch.image else None
        if batch.image:
            (picture.texture if picture else self._checkers).bind(_PICTURE)
        tall = picture.height / picture.width if picture else 1.0
        self._program.use(textured=bool(batch.image), additive=batch.additive, tall=tall)
        self._painter.draw(self._square, *self._buffers)
