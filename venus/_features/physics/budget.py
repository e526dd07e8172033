"""Holds each step to the budget of overlapping pairs, since Rapier's time and memory grow with them."""

import math
from collections.abc import Callable, Collection, Iterator
from itertools import chain, islice

import numpy as np
import rapier3d as rapier
from pyglm import glm

from venus._base.accounts import Accounts
from venus._base.clock import FIXED_RATE
from venus._features.physics.census import MODS_SHARE, Census
from venus._features.physics.clumps import Clumps
from venus._features.physics.commands import Commands, pushes
from venus._features.physics.components import CAPSULES, FASTEST, RIGID_BODY
from venus._features.physics.crowding import Crowding, any_is_crowded
from venus._features.physics.footprints import COMPOUND, FRINGE, MOVES, Numbers
from venus._features.physics.mirror import Mirror
from venus._features.physics.parts import FEW_STIRRED, Parts
from venus._features.physics.prices import HEAVIEST, SWEPT
from venus._features.physics.records import Body, Part, Standing, vec
from venus._scene.bulk import Rows, tuples
from venus._scene.fields import shortened
from venus._scene.graph import Graph
from venus._scene.node import Node

# Seconds of a step, from which mods are told their share of it; and for how many such steps one share stands.
_SLOW, _RECOUNT = 0.004, 30
# Metres a second. One that is slower goes less far in a step than the fringe of a chunk.
_FAST = 7
_FATES = {
    Standing.GHOST: "it and others pass through one another until they have spread",
    Standing.OUT: "it and others are left out of physics until there is room",
}


