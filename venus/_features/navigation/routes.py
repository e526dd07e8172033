"""Where each agent is going, and when its path is found again."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from venus._base.accounts import Accounts
from venus._features.navigation.measures import USUAL, Meter, Profile, TooLarge, Xyz
from venus._features.navigation.navmesh import NavMesh
from venus._features.navigation.search import Gate, Path, find_path
from venus._features.navigation.solids import Solid
from venus._scene.node import Node

# How many polygons each account's agents may search in a step, and what a search counts as beside those.
_RATION, _SEARCH = 1500, 60
# How many shut ways an attempt goes round, and how far past its own width an agent looks for one, in metres.
_MOST_SHUT, _GATE_REACH = 4, 1.5
# How far the ground may be from the foot of an object, in metres.
_BESIDE = 1.0


@dataclass(slots=True)
class Route:
    destination: Xyz
    """For a target, where that was when the path was found."""
    target: Node | None = None
    profile: Profile = USUAL
    corners: list[Xyz] = field(default_factory=list)
    corner: int = 0
    """The one that it is heading for."""
    digest: int = 0
    """Of the solids along the path, as they were when it was found."""
    told: str = ""
    """The event that this attempt has had."""
    rest: int = 0
    """For how many steps a target has been out of reach."""
    shut: list[Gate] = field(default_factory=list)
    """Where this attempt has been held up."""
    is_held_up: bool = False
    """Whether its next search is to look for another way."""
    _bounds: tuple[list[Xyz], tuple[float, ...]] | None = None

    def bounds(self) -> tuple[float, ...]:
        """The least and the greatest X and Z at which a solid matters."""
        if not self._bounds or self._bounds[0] is not self.corners:
            (xs, _, zs), margin = zip(*self.corners, strict=True), self.profile.margin
            self._bounds = self.corners, (min(xs) - margin, min(zs) - margin, max(xs) + margin, max(zs) + margin)
        return self._bounds[1]

    def digest_of(self, solids: Iterable[Solid]) -> int:
        """Of those that the path comes near, as seen from above. It is 0 for none."""
        x0, z0, x1, z1 = self.bounds()
        near = [s for s in solids if s.x0 <= x1 and s.x1 >= x0 and s.z0 <= z1 and s.z1 >= z0]
        found = [(s.x0, s.z0, s.x1, s.z1, s.digest) for s in near]
        if not found:
            return 0
        boxes, corners = np.array(found), np.array(self.corners)[:, None, ::2]
        middle, half = (boxes[:, 2:4] + boxes[:, :2]) / 2, (boxes[:, 2:4] - boxes[:, :2]) / 2 + self.profile.margin
        way = np.diff(corners, axis=0) / 2
        apart = corners[:-1] + way - middle
        aside = np.abs(way[..., 0] * apart[..., 1] - way[..., 1] * apart[..., 0])
        meets = (np.abs(apart) <= half + np.abs(way)).all(axis=2)
        meets &= aside <= (half * np.abs(way[..., ::-1])).sum(axis=2)
        return int((boxes[meets.any(axis=0), 4] + 1).sum())

    def further(self) -> float:
        return sum(math.hypot(b[0] - a[0], b[2] - a[2]) for a, b in pairwise(self.corners[self.corner :]))


class Planner:
    """Serves each account's agents in the order that they asked, by counted work, so that a replay is the same."""

    def __init__(self, mesh: NavMesh, accounts: Accounts) -> None:
        self.routes: dict[Node, Route] = {}
        self.waiting: dict[Node, None] = {}
        self.debts: dict[str, int] = {}
        self._mesh, self._accounts = mesh, accounts

    def review(self) -> None:
        """Has each path found again if the solids along it are not what they were."""
        mesh = self._mesh
        mesh.payer = 0
        for account, seconds in mesh.update().items():
            self._accounts[self._accounts.mods[account]].spend(seconds)
        changes, mesh.changes = mesh.changes, []
        for node, route in sorted(self.routes.items(), key=lambda each: each[0].id) if changes != [] else ():
            if not route.corners or node in self.waiting or not (changes is None or route.digest_of(changes)):
                continue
            if route.digest_of(mesh.root.near(*route.bounds())) != route.digest:
                self.waiting[node] = None

    def serve(self, start_of: Callable[[Node], tuple[Xyz, Profile] | None]) -> list[tuple[Node, TooLarge | None]]:
        """Gives the agents that have been served. One that has no way has no corners."""
        served, debts = list[tuple[Node, TooLarge | None]](), self.debts
        sizes = dict[str, Profile]()
        for node in list(self.waiting):
            mod = self._accounts.mods[node.owner]
            if debts.get(mod, 0) < _RATION and (start := start_of(node)):
                del self.waiting[node]
                began, meter, self._mesh.payer = time.thread_time(), Meter(), node.owner
                served.append((node, self._plan(self.routes[node], *start, meter)))
                self._mesh.trim()
                debts[mod] = debts.get(mod, 0) + _SEARCH + meter.steps
                # Each size has a map of its own, so a crowd of many sizes could have the level mapped for each at once.
                if node.owner and sizes.setdefault(mod, start[1]) != start[1]:
                    debts[mod] += meter.faces
                self._accounts[mod].spend(time.thread_time() - began)
        self.debts = {mod: debt - _RATION for mod, debt in debts.items() if debt > _RATION}
        return served

    def _plan(self, route: Route, start: Xyz, profile: Profile, meter: Meter) -> TooLarge | None:
        route.profile, route.corners, route.corner, route.digest = profile, [], 0, 0
        try:
            path = self._search(route, start, meter)
        except TooLarge as refusal:
            meter.steps += 20 * _RATION
            return refusal.with_traceback(None)
        if not isinstance(path, str):
            route.corners = path.corners()
            route.digest = route.digest_of(self._mesh.root.near(*route.bounds()))
        return None

    def _search(self, route: Route, start: Xyz, meter: Meter) -> Path | str:
        """With no way round what has held it up, it goes back to wait there."""
        is_held_up, route.is_held_up = route.is_held_up, False
        path = self._detour(route, start, meter, route.shut) if route.shut else None
        if not path:
            route.shut = []
            found = self._find(route, start, meter)
            if isinstance(found, str):
                return found
            path = found
        gate = is_held_up and len(route.shut) < _MOST_SHUT and path.gate(2 * route.profile.radius + _GATE_REACH)
        if gate and (other := self._detour(route, start, meter, [*route.shut, gate])):
            route.shut.append(gate)
            return other
        return path

    def _find(self, route: Route, start: Xyz, meter: Meter, shut: Sequence[Gate] = ()) -> Path | str:
        """The standing place nearest to a solid object may be its own top. If no way leads there, beside it will do."""
        mesh, profile = self._mesh, route.profile
        found = find_path(mesh, start, route.destination, profile, meter, shut)
        if isinstance(found, str) and route.target:
            for place in mesh.beside(route.target.subtree(), start, profile.radius):
                path = find_path(mesh, start, place, profile, meter, shut)
                if not isinstance(path, str) and math.dist(path.corners()[-1], place) < _BESIDE:
                    return path
        return found

    def _detour(self, route: Route, start: Xyz, meter: Meter, shut: list[Gate]) -> Path | None:
        own = Meter()
        try:
            path = self._find(route, start, own, shut)
        except TooLarge:
            path = ""
        meter.steps += own.steps
        return None if isinstance(path, str) else path
