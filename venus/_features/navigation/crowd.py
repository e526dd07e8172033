"""Walks the agents, a fixed step at a time."""

import math
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from venus._base.accounts import Accounts
from venus._base.clock import FIXED_RATE
from venus._features.navigation.columns import cross
from venus._features.navigation.components import NAV_AGENT
from venus._features.navigation.measures import HIGHEST_STEP, LARGEST, SMALLEST, STEEPEST, USUAL, Profile, TooLarge, Xyz
from venus._features.navigation.navmesh import NavMesh
from venus._features.navigation.routes import Planner, Route
from venus._features.navigation.solids import Floats, Ints
from venus._features.navigation.steering import (
    AHEAD,
    BEHIND,
    DT,
    FALL,
    FEET,
    FURTHER,
    GOAL,
    LEAST,
    REACH,
    SPEED,
    STAGE,
    STALLED,
    STOP_DISTANCE,
    VELOCITY,
    WASTED,
    Neighbours,
    Stage,
    dot,
    lengths,
)
from venus._features.navigation.surroundings import Scenery
from venus._scene.columns import Component
from venus._scene.graph import Graph
from venus._scene.node import Node

ARRIVED, NO_PATH = "venus:arrived", "venus:no_path"
_LIMITS = np.array([(SMALLEST, SMALLEST, 0, 0), (LARGEST, LARGEST, HIGHEST_STEP, STEEPEST)])
# A character keeps a small gap from walls, so it may get no nearer than this to a corner.
_NEAR = 0.025
# Once a target that was reached gets so far away, a new attempt begins.
_ESCAPE = 1.0
_STUCK, _RETRY = 4, FIXED_RATE // 2
"""Steps without progress, and between tries for a target that is out of reach."""
# One that is held up gives up once it could have walked so many metres, at no more than this speed.
_MOST_WASTED, _BRISK = 10.0, 2.0
_MOST_PLACES = 100


