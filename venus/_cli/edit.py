"""`venus edit`, and the `venus play` that its Play button starts."""

import itertools
import math
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from venus._base.distribution import missing_extra
from venus._base.errors import Refusal, SceneError
from venus._base.files import real_path
from venus._base.project import root_for
from venus._base.wording import printable
from venus._cli import output
from venus._cli.command import CLEAN, UNUSABLE, Command
from venus._cli.play import PICTURES, Play
from venus._world.inspector import Inspector
from venus._world.world import World

_SIZE = 1440, 860
_SHORTEST_FRAME = 1 / 120
"""For a driver that ignores vertical sync."""
_LEAST_FRAMES = 2
"""ImGui measures a panel in one frame, and shows it in the next."""


@dataclass
class Edit(Command):
    scene: Path | None
    frames: int | None
    size: tuple[int, int] | None
    screenshot: Path | None

    def _run(self) -> int:
        with suppress(SceneError):  # The editor is where a main scene that is missing gets made.
            self.scene = self.scene or self._main_scene()
        scene, root = self._locate_scene(self.scene) if self.scene else (None, self.root or root_for(Path()))
        output.check_all({"--screenshot": self.screenshot}, {"SCENE": scene} if scene else {})
        try:
            from venus._editor import window
            from venus._editor.document import Document
        except (ImportError, OSError) as error:
            raise Refusal(missing_extra("venus edit", "edit", error)) from None

        def launcher(scene: Path, content: Path, saves: Path) -> list[str]:
            flags = [f"--root={root}", f"--unsaved={content}", f"--save-dir={saves}"]
            flags += [f"--mod={each}" for each in self._mod_folders() or ()] + [f"--host={self.host}"] * bool(self.host)
            return [sys.executable, "-P", "-m", "venus", "play", *flags, str(scene)]

        with window.listening() as log, self._world(root, mode="edit") as world:
            document, scenes = Document(world, real_path(root)), world.editing.files("scenes")
            if scene := scene or scenes.get("main") or next(iter(scenes.values()), None):
                document.open(scene)
            if document.problems and not any(each.line for each in document.problems):
                return UNUSABLE  # There is no such file, so nothing to mend.
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            try:
                with window.opened(document, log, launcher, self.size or _SIZE, live=self.frames is None) as shown:
                    for _ in _paced(math.inf if self.frames is None else max(self.frames, _LEAST_FRAMES)):
                        if not shown.frame():
                            break
                    if self.screenshot:
                        picture = shown.screenshot(PICTURES.get(self.screenshot.suffix.lower(), "PNG"))
                        output.write("--screenshot", self.screenshot, picture)
            except BaseException:
                if rescued := document.rescue():
                    print(printable(f"the edits that were not saved are in {rescued}"), file=sys.stderr)
                raise
            return UNUSABLE if document.problems else CLEAN


@dataclass
class PlayUnsaved(Play):
    unsaved: Path
    """The file that holds what the editor has for the scene."""

    @contextmanager
    def _world(self, root: Path | None = None, **options: Any) -> Iterator[World]:
        with super()._world(root, **options) as world:
            if not self.scene:
                raise Refusal("--unsaved needs the SCENE that it stands for")
            Inspector(world).library.stand_in(self._locate(self.scene), self.unsaved.read_bytes())
            yield world


def _paced(frames: float) -> Iterator[None]:
    shortest = _SHORTEST_FRAME if frames == math.inf else 1 / 60
    for _ in itertools.takewhile(lambda frame: frame < frames, itertools.count()):
        began = time.perf_counter()
        yield
        time.sleep(max(began + shortest - time.perf_counter(), 0))
