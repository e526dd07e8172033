"""F2: the shapes that physics sees."""

import numpy as np

from venus import Query, World
from venus._play import gpu, shapes
from venus._play.gpu import Array
from venus._play.view import View

_SOLID, _TRIGGER, _CHARACTER = (0.2, 1, 0.3), (1, 0.85, 0.1), (0.1, 0.9, 1)


def _box() -> Array:
    """Each edge once, as the pair of its ends."""
    edges = [np.stack([quad, np.roll(quad, 1, axis=0)], axis=1) for _, quad in shapes.cube_faces()]
    return np.asarray(np.unique(np.sort(np.vstack(edges), axis=1), axis=0) - 0.5)


def _capsule() -> Array:
    """Pairs of points. Each is a place on a sphere of radius 1, then 1 or -1 for the end that it belongs to."""
    angles = np.linspace(0, np.pi, 13)
    cos, sin, zero, one = np.cos(angles), np.sin(angles), 0 * angles, 0 * angles + 1
    arcs = [(cos, zero, sin * side, one * end) for side in (1, -1) for end in (1, -1)]
    arcs += [arc for end in (1, -1) for arc in ((cos, sin * end, zero, one * end), (zero, sin * end, cos, one * end))]
    points = np.array(arcs).transpose(0, 2, 1)
    sides = [[(x, 0, z, -1), (x, 0, z, 1)] for x, z in ((1, 0), (-1, 0), (0, 1), (0, -1))]
    return np.vstack([np.stack([points[:, :-1], points[:, 1:]], axis=2).reshape(-1, 2, 4), np.array(sides)])


class Outlines:
    def __init__(self, world: World, painter: gpu.Painter) -> None:
        self._world, self._painter, self._program = world, painter, gpu.Program("lines")
        self._square, self._segments = gpu.square(), gpu.Buffer((3, 3, 3))
        self._box, self._capsule = _box(), _capsule()

    def draw(self, view: View, size: tuple[int, int]) -> None:
        segments = self._colliders(self._world.query("collider", interpolate=True))
        for kind in ("kinematic_controller", "dynamic_character"):
            found = self._world.query(kind, interpolate=True)
            upright = np.broadcast_to(np.eye(3), (len(found), 3, 3))
            ends = self._round(found, np.zeros(len(found), bool), upright) + found.matrices[:, None, None, :3, 3]
            segments.append(_painted(ends, np.broadcast_to(_CHARACTER, (len(found), 3))))
        self._segments.write(np.vstack(segments))
        if self._segments.count:
            gpu.state()
            self._program.use(screen=size)
            self._program.matrices(view_projection=view.projection @ view.view)
            self._painter.draw(self._square, self._segments)

    def _colliders(self, found: Query) -> list[Array]:
        linear, shape = found.matrices[:, :3, :3], found.column("shape")
        centres = (np.einsum("nij,nj->ni", linear, found.column("center")) + found.matrices[:, :3, 3])[:, None, None]
        colors = np.where(found.column("trigger")[:, None], _TRIGGER, _SOLID)
        box = shape == "box"
        boxes = self._box @ (linear * found.column("size")[:, None])[box, None].swapaxes(2, 3)
        rounds = self._round(found, shape == "sphere", linear / np.linalg.norm(linear, axis=1, keepdims=True), ~box)
        return [_painted(boxes + centres[box], colors[box]), _painted(rounds + centres[~box], colors[~box])]

    def _round(self, found: Query, sphere: Array, turns: Array, rows: Array | slice = slice(None)) -> Array:
        scales = np.linalg.norm(found.matrices[:, :3, :3], axis=1)
        radii = found.column("radius") * np.where(sphere, scales.max(axis=1), scales[:, ::2].max(axis=1))
        halves = np.where(sphere, 0, np.maximum(found.column("height") * scales[:, 1] / 2 - radii, 0))
        points = self._capsule[..., :3] * radii[rows, None, None, None]
        points[..., 1] += self._capsule[..., 3] * halves[rows, None, None]
        return np.asarray(points @ turns[rows, None].swapaxes(2, 3))


def _painted(ends: Array, colors: Array) -> Array:
    return np.hstack([ends.reshape(-1, 6), np.repeat(colors, ends.shape[1], axis=0)])
