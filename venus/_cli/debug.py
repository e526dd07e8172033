"""`venus debug`."""

import os
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from venus._base.errors import Refusal, SceneError
from venus._base.files import changes
from venus._cli import terminal
from venus._cli.command import CLEAN, INTERRUPTED, SCRIPT_FAILED, UNUSABLE
from venus._cli.play import FIXED_DT, free_frames, open_window
from venus._cli.replay import Replay
from venus._cli.session import SceneCommand
from venus._tools.debug.adapter import Adapter
from venus._tools.debug.arguments import Launch
from venus._tools.debug.connection import Connection, Ended, Output, take_over_stdio
from venus._tools.debug.timeline import Timeline
from venus._tools.replay import sources
from venus._tools.replay.container import Stretch
from venus._tools.replay.player import Player, feed
from venus._tools.replay.records import HASH_VERSION
from venus._world.world import World

if TYPE_CHECKING:
    from venus._play.window import Window

Work = float | Callable[[], None] | None
# The part of its time that a replay may spend on comparing hashes.
_HASH_SHARE = 1 / 10


def serve() -> int:
    terminal.prepare()
    connection, outputs = take_over_stdio()
    adapter = Adapter(connection)
    with suppress(Ended):
        status = _launch(connection, adapter, outputs)
        for each in outputs:
            each.flush()
        connection.announce("exited", exitCode=status)
        connection.announce("terminated")
        adapter.serve_to_the_end()
    return CLEAN


def _launch(connection: Connection, adapter: Adapter, outputs: list[Output]) -> int:
    """Gives the status that `venus run` would."""
    request, is_answered = adapter.await_launch(), False
    try:
        launch = request.read(Launch)
        with ExitStack() as stack:
            program = _Program(launch, connection, adapter, stack)
            for each in outputs:
                each.is_muted = program.timeline.is_muted
            connection.respond(request)
            is_answered = True
            adapter.run(program.timeline, program, launch)
            return SCRIPT_FAILED if program.timeline.inspector.journal.error_count else CLEAN
    except Ended:
        return CLEAN
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        is_expected = isinstance(error, SceneError | Refusal | ImportError | OSError)
        message = str(error) if is_expected else traceback.format_exc()
        connection.announce("output", category="stderr", output=message + "\n")
        if not is_answered:
            connection.refuse(request, message, is_shown=True)
        return UNUSABLE


@dataclass
class _Debugged:
    """Makes a command's world one that the debugger can go back in."""

    adopt: Callable[[World], None] = field(kw_only=True)

    def _prepare(self, world: World) -> None:
        self.adopt(world)
        super()._prepare(world)  # type: ignore[misc]

    def _run(self) -> int:
        raise NotImplementedError


@dataclass
class _Scene(_Debugged, SceneCommand):
    @contextmanager
    def opened(self, program: "_Program") -> Iterator[Callable[[int], Work]]:
        self._check({})
        with self._session(0) as session:
            world, ends, source = session.world, list[int](), self._source_and_root()[0]
            if source.is_absolute() and not program.timeline.inspector.project.files.exists(source):
                raise Refusal(f"{self.restore or self.scene}: there is no such file")

            def turn(number: int) -> Work:
                if number == 0:
                    return lambda: session.start(watch=False, exact_input=bool(self.input) or not program.window)
                if ends and number > ends[-1]:
                    return None
                dt = program.wait(self.frames is None)
                if (self.frames is not None and number > self.frames) or world.quit_requested or not program.listen():
                    ends.append(number)
                    return program.timeline.inspector.clear_scene
                ends.clear()
                session.feed(number - 1)
                return dt

            yield turn


