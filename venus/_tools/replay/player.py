"""Gives a world what a recording has, in place of the player, the jobs and the save folder."""

from collections import defaultdict, deque
from collections.abc import Callable
from typing import cast

from msgspec.structs import astuple

from venus._base.errors import Refusal
from venus._base.outside import Answer, Outside
from venus._features.hosting.jobs import LAUNCH
from venus._features.storage import SaveFolder
from venus._tools.replay import values
from venus._tools.replay.container import Stretch
from venus._tools.replay.records import Finished, Frame, Header, Stored, Unstarted, short_hash
from venus._vm.wire import to_bytes, to_text
from venus._world.inspector import Inspector
from venus._world.world import World


def feed(world: World, frame: Frame) -> None:
    if frame.screen:
        world.screen_size = frame.screen
    for fed in frame.input:
        getattr(world.input, str(fed.__struct_config__.tag))(*astuple(fed))


class Player(Outside):
    """A game that has strayed from the recording finds no files, and its jobs may never end."""

    def __init__(self, world: World, header: Header) -> None:
        self._world, self._inspector = world, Inspector(world)
        if header.shared_slots:
            self._inspector.feature(SaveFolder).owners.trusted.update(self._inspector.project.folders)
        self._attempts = 0
        self.cue(Stretch())
        self._inspector.route_outside(self)

    def cue(self, stretch: Stretch) -> None:
        """Has its answers ready."""
        self._finished = [each for each in stretch.answers if isinstance(each, Finished)]
        self._unstarted = {each.attempt: each.why for each in stretch.answers if isinstance(each, Unstarted)}
        self._stored: dict[tuple[str, bytes], deque[Stored]] = defaultdict(deque)
        for each in stretch.answers:
            if isinstance(each, Stored):
                self._stored[each.topic, each.name].append(each)

    def step(self, frame: Frame) -> None:
        feed(self._world, frame)
        self._world.step(frame.dt)

    def matches(self, digest: bytes) -> bool:
        return short_hash(self._world.hash()) == digest

    def arrivals(self, live: dict[int, bytes]) -> dict[int, bytes]:
        finished, self._finished = self._finished, []
        nodes = self._inspector.graph.nodes
        return {each.number: values.to_outcome(each.result, each.error, nodes) for each in finished}

    def ask(self, topic: str, fetch: Callable[..., Answer], subject: str, *more: object) -> Answer:
        answer = None
        if topic == LAUNCH:
            self._attempts += 1
            if self._attempts in self._unstarted:
                raise Refusal(self._unstarted[self._attempts])
        elif waiting := self._stored[topic, to_bytes(subject)]:
            stored = waiting.popleft()
            if stored.refusal is not None:
                raise Refusal(to_text(stored.refusal))
            answer = stored.answer
        return cast(Answer, answer)
