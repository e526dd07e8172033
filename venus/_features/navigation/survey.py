"""Finds the ground of one tile: where a walker's middle can be, as triangles.

The outlines of all faces cut the tile into cells, each with the same floors throughout. A side of a floor that leads to
none within a step is a wall, whether it rises or drops. What is within the radius of a wall is then taken away.
"""

import random
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import shapely

from venus._features.navigation.columns import SLACK, Floors, Plan, heights, too_detailed
from venus._features.navigation.measures import Profile, Rect, TooLarge
from venus._features.navigation.rough import areas_of, roughened
from venus._features.navigation.solids import Faces, Floats, Ints, Solid, sheet_of

GRID = 1 / 1024
"""Corners are rounded to this, in metres."""
_CRACK = 0.12
"""A gap up to this wide is walked over."""
_MOST_FACES, _MOST_CROSSINGS = 8000, 20_000
_SAMPLED = 48
_AREAS = 0.0, 0.02, 0.1, 0.5, np.inf
"""A mesh's triangles under so many square metres are taken roughly. Each is tried if the last left too much detail."""
_FEW_BRUSHES, _MOST_BRUSHES = 300, 12_000
"""Of a sheet with a wall. The most holds while there is a rougher way to try."""


class Ground(NamedTuple):
    triangles: Floats
    """X and Z of each corner."""
    planes: Floats
    sheets: Ints
    """Triangles of one sheet lie in one plane, and meet corner to corner."""


class _Walls(NamedTuple):
    ends: Floats
    """The floor is to the left."""
    planes: Floats
    edges: Ints
    """Equal for those that are the same from above."""


def survey(solids: list[Solid], rect: Rect, profile: Profile) -> Ground:
    outer = (rect[0] - profile.margin, rect[1] - profile.margin, rect[2] + profile.margin, rect[3] + profile.margin)
    meshes = np.concatenate([np.empty((0, 4, 3)), *(each.triangles for each in solids if each.triangles is not None)])
    areas, others = areas_of(meshes), [each for each in solids if each.triangles is None]
    tried = None
    for area in _AREAS:
        if (small := areas < area).sum() == tried:
            continue
        tried = small.sum()
        is_last = tried == np.isfinite(areas).sum()
        if sum(each.weight for each in solids) - tried <= _MOST_FACES:
            # No arrangement of colliders may end the game.
            with suppress(TooLarge, shapely.errors.GEOSException):
                faces = [each.faces() for each in (others if small.any() else solids)]
                faces += (sheet_of(meshes[~small]), roughened(meshes[small], outer, profile)) if small.any() else ()
                return _survey(faces, rect, outer, profile, np.inf if is_last else _MOST_BRUSHES)
    raise too_detailed(rect)


def _survey(faces: list[Faces], rect: Rect, outer: Rect, profile: Profile, most_brushes: float) -> Ground:
    for may_fill in (True, False):
        plan = Plan(_joined(faces), outer, profile)
        cells = _cells(plan.lines(), rect, outer)
        points = shapely.get_coordinates(shapely.point_on_surface(cells))
        floors = plan.floors(points)
        walls = _walls(cells, floors, plan.planes, profile)
        if not (may_fill and len(fillers := _fillers(plan, walls, outer, profile))):
            break
        faces.append(Faces(fillers, np.arange(len(fillers))))
    within = ((points > rect[:2]) & (points < rect[2:])).all(axis=1)[floors.point]
    planes = plan.planes[floors.face[within]]
    _, first, sheet = np.unique(planes.round(7) + 0.0, axis=0, return_index=True, return_inverse=True)
    planes, sheet, cells = planes[first], sheet.ravel(), cells[floors.point[within]]
    sheets = cells[first]
    for each in np.flatnonzero(np.bincount(sheet) > 1):
        sheets[each] = shapely.coverage_union_all(cells[sheet == each])
    if not _keep_clear(sheets, planes, walls, profile, most_brushes):
        raise too_detailed(rect)
    pieces, sheet = shapely.get_parts(shapely.simplify(sheets, GRID), return_index=True)
    is_real = shapely.area(pieces) > 1e-7
    triangles, piece = shapely.get_parts(shapely.constrained_delaunay_triangles(pieces[is_real]), return_index=True)
    sheet = sheet[is_real][piece]
    return Ground(shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3], planes[sheet], sheet)


