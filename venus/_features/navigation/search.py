"""Paths: A* finds a corridor of polygons, and the path is pulled tight within it."""

from collections import deque
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import pairwise
from math import dist, hypot
from typing import Any, NamedTuple

from venus._features.navigation.measures import Meter, Profile, Xyz
from venus._features.navigation.navmesh import NavMesh
from venus._features.navigation.tile import Polygon, Portal

# The way still to go counts for a little more than the way gone. That spares most of the search.
_EAGERNESS = 1.08
# After so many polygons it also floods from the goal, a quarter as fast, in case that is shut in.
_PATIENCE = 400
_ON_THE_LINE = 1e-6
# In metres, past the width of a gate: the portals so near it are of the same doorway.
_DOORWAY = 0.6

Gate = tuple[float, float, float, float]
"""A portal's right and left ends, where a walker has found the way shut by something that is not on the map."""


class Leg(NamedTuple):
    """A stretch that is straight as seen from above."""

    x: float
    z: float
    polygon: Polygon
    """The one that it ends in, at `x` and `z`."""
    portals: list[Portal]


class Path(NamedTuple):
    legs: list[Leg]
    """The first has no length."""

    def corners(self) -> list[Xyz]:
        return [(x, polygon.height(x, z), z) for x, z, polygon, _ in self.legs]

    def gate(self, reach: float) -> Gate | None:
        """The narrowest place within `reach` of its start, or else among the next few, as in a long passage."""
        start, ahead = self.legs[0][:2], [portal[1:] for leg in self.legs for portal in leg.portals]
        near = [each for each in ahead if dist(_middle(each), start) < reach]
        return min(near or ahead[:3], key=lambda each: dist(each[:2], each[2:]), default=None)

    def points(self) -> list[Xyz]:
        """The corners, and each place between them where the ground bends or steps."""
        points = self.corners()[:1]
        for (x, z, polygon, _), leg in pairwise(self.legs):
            dx, dz = leg.x - x, leg.z - z
            for beyond, rx, rz, lx, lz in leg.portals:
                if beyond.plane != polygon.plane and dist(beyond.plane, polygon.plane) > 1e-6:
                    right, left = dx * (rz - z) - dz * (rx - x), dx * (lz - z) - dz * (lx - x)
                    if abs(right - left) > 1e-9:
                        share = min(max(right / (right - left), 0), 1)
                        px, pz = rx + (lx - rx) * share, rz + (lz - rz) * share
                        _extend(points, (px, max(polygon.height(px, pz), beyond.height(px, pz)), pz))
                polygon = beyond
            _extend(points, (leg.x, leg.polygon.height(leg.x, leg.z), leg.z))
        return [points[0], *points[1:-1], self.corners()[-1]]


def find_path(
    mesh: NavMesh, start: Xyz, goal: Xyz, profile: Profile, meter: Meter, shut: Sequence[Gate] = ()
) -> Path | str:
    """Gives the reason if there is none."""
    first, last = mesh.nearest(start, profile, meter), mesh.nearest(goal, profile, meter)
    if not (first and last):
        return "there is nowhere to stand: no static collider has enough level ground"
    corridor = _corridor(mesh, *first, *last, meter, shut)
    if corridor is None:
        return f"no way leads from {_shown(first[1])} to {_shown(last[1])}"
    legs = [Leg(first[1][0], first[1][2], first[0], [])]
    for leg in _funnel(legs[0], corridor, last[1][0], last[1][2]):
        # The corridor may have gone the long way round a corner that is no wall's.
        while len(legs) > 1 and (portals := _straight(mesh, legs[-2], leg, meter)) is not None:
            if shut and any(_is_shut(shut, *each[1:]) for each in portals):
                break
            legs.pop()
            leg = leg._replace(portals=portals)
        legs.append(leg)
    return Path(legs)


def _middle(gate: Gate) -> tuple[float, float]:
    return (gate[0] + gate[2]) / 2, (gate[1] + gate[3]) / 2


def _is_shut(gates: Sequence[Gate], rx: float, rz: float, lx: float, lz: float) -> bool:
    """Only in the way that the walker was going, so that it can back out of a doorway."""
    return any(
        (lx - rx) * (gate[2] - gate[0]) + (lz - rz) * (gate[3] - gate[1]) > 0
        and max(dist(_middle(gate), end) for end in ((rx, rz), (lx, lz))) < dist(gate[:2], gate[2:]) + _DOORWAY
        for gate in gates
    )


def _shown(point: Xyz) -> str:
    return f"({', '.join(f'{round(each, 1) + 0:g}' for each in point)})"


def _extend(points: list[Xyz], point: Xyz) -> None:
    if hypot(point[0] - points[-1][0], point[2] - points[-1][2]) > 0.005:
        points.append(point)


