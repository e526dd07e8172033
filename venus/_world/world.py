"""The World: all that a host can do. Most of it is in `members/`."""

from __future__ import annotations

import io
import operator
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Literal, Self, TextIO

from venus._base.accounts import Accounts
from venus._base.errors import ScriptError
from venus._base.journal import Journal
from venus._base.limits import Limits
from venus._base.project import Project
from venus._features import all_callbacks, built_in_components, mod_setting_readers, read_settings
from venus._features.input import Devices
from venus._features.input.feed import Input
from venus._mods.discovery import discover
from venus._mods.mod import Mod
from venus._mods.overlays import find_overlays, ignored_overlays
from venus._vm.data_chunk import data_chunk
from venus._vm.options import Options
from venus._world.engine import Engine
from venus._world.members.measuring import MeasuringMembers
from venus._world.members.multiplayer import MultiplayerMembers
from venus._world.members.objects import ObjectMembers
from venus._world.members.presenting import PresentingMembers
from venus._world.members.running import RunningMembers
from venus._world.members.saves import SavingMembers
from venus._world.members.scene_editing import EditingMembers
from venus._world.members.scripting import ScriptingMembers
from venus._world.net import Net
from venus._yaml.data import DataModules


class World(
    ObjectMembers,
    RunningMembers,
    ScriptingMembers,
    PresentingMembers,
    MeasuringMembers,
    SavingMembers,
    EditingMembers,
    MultiplayerMembers,
):
    """One running game: its objects, its scripts and its clock. Use it from one thread at a time."""

    def __init__(
        self,
        root: str | os.PathLike[str] = ".",
        *,
        mode: Literal["play", "edit"] = "play",
        seed: int = 0,
        limits: Limits | None = None,
        mods: Iterable[str | os.PathLike[str]] | None = None,
        save_dir: str | os.PathLike[str] | None = None,
        deterministic: bool = False,
        jit: bool = True,
        trace: bool | str = False,
        output: TextIO | None = None,
    ) -> None:
        """`limits` replaces those of `venus.yaml`, and `mods` what is in `mods/`. Edit mode runs no script.

        `save_dir` is where scripts keep save slots and settings, in place of the project's `saves/`.
        `output` is where they print, in place of `sys.stdout`.

        Raises SceneError if `venus.yaml` is invalid. A mod that cannot load is only skipped.
        """
        if not Path(root).is_dir():
            raise NotADirectoryError(f"the project folder {os.fspath(root)!r} does not exist")
        if not isinstance(limits, Limits | None):
            raise TypeError(f"limits must be a venus.Limits, got {limits!r}")
        if isinstance(mods, str | bytes | os.PathLike):
            raise TypeError(f"mods must be a list of folders, got {mods!r}")
        if mode not in ("play", "edit"):
            raise ValueError(f'mode must be "play" or "edit", got {mode!r}')
        if output is not None and (
            isinstance(output, io.RawIOBase | io.BufferedIOBase) or not hasattr(output, "write")
        ):
            raise TypeError(f"output must be a stream that takes text, got {output!r}")
        project = Project(Path(root))
        settings = read_settings(project)
        journal = Journal(project)
        journal.warnings(settings.warnings)
        found, settings = discover(project, mods, settings, limits or settings.limits, mod_setting_readers())
        project.settings = settings.others
        for mod in found:
            if mod.loaded:
                journal.warnings(mod.problems)
            else:
                journal.skipped(mod.id, mod.problems)
        options = Options(
            project,
            Accounts(list(project.folders)),
            limits or settings.limits,
            built_in_components(),
            all_callbacks(),
            project.root / "saves" if save_dir is None else Path(save_dir).absolute(),
            operator.index(seed),
            bool(jit),
            trace if isinstance(trace, str) else bool(trace),
            mode == "edit",
            bool(deterministic),
            DataModules(project, limits or settings.limits, data_chunk, journal.warnings),
            output,
        )
        project.overlays = find_overlays(project)
        journal.warnings(project.overlays.strays.values())
        options.data.check_patches()
        engine = self._engine = Engine(options, settings, found, journal)
        self._input = Input(lambda: engine.game.feature(Devices))
        self._net = Net(engine)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def errors(self) -> list[ScriptError]:
        """The latest script errors, oldest first. The list is yours to clear."""
        return self._engine.journal.errors

    @property
    def mods(self) -> list[Mod]:
        """Those that loaded, in starting order, then those that were skipped. Patches are checked as mods start."""
        ignored = self._engine.game.context.library.ignored_patches()
        others = ignored_overlays(self._engine.options.project, self._engine.options.data)
        return [
            replace(mod, problems=(*mod.problems, *ignored.get(mod.id, ()), *others[mod.id])) if mod.loaded else mod
            for mod in self._engine.mods
        ]

    @property
    def limits(self) -> Limits:
        return self._engine.options.limits

    @property
    def input(self) -> Input:
        return self._input

    def close(self) -> None:
        """Tear every object down and free the world. Closing twice is harmless."""
        if not self._engine.home.closed:
            self._require_idle("close")
            self._engine.close()