def twins(start: Ints, end: Ints) -> Ints:
    """For each edge between numbered corners, the one that runs the other way, or -1."""
    count = start.max(initial=0) + 1
    keys, wanted = start * count + end, end * count + start
    order = np.argsort(keys, kind="stable")
    found = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
    return np.where(keys[found] == wanted, found, -1)


def numbered(points: Floats) -> Ints:
    """The same number for equal points."""
    return np.unique(points[..., 0] + 1j * points[..., 1], return_inverse=True)[1].reshape(points.shape[:-1])


def _joined(faces: list[Faces]) -> Faces:
    counts = [len(each.parts) for each in faces]
    parts = np.concatenate([each.parts for each in faces]) + (np.arange(len(faces)) << 32).repeat(counts)
    joined = Faces(np.concatenate([each.corners for each in faces]), parts)
    if all(each.barred is None for each in faces):
        return joined
    barred = [np.zeros(len(each.parts), np.bool_) if each.barred is None else each.barred for each in faces]
    return joined._replace(barred=np.concatenate(barred))


def _cells(lines: Any, rect: Rect, outer: Rect) -> Any:
    if len(lines) ** 2 > _MOST_CROSSINGS and _crossings(lines) > _MOST_CROSSINGS:
        raise too_detailed(rect)
    frames = shapely.boundary([shapely.box(*rect), shapely.box(*outer)])
    noded = shapely.union_all(np.concatenate([lines, frames]), grid_size=GRID)
    return shapely.orient_polygons(shapely.get_parts(shapely.polygonize([noded])))


def _crossings(lines: Any) -> float:
    """About how many, since a count would take as long as the survey. No layout can choose which lines are sampled."""
    bounds = shapely.bounds(lines)
    order = np.lexsort(bounds.T)
    draw = random.Random(bounds[order].tobytes()).random
    sample = order[[int((stratum + draw()) * len(lines) / _SAMPLED) for stratum in range(_SAMPLED)]]
    return float(shapely.STRtree(lines).query(lines[sample], "crosses").shape[1] * len(lines) / _SAMPLED)


def _matches(wanted: Ints, among: Ints) -> tuple[Ints, Ints]:
    """Each pair of places at which the two are equal. `among` is sorted."""
    first = np.searchsorted(among, wanted)
    counts = np.searchsorted(among, wanted, "right") - first
    return np.arange(len(wanted)).repeat(counts), np.arange(counts.sum()) + (first - counts.cumsum() + counts).repeat(
        counts
    )


def _walls(cells: Any, floors: Floors, planes: Floats, profile: Profile) -> _Walls:
    rings, cell_of = shapely.get_rings(cells, return_index=True)
    points, ring = shapely.get_coordinates(rings, return_index=True)
    at, corner = np.flatnonzero(np.diff(ring) == 0), numbered(points)
    ends, cell, twin = points[at[:, None] + (0, 1)], cell_of[ring[at]], twins(corner[at], corner[at + 1])
    edge, floor = _matches(cell, floors.point)
    side, beyond = _matches(np.where(twin < 0, -1, cell[twin])[edge], floors.point)
    middle, both = ends[edge[side]].mean(axis=1), np.array([floor[side], beyond])
    levels, ceilings = heights(planes[floors.face[both]], middle), floors.ceiling[both]
    room = np.where(ceilings < 0, np.inf, heights(planes[ceilings], middle)).min(axis=0) - levels.max(axis=0)
    rise = np.abs(levels[0] - levels[1])
    is_wall = np.ones(len(edge), np.bool_)
    is_wall[side[(rise <= profile.step + SLACK) & ((rise < 0.02) | (room > profile.height - 0.02))]] = False
    edge, floor = edge[is_wall], floor[is_wall]
    return _Walls(ends[edge], planes[floors.face[floor]], np.maximum(edge, twin[edge]))