class Crowd:
    def __init__(
        self, graph: Graph, scenery: Scenery, mesh: NavMesh, accounts: Accounts, warn: Callable[[Node, str], None]
    ) -> None:
        self.planner = Planner(mesh, accounts)
        self.is_stale = True
        """Whether an agent may have become active or ceased to be."""
        self._graph, self._scenery, self._mesh, self._accounts, self._warn = graph, scenery, mesh, accounts, warn
        self._revision = 0.0
        self._events: list[tuple[Node, str]] = []

    def send(self, node: Node, destination: Xyz, target: Node | None) -> None:
        """It goes on along its old path until the new one is found."""
        route = self.planner.routes.setdefault(node, Route(destination, told=NO_PATH))
        if route.target is not target or (not target and math.dist(route.destination, destination) > _ESCAPE):
            route.shut = []
        if route.told or route.target is not target or not (target or route.destination == destination):
            route.destination, route.target, route.told = destination, target, ""
            self.planner.waiting[node] = None

    def stop(self, node: Node) -> None:
        agent = node[NAV_AGENT]
        self.forget(agent)
        row = agent.columns.table()[agent.row]
        row[STAGE] = row[STALLED] = row[WASTED] = row[VELOCITY] = 0

    def forget(self, agent: Component) -> None:
        self.planner.routes.pop(agent.node, None)
        self.planner.waiting.pop(agent.node, None)
        if not agent.node.doomed and any(agent.cells[agent.start : agent.start + VELOCITY.stop][VELOCITY]):
            self._scenery.walkers([agent.node]).halt()
        self.is_stale = True

    def step(self) -> list[tuple[Node, str]]:
        """Gives the events."""
        self._muster()
        if not self._nodes:
            return []
        table = self._graph.columns(NAV_AGENT).table()
        self._rows = rows = table[self._row_numbers]
        self._measure()
        if self.planner.routes:  # Until one has somewhere to go, the colliders may change for nothing.
            self.planner.review()
        self._follow()
        self._notice_jolts()
        for node, refusal in self.planner.serve(self._start_of):
            self._set_out(node, refusal)
        began = time.thread_time()
        self._walk()
        if len(self._accounts.mods) > 1:
            owners = np.bincount(self._graph.store.owner[self._slots]) * ((time.thread_time() - began) / len(rows))
            for mod, seconds in zip(self._accounts.mods, owners.tolist(), strict=False):
                self._accounts[mod].spend(seconds)
        table[self._row_numbers] = rows
        events, self._events = self._events, []
        return events

    def prepare(self, earlier: NavMesh | None) -> None:
        """Maps the ground round the game's own agents, so that their first paths hold up no frame."""
        self._muster()
        own = [index for index, node in enumerate(self._nodes) if not node.owner]
        if not own:
            return
        self._measure()
        self._mesh.payer = 0
        self._mesh.update()
        if earlier:
            self._mesh.adopt(earlier)
        # A crowd stands in few squares of 8 m.
        places = np.unique(np.hstack([self._sizes[own], (self._feet[own, ::2] / 8).round() * 8]), axis=0)
        self._mesh.prepare((Profile(*row[:4]), row[4], row[5]) for row in places[:_MOST_PLACES].tolist())

    def _measure(self) -> None:
        sizes = np.tile(USUAL, (len(self._nodes), 1))
        self._feet = self._walkers.measure(sizes)
        self._sizes = sizes.round(2).clip(*_LIMITS)

    def _muster(self) -> None:
        graph = self._graph
        if self.is_stale or self._revision != graph.store.revision[0]:
            self.is_stale, self._revision = False, graph.store.revision[0]
            own = (node for node in graph.with_component(NAV_AGENT) if node not in graph.remote)
            self._nodes = sorted(filter(graph.is_live, own), key=lambda node: node.id)
            self._index = {node: index for index, node in enumerate(self._nodes)}
            self._row_numbers = np.array([node[NAV_AGENT].row for node in self._nodes], np.intp)
            self._slots = np.array([node.slot for node in self._nodes], np.intp)
            self._walkers = self._scenery.walkers(self._nodes)

    def _start_of(self, node: Node) -> tuple[Xyz, Profile] | None:
        index = self._index.get(node)
        return None if index is None else (tuple(self._feet[index].tolist()), Profile(*self._sizes[index].tolist()))

    def _follow(self) -> None:
        chases = [(node, route) for node, route in self.planner.routes.items() if route.target and node in self._index]
        chases.sort(key=lambda chase: chase[0].id)
        targets = list({route.target: None for _, route in chases if route.target and not route.target.doomed})
        places = {}
        if targets:
            sizes = np.tile(USUAL, (len(targets), 1))
            sizes[:, 0] *= [target.component(NAV_AGENT) is not None for target in targets]
            feet = self._scenery.walkers(targets).measure(sizes)
            places = dict(zip(targets, zip(map(tuple, feet.tolist()), sizes[:, 0].tolist(), strict=True), strict=True))
        for node, route in chases:
            index = self._index[node]
            if route.target not in places:
                route.target = None
                self._end(index, Stage.IDLE, route.told or NO_PATH)
                continue
            place, radius = places[route.target]
            if radius:
                self._rows[index, REACH] = min(radius, LARGEST) + self._sizes[index, 0] + 0.1
            elif route.told != ARRIVED:
                self._rows[index, REACH] = self._reach_if_stopped_by(route.target, index)
            route.rest = (route.rest + 1) * (route.told == NO_PATH)
            # From far away, it matters little just where the target is.
            has_moved = math.dist(place, route.destination) > 0.02 + 0.1 * self._rows[index, LEAST]
            if node in self.planner.waiting or (route.rest % _RETRY == 0 if route.rest else has_moved):
                route.destination, self.planner.waiting[node] = place, None

    def _reach_if_stopped_by(self, target: Node, index: int) -> float:
        """A body is not on the map, so the way leads into it. One that has walked up against it is near enough."""
        row, (x, y, z), (radius, height) = self._rows[index], self._feet[index].tolist(), self._sizes[index, :2]
        if row[STALLED] < _STUCK or row[STAGE] < Stage.JOINING:
            return 0
        half = radius + 0.1, 0.45 * height, radius + 0.1
        if not self._scenery.is_body_in_box(target, (x, y + height / 2, z), half):
            return 0
        return float(math.dist((x, z), row[AHEAD][::2]) + row[FURTHER] + 0.1)

    def _notice_jolts(self) -> None:
        """One that has been moved, has fallen or is getting nowhere finds its way again."""
        rows = self._rows
        jolt = np.abs(self._feet - rows[:, FEET]).max(axis=1) > 0.5 + 3 * DT * np.abs(rows[:, VELOCITY]).max(axis=1)
        is_stuck = rows[:, STALLED] % FIXED_RATE == FIXED_RATE - 1
        for index in np.flatnonzero((jolt | is_stuck) & (rows[:, STAGE] >= Stage.JOINING)).tolist():
            self.planner.waiting[self._nodes[index]] = None
        rows[:, FEET] = self._feet

    def _set_out(self, node: Node, refusal: TooLarge | None) -> None:
        index, route = self._index[node], self.planner.routes[node]
        row, feet = self._rows[index], self._feet[index]
        if refusal:
            self._warn(node, str(refusal))
        if not route.corners:
            self._end(index, Stage.IDLE, NO_PATH)
            return
        if row[STAGE] < Stage.JOINING:
            row[STALLED] = 0
        if not route.target:
            row[REACH] = 0
        length = route.further()
        if not (row[STALLED] > _STUCK and math.dist(row[GOAL], route.corners[-1]) < 0.1 and length < row[LEAST] + 3):
            row[LEAST], row[WASTED] = length, 0  # But to find much the same way again is no progress.
        row[GOAL] = route.corners[-1]
        is_open = route.told == NO_PATH or length > row[STOP_DISTANCE] + row[REACH] + _ESCAPE
        if is_open and row[WASTED] < _MOST_WASTED:
            route.told = ""
        row[AHEAD], row[STAGE] = feet, Stage.JOINING
        self._head_for(index, route, int(math.dist(feet[::2], route.corners[0][::2]) < 0.1))

    def _head_for(self, index: int, route: Route, corner: int) -> None:
        row, route.corner = self._rows[index], corner
        row[BEHIND], row[AHEAD] = row[AHEAD][::2].copy(), route.corners[corner]
        row[FURTHER], row[STAGE] = route.further(), Stage.WALKING if corner else Stage.JOINING

    def _end(self, index: int, stage: Stage, event: str) -> None:
        node = self._nodes[index]
        route = self.planner.routes[node]
        self._rows[index, [STAGE, STALLED, LEAST, WASTED]], route.corners = (stage, 0, 0, 0), []
        route.shut = []
        self.planner.waiting.pop(node, None)
        self._tell(node, route, event)
        if not route.target:
            del self.planner.routes[node]

    def _tell(self, node: Node, route: Route, event: str) -> None:
        if route.told != event:
            route.told = event
            self._events.append((node, event))

    def _give_up_if_blocked(self, near: Neighbours, gains: NDArray[np.bool_]) -> None:
        """By what is not on the map, such as a body or an agent that stands. One that follows goes on trying.

        Halfway to that, it looks for another way.
        """
        rows = self._rows
        was_patient = rows[:, WASTED] < _MOST_WASTED / 2
        rows[:, WASTED] += np.minimum(rows[:, SPEED], _BRISK) * DT
        rows[gains | (rows[:, STAGE] < Stage.JOINING), WASTED] = 0
        near.share_progress(rows)
        for index in np.flatnonzero(was_patient & (rows[:, WASTED] >= _MOST_WASTED / 2)).tolist():
            node = self._nodes[index]
            self.planner.routes[node].is_held_up, self.planner.waiting[node] = True, None
        for index in np.flatnonzero(rows[:, WASTED] >= _MOST_WASTED).tolist():
            node = self._nodes[index]
            if (route := self.planner.routes[node]).target:
                self._tell(node, route, NO_PATH)
            else:
                self._end(index, Stage.IDLE, NO_PATH)

    def _walk(self) -> None:
        rows, feet = self._rows, self._feet
        was_moving, velocity = rows[:, VELOCITY].any(axis=1), np.zeros_like(feet)
        if len(walking := np.flatnonzero(rows[:, STAGE] >= Stage.JOINING)):
            velocity[:, ::2] = self._steer(walking)
            self._keep_to_the_ground(velocity)
            self._mount_steps(velocity)
        rows[:, VELOCITY] = velocity
        self._walkers.drive(velocity, rows[:, FALL], np.asarray(was_moving | velocity.any(axis=1)))

    def _steer(self, walking: Ints) -> Floats:
        rows, feet = self._rows, self._feet
        way = rows[:, AHEAD][:, ::2] - feet[:, ::2]
        has_passed = (lengths(way) < (rows[:, SPEED] * DT).clip(_NEAR, 0.1)) | (
            dot(way, rows[:, AHEAD][:, ::2] - rows[:, BEHIND]) < 0
        )
        for index in walking[has_passed[walking]].tolist():
            route = self.planner.routes[self._nodes[index]]
            if route.corner + 1 < len(route.corners):
                self._head_for(index, route, route.corner + 1)
                way[index] = rows[index, AHEAD][::2] - feet[index, ::2]
        distance = lengths(way)
        left = distance + rows[:, FURTHER]
        gains = left < rows[:, LEAST] - 0.05
        rows[:, STALLED] = (rows[:, STALLED] + 1) * (~gains & (rows[:, STAGE] >= Stage.JOINING) & (rows[:, SPEED] > 0))
        rows[gains, LEAST] = left[gains]

        near = Neighbours(feet, self._sizes, walking)
        stop = np.maximum(rows[:, STOP_DISTANCE], np.maximum(rows[:, REACH], _NEAR * self._walkers.is_character))
        is_there = (left <= stop + 1e-6) & (np.abs(feet[:, 1] - rows[:, GOAL][:, 1]) < self._sizes[:, 1] / 2 + 2 * stop)
        is_there[near.crowded_out(rows, feet, left)] = True
        for index in walking[is_there[walking]].tolist():
            if self._nodes[index] not in self.planner.waiting:
                self._end(index, Stage.ARRIVED, ARRIVED)
        self._give_up_if_blocked(near, gains)
        speed = np.minimum(rows[:, SPEED], distance / DT) * (~is_there & (rows[:, STAGE] >= Stage.JOINING))
        wanted = way * (speed / np.maximum(distance, 1e-12))[:, None]
        return near.avoid(rows, wanted, left) if len(near.one) else wanted

    def _keep_to_the_ground(self, velocity: Floats) -> None:
        """Moves those that have no character, and keeps any that has been turned aside from leaving the map."""
        rows, feet, is_character = self._rows, self._feet, self._walkers.is_character
        ends = feet + velocity * DT
        leg = rows[:, AHEAD][:, ::2] - rows[:, BEHIND]
        has_strayed = np.abs(cross(leg, ends[:, ::2] - rows[:, BEHIND])) > 2 * _NEAR * lengths(leg)
        moves, is_on_the_map = velocity.any(axis=1), rows[:, STAGE] == Stage.WALKING
        bare = np.flatnonzero(moves & ~is_character)
        ahead = rows[bare, AHEAD] - feet[bare]
        share = lengths(velocity[bare, ::2]) * DT / (lengths(ahead[:, ::2]) + 1e-9)
        ends[bare, 1] += ahead[:, 1] * np.minimum(share, 1)
        which = np.flatnonzero(moves & is_on_the_map & (has_strayed | ~is_character))
        settled = ends[which].tolist()
        for at, index in enumerate(which.tolist()):
            if (place := self._settle(index, *settled[at])) is None:
                self.planner.waiting[self._nodes[index]] = None
            settled[at] = place or feet[index]
        if settled:
            way = np.array(settled) - feet[which]
            # One that is a little off the map comes back at a walk.
            way[:, ::2] *= np.minimum(rows[which, SPEED] * DT / (lengths(way[:, ::2]) + 1e-12), 1)[:, None]
            ends[which], velocity[which, ::2] = feet[which] + way, way[:, ::2] / DT
        if len(bare):
            self._walkers.place(bare, ends[bare])

    def _mount_steps(self, velocity: Floats) -> None:
        """A dynamic character cannot step up, so one that a step has stopped is lifted."""
        is_stopped = self._walkers.is_dynamic & (self._rows[:, STALLED] >= _STUCK) & velocity.any(axis=1)
        for index in np.flatnonzero(is_stopped).tolist():
            feet, way = self._feet[index], velocity[index] / math.hypot(*velocity[index])
            place = self._settle(index, *(feet + way * self._sizes[index, 0]).tolist())
            if place and place[1] > feet[1] + 0.03:
                self._walkers.lift(index, min(place[1] - feet[1], HIGHEST_STEP))

    def _settle(self, index: int, x: float, y: float, z: float) -> Xyz | None:
        node = self._nodes[index]
        self._mesh.payer = node.owner
        try:
            return self._mesh.settle(x, y, z, self.planner.routes[node].profile)
        except TooLarge:
            return None