def _corridor(
    mesh: NavMesh, first: Polygon, start: Xyz, last: Polygon, goal: Xyz, meter: Meter, shut: Sequence[Gate]
) -> list[Portal] | None:
    """Each entry has the last corner turned and the wedge seen from it, so costs are those of taut paths.

    Costs between the middles of portals would be far off, since triangles are often long and thin.
    """
    (x, _, z), (gx, _, gz) = start, goal
    came: dict[Polygon, tuple[Polygon, Portal]] = {}
    pending: list[Any] = [(0.0, 0, None, (first, x, z, x, z), 0.0, x, z, 0.0, 0.0, 0.0, 0.0)]
    flood, count = _flood(mesh, last, came, meter, shut), 0
    while pending:
        _, _, before, entry, gone, x, z, ax, az, bx, bz = heappop(pending)
        polygon = entry[0]
        if polygon in came:
            continue
        came[polygon] = before, entry
        meter.steps += 1
        if polygon is last:
            corridor = []
            while polygon is not first:
                polygon, entry = came[polygon]
                corridor.append(entry)
            return corridor[::-1]
        if len(came) > _PATIENCE and not len(came) % 4 and next(flood, False):
            return None
        for portal in mesh.portals(polygon, meter) if polygon.borders else polygon.portals:
            beyond, rx, rz, lx, lz = portal
            if beyond in came or (shut and _is_shut(shut, rx, rz, lx, lz)):
                continue
            # From here on, points are as seen from the corner. The wedge runs from a on the right to b on the left.
            cost, cx, cz = gone, x, z
            rx, rz, lx, lz = rx - x, rz - z, lx - x, lz - z
            if bx * rz > bz * rx and bx * lz > bz * lx:
                cost, cx, cz, rx, rz, lx, lz = cost + hypot(bx, bz), x + bx, z + bz, rx - bx, rz - bz, lx - bx, lz - bz
            elif ax * lz < az * lx and ax * rz < az * rx:
                cost, cx, cz, rx, rz, lx, lz = cost + hypot(ax, az), x + ax, z + az, rx - ax, rz - az, lx - ax, lz - az
            # The point of the portal that is best on the way to the goal, or to its mirror image.
            tx, tz, ex, ez = gx - cx, gz - cz, lx - rx, lz - rz
            near, far = ez * rx - ex * rz, ex * (tz - rz) - ez * (tx - rx)
            mix = near / (near + (far if far > 0 else -far)) if near > 0 else 0.0
            share = ((tx * mix - rx) * ex + (tz * mix - rz) * ez) / (ex * ex + ez * ez)
            px, pz = (rx, rz) if share < 0 else (lx, lz) if share > 1 else (rx + ex * share, rz + ez * share)
            way = hypot(px, pz)
            if cost == gone:
                if ax * rz < az * rx:
                    rx, rz = ax, az
                    if ax * pz < az * px:
                        way = hypot(ax, az) + hypot(px - ax, pz - az)
                if bx * lz > bz * lx:
                    lx, lz = bx, bz
                    if bx * pz > bz * px:
                        way = hypot(bx, bz) + hypot(px - bx, pz - bz)
            count += 1
            guess = cost + way + hypot(tx - px, tz - pz) * _EAGERNESS
            heappush(pending, (guess, count, polygon, portal, cost, cx, cz, rx, rz, lx, lz))
    return None


def _flood(
    mesh: NavMesh, last: Polygon, reached: dict[Polygon, Any], meter: Meter, shut: Sequence[Gate]
) -> Iterator[bool]:
    """Gives true once it has been everywhere that leads to `last`, without meeting the search."""
    seen, pending = {last}, deque([last])
    while pending:
        polygon = pending.popleft()
        if polygon in reached:
            return
        for beyond, rx, rz, lx, lz in mesh.portals(polygon, meter) if polygon.borders else polygon.portals:
            if beyond not in seen and not (shut and _is_shut(shut, lx, lz, rx, rz)):
                seen.add(beyond)
                pending.append(beyond)
        yield not pending


def _funnel(start: Leg, corridor: list[Portal], gx: float, gz: float) -> Iterator[Leg]:
    gates = [*corridor, (corridor[-1][0] if corridor else start.polygon, gx, gz, gx, gz)]
    x, z, done = start.x, start.z, 0
    while True:
        ax = az = bx = bz = 0.0
        right = left = turn = -1
        for at in range(done, len(gates)):
            _, rx, rz, lx, lz = gates[at]
            rx, rz, lx, lz = rx - x, rz - z, lx - x, lz - z
            if right < 0 and at < len(corridor) and abs(rx * lz - rz * lx) < 1e-9 and rx * lx + rz * lz < 1e-9:
                continue  # It stands in this one.
            if ax * rz >= az * rx:
                if bx * rz > bz * rx:
                    turn, (x, z) = left, gates[left][3:]
                    break
                ax, az, right = rx, rz, at
            if bx * lz <= bz * lx:
                if ax * lz < az * lx and right != at:
                    turn, (x, z) = right, gates[right][1:3]
                    break
                bx, bz, left = lx, lz, at
        if turn < 0 or turn == len(corridor):
            yield Leg(gx, gz, gates[-1][0], corridor[done:])
            return
        yield Leg(x, z, gates[turn][0], corridor[done : turn + 1])
        done = turn + 1


def _straight(mesh: NavMesh, start: Leg, end: Leg, meter: Meter) -> list[Portal] | None:
    """The portals on the straight line between the ends of two legs, if that stays on the map."""
    x, z, length = start.x, start.z, hypot(end.x - start.x, end.z - start.z)
    dx, dz = ((end.x - x) / length, (end.z - z) / length) if length else (1, 0)
    came: dict[Polygon, Any] = {start.polygon: None}
    pending = [start.polygon]
    for polygon in pending:
        if polygon is end.polygon:
            portals = []
            while polygon is not start.polygon:
                polygon, portal = came[polygon]
                portals.append(portal)
            return portals[::-1]
        for portal in mesh.portals(polygon, meter) if polygon.borders else polygon.portals:
            beyond, rx, rz, lx, lz = portal
            if beyond not in came:
                right, left = dx * (rz - z) - dz * (rx - x), dx * (lz - z) - dz * (lx - x)
                if (right < _ON_THE_LINE or left < _ON_THE_LINE) and (right > -_ON_THE_LINE or left > -_ON_THE_LINE):
                    share = min(max(right / (right - left), 0), 1) if right != left else 0.5
                    if -0.01 < (rx + (lx - rx) * share - x) * dx + (rz + (lz - rz) * share - z) * dz < length + 0.01:
                        came[beyond] = polygon, portal
                        pending.append(beyond)
    return None
