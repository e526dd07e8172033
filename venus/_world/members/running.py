"""The scene, the clock and the frames."""

from __future__ import annotations

import math
import os
from pathlib import Path

from venus._base.clock import FASTEST, Pace
from venus._base.limits import LONGEST_FRAME
from venus._world.members.base import Members, checked_number


class RunningMembers(Members):
    @property
    def frame(self) -> int:
        return self._engine.game.clock.frame

    @property
    def time(self) -> float:
        return self._engine.game.clock.time

    @property
    def paused(self) -> bool:
        """As `Time.SetPaused`: the 3D world stands still, and the UI goes on."""
        return bool(self._engine.game.clock.pace.paused)

    @paused.setter
    def paused(self, paused: bool) -> None:
        if paused not in (True, False):
            raise TypeError(f"paused must be True or False, got {paused!r}")
        self._pace().paused = bool(paused)

    @property
    def time_scale(self) -> float:
        """How fast game time runs, from 0 to 100."""
        return float(self._engine.game.clock.pace.scale)

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        if not 0 <= checked_number(scale, "time_scale") <= FASTEST:
            raise ValueError(f"time_scale must be from 0 to {FASTEST}, got {scale!r}")
        self._pace().scale = float(scale)

    @property
    def quit_requested(self) -> bool:
        """Whether a script has called `Application.Quit()`."""
        return self._engine.game.runtime.quit_requests > 0

    def load_scene(self, path: str | os.PathLike[str]) -> None:
        """Replace all but the kept objects with those of a scene, given by its path or as "id:name".

        If that raises SceneError, nothing has changed.
        """
        self._require_idle("load a scene")
        game = self._engine.game
        if game.context.stage.is_led:
            raise RuntimeError("a client cannot load a scene, since it follows the server's")
        game.loader.load(Path(path), game.editor.open if game.context.options.edit else lambda _: None)

    def step(self, dt: float = 1 / 60, frames: int = 1) -> None:
        """Run frames of `dt` seconds each, stopping after one in which a script asks to quit. Edit mode runs none."""
        self._require_idle("step")
        if not (math.isfinite(dt) and 0 <= dt <= LONGEST_FRAME):
            raise ValueError(f"dt must be from 0 to {LONGEST_FRAME:g} seconds, got {dt!r}")
        if frames < 0:
            raise ValueError(f"frames cannot be negative, got {frames!r}")
        engine = self._engine
        engine.game.loader.start_mods()
        quits = engine.game.runtime.quit_requests
        for _ in range(0 if engine.options.edit else frames):
            engine.step(float(dt))
            if engine.game.runtime.quit_requests != quits:
                break

    def reload(self, script: str) -> bool:
        """Read a script's file again, keeping every `self`. If the edit does not take, `errors` says why."""
        self._require_idle("reload")
        if not isinstance(script, str):
            raise TypeError(f"reload takes a script's name, got {script!r}")
        if (engine := self._engine).options.edit:
            return False
        return engine.game.reloader.reload(script) | engine.take_mended()

    def watch(self) -> None:
        """From now on, each frame begins by taking in the scripts, prefabs and scene that have been saved."""
        self._require_open()
        self._engine.game.reloader.watch()

    def _pace(self) -> Pace:
        self._require_open()
        if (pace := self._engine.game.clock.pace).is_led:
            raise RuntimeError("a client cannot pause or scale time, since it follows the server's")
        self._engine.home.changes += 1
        return pace
