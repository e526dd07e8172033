"""What scripts draw with `Debug`, over all of the 3D world."""

from functools import cached_property

import numpy as np

from venus import World
from venus._play import gpu
from venus._play.canvas import Canvas
from venus._play.gpu import Array
from venus._play.view import View

_SIZE, _ROW, _MARGIN = 14, 18, 3


def _circles() -> Array:
    """Pairs of points, round each axis of a sphere of radius 1."""
    angles = np.linspace(0, 2 * np.pi, 49)
    ring = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1)
    return np.vstack([np.roll(np.stack([ring[:-1], ring[1:]], axis=1), axis, axis=2) for axis in range(3)])


class DebugShapes:
    def __init__(self, world: World, painter: gpu.Painter) -> None:
        self._world, self._painter = world, painter
        self._shapes = world.debug_shapes()

    @cached_property
    def _kit(self) -> tuple[gpu.Program, gpu.Buffer, gpu.Buffer, Array]:
        return gpu.Program("lines"), gpu.square(), gpu.Buffer((3, 3, 4)), _circles()

    def draw_lines(self, view: View, size: tuple[int, int]) -> None:
        shapes = self._shapes = self._world.debug_shapes()
        if not len(shapes.lines) + len(shapes.spheres):
            return
        (program, square, segments, circles), spheres = self._kit, shapes.spheres
        ends = circles * spheres[:, 3, None, None, None] + spheres[:, None, None, :3]
        rounds = np.hstack([ends.reshape(-1, 6), np.repeat(spheres[:, 4:], len(circles), axis=0)])
        segments.write(np.vstack([shapes.lines, rounds]))
        gpu.state(blend=True)
        program.use(screen=size)
        program.matrices(view_projection=view.projection @ view.view)
        self._painter.draw(square, segments)

    def draw_texts(self, canvas: Canvas, view: View, size: tuple[int, int]) -> None:
        """After `draw_lines`."""
        for position, text, color in self._shapes.texts:
            lines = text.expandtabs(2).splitlines() or [""]
            width, height = max(canvas.code_width(each, _SIZE) for each in lines), len(lines) * _ROW
            x, y = position[0], position[1]
            if len(position) == 3:
                x, y, z, w = view.projection @ view.view @ np.array([*position, 1])
                if not (w > 0 and z >= -w):
                    continue
                x, y = ((1 + x / w) * size[0] - width) / 2, ((1 - y / w) * size[1] - height) / 2
            if -width < x < size[0] and -height < y < size[1]:
                canvas.panel((x - _MARGIN, y, width + 2 * _MARGIN, height), (0, 0, 0, 0.55 * color[3]), 3)
                for row, line in enumerate(lines):
                    canvas.code((x, y + row * _ROW, width + 1, _ROW), tuple(color), line, _SIZE)
