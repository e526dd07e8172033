"""Remembers a client's latest steps, compares them with the server's, and reruns those after one that differs."""

from collections import deque
from dataclasses import dataclass, field
from itertools import groupby, islice
from typing import Any
from zlib import crc32

from pyglm import glm

from venus._base.clock import Now
from venus._features.network import Network
from venus._features.network.prediction.messages import FieldValue, Outcome
from venus._features.network.prediction.states import State, States, Transform
from venus._features.network.prediction.surroundings import Seat
from venus._features.network.protocol import Malformed
from venus._scene.node import Node
from venus._vm.wire import pack_slots

_REMEMBERED = 240
# In metres, and as the distance between two quaternions. A platform's copy is only so near its own pose.
_SAME_PLACE, _SAME_RIDE, _SAME_TURN = 1e-3, 1e-2, 5e-4
_KEPT_VALUES = 4


@dataclass
class _Step:
    now: Now | None
    """None if no script ran in it."""
    shown: Any
    """Its input."""
    states: dict[Node, State] = field(default_factory=dict)
    """As the next step found each object."""
    nudges: dict[Node, tuple[glm.dvec3, glm.dquat]] = field(default_factory=dict)
    """How `Update` and the like then moved and turned it. They are not rerun, so a rerun adds this."""


@dataclass
class _Known:
    """What the server has said of one object."""

    serial: int = 0
    whole: int = 0
    """The serial of the last outcome whose fields were all to be had."""
    outcome: Outcome | None = None
    """One that is yet to be compared."""
    values: dict[int, deque[bytes]] = field(default_factory=dict)
    """The last few of each field that came by the stream."""
    readings: dict[int, tuple[bytes, bytes | None]] = field(default_factory=dict)
    """A field's last value, and how it then read here: not the same if it refers to an object that has no copy."""

    def agrees(self, place: int, theirs: bytes | None, own: bytes | None) -> bool:
        return theirs == own or self.readings.get(place) == (theirs, own)


