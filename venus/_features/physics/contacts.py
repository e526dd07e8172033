"""Turns the starts and stops between Rapier's colliders into one contact for each pair of objects."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import rapier3d as rapier
from pyglm import glm

from venus._features.physics.components import STAYS_MARK
from venus._features.physics.events import Events, Kind
from venus._features.physics.records import Body, Part, vec
from venus._scene.node import Node
from venus._scene.store import Store

# Rapier reports shapes from 2 cm apart. They have met once they push on each other or are this close.
TOUCHING = 0.002

# The receiver's part, then the other's.
_Link = tuple[Part, Part]
_Key = tuple[Node, Node, bool, bool]
Velocities = Mapping[Body, rapier.Vec3]


@dataclass(eq=False, slots=True)
class Pair:
    """One object's side of a contact."""

    id: int
    receiver: Node
    other: Node
    trigger: bool
    terrain: bool
    links: dict[_Link, None] = field(default_factory=dict)
    begun: bool = False


class Contacts:
    """A collider that is remade between two steps leaves and comes back unseen."""

    def __init__(self, world: rapier.PhysicsWorld, store: Store, events: Events) -> None:
        self.begun = 0
        """How many contacts scripts know of."""
        self._world, self._store, self._events = world, store, events
        self._collector = world.event_handler = rapier.ChannelEventCollector()  # type: ignore[assignment]
        self.last_id = 0
        self.pairs: dict[_Key, Pair] = {}
        self._links: dict[Part, dict[_Link, Pair]] = {}
        self._collisions: dict[Node, dict[Pair, None]] = {}
        """By each of the two objects."""
        self.unsettled: dict[Pair, None] = {}

    def forget(self, part: Part) -> None:
        if part not in self._links:
            return
        # By id, because a save does not hold the order in which a part's links were made.
        for link, _ in sorted(self._links[part].items(), key=lambda item: item[1].id):
            self._unlink(link)

    def adopt(self, pair: Pair, links: list[_Link]) -> bool:
        """Take in a saved one. Returns False if no step could have made it."""
        key = pair.receiver, pair.other, pair.trigger, pair.terrain
        if key in self.pairs or (pair.receiver is pair.other and not pair.trigger):
            return False
        if any(link[0] is link[1] or _key(link) != key for link in links):
            return False
        self._open(key, pair)
        self.begun += pair.begun
        for link in links:
            self._link(link)
        return True

    def report(
        self,
        parts: Mapping[rapier.ColliderHandle, Part],
        awake: Iterable[Body],
        before: Velocities,
        crossed: Sequence[_Link],
    ) -> None:
        """After a step. `before` has the velocities that the bodies which were awake went into it with."""
        for crossing in crossed:
            for link in (crossing, crossing[::-1]):
                # It crossed in the last step too, and that visit ends before this one begins.
                if (last := self.pairs.get(_key(link))) and last.begun and not last.links:
                    self.unsettled.pop(last, None)
                    self._end(last)
        for event in self._collector.drain_collision_events():
            a, b = parts.get(event.collider1), parts.get(event.collider2)
            if a and b:
                for link in ((a, b), (b, a)):
                    if event.started:
                        self._link(link)
                    else:
                        self._unlink(link)
        for a, b in crossed:
            for link in ((a, b), (b, a)):
                if link not in self._links.get(a, ()):
                    self._link(link)
                    self._unlink(link)

        due, self.unsettled = self.unsettled, {}
        if self._collisions:
            stays = self._store.marks[STAYS_MARK]
            for body in awake:
                for pair in self._collisions.get(body.node, ()):
                    if not pair.begun or stays.item(pair.receiver.slot):
                        due[pair] = None
        for pair in due:
            self._settle(pair, before)

    def _settle(self, pair: Pair, before: Velocities) -> None:
        if pair.trigger and not pair.begun and not (pair.receiver.doomed or pair.other.doomed):
            self._begin(pair)
            self._events.add(Kind.TRIGGER_BEGAN, pair.receiver.slot, pair=pair.id, other=_other(pair))
            if not pair.links:  # It went in and out within the step.
                self.unsettled[pair] = None
        elif not pair.links:
            self._end(pair)
        elif not pair.trigger:
            self._measure(pair, before)

    def _measure(self, pair: Pair, before: Velocities) -> None:
        impulse, best, strongest = 0.0, None, (-1.0, 0.0)
        for link in pair.links:
            contact = self._world.narrow_phase.contact_pair(link[0].handle, link[1].handle)
            if contact is None:
                continue
            impulse += contact.total_impulse_magnitude()
            for manifold in contact.manifolds:
                if points := manifold.points:
                    strength = sum([point.impulse for point in points]), -min([point.dist for point in points])
                    if strength > strongest and manifold.data.num_active_contacts:
                        best, strongest = (link, contact, manifold.data), strength
        if best is None or not (pair.begun or impulse > 0 or -strongest[1] <= TOUCHING):
            return

        (mine, theirs), contact, data = best
        first = contact.collider1 == mine.handle
        # The points move on with their bodies, so those of the one that stays put say best where it happened.
        only_theirs_moves = theirs.body and theirs.body.simulated and not (mine.body and mine.body.simulated)
        side = int(not first if only_theirs_moves else first)
        ends = [data.solver_contact_world_points(each, self._world.rigid_bodies)[side] for each in data.solver_contacts]
        point = sum(map(vec, ends), glm.dvec3()) / len(ends)
        normal = glm.dvec3() - vec(data.normal) if first else vec(data.normal) + 0.0
        velocity = _velocity(theirs.body, before) - _velocity(mine.body, before)
        kind = Kind.COLLISION_MEASURED if pair.begun else Kind.COLLISION_BEGAN
        self._begin(pair)
        self._events.add(kind, pair.receiver.slot, normal, pair.id, _other(pair), point, velocity, impulse)

    def _link(self, link: _Link) -> None:
        mine, theirs = link
        if not mine.reports or (theirs.trigger and not mine.trigger):
            return
        key = _key(link)
        pair = self.pairs.get(key)
        if pair is None:
            self.last_id += 1
            self._open(key, pair := Pair(self.last_id, *key))
        pair.links[link] = self.unsettled[pair] = None
        for part in link:
            self._links.setdefault(part, {})[link] = pair

    def _open(self, key: _Key, pair: Pair) -> None:
        self.pairs[key] = pair
        for node in () if pair.trigger else key[:2]:
            self._collisions.setdefault(node, {})[pair] = None

    def _unlink(self, link: _Link) -> None:
        pair = self._links.get(link[0], {}).get(link)
        if pair:
            del pair.links[link]
            self.unsettled[pair] = None
            for part in link:
                _discard(self._links, part, link)

    def _begin(self, pair: Pair) -> None:
        self.begun += not pair.begun
        pair.begun = True

    def _end(self, pair: Pair) -> None:
        del self.pairs[pair.receiver, pair.other, pair.trigger, pair.terrain]
        for node in () if pair.trigger else (pair.receiver, pair.other):
            _discard(self._collisions, node, pair)
        if pair.begun:
            self.begun -= 1
            self._events.add(Kind.ENDED, pair=pair.id)


def _key(link: _Link) -> _Key:
    mine, theirs = link
    return mine.node if mine.trigger else mine.owner, theirs.owner, mine.trigger, theirs.terrain


def _other(pair: Pair) -> int:
    return 0 if pair.terrain else pair.other.slot


def _velocity(body: Body | None, before: Velocities) -> glm.dvec3:
    if body and not body.simulated:
        return vec(body.rigid.linvel)  # That of its sweep.
    return vec(before[body]) if body and body in before else glm.dvec3()


def _discard(groups: dict[Any, dict[Any, Any]], owner: object, member: object) -> None:
    del groups[owner][member]
    if not groups[owner]:
        del groups[owner]
