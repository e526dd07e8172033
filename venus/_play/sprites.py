"""Draws particles, with one call for each batch."""

import numpy as np

from venus import ParticleBatch, World
from venus._play import gpu, images
from venus._play.assets import Assets
from venus._play.budget import Budget
from venus._play.view import View

_PICTURE = 0


class Sprites:
    def __init__(self, world: World, budget: Budget, painter: gpu.Painter) -> None:
        self._world, self._painter, self._program = world, painter, gpu.Program("particles")
        self._images = Assets(world, budget, "image", images.load_image, lambda picture: picture.texture.free())
        self._checkers, self._square = images.checkers(), gpu.square()
        self._buffers = gpu.Buffer((3,)), gpu.Buffer((1,)), gpu.Buffer((4,))

    def draw(self, view: View) -> None:
        """What covers goes from far to near. What adds light comes last, and in any order."""
        if batches := self._world.particles():
            gpu.state(depth_test=True, blend=True)
            self._program.matrices(view_projection=view.projection @ view.view)
            self._program.use(right=view.view[0, :3], up=view.view[1, :3], picture=_PICTURE, **view.atmosphere)
            covering = [(batch, batch.positions @ view.forward) for batch in batches if not batch.additive]
            for batch, depths in sorted(covering, key=lambda each: -each[1].mean()):
                self._draw(batch, np.argsort(-depths, kind="stable"))
            for batch in batches:
                if batch.additive:
                    self._draw(batch, None)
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
