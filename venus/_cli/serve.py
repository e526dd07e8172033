"""`venus serve`."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from venus._base.errors import Refusal
from venus._base.wording import printable
from venus._cli import output, terminal
from venus._cli.command import CLEAN, INTERRUPTED, NO_SCENE, SCRIPT_FAILED, Command, Traced
from venus._cli.session import watch_aloud
from venus._world.inspector import Inspector

_DT = 1 / 60


@dataclass
class Serve(Command, Traced):
    scene: Path | None
    bind: str
    port: int | None
    invite: Path | None
    room: Path | None
    watch: bool
    seed: int
    save_dir: Path | None
    no_jit: bool
    company: Callable[[], AbstractContextManager[Callable[[], bool]]] = field(
        default=lambda: nullcontext(lambda: True), kw_only=True
    )
    """Is entered once the invite is out, and gives what says whether to go on."""

    def _run(self) -> int:
        if not (given := self.scene or self._main_scene()):
            raise Refusal(NO_SCENE)
        scene, root = self._locate_scene(given)
        if not os.path.isdir(root):
            raise Refusal(f"{self.scene}: there is no such file")
        output.check_all({"--invite": self.invite, "--room": self.room}, {"SCENE": scene})
        options = {"seed": self.seed, "jit": not self.no_jit, "trace": self.tracing, "save_dir": self.save_dir}
        # The world closes before the signals are let go, so that none cuts the room's last write short.
        with self._world(root, **options) as world, _stop_requests() as stops, world:
            if self.watch:
                watch_aloud(world)
            world.subscribe("venus:player_joined", lambda player, *_: _say(f"player {player} has joined"))
            world.subscribe("venus:player_left", lambda player, *_: _say(f"player {player} has left"))
            invite = world.serve(scene, room=self.room and self.room.absolute(), bind=self.bind, port=self.port)
            _say(invite)
            if self.invite:
                output.write("--invite", self.invite, f"{invite}\n".encode(), private=True)
            with terminal.pace(_DT) as wait, self.company() as goes_on:
                while goes_on() and not (stops or world.quit_requested):
                    world.step(_DT)
                    wait()
            if stops:
                return INTERRUPTED if stops[0] == signal.SIGINT else CLEAN
            return SCRIPT_FAILED if Inspector(world).journal.error_count else CLEAN


@contextmanager
def _stop_requests() -> Iterator[list[int]]:
    """The first waits for the end of the frame, since a room must not hold half of one. A second Ctrl-C does not."""
    stops: list[int] = []

    def note(number: int, _: object) -> None:
        stops.append(number)
        signal.signal(signal.SIGINT, previous[signal.SIGINT])

    previous = {each: signal.getsignal(each) for each in terminal.STOPS}
    for each in terminal.STOPS:
        if previous[each] != signal.SIG_IGN:  # As `nohup` leaves it.
            signal.signal(each, note)
    try:
        yield stops
    finally:
        for each, handler in previous.items():
            signal.signal(each, handler)


def _say(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)