class Predictor:
    def __init__(self, network: Network, seat: Seat, player: int) -> None:
        self.player, self._seat = player, seat
        self._graph, self._runtime = network.context.graph, network.context.runtime
        self._seats, self._characters = network.surroundings
        self._states = States(network.context, network.sharing, self._characters)
        self._steps = deque([_Step(None, None)], _REMEMBERED)
        self._newest = 0
        self._known: dict[int, _Known] = {}
        self._before_updates: dict[Node, Transform] = {}
        self._sharing, self._clock = network.sharing, network.context.clock

    def receive(self, outcome: Outcome) -> None:
        if abs(sum(each * each for each in outcome.rotation) - 1) > 1e-3:
            raise Malformed("a rotation that is none")
        if any(abs(glm.length(glm.dvec3(*normal)) - 1) > 1e-2 for normal in outcome.surfaces):
            raise Malformed("a surface that faces no way")
        known = self._known_of(outcome.id)
        is_comparable = outcome.step <= self._newest or not self._clock.running
        if known and is_comparable and outcome.serial > (known.whole if outcome.is_ordered else known.serial):
            for value in outcome.fields:
                if isinstance(value, bytes):
                    self._require_valid(value)
            known.serial, known.outcome = max(known.serial, outcome.serial), outcome

    def receive_field(self, message: FieldValue) -> None:
        self._require_valid(message.value)
        if known := self._known_of(message.id):
            head = self._sharing.by_id[message.id].head
            if message.index <= len(head["sync"]) + len(head["sync_owner"]):
                known.values.setdefault(message.index, deque(maxlen=_KEPT_VALUES)).append(message.value)

    def begin_step(self, now: Now | None) -> None:
        for share in (shares := self._states.predicted(self.player)):
            self._record(share.node, -1)
        self._steps.append(_Step(now, self._seat.shown() if shares else None))
        self._newest += 1

    def begin_updates(self) -> None:
        shares = self._states.predicted(self.player)
        self._before_updates = {share.node: self._states.transform(share.node) for share in shares}

    def end_updates(self) -> None:
        nudges = self._steps[-1].nudges
        for node, before in self._before_updates.items():
            if not node.doomed and (after := self._states.transform(node)) != before:
                shift, turn = nudges.get(node) or (glm.dvec3(), glm.dquat())
                turn = after.rotation * glm.conjugate(before.rotation) * turn
                nudges[node] = shift + after.position - before.position, turn

    def correct(self) -> int:
        """Gives how many objects it has corrected."""
        shares, count = self._states.predicted(self.player), 0
        self._known = {share.id: known for share in shares if (known := self._known.get(share.id))}
        for share in shares:
            if (known := self._known.get(share.id)) and known.outcome and not share.node.doomed:
                outcome, known.outcome = known.outcome, None
                count += self._compare(share.node, known, outcome)
        return count

    def _known_of(self, share_id: int) -> _Known | None:
        share = self._sharing.by_id.get(share_id)
        if share not in self._states.predicted(self.player):
            return None
        return self._known.setdefault(share_id, _Known())

    def _require_valid(self, value: bytes) -> None:
        if not self._sharing.is_valid(value, False):
            raise Malformed("a synced field that cannot be read")

    def _record(self, node: Node, index: int) -> None:
        before = self._steps[index - 1].states.get(node) if len(self._steps) + index > 0 else None
        self._steps[index].states[node] = self._states.read(node, before)

    def _compare(self, node: Node, known: _Known, outcome: Outcome) -> bool:
        """A step from before the object was here, or that is forgotten, goes by the earliest that has it."""
        self._record(node, -1)
        index = max(min(outcome.step - self._newest, 0) - 1, -len(self._steps))
        while node not in self._steps[index].states:
            index += 1
        mine = self._steps[index].states[node]
        x, y, z, w = outcome.rotation
        position, rotation, scale = glm.dvec3(*outcome.position), glm.dquat(w, x, y, z), glm.dvec3(*outcome.scale)
        riding = outcome.riding
        platform = self._states.platform_named(riding.platform, mine.platform) if riding else None
        if riding and platform:
            position = platform.outward(glm.dvec3(*riding.position))
        pairs = enumerate(zip(outcome.fields, mine.fields, strict=False))
        fields = tuple(_value(known, place, given, own) for place, (given, own) in pairs)
        checksums = zip(outcome.fields, fields, strict=False)
        if all(crc32(each or b"") == given for given, each in checksums if isinstance(given, int)):
            known.whole = outcome.serial
        if (
            glm.distance(position, mine.transform.position) <= (_SAME_RIDE if platform else _SAME_PLACE)
            and 1 - abs(glm.dot(rotation, mine.transform.rotation)) <= _SAME_TURN**2 / 2
            and scale == mine.transform.scale
            and outcome.grounded == mine.grounded
            and all(map(known.agrees, range(len(fields)), fields, mine.fields))
        ):
            return False
        surfaces = [glm.dvec3(*normal) for normal in outcome.surfaces]
        state = State(Transform(position, rotation, scale), outcome.grounded, surfaces, platform, fields)
        before = self._states.transform(node).position
        last = len(mine.fields) - 1
        if is_astray := len(fields) > last and not known.agrees(last, fields[last], mine.fields[last]):
            self._runtime.call(b"network.put_states", node.slot, fields[last])
            if node.doomed:
                return True
        self._rewind(node, known, state, index, is_astray)
        self._characters.ease(node, self._states.transform(node).position - before)
        return True

    def _rewind(self, node: Node, known: _Known, state: State, index: int, is_astray: bool) -> None:
        """Unless its machines were astray, each step is rerun in the states that it had."""
        steps = list(islice(self._steps, len(self._steps) + index, None))
        now = self._states.fields(node)[0][-1]
        machines = [now if is_astray or node not in step.states else step.states[node].fields[-1] for step in steps]
        for place, value in enumerate(state.fields):
            if value is not None:
                self._runtime.call(b"network.put_field", node.slot, place + 1, value, phase=False)
        given = state.fields
        steps[0].states[node] = state = state._replace(fields=(*self._states.fields(node)[0][:-1], machines[0]))
        pairs = enumerate(zip(given, state.fields, strict=False))
        known.readings = {place: (theirs, own) for place, (theirs, own) in pairs if theirs}
        self._put(node, state)
        present = self._seat.shown()
        slots = [share.node.slot for share in self._sharing.members(self._sharing.shares[node])]
        try:
            self._runtime.call(b"network.begin_rerun", pack_slots(slots), phase=False)
            with self._seats.stepping():
                stays = [left for _, run in groupby(machines) for left in reversed(range(len(list(run))))]
                for step, states, stay in islice(zip(steps, machines, stays, strict=True), 1, None):
                    state = self._rerun(node, step, state, states, stay)
                    step.states[node] = state = state._replace(fields=(*state.fields[:-1], states))
        finally:
            self._seat.show(present)
            self._runtime.call(b"network.end_rerun")

    def _put(self, node: Node, state: State) -> None:
        """A platform is not rewound, so its rider is rerun where that now is."""
        transform = state.transform
        if then := state.platform:
            position = self._states.platform(then.node).outward(then.inward(transform.position))
            transform = transform._replace(position=position)
        self._states.put_transform(node, transform)
        self._characters.put_footing(node, state.grounded, state.surfaces)

    def _rerun(self, node: Node, step: _Step, before: State, machines: bytes | None, stay: int) -> State:
        """Its `machines` then kept those states for `stay` more steps."""
        runtime, states = self._runtime, self._states
        if step.now and step.shown and self._graph.is_live(node):
            self._seat.show(step.shown)
            runtime.call(b"network.rerun_step", before.fields[-1], machines, stay, *step.now)
            for callback, normal in self._characters.step(node):
                runtime.call(b"network.rerun_callback", callback.encode(), *normal)
        if nudge := step.nudges.get(node):
            position, rotation, scale = states.transform(node)
            states.put_transform(node, Transform(position + nudge[0], glm.normalize(nudge[1] * rotation), scale))
        state, then = states.read(node, before), step.states[node].platform if node in step.states else None
        if not (then and state.platform and then.node is state.platform.node):
            return state
        # It is remembered as it would have been with the platform where that then was.
        position = then.outward(state.platform.inward(state.transform.position))
        if not state.grounded and before.platform and before.platform.node is then.node:
            position -= then.position - before.platform.position
            states.put_transform(node, state.transform._replace(position=state.platform.outward(then.inward(position))))
        return state._replace(transform=state.transform._replace(position=position), platform=then)


def _value(known: _Known, place: int, given: bytes | int | None, own: bytes | None) -> bytes | None:
    """The server's bytes for a field, or the client's `own` if those cannot be sent or have yet to come."""
    if not isinstance(given, int):
        return given or own
    return next((each for each in (own, *known.values.get(place, ())) if each and crc32(each) == given), own)