def _fillers(plan: Plan, walls: _Walls, outer: Rect, profile: Profile) -> Floats:
    """A ledge for each wall that has a floor just beyond it."""
    way, middle = walls.ends[:, 1] - walls.ends[:, 0], walls.ends.mean(axis=1)
    out = way[:, ::-1] * (1, -1) * (_CRACK / np.hypot(*way.T))[:, None]
    found = plan.floors(probes := middle + out)
    wall = found.point
    rise = heights(plan.planes[found.face], middle[wall]) - heights(walls.planes[wall], middle[wall])
    is_inside = ((probes[wall] > outer[:2]) & (probes[wall] < outer[2:])).all(axis=1)
    wall = np.unique(wall[is_inside & (np.abs(rise) <= profile.step - SLACK)])
    wall = wall[~plan.is_blocked(middle[wall] + out[wall] / 32, heights(walls.planes[wall], middle[wall]))]
    ends, out = walls.ends[wall], out[wall, None]
    outline = np.concatenate([ends - out / 32, ends[:, ::-1] + out], axis=1)
    return np.stack([outline[..., 0], heights(walls.planes[wall, None], outline), outline[..., 1]], axis=2)


def _keep_clear(sheets: Any, planes: Floats, walls: _Walls, profile: Profile, most_brushes: float) -> bool:
    """False if that would be too much work."""
    lines, radius = shapely.linestrings(walls.ends), profile.radius + GRID
    sheet, wall = shapely.STRtree(lines).query(sheets, "dwithin", radius)
    # Only a wall at about its own height counts: the edge of a bridge is nothing to the road below.
    gaps, most_gap = planes[sheet] - walls.planes[wall], min(profile.step + 1.2 * radius, 0.9 * profile.height)
    # Most of a prop's sheets lie wholly within reach of one end of a wall, and need no cutting.
    ends, boxes = walls.ends[wall], shapely.bounds(sheets)[sheet].reshape(-1, 2, 2)
    is_covered = np.hypot(*np.abs(boxes - ends[:, :1]).max(axis=1).T) < radius
    is_covered &= np.abs(heights(gaps[:, None], ends)).max(axis=1) <= most_gap
    sheets[sheet[is_covered]] = shapely.Polygon()
    is_left = ~np.isin(sheet, sheet[is_covered])
    sheet, wall, gaps, nearest = sheet[is_left], wall[is_left], gaps[is_left], ends[is_left, 0]
    if len(sheet) > most_brushes:
        return False
    tilted = np.flatnonzero(gaps[:, :2].any(axis=1))
    ways = shapely.shortest_line(lines[wall[tilted]], sheets[sheet[tilted]])
    nearest[tilted] = shapely.get_coordinates(ways)[::2]
    is_near = np.abs(heights(gaps, nearest)) <= most_gap
    sheet, wall = sheet[is_near], wall[is_near]
    first = np.unique((sheet << 32) + walls.edges[wall], return_index=True)[1]
    if len(first):
        cut, number = np.unique(sheet[first], return_inverse=True)
        chains = shapely.line_merge(shapely.multilinestrings(lines[wall[first]], indices=number))
        chains = shapely.simplify(chains, GRID, preserve_topology=False)
        sheets[cut] = shapely.difference(sheets[cut], _near(chains, radius, len(first) > _FEW_BRUSHES))
    return True


def _near(chains: Any, radius: float, are_many: bool) -> Any:
    # A corner is cut off square to the circle round it, which takes fewer triangles than an arc.
    buffer = partial(shapely.buffer, distance=radius, quad_segs=3, join_style="mitre", mitre_limit=1.03)
    # Where many overlap, as on a prop, a union of buffers is several times faster than one buffer of them all.
    return [shapely.union_all(buffer(shapely.get_parts(each))) for each in chains] if are_many else buffer(chains)
