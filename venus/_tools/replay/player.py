"""Gives a world what a recording has, in place of the player, the jobs and the save folder."""

from collections import defaultdict, deque
from collections.abc import Callable

from msgspec.structs import astuple

from venus._base.errors import Refusal
from venus._tools.replay import values
from venus._tools.replay.container import Stretch
from venus._tools.replay.records import Finished, Frame, Operation, Stored, Unstarted, short_hash
from venus._vm.wire import to_bytes, to_text
from venus._world.world import World


class Player:
    """A game that has strayed from the recording finds no files, and its jobs may never end."""

    def __init__(self, world: World) -> None:
        self._world, self._hub = world, world._hub
        self._attempts = 0
        self.cue(Stretch())
        self._hub.storage = self._hub.runtime.extensions.jobs.tape = self

    def cue(self, stretch: Stretch) -> None:
        """Has its answers ready."""
        self._finished = [each for each in stretch.answers if isinstance(each, Finished)]
        self._unstarted = {each.attempt: each.why for each in stretch.answers if isinstance(each, Unstarted)}
        self._stored: dict[tuple[Operation, bytes], deque[Stored]] = defaultdict(deque)
        for each in stretch.answers:
            if isinstance(each, Stored):
                self._stored[each.operation, each.name].append(each)

    def step(self, frame: Frame) -> None:
        if frame.screen:
            self._world.screen_size = frame.screen
        for fed in frame.input:
            getattr(self._world.input, str(fed.__struct_config__.tag))(*astuple(fed))
        self._world.step(frame.dt)

    def matches(self, digest: bytes) -> bool:
        return short_hash(self._world.hash()) == digest

    def launch(self, start: Callable[[], None]) -> None:
        self._attempts += 1
        if self._attempts in self._unstarted:
            raise Refusal(self._unstarted[self._attempts])

    def arrivals(self, live: dict[int, bytes]) -> dict[int, bytes]:
        finished, self._finished = self._finished, []
        return {each.number: values.to_outcome(each.result, each.error, self._hub.graph.nodes) for each in finished}

    def read(self, name: str) -> bytes | None:
        answer = self._answer("read", name)
        return answer if isinstance(answer, bytes) else None

    def exists(self, name: str) -> bool:
        return self._answer("exists", name) is True

    def write(self, name: str, data: bytes) -> None:
        self._answer("write", name)

    def _answer(self, operation: Operation, name: str) -> bytes | bool | None:
        if not (waiting := self._stored[operation, to_bytes(name)]):
            return None
        stored = waiting.popleft()
        if stored.refusal is not None:
            raise Refusal(to_text(stored.refusal))
        return stored.answer