class Budget:
    def __init__(
        self,
        world: rapier.PhysicsWorld,
        graph: Graph,
        parts: Parts,
        mirror: Mirror,
        pairs: int,
        accounts: Accounts,
        warn: Callable[[Node, str], None],
    ) -> None:
        self.waiting: dict[Body, None] = {}
        """Bodies that are stopped, because all their parts are out."""
        self.any_switched = False
        """Whether the last `hold` stopped or started any."""
        self.is_due = False
        """Whether the next step takes a census even if nothing has moved."""
        self._tree, self._store, self._parts, self._mirror = world.query_pipeline, graph.store, parts, mirror
        self._pairs, self._accounts, self._warn = pairs, accounts, warn
        self._graph = graph
        self._crowding: Crowding | None = None
        self._warned: set[tuple[int, Standing]] = set()
        self._shares, self._slow_steps = np.zeros(0), 0

    def hold(self, awake: Collection[Body]) -> None:
        """Before a step."""
        parts, is_near, self.any_switched = self._parts, False, False
        moving = chain.from_iterable(body.parts for body in awake)
        moved = list(islice(chain(parts.stirred, moving), self._few() + 1))
        is_over = bool(parts.unusual or self.waiting)
        if self.is_due or moved or (is_over and parts.any_changed):
            ways = self._ways(awake) if parts.any_faces else {}
            if (is_near := is_over or bool(ways) or self._may_be_near(moved)) or self.is_due:
                self._enforce(ways)
            parts.stirred.clear()
        # What was seen where the sweeps end is there for Rapier in the next step.
        parts.any_changed, self.is_due = False, is_near and bool(self._mirror.sweeps)

    def is_exceeded(self, awake: Collection[Body]) -> bool:
        """Whether any part would have to give way in the next step."""
        return any(self._wanted(self._ways(awake) if self._parts.any_faces else {}))

    def note_watched(self, contacts: int) -> None:
        """After a step, in which `Seams` was shown so many. Compounds that meet give no other sign."""
        if contacts > self._pairs / 8:
            self.is_due |= bool((self._parts.footprints.rolls().role & COMPOUND).any())

    def pairs(self) -> dict[str, int]:
        """How many overlap, by mod. Asking changes nothing in the simulation."""
        mods = self._accounts.mods
        counts = self._census({}).pairs(len(mods)).tolist() if self._parts.by_handle else []
        return dict(zip(mods, map(round, counts), strict=False))

    def charge(self, seconds: float) -> None:
        """After a step that took so long."""
        if seconds < _SLOW:
            self._slow_steps = 0
            return
        if self._slow_steps % _RECOUNT == 0:
            self._shares = self._work()
        self._slow_steps += 1
        for mod, share in zip(self._accounts.mods[1:], self._shares[1:].tolist(), strict=False):
            if share:
                self._accounts[mod].lately += seconds * share

    def warn_of(self, node: Node, fate: str) -> None:
        account = self._store.owner.item(node.slot)
        whose = f"the mod {self._accounts.mods[account]}" if account else "the game"
        most = self._pairs * (MODS_SHARE if account else 1)
        limit = f"the limit of {most:,.0f} pairs" + (" that mods share" if account else "")
        self._warn(node, f"the colliders of {whose} overlap past {limit}, so {fate}")

    def _work(self) -> Numbers:
        """Each account's share of a step."""
        rolls, accounts = self._parts.footprints.rolls(), len(self._accounts.mods)
        owners = self._store.owner[rolls.slots]
        if not owners.any():
            return np.zeros(0)
        census = self._census({})
        census.standings()
        work = census.work(accounts) + np.bincount(owners, np.where(rolls.role & MOVES, 1, 0.01), accounts)
        shares: Numbers = work / work.sum()
        return shares

    def _few(self) -> int:
        """For up to so many parts it is quicker to ask Rapier's tree, though that has yet to see the stirred."""
        return min(8 + len(self._parts.by_handle) // 100, FEW_STIRRED)

    def _may_be_near(self, moved: list[Part]) -> bool:
        parts = self._parts
        count = len(parts.by_handle)
        if count * count * HEAVIEST <= 2 * self._pairs and not parts.any_faces:
            return False
        if len(moved) <= self._few() and not self._any_is_crowded(moved):
            return False
        crowding, most = self._crowding_now(), self._pairs * MODS_SHARE
        if parts.any_changed and self._mirror.sweeps and crowding.is_near(self._centres(), most):
            return True  # No earlier step has seen a new part where its sweep begins.
        return crowding.is_near(parts.footprints.centres(), most)

    def _any_is_crowded(self, moved: list[Part]) -> bool:
        parts = self._parts
        # A new chunk and a new body would miss each other in the tree.
        if any(part.terrain or part.mesh for part in parts.stirred) and any(part.body for part in parts.stirred):
            return True
        return any_is_crowded(moved, self._tree, parts.by_handle, parts.footprints.rows, FRINGE * parts.any_faces)

    def _ways(self, awake: Collection[Body]) -> dict[Body, glm.dvec3]:
        """How far fast bodies are about to go, if Rapier may have to sweep them past too many faces of terrain."""
        stirred = self._parts.stirred
        others = self._mirror.bodies.values() if len(stirred) > FEW_STIRRED else [part.body for part in stirred]
        moving = [
            body for body in dict.fromkeys(chain(awake, self.waiting, others)) if body and body.simulated and body.parts
        ]
        velocities = {body: vec(linvel) for body in moving if (linvel := body.rigid.linvel).norm() > _FAST}
        pushed, forces, _ = pushes(self._graph.columns(RIGID_BODY), take=False)
        for values, force in zip(pushed, tuples(forces), strict=True):
            if values and (body := self._mirror.body_of(values.node)) and body.simulated:
                gain = glm.dvec3(*force) / (values["mass"] * FIXED_RATE)
                if glm.length(gain) > _FAST:
                    velocities[body] = shortened(vec(body.rigid.linvel) + gain, FASTEST)
        if not velocities:
            return {}
        ways = {body: velocity / FIXED_RATE for body, velocity in velocities.items()}
        area = math.fsum([glm.length2(way) * len(body.parts) for body, way in ways.items()])
        return ways if area / 2 * self._crowding_now().faces_per_area * SWEPT > self._pairs / 2 else {}

    def _crowding_now(self) -> Crowding:
        rolls = self._parts.footprints.rolls()
        if self._crowding is None or self._crowding.rolls is not rolls:
            self._crowding = Crowding(rolls)
        return self._crowding

    def _centres(self) -> Rows:
        """Rapier finds its pairs as a step begins, when a kinematic body has yet to go where its object is."""
        footprints, sweeps = self._parts.footprints, self._mirror.sweeps
        centres = footprints.centres()
        if sweeps:
            centres += footprints.spread({body: start[0] - body.pose[0] for body, start in sweeps.items()})
        return centres

    def _census(self, ways: dict[Body, glm.dvec3]) -> Census:
        footprints = self._parts.footprints
        owners = self._store.owner[footprints.rolls().slots]
        return Census(
            Clumps(footprints, self._centres(), footprints.spread(ways) if ways else None, owners), self._pairs
        )

    def _wanted(self, ways: dict[Body, glm.dvec3]) -> Iterator[tuple[Part, Standing]]:
        """Those that are not to be simply in."""
        footprints = self._parts.footprints
        if footprints.parts:
            standings, kinds = self._census(ways).standings(), list(Standing)
            at = standings.nonzero()[0]
            parts = map(footprints.parts.__getitem__, footprints.rolls().indices[at].tolist())
            yield from zip(parts, map(kinds.__getitem__, standings[at].tolist()), strict=True)

    def _enforce(self, ways: dict[Body, glm.dvec3]) -> None:
        parts, wanted = self._parts, dict(self._wanted(ways))
        due = [
            each
            for each in (dict.fromkeys(parts.unusual, Standing.IN) | wanted).items()
            if each[0].standing is not each[1]
        ]
        if due:
            parts.set_standings(sorted(due, key=lambda each: each[0].handle.index), self._mirror.entities)
            self._mirror.queries_are_stale = self._mirror.displaced.are_many = True
            self._report(wanted)
        bodies = self.waiting | {part.body: None for part, _ in due if part.body}
        for body in sorted(bodies, key=lambda body: body.handle.index):
            self._stop_or_start(body)

    def _stop_or_start(self, body: Body) -> None:
        """With no collider it would fall through the world, so it waits, and keeps its velocity."""
        present = self._mirror.bodies.get(body.handle.index) is body
        waits = present and bool(body.parts) and (body.simulated or body.kind in CAPSULES)
        waits = waits and all(part.standing is Standing.OUT for part in body.parts)
        self.any_switched |= waits != (body in self.waiting)
        if waits and body not in self.waiting:
            self.waiting[body], body.rigid.is_enabled = None, False
            if body.kind in CAPSULES:
                Commands(body.values).show_grounded(False)
        elif not waits and body in self.waiting:
            del self.waiting[body]
            if present:
                body.rigid.is_enabled = True
                body.rigid.wake_up()
                self._mirror.queries_are_stale = self._mirror.displaced.are_many = True

    def _report(self, wanted: dict[Part, Standing]) -> None:
        """Once for each account, until it has no more that give way."""
        owner, first = self._store.owner, dict[tuple[int, Standing], Part]()
        for part, standing in wanted.items():
            if standing is Standing.OUT or (standing is Standing.GHOST and part.body):
                first.setdefault((owner.item(part.node.slot), standing), part)
        for key, part in first.items():
            if key not in self._warned:
                self.warn_of(part.node, _FATES[key[1]])
        self._warned = set(first)
