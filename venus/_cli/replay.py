"""`venus replay`."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, fields
from pathlib import Path

from venus._base.errors import Refusal, SceneError
from venus._base.files import changes, read_bytes, real_path
from venus._base.limits import Limits
from venus._base.project import project_at
from venus._base.wording import count, printable
from venus._cli.command import CLEAN, Command, Traced
from venus._cli.progress import progress
from venus._tools.replay import container, sources
from venus._tools.replay.container import Recording, Stretch
from venus._tools.replay.player import Player
from venus._tools.replay.recorder import this_platform
from venus._tools.replay.records import HASH_VERSION, Header, Restored
from venus._world.inspector import Inspector
from venus._world.world import World

_DIFFERS = 1
_MOST_MEGABYTES = 4096
_NO_ORDER = "this goes through keys that are tables, functions or vectors, whose order varies; keep them in a list"


@dataclass
class Replay(Command, Traced):
    file: Path
    hash: bool
    no_jit: bool
    _recorded_mods: list[Path] | None = field(default=None, init=False)

    def _run(self) -> int:
        recording = self._read()
        header = recording.header
        with self._recorded_world(recording) as world:
            changed = changes(header.files, sources.survey(Inspector(world), header.start, header.has_models))
            player = Player(world, header)
            with self._blaming_the_file():
                difference = self._load(world, player, recording, bool(changed)) or self._play(world, player, recording)
            digest = world.hash() if self.hash else None
            doubts = Inspector(world).ask("replaying.doubts") if difference else ()
            player.cue(Stretch() if difference else recording.teardown or Stretch())
        if digest:
            print(digest)

        compared = header.hash_version == HASH_VERSION
        verdict = "every hash matches" if compared else "not compared"
        _say(
            f"{self.file}: {difference}"
            if difference
            else f"replayed {count(len(recording.frames), 'frame')}: {verdict}"
        )
        if changed:
            _say("since it was recorded:", *(f"  {change}" for change in changed))
        elif doubts:
            _say("no file has changed since it was recorded", *(f"{place}: {_NO_ORDER}" for place in doubts))
        elif difference and header.platform != this_platform():
            _say(f"no file has changed since it was recorded; only on {header.platform} is it sure to replay exactly")
        elif difference:
            _say("no file has changed since it was recorded; look to the host's functions, or to a time limit")
        return _DIFFERS if difference else CLEAN

    def _read(self) -> Recording:
        with self._blaming_the_file():
            return container.read(read_bytes(self._locate(self.file), _MOST_MEGABYTES))

    def _recorded_world(self, recording: Recording) -> AbstractContextManager[World]:
        header = recording.header
        with self._blaming_the_file():
            known = header.limits.keys() & {each.name for each in fields(Limits)}
            limits = Limits(**{name: header.limits[name] for name in known})  # type: ignore[arg-type]
        root = real_path(self.root or _find_root(self._locate(self.file), header))
        self._recorded_mods = None if header.mods is None else [root / each for each in header.mods]
        for note in self._notes(recording):
            _say(f"{self.file}: {note}")
        options = {"seed": int(header.seed), "limits": limits, "jit": not self.no_jit, "trace": self.tracing}
        return self._world(root, deterministic=True, **options)

    @staticmethod
    def _start(world: World, header: Header) -> None:
        if isinstance(header.start, Restored):
            Inspector(world).load_save(header.start.save, header.start.exact_input)
        else:
            world.load_scene(header.start)

    def _mod_folders(self) -> list[Path] | None:
        return super()._mod_folders() or self._recorded_mods

    def _notes(self, recording: Recording) -> Iterator[str]:
        header = recording.header
        if not recording.teardown:
            yield f"it was cut short, so it replays as far as it goes: {count(len(recording.frames), 'frame')}"
        if header.hash_version != HASH_VERSION:
            yield "the Venus that recorded it hashed in another way, so it replays without comparing"
        # A recording may be a stranger's, so it never gets to choose Python code to run.
        if header.host and header.host != self.host:
            yield f"it was recorded with --host {header.host}, and needs the same functions"
        if header.platform != this_platform():
            yield f"it was recorded on {header.platform}, whose arithmetic may differ from that of {this_platform()}"

    def _load(self, world: World, player: Player, recording: Recording, edited: bool) -> str | None:
        """Gives the difference, if an edit keeps the game from starting."""
        header = recording.header
        world.screen_size = header.screen
        player.cue(recording.load)
        try:
            self._start(world, header)
        except (SceneError, Refusal) as error:
            if not edited:
                raise Refusal(str(error)) from None
            _say(*str(error).splitlines())
            return "frame 0 differs: the game no longer loads"
        return None

    def _play(self, world: World, player: Player, recording: Recording) -> str | None:
        """Gives the first difference."""
        compared = recording.header.hash_version == HASH_VERSION
        unchecked = world.frame
        with progress(len(recording.frames), not self.tracing) as advance:
            for number, (frame, stretch) in enumerate([(None, recording.load), *recording.frames], world.frame):
                if frame:
                    if compared and world.quit_requested:
                        return f"frame {number - 1} differs: the game quits, and the recording goes on"
                    player.cue(stretch)
                    player.step(frame)
                    advance()
                if compared and stretch.digest is not None:
                    if not player.matches(stretch.digest):
                        spread = f"; the cause is in frames {unchecked} to {number}" * (unchecked < number)
                        return f"frame {number} is the first whose hash differs{spread}"
                    unchecked = number + 1
        return None

    @contextmanager
    def _blaming_the_file(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            raise Refusal(f"{self.file}: cannot replay: {refusal}") from None


def _find_root(file: Path, header: Header) -> Path:
    """Of the project that holds it, the current one and the one that it was made in, the first that has its files."""
    places = project_at(file.parent), project_at(Path()), file.parent / header.root, Path()

    def likeness(root: Path) -> float:
        return min(sum(os.path.lexists(root / name) for name in header.files), len(header.files) * 0.6)

    return max(filter(None, places), key=lambda root: (os.path.isdir(root), likeness(root)))


def _say(*lines: str) -> None:
    sys.stdout.flush()
    print(*map(printable, lines), sep="\n", file=sys.stderr)
