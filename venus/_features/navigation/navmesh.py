"""The map of a level. Tiles are made when a query reaches them, and dropped when a solid near them changes."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from contextlib import AbstractContextManager, suppress
from heapq import heappop, heappush
from operator import attrgetter

from venus._features.navigation.measures import TILE_FACES, Meter, Profile, Rect, TooLarge, Xyz
from venus._features.navigation.quadtree import ORIGIN, Square
from venus._features.navigation.solids import Solid, solids_of
from venus._features.navigation.surroundings import Scenery
from venus._features.navigation.tile import Polygon, Portal, Tile

_Cell = tuple[Profile, float, float]
"""A square metre, by its column and row."""
_KEY = attrgetter("key")
_MOST_CELLS, _MOST_CHANGES = 20_000, 256
# How much is mapped before it is asked for: metres from an agent, and faces in all.
_AHEAD, _FACES_AHEAD = 24, 6000


class NavMesh:
    def __init__(
        self,
        scenery: Scenery,
        room: float,
        grace: Callable[[int, Rect | None], AbstractContextManager[object]],
        charge: Callable[[dict[int, float]], None],
    ) -> None:
        """`grace` wraps the work of mapping. It takes an account and a tile, or None for taking in changes.

        `charge` takes the seconds that each account's colliders have added to a tile that the game asked for.
        """
        self._grace, self._charge = grace, charge
        self.payer = 0
        """The account that new tiles go on."""
        self.held: dict[int, int] = defaultdict(int)
        """Bytes, by account."""
        self.changes: list[Solid] | None = None
        """What has come or gone since this was last emptied. None stands for anything."""
        self.root = Square()
        self._scenery, self._room, self._margin = scenery, room, 0.0
        self._solids: dict[Hashable, list[Solid]] = {}
        self._tiles: dict[Rect, dict[Profile, tuple[Tile, int]]] = {}
        self._by_payer: dict[int, dict[Tile, None]] = defaultdict(dict)
        self._cells: dict[_Cell, list[Polygon]] = {}
        self._cells_of: dict[Tile, set[_Cell]] = defaultdict(set)

    def update(self) -> dict[int, float]:
        """Between queries, since it may drop tiles. Gives the seconds that each account's colliders took."""
        seconds = defaultdict[int, float](float)
        with self._grace(self.payer, None):
            for key, static in self._scenery.changes():
                began = time.thread_time()
                solids, owner = (solids_of(static, self._scenery.boxes), static.owner) if static else ([], 0)
                for solid in solids if owner else ():
                    solid.owner = owner
                self._replace(key, solids)
                seconds[owner] += time.thread_time() - began
        self.trim()
        return seconds

    def prepare(self, places: Iterable[tuple[Profile, float, float]]) -> None:
        """Makes the tiles round each X and Z ahead of any query, nearest first, as far as `_FACES_AHEAD` goes."""
        wanted: dict[tuple[Square, Profile], float] = {}
        for profile, x, z in places:
            for leaf in self.root.leaves(x - _AHEAD, z - _AHEAD, x + _AHEAD, z + _AHEAD):
                x0, z0, x1, z1 = leaf.rect
                gap = math.hypot(max(x0 - x, x - x1, 0), max(z0 - z, z - z1, 0))
                wanted[leaf, profile] = min(gap, wanted.get((leaf, profile), gap))
        faces = 0
        for leaf, profile in sorted(wanted, key=wanted.__getitem__):
            if (faces := faces + leaf.weight + TILE_FACES) > _FACES_AHEAD:
                break
            with suppress(TooLarge):  # A query that gets there will say so.
                self._tile(leaf, profile, Meter())
        self.trim()

    def adopt(self, other: "NavMesh") -> None:
        """Takes the tiles of a map that is to be dropped, if it has none yet and its solids are the same."""
        mine, theirs = (sorted(map(_KEY, mesh.root.solids)) for mesh in (self, other))
        if self._tiles or mine != theirs:
            return
        self._tiles, self._by_payer, self.held = other._tiles, other._by_payer, other.held
        self._margin = other._margin
        for x0, z0, x1, z1 in self._tiles:  # A change spoils only the squares that have been made.
            self.root.leaf_at((x0 + x1) / 2, (z0 + z1) / 2)

    def trim(self) -> None:
        """Past the room that it has, the account that holds the most loses its oldest tiles."""
        while sum(self.held.values()) > self._room:
            self._drop(next(iter(self._by_payer[max(self.held, key=self.held.__getitem__)])))

    def nearest(self, point: Xyz, profile: Profile, meter: Meter) -> tuple[Polygon, Xyz] | None:
        x, y, z = point
        least, found, home = math.inf, None, self.root.leaf_at(x, z)
        if home.solids and (near := self._tile(home, profile, meter).nearest(point, least)):
            least, found = near[0], near[1:]
            if least <= min(x - home.rect[0], z - home.rect[1], home.rect[2] - x, home.rect[3] - z):
                return found
        pending = [(0.0, self.root.rect, self.root)]
        while pending and pending[0][0] < least:
            square = heappop(pending)[2]
            for each in square.quarters():
                if each.solids:
                    x0, z0, x1, z1 = each.rect
                    gap = math.hypot(max(x0 - x, x - x1, 0), max(z0 - z, z - z1, 0))
                    heappush(pending, (gap if each.quarters() else _gap(each, x, y, z), each.rect, each))
            if not square.quarters() and (near := self._tile(square, profile, meter).nearest(point, least)):
                least, found = near[0], near[1:]
        return found

    def settle(self, x: float, y: float, z: float, profile: Profile) -> Xyz | None:
        """The ground just under or over a point, or else the nearest that is close by."""
        key = profile, (x - ORIGIN) // 1, (z - ORIGIN) // 1
        polygons = self._cells.get(key)
        if polygons is None:
            polygons = self._around(*key)
        reach = profile.step + 0.5 * profile.height
        for polygon in polygons:
            if polygon.holds(x, z) and abs((height := polygon.height(x, z)) - y) < reach:
                return x, height, z
        least, found = 1.0, None
        for polygon in polygons:
            if abs((height := polygon.height(x, z)) - y) < reach:
                place = polygon.nearest(x, height, z)
                if (distance := math.hypot(place[0] - x, place[2] - z)) < least:
                    least, found = distance, place
        return found

    def beside(self, keys: Iterable[Hashable], start: Xyz, radius: float) -> list[Xyz]:
        """A place at the foot of each side of those colliders, the nearest to `start` first."""
        solids = [solid for key in keys for solid in self._solids.get(key, ())]
        if not solids:
            return []
        x0, y, z0 = map(min, zip(*((each.x0, each.bottom, each.z0) for each in solids), strict=True))
        x1, z1 = max(each.x1 for each in solids), max(each.z1 for each in solids)
        x, z, gap = min(max(start[0], x0), x1), min(max(start[2], z0), z1), radius + 0.02
        places = (x0 - gap, y, z), (x1 + gap, y, z), (x, y, z0 - gap), (x, y, z1 + gap)
        return sorted(places, key=lambda place: math.dist(place, start))

    def portals(self, polygon: Polygon, meter: Meter) -> list[Portal]:
        """Of one that has borders."""
        if polygon.beyond is not None:
            for tile in polygon.beyond:
                meter.enter(tile.rect, tile.weight)
            return polygon.portals
        tiles, portals = [], list(polygon.inner)
        for side, edge in polygon.borders:
            across = polygon.tile.rect[side] + (1 if side > 1 else -1)
            (x0, x1), (z0, z1) = sorted(edge[::2]), sorted(edge[1::2])
            for leaf in self.root.leaves(*((x0, across, x1, across) if side % 2 else (across, z0, across, z1))):
                tiles.append(self._tile(leaf, polygon.tile.profile, meter))
                portals += tiles[-1].portals_from(polygon, side, edge)
        for tile in tiles:
            tile.linked.add(polygon)
        polygon.beyond, polygon.portals = tiles, portals
        return portals

    def _replace(self, key: Hashable, new: list[Solid]) -> None:
        old = self._solids.pop(key, [])
        if new:
            self._solids[key] = new
        for solids, is_there in (new, True), (old, False):
            for solid in solids:
                self.root.change(solid, is_there, self._margin, self._spoil)
        if self.changes is not None:
            self.changes = None if len(self.changes) > _MOST_CHANGES else self.changes + old + new

    def _around(self, profile: Profile, column: float, row: float) -> list[Polygon]:
        if len(self._cells) > _MOST_CELLS:
            self._cells.clear()
            self._cells_of.clear()
        x, z = ORIGIN + column, ORIGIN + row
        rect, meter = (x - 0.25, z - 0.25, x + 1.25, z + 1.25), Meter()
        tiles = [self._tile(leaf, profile, meter) for leaf in self.root.leaves(*rect)]
        self._cells[profile, column, row] = found = [each for tile in tiles for each in tile.within(rect)]
        for tile in tiles:
            self._cells_of[tile].add((profile, column, row))
        return found

    def _tile(self, leaf: Square, profile: Profile, meter: Meter) -> Tile:
        rect, margin = leaf.rect, profile.margin
        if known := self._tiles.get(rect, {}).get(profile):
            meter.enter(rect, known[0].weight)
            return known[0]
        x0, z0, x1, z1 = rect
        near = self.root.near(x0 - margin, z0 - margin, x1 + margin, z1 + margin) if leaf.solids else set()
        weight = sum([solid.weight for solid in near])
        meter.enter(rect, weight)
        with self._grace(self.payer, rect):
            began = time.thread_time()
            tile = Tile(sorted(near, key=_KEY), rect, profile)
            seconds, shares = time.thread_time() - began, defaultdict[int, float](float)
        for solid in near if weight and not self.payer else ():
            shares[solid.owner] += seconds * solid.weight / weight
        self._charge(shares)
        self._tiles.setdefault(rect, {})[profile] = tile, self.payer
        self._by_payer[self.payer][tile] = None
        self.held[self.payer] += tile.size
        self._margin = max(self._margin, margin + 0.01)
        return tile

    def _spoil(self, rect: Rect) -> None:
        if rect in self._tiles:
            for tile, _ in list(self._tiles[rect].values()):
                self._drop(tile)

    def _drop(self, tile: Tile) -> None:
        _, payer = self._tiles[tile.rect].pop(tile.profile)
        if not self._tiles[tile.rect]:
            del self._tiles[tile.rect]
        del self._by_payer[payer][tile]
        self.held[payer] -= tile.size
        for cell in self._cells_of.pop(tile, ()):
            self._cells.pop(cell, None)
        tile.dissolve()


def _gap(leaf: Square, x: float, y: float, z: float) -> float:
    """No ground in the leaf is nearer than this, but for a ledge over a crack."""
    x0, z0, x1, z1 = leaf.rect
    rise = min([max(solid.bottom - y, y - solid.top) for solid in leaf.solids])
    return math.hypot(max(x0 - x, x - x1, 0), max(rise, 0), max(z0 - z, z - z1, 0))
