"""Opening a world and stepping it, for every command that runs a scene."""

from __future__ import annotations

import io
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext, redirect_stdout
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from venus._base.errors import Refusal
from venus._base.files import read_bytes
from venus._base.project import Project, project_at, root_for
from venus._base.wording import count, printable, printable_lines
from venus._cli import output
from venus._cli.command import CLEAN, NO_SCENE, SCRIPT_FAILED, UNUSABLE, Command, Traced
from venus._features import read_settings
from venus._features.input.file import InputFile, read_input_file
from venus._world.inspector import Inspector
from venus._world.world import World

if TYPE_CHECKING:
    from venus._tools.replay.recorder import Recorder

Intercept = Callable[[str, str, Mapping[str, Any]], bool]


def watch_aloud(world: World) -> None:
    world.subscribe("venus:reloaded", lambda file: print(printable(f"reloaded {file}"), file=sys.stderr))
    world.watch()


class Session:
    """One run of a scene, of a saved game, or as a server's client."""

    def __init__(self, command: SceneCommand, world: World, source: Path, played: InputFile) -> None:
        self.world, self._command, self._source, self._played = world, command, source, played
        self.recorder: Recorder | None = None
        self._started = self._seconds = 0.0
        # Frames are counted here, since a script that loads a save winds the world's number back.
        self._first = self._ran = self._objects = 0
        self._hash: str | None = None

    def start(self, watch: bool, exact_input: bool) -> None:
        """With `exact_input`, the keys that were held in a restored save stay down."""
        if watch and not self.recorder:
            watch_aloud(self.world)
        if self._command.join is not None:
            self.world.subscribe("venus:net_status", self._tell_status)
            self.world.join(self._command.invite(), name=self._command.name)
        elif self._command.restore:
            self._restore(exact_input)
        else:
            with self.recorder.load(self._source) if self.recorder else nullcontext():
                self.world.load_scene(self._source)
        self._first, self._started = self.world.frame, time.perf_counter()

    def goes_on(self, frames: float) -> bool:
        """Raises a Refusal once a client has been refused or lost."""
        net = self.world.net
        if self.world.quit_requested:
            return False
        if net.status == "closed":
            raise Refusal(f"{'disconnected' if net.player else 'cannot join'}: {net.reason}")
        return self._ran < frames or net.status == "joining"

    def feed(self, ran: int, intercept: Intercept | None = None) -> None:
        """What the input file has for the frame after that many. `intercept` says what to keep from the game."""
        for kind, subject, options in self._played.frames.get(self._first + ran + 1, ()):
            if not (intercept and intercept(kind, subject, options)):
                getattr(self.world.input, kind)(subject, **options)

    def step(self, dt: float, intercept: Intercept | None = None) -> None:
        if self.world.net.status == "joining":
            self.world.step(dt)
            self._started = time.perf_counter()
            return
        self.feed(self._ran, intercept)
        (self.recorder or self.world).step(dt)
        self._ran += 1

    def keep(self) -> None:
        """Takes what the flags ask for after the last frame."""
        self._seconds, self._objects = time.perf_counter() - self._started, len(Inspector(self.world).graph.nodes)
        if self._command.hash:
            self._hash = self.world.hash()
        if self._command.save:
            self.world.save(self._command.save)

    def report(self) -> int:
        """Prints the hash and the totals, and gives the exit status."""
        if self._hash:
            print(self._hash)
        sys.stdout.flush()
        errors = Inspector(self.world).journal.error_count
        totals = f"{count(self._objects, 'object')}, {count(errors, 'error')}"
        print(f"ran {count(self._ran, 'frame')} in {self._seconds:.2f} s: {totals}", file=sys.stderr)
        return UNUSABLE if self.recorder and self.recorder.failed else SCRIPT_FAILED if errors else CLEAN

    def _tell_status(self, status: str, reason: str | None = None) -> None:
        if status in ("joined", "reconnecting"):
            line = f"joined as player {self.world.net.player}" if status == "joined" else f"reconnecting: {reason}"
            print(line, file=sys.stderr)

    def _restore(self, exact_input: bool) -> None:
        with ExitStack() as recording:
            # Chunks run before a migration can fail, and a save that is refused leaves nothing on stdout.
            try:
                data = read_bytes(self._source, Inspector(self.world).largest_save)
                if self.recorder:
                    recording.enter_context(self.recorder.load_save(data, exact_input))
                with redirect_stdout(io.StringIO()) as held:
                    Inspector(self.world).load_save(data, exact_input)
            except Refusal as refusal:
                raise Refusal(f"{self._command.restore}: cannot restore: {refusal}") from None
            sys.stdout.write(printable_lines(held.getvalue()) if sys.stdout.isatty() else held.getvalue())