@dataclass
class _Recording(_Debugged, Replay):
    @contextmanager
    def opened(self, program: "_Program", frames: int | None) -> Iterator[Callable[[int], Work]]:
        recording = self._read()
        header, played = recording.header, recording.frames[:frames]
        with self._recorded_world(recording) as world:
            timeline = program.timeline
            files = sources.survey(timeline.inspector, header.start, header.has_models)
            for change in changes(header.files, files):
                print(f"since it was recorded: {change}", file=sys.stderr)
            player = timeline.tape.source = Player(world, header)
            world.screen_size = header.screen
            next_check = 0.0 if header.hash_version == HASH_VERSION else float("inf")

            def compare(number: int) -> None:
                nonlocal next_check
                digest = (played[number - 1][1] if number else recording.load).digest
                if digest and (began := time.perf_counter()) >= next_check and not timeline.floor:
                    if player.matches(digest):
                        next_check = began + (time.perf_counter() - began) / _HASH_SHARE
                    else:
                        print(f"the game differs from its recording by frame {world.frame}", file=sys.stderr)
                        next_check = float("inf")

            def turn(number: int) -> Work:
                if number > len(played) + 1:
                    return None
                if number == 0:
                    player.cue(recording.load)
                    return lambda: self._start(world, header)
                compare(number - 1)
                if number > len(played):
                    player.cue(recording.teardown or Stretch())
                    return timeline.inspector.clear_scene
                frame, stretch = played[number - 1]
                program.let_pass(frame.dt)
                player.cue(stretch)
                feed(world, frame)
                return frame.dt

            yield turn


class _Program:
    """The game that a `launch` asks for, and its window."""

    timeline: Timeline

    def __init__(self, launch: Launch, connection: Connection, adapter: Adapter, stack: ExitStack) -> None:
        self._connection, self._frames = connection, free_frames()
        self.window: Window | None = None
        self._due = self._idled = 0.0
        if launch.replay and (launch.scene or launch.restore or launch.input):
            raise Refusal('a "replay" has its own scene and input; leave out "scene", "restore" and "input"')
        if not (launch.replay or launch.scene or launch.restore):
            raise Refusal('give a "scene" to run, a saved game to "restore", or a recording to "replay"')
        if launch.cwd:
            if not os.path.isdir(launch.cwd):
                raise Refusal(f'"cwd": there is no folder {launch.cwd}')
            os.chdir(launch.cwd)

        def adopt(world: World) -> None:
            self.timeline = Timeline(world, adapter.breakpoints)

        given: dict[str, Any] = {"root": _path(launch.root), "mod": tuple(map(Path, launch.mods)), "host": launch.host}
        given |= {"adopt": adopt, "hash": False, "trace": False, "no_jit": False}
        if launch.replay:
            self.turn = stack.enter_context(_Recording(file=Path(launch.replay), **given).opened(self, launch.frames))
        else:
            given |= dict.fromkeys(("time_limit", "memory_limit", "save", "save_dir", "record"))
            given |= {name: _path(getattr(launch, name)) for name in ("scene", "input", "restore")}
            scene = _Scene(frames=launch.frames, seed=launch.seed, deterministic=True, **given)
            self.turn = stack.enter_context(scene.opened(self))
        if launch.window:
            name = Path(launch.scene or launch.replay or launch.restore or "").stem
            is_live = launch.frames is None and not launch.replay
            self.window = stack.enter_context(open_window(self.timeline.world, name, None, is_live, recording=True))
            self.window.keep_pictures()

    def wait(self, is_endless: bool) -> float:
        """Until the next frame is due, if anyone is following. Gives its seconds."""
        if self.window and is_endless:
            return next(self._frames)[0]
        if self.window or is_endless:
            self._pace(FIXED_DT)
        return FIXED_DT

    def listen(self) -> bool:
        return not self.window or self.window.listen()

    def let_pass(self, seconds: float) -> None:
        """For a frame whose input is not the window's."""
        if self.window:
            self.window.keep_sounding()
            self._pace(seconds)
            self.idle()

    def show(self, seconds: float | None) -> None:
        if self.window:
            self.window.draw()
            self.window.show()
        if seconds:
            self.let_pass(seconds)

    def idle(self) -> None:
        if self._connection.is_ending and self.timeline.tape.is_past:
            raise Ended
        if self.window and (now := time.perf_counter()) - self._idled > FIXED_DT:
            self._idled = now
            if not self.window.idle():
                raise Ended

    def _pace(self, seconds: float) -> None:
        now = time.perf_counter()
        self._due = max(self._due + seconds, now)
        time.sleep(self._due - now)


def _path(given: str | None) -> Path | None:
    return Path(given) if given else None
