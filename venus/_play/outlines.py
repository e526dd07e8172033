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


def _cylinder() -> Array:
    """Pairs of points, for a radius of 1 and a height of 2."""
    angles = np.linspace(0, 2 * np.pi, 25)
    rims = np.array([(np.cos(angles), 0 * angles + end, np.sin(angles)) for end in (1, -1)]).transpose(0, 2, 1)
    return np.vstack([np.stack([rims[:, :-1], rims[:, 1:]], axis=2).reshape(-1, 2, 3), rims[:, :-1:6].swapaxes(0, 1)])


def _edges(vertices: Array, triangles: Array) -> Array:
    ends = np.sort(np.stack([triangles, np.roll(triangles, 1, axis=1)], axis=2).reshape(-1, 2)).astype(np.int64)
    return np.asarray(vertices[np.stack(np.divmod(np.unique(ends @ (len(vertices), 1)), len(vertices)), axis=1)])


class Outlines:
    def __init__(self, world: World, painter: gpu.Painter) -> None:
        self._world, self._painter, self._program = world, painter, gpu.Program("lines")
        self._square, self._segments = gpu.square(), gpu.Buffer((3, 3, 3))
        self._box, self._capsule = _box(), _capsule()
        self._cylinder = _cylinder()
        self._edges: dict[int, tuple[Array, Array]] = {}
        """By the id of a model's triangles, which are kept with them."""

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
        scales = np.linalg.norm(linear, axis=1)
        turns, is_round, cylinder = linear / scales[:, None], np.isin(shape, ("sphere", "capsule")), shape == "cylinder"
        rounds = self._round(found, shape == "sphere", turns, is_round)
        radii, halves = found.column("radius") * scales[:, ::2].max(axis=1), found.column("height") * scales[:, 1] / 2
        stretches = turns * np.stack([radii, halves, radii], axis=1)[:, None]
        groups = [
            (boxes, box),
            (rounds, is_round),
            (self._cylinder @ stretches[cylinder, None].swapaxes(2, 3), cylinder),
        ]
        segments = [_painted(ends + centres[rows], colors[rows]) for ends, rows in groups]
        before, self._edges = self._edges, {}
        for row in np.flatnonzero(~(box | is_round | cylinder)).tolist():
            if model := self._world.collider_model(found.objects[row]):
                key = id(model[1])
                _, edges = self._edges[key] = self._edges.get(key) or before.get(key) or (model[1], _edges(*model))
                segments.append(_painted((edges @ linear[row].T + centres[row])[None], colors[row, None]))
        return segments

    def _round(self, found: Query, sphere: Array, turns: Array, rows: Array | slice = slice(None)) -> Array:
        scales = np.linalg.norm(found.matrices[:, :3, :3], axis=1)
        radii = found.column("radius") * np.where(sphere, scales.max(axis=1), scales[:, ::2].max(axis=1))
        halves = np.where(sphere, 0, np.maximum(found.column("height") * scales[:, 1] / 2 - radii, 0))
        points = self._capsule[..., :3] * radii[rows, None, None, None]
        points[..., 1] += self._capsule[..., 3] * halves[rows, None, None]
        return np.asarray(points @ turns[rows, None].swapaxes(2, 3))


def _painted(ends: Array, colors: Array) -> Array:
    return np.hstack([ends.reshape(-1, 6), np.repeat(colors, ends.shape[1], axis=0)])
