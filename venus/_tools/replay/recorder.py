"""Writes down all that reaches a world from outside, as it happens."""

import math
import platform
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import BinaryIO

from venus._base.errors import Refusal
from venus._base.outside import Answer, Outside
from venus._base.wording import printable
from venus._features.hosting.jobs import LAUNCH
from venus._tools.replay import records, sources, values
from venus._tools.replay.container import Writer
from venus._vm.cpu_clock import start_timing
from venus._vm.wire import to_bytes
from venus._world.inspector import Inspector
from venus._world.world import World

# A hash is judged by the best of so many, since any one may pay for a collection or for compiling.
_SAMPLES = 3
# The first hashes all pay for compiling, so none is judged until they have taken so many seconds.
_WARM_UP = 0.25
# A costly hash is a hitch, so on average it gets only this part of what a cheap one may take.
_SHARE = 1 / 4


def this_platform() -> str:
    return f"{sys.platform} {platform.machine()}"


class Recorder(Outside):
    """The file is left alone until the scene has loaded."""

    def __init__(self, world: World, path: Path, cheap: float, host: str | None, mods: Sequence[Path] | None) -> None:
        """Every frame is hashed while that takes no more than `cheap` seconds."""
        self.failed = False
        self._world, self._path, self._cheap, self._host, self._mods = world, path, cheap, host, mods
        self._file: BinaryIO | None = None
        self._writer: Writer | None = None
        self._early: list[records.Header | records.Record] = []
        self._fed: list[records.Fed] = []
        self._screen = world.screen_size
        self._inside = False
        self._attempts = self._unhashed = 0
        self._costs: deque[float] = deque(maxlen=_SAMPLES)
        self._spent = 0.0
        self._inspector = Inspector(world)
        self._inspector.route_outside(self)

    @contextmanager
    def load(self, source: Path | records.Restored) -> Iterator[None]:
        """Around the loading of a scene, or the restoring of a save."""
        options = self._inspector.options
        root = options.project.root
        start = source if isinstance(source, records.Restored) else sources.relative(root / source, root)
        self._write(
            records.Header(
                hash_version=records.HASH_VERSION,
                platform=this_platform(),
                root=sources.relative(root, self._path.resolve().parent),
                seed=str(options.seed),
                limits=asdict(options.limits),
                mods=None if self._mods is None else [sources.relative(each, root) for each in self._mods],
                host=self._host,
                screen=self._world.screen_size,
                start=start,
                files=sources.survey(self._inspector, start),
                has_models=True,
                shared_slots=False,
            )
        )
        with self._running():
            yield
        try:
            self._file = self._path.open("wb")
        except OSError as error:
            raise Refusal(f"--record: cannot write {self._path}: {error.strerror}") from None
        self._writer = Writer(self._file)
        while self._early:
            self._write(self._early.pop(0))
        self._hash()

    def load_save(self, data: bytes, exact_input: bool) -> AbstractContextManager[None]:
        return self.load(records.Restored(data, exact_input))

    def step(self, dt: float) -> None:
        fed, self._fed, screen = self._fed, [], self._world.screen_size
        with self._running():
            self._write(records.Frame(dt, fed, None if screen == self._screen else screen))
            self._world.step(dt)
        self._unhashed += 1
        cost = min(self._costs) if len(self._costs) == _SAMPLES and self._spent >= _WARM_UP else 0
        if cost <= self._cheap or self._unhashed >= math.ceil(cost / (self._cheap * _SHARE)):
            self._hash()

    def end(self) -> None:
        """Before the teardown. A frame that Ctrl-C cut short gets no hash, since a replay runs the whole of it."""
        if self._unhashed and not self._inside:
            self._world.screen_size = self._screen  # No frame has seen a later size.
            self._hash()
        self._write(records.End())

    def close(self) -> None:
        if self._file:
            with suppress(OSError):  # Only what a failed write left behind is unflushed.
                self._file.close()

    def arrivals(self, live: dict[int, bytes]) -> dict[int, bytes]:
        for number, outcome in live.items():
            self._write(records.Finished(number, *values.from_outcome(outcome)))
        return live

    def ask(self, topic: str, fetch: Callable[..., Answer], subject: str, *more: object) -> Answer:
        self._attempts += topic == LAUNCH
        try:
            answer = fetch(subject, *more)
        except Refusal as refusal:
            failed = records.Stored(topic, to_bytes(subject), None, to_bytes(str(refusal)))
            self._write(records.Unstarted(self._attempts, str(refusal)) if topic == LAUNCH else failed)
            raise
        if topic != LAUNCH:
            self._write(records.Stored(topic, to_bytes(subject), answer))
        return answer

    def fed(self, call: str, *arguments: object) -> None:
        # What an exposed function or a listener feeds, it feeds again in a replay.
        if not self._inside:
            self._fed.append(records.FED[call](*arguments))

    @contextmanager
    def _running(self) -> Iterator[None]:
        self._inside = True
        yield
        self._inside, self._screen = False, self._world.screen_size

    def _hash(self) -> None:
        if self.failed:
            return
        worked = start_timing()
        digest = records.short_hash(self._world.hash())
        self._costs.append(worked())
        self._spent += self._costs[-1]
        self._unhashed = 0
        self._write(records.Hash(digest))

    def _write(self, record: records.Header | records.Record) -> None:
        if not self._writer:
            self._early.append(record)
        elif not self.failed:
            try:
                self._writer.write(record)
            except OSError as error:  # A full disk ends the recording, and not the game.
                self.failed = True
                message = f"--record: cannot write {self._path}: {error.strerror}; the recording ends here"
                print(printable(message), file=sys.stderr)
