"""The look of the level's map: turf, cliffs, paving, shallows and surf. Its origin is the map's north-west corner."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from game_art.motion import wave
from game_art.nature import stone, tuft
from game_art.palette import DEEP, DUSK, SHALLOW, SLATE, STONE
from game_art.rigs import Bone, Pose, Poses, Rig
from game_art.shapes import Array, Shape, block, faces, join, lathe, noise, rgb

CELL, WATER = 2, 0.3
"""In metres, as in the scene."""
MARGIN = 8
"""Metres of sea that are modelled closely on each side of the map."""
TURF = {1: ("#f0d39c", "#e2b988"), 2: ("#7cba58", "#459e62"), 3: ("#a3c65c", "#66b05c"), 4: ("#8fae66", "#62a06a")}
"""The two colors of the ground at each height. What is higher is as the highest."""
PAVED = 4
ROCK, DIRT, WET, FOAM = "#a9818a", "#c2a476", "#4d4a78", "#dcecf5"
_AROUND = (-1, -1), (-1, 0), (0, -1), (0, 0)


class Land:
    """Works in squares of a metre, each known by its north-west corner."""

    def __init__(self, text: str) -> None:
        cells = np.array(
            [[int(digit or 0) for digit in re.findall(r"(?:(\d)|\S)\S", line)] for line in text.splitlines()]
        )
        self._heights = np.kron(cells.T, np.ones((CELL, CELL), int))
        self._dry = np.argwhere(self._heights)

    def height(self, x: int, z: int) -> int:
        wide, deep = self._heights.shape
        return int(self._heights[x, z]) if 0 <= x < wide and 0 <= z < deep else 0

    def island(self) -> Shape:
        pieces = [piece for x, z in self._dry.tolist() for piece in (*self._layers(x, z), *self._litter(x, z))]
        return join(pieces)

    def sea(self) -> Shape:
        wide, deep = self._heights.shape
        xs, zs = (
            np.r_[
                -900,
                -420,
                -200,
                -100,
                -50,
                -22,
                -MARGIN : end + MARGIN + 1 : CELL,
                end + np.array([22, 50, 100, 200, 420, 900]),
            ]
            for end in (wide, deep)
        )
        grid = np.array([[(x, WATER, z) for z in zs] for x in xs])
        grid += noise(grid) * (0.45, 0, 0.45)
        quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], 2).reshape(-1, 4, 3)
        water = faces(quads[:, [0, 1, 2, 0, 2, 3]], DEEP)
        offshore = self._offshore(water.corners)
        stops = np.array([rgb(each) for each in (SHALLOW, "#2d7ea6", DEEP, "#5656a4", DUSK)])
        colors = np.stack([np.interp(offshore, (0.6, 3, 7.5, 60, 420), channel) for channel in stops.T], -1)
        return replace(water, colors=colors).glowing()

    def surf(self) -> Rig:
        """A slope of foam round each shore. It shows wider as it rises out of the water."""
        strips = []
        for x, z in self._dry.tolist():
            for ends in self._edges(x, z, 1):
                reach = [0.85 + 0.25 * noise(np.array([*end, 0]))[0] for end in ends]
                outer = [self._point(*end, 1, WATER - 0.08, out) for end, out in zip(ends, reach, strict=True)]
                strips.append(_strip(outer, [self._point(*end, 1, WATER + 0.13, 0) for end in ends], FOAM))
        foam = join(strips).faded("#74cccc", WATER + 0.1, WATER - 0.08).glowing()
        wide, deep = self._heights.shape
        places = (noise(np.arange(450).reshape(-1, 3) / 3) * (0.9, 0, 0.9) + 0.5) * (wide, 0, deep)
        crest = lathe(4, [(1, WATER - 0.06), (0, WATER + 0.09)], "#74b4d8").turned(y=45).scaled(1.1, 1, 0.16).glowing()
        ripples = [(crest + crest.at(0.6, -0.02, 0.35)).at(*at) for at in places[self._offshore(places) > 2.5]]
        shapes = {"Foam": foam} | {f"Ripples{n}": join(ripples[n::3]) for n in range(3)}

        def tide(share: float) -> Poses:
            return {name: Pose(move=(0, 0.045 * wave(share, 1, n / 3), 0)) for n, name in enumerate(shapes)}

        bones = {name: Bone("Root", (0, 0, 0), shape) for name, shape in shapes.items()}
        return Rig({"Root": Bone("", (0, 0, 0))} | bones, {"idle": (4, tide)})

    def _offshore(self, points: Array) -> Array:
        return np.asarray(
            np.min([np.hypot(points[..., 0] - x, points[..., 2] - z) for x, z in self._dry + 0.5], axis=0)
        )

    def _trodden(self, x: float, z: float) -> float:
        """From 1 on the path, which winds up the middle of the map, to 0 beside it."""
        return float(np.clip(2 - 1.5 * abs(x - len(self._heights) / 2 - 0.8 * math.sin(z * 0.45)), 0, 1))

    def _point(self, x: int, z: int, level: int, y: float, out: float) -> Array:
        """A corner of the layer at that level, moved `out` if it is on the layer's edge. Sharp corners are cut."""
        solid = [(dx + 0.5, 0, dz + 0.5) for dx, dz in _AROUND if self.height(x + dx, z + dz) >= level]
        outward = -np.sum(solid, axis=0)
        outward /= np.linalg.norm(outward) or 1
        cut = {1: -0.3, 3: 0.22}.get(len(solid), 0)
        return np.asarray((x, y, z) + outward * (out + cut) + noise(np.array([x, 0, z])) * (0.11, 0, 0.11))

    def _edges(self, x: int, z: int, level: int) -> Iterator[list[tuple[int, int]]]:
        """The ends of each side of a square that has nothing beside it at that level, left first from outside."""
        corners = _corners(x, z)
        for n, (dx, dz) in enumerate([(-1, 0), (0, 1), (1, 0), (0, -1)]):
            if self.height(x + dx, z + dz) < level:
                yield [corners[n], corners[(n + 1) % 4]]

    def _color(self, x: int, z: int, level: int) -> Array:
        near = [self.height(x + dx, z + dz) for dx, dz in _AROUND]
        if level not in near:
            return rgb(ROCK)
        light, dark = map(rgb, TURF[min(level, max(TURF))])
        patch = math.sin(x * 0.55 + 2 * math.sin(z * 0.33)) * math.sin(z * 0.6 + x * 0.15)
        share = 0.45 + 0.3 * patch + 0.16 * noise(np.array([x, level, z]))[0] - 0.3 * (min(near) < level)
        color = light + (dark - light) * share
        color += (rgb(DIRT) - color) * 0.75 * self._trodden(x, z) * (level > 1)
        return np.asarray(color * (0.8 if max(near) > level else 1))

    def _layers(self, x: int, z: int) -> Iterator[Shape]:
        """Each metre of height is a slab with its own outline, so that cliffs have ledges."""
        top, corners = self.height(x, z), _corners(x, z)
        for level in range(1, top + 1):
            beside = [self.height(x + dx, z + dz) for dx in (-1, 0, 1) for dz in (-1, 0, 1)]
            if min(beside) <= level:
                order = [corners[(n + x + z) % 4] for n in (0, 1, 2, 0, 2, 3)]
                face = faces([self._point(*at, level, level, 0) for at in order], ROCK)
                yield replace(face, colors=np.array([self._color(*at, level) for at in order]).reshape(2, 3, 3))
            for ends in self._edges(x, z, level):
                yield self._cliff(ends, level, turfed=level == top)

    def _cliff(self, ends: list[tuple[int, int]], level: int, turfed: bool) -> Shape:
        rows = []
        for x, z in ends:
            drip, bulge, foot = noise(np.array([x, level, z]))
            steps = (
                (0, 0),
                (0.26 + 0.1 * drip, 0.14),
                (0.55 + 0.1 * foot, 0.04 + 0.13 * bulge),
                (1.02, 0.1 + 0.07 * foot),
            )
            rows.append([self._point(x, z, level, level - down, out) for down, out in steps])
        brink, hem, waist, base = zip(*rows, strict=True)
        lip = _strip(hem, brink, ROCK)
        if turfed:
            left, right = (self._color(*end, level) for end in ends)
            lip = replace(lip, colors=np.array([[left * 0.85, right * 0.85, left], [right * 0.85, right, left]]))
        rock = _strip(waist, hem, ROCK) + _strip(base, waist, ROCK)
        return lip + rock.faded(WET, level + 0.2, level - 2.4).faded(WET, 0.9, 0)

    def _litter(self, x: int, z: int) -> Iterator[Shape]:
        """Flagstones, tufts and pebbles, all too low to trip on."""
        level = self.height(x, z)
        chance, across, down = noise(np.array([x, 7, z]))
        if level >= PAVED:
            inland = all(self.height(x + dx, z + dz) >= level for dx in (-1, 0, 1) for dz in (-1, 0, 1))
            if chance > (-0.85 if inland else 0):
                slab = block(0.9 + 0.04 * across, 0.05, 0.9 + 0.04 * down, STONE, 0.04).faded(
                    SLATE, -1, 1.5 + 3 * abs(down)
                )
                yield (
                    slab.scaled(*(1, 1, 1) if inland else (0.75, 1, 0.75))
                    .turned(y=6 * across)
                    .at(x + 0.5, level - 0.015, z + 0.5)
                )
        elif level > 1 and self._trodden(x + 0.5, z + 0.5) > 0.6:
            if chance > -0.2:
                slab = (
                    lathe(6, [(0.34, 0), (0.29, 0.04), (0, 0.04)], STONE)
                    .faded(SLATE, -1, 2)
                    .scaled(1, 1, 0.8 + 0.2 * down)
                )
                yield slab.turned(y=90 * across).at(x + 0.5 + 0.15 * down, level, z + 0.5)
        elif chance > (0.68 if level > 1 else 0.86):
            thing = (
                tuft().scaled(0.85 + 0.2 * down) if level > 1 and chance < 0.97 else stone(4).scaled(0.3, 0.17, 0.25)
            )
            yield thing.turned(y=180 * down).at(x + 0.5 + 0.2 * across, level, z + 0.5 + 0.2 * down)


def _corners(x: int, z: int) -> list[tuple[int, int]]:
    """Anticlockwise from above."""
    return [(x, z), (x, z + 1), (x + 1, z + 1), (x + 1, z)]


def _strip(low: Sequence[Array], high: Sequence[Array], color: str) -> Shape:
    return faces([low[0], low[1], high[0], low[1], high[1], high[0]], color)