@dataclass
class SceneCommand(Command, Traced):
    scene: Path | None
    frames: int | None
    seed: int
    input: Path | None
    no_jit: bool
    time_limit: float | None
    memory_limit: float | None
    deterministic: bool
    hash: bool
    save: Path | None
    restore: Path | None
    save_dir: Path | None
    record: Path | None
    join: str | None = field(default=None, kw_only=True)
    name: str | None = field(default=None, kw_only=True)

    def invite(self) -> str | Path:
        """The file that `--join` names, or else its text."""
        assert self.join is not None
        return path if os.path.isfile(path := self._locate(Path(self.join))) else self.join

    def _check(self, outputs: Mapping[str, Path | None]) -> None:
        """`outputs` are the command's own, by flag."""
        if self.join is not None:
            for flag, given in {"SCENE": self.scene, "--restore": self.restore, "--record": self.record}.items():
                if given:
                    raise Refusal(f"{flag} cannot go with --join, since the server decides what happens online")
        elif self.name is not None:
            raise Refusal("--name needs --join")
        elif not (self.scene or self.restore):
            self.scene = self._main_scene()
            if not self.scene:
                raise Refusal(f"{NO_SCENE}; or else give a saved game with --restore, or --join")
        if self.save_dir and os.path.lexists(self.save_dir) and not os.path.isdir(self.save_dir):
            raise Refusal(f"--save-dir: {self.save_dir} is not a folder")
        inputs = {"SCENE": self.scene, "--input": self.input, "--restore": self.restore}
        output.check_all(
            {**outputs, "--save": self.save, "--record": self.record},
            {flag: self._locate(path) for flag, path in inputs.items() if path},
        )

    @contextmanager
    def _session(self, cheap_hash: float) -> Iterator[Session]:
        """Its world has the host's extensions, and no scene yet. A frame can spare `cheap_hash` seconds to record."""
        source, root = self._source_and_root()
        flags: dict[str, Any] = {"time": self.time_limit, "memory": self.memory_limit}
        given = {name: value for name, value in flags.items() if value is not None}
        project = Project(root)
        settings = read_settings(project)
        actions = settings.others.get("actions", ())
        played = read_input_file(project, self._locate(self.input), actions) if self.input else InputFile({})
        options = {
            "seed": self.seed,
            "limits": replace(settings.limits, **given),
            "jit": not self.no_jit,
            "trace": self.tracing,
            "deterministic": self.deterministic or bool(self.record),
            "save_dir": self.save_dir and self.save_dir.absolute(),
        }

        # The recording outlasts the world, whose teardown may use the save folder.
        with ExitStack() as after, self._world(root, **options) as world:
            Inspector(world).journal.warnings(played.warnings)
            session = Session(self, world, source, played)
            with ExitStack() as before_teardown:
                if self.record:
                    from venus._tools.replay.recorder import Recorder

                    session.recorder = Recorder(world, self.record, cheap_hash, self.host, self._mod_folders())
                    after.callback(session.recorder.close)
                    before_teardown.callback(session.recorder.end)
                yield session
                session.keep()
            # If Ctrl-C cuts this short, closing the world finishes it.
            Inspector(world).clear_scene()

    def _source_and_root(self) -> tuple[Path, Path]:
        """The scene or the save to start from, and its project."""
        if self.join is not None:
            return Path(), self.root or root_for(Path())
        if not self.scene:
            assert self.restore
            save = self._locate(self.restore)
            return save, self.root or project_at(save.parent) or root_for(Path())
        scene, root = self._locate_scene(self.scene)
        if not os.path.isdir(root):
            raise Refusal(f"{self.scene}: there is no such file")
        return self._locate(self.restore) if self.restore else scene, root
