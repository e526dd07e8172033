"""The World: all that a host can do."""

from __future__ import annotations

import math
import operator
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar

from venus._base.assets import find_asset
from venus._base.errors import ScriptError
from venus._base.journal import Journal
from venus._base.limits import LONGEST_FRAME, Limits
from venus._base.project import Project
from venus._features.events.subscriptions import Subscription
from venus._features.input.feed import Input
from venus._features.storage.folder import Folder
from venus._features.storage.serving import serve_slots
from venus._mods.discovery import discover
from venus._mods.mod import Mod
from venus._scene import components
from venus._vm.runtime import Options
from venus._world.drawing.data import CameraView, Query, UIItem, VoxelChunk
from venus._world.engine import Hub
from venus._world.handles import GameObject, UIObject, parent_node
from venus._world.records import AudioEvent, Caller, ProfileRow
from venus._yaml.settings import read_settings

if TYPE_CHECKING:
    from venus._world.saving.saver import Saver

_Function = TypeVar("_Function", bound=Callable[..., Any])


class World:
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
        trace: bool = False,
    ) -> None:
        """`limits` replaces those of `venus.yaml`, and `mods` the folders in `mods/`. Edit mode runs no script.

        `save_dir` is where scripts keep save slots and settings, in place of the project's `saves/`.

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
        project = Project(Path(root))
        storage = Folder(project.root / "saves" if save_dir is None else Path(save_dir).absolute())
        settings = read_settings(project)
        options = Options(
            project,
            limits or settings.limits,
            components.built_in(),
            operator.index(seed),
            bool(jit),
            bool(trace),
            mode == "edit",
            bool(deterministic),
        )
        journal = Journal(project.mod_of)
        journal.warnings(settings.warnings)
        found = discover(project, mods, settings.version)
        for mod in found:
            project.add_mod(mod.id, mod.path, mod.loaded)
            if mod.loaded:
                journal.warnings(mod.problems)
            else:
                journal.skipped(mod.id, mod.problems)
        self._hub = Hub(options, settings, found, journal, storage)
        self._input = Input(self._hub.wiring)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def errors(self) -> list[ScriptError]:
        """The latest script errors, oldest first. The list is yours to clear."""
        return self._hub.journal.errors

    @property
    def mods(self) -> list[Mod]:
        """Those that loaded, in starting order, then those that were skipped. Patches are checked as mods start."""
        ignored = self._hub.systems.library.ignored_patches
        return [replace(mod, problems=mod.problems + ignored(mod.id)) if mod.loaded else mod for mod in self._hub.mods]

    @property
    def input(self) -> Input:
        return self._input

    @property
    def frame(self) -> int:
        return self._hub.systems.clock.frame

    @property
    def time(self) -> float:
        return self._hub.systems.clock.time

    @property
    def quit_requested(self) -> bool:
        """Whether a script has called `Application.Quit()`."""
        return self._hub.runtime.quit_requests > 0

    @property
    def screen_size(self) -> tuple[float, float]:
        """In pixels. A host with a window sets it whenever that is resized."""
        return self._hub.scenery.screen_size

    @screen_size.setter
    def screen_size(self, size: Iterable[float]) -> None:
        self._hub.scenery.resize(size)

    @property
    def camera(self) -> CameraView | None:
        """What the primary camera sees."""
        return self._hub.scenery.camera()

    @property
    def caller(self) -> Caller | None:
        """Inside an exposed function or a job, whose call it is."""
        return Caller(*whose) if (whose := self._hub.runtime.extensions.caller()) else None

    @property
    def profiling(self) -> bool:
        """Whether callbacks are being timed. Turning it on starts a new profile."""
        return self._hub.runtime.extensions.profiling

    @profiling.setter
    def profiling(self, on: bool) -> None:
        self._require_idle("start or stop profiling")
        self._hub.runtime.extensions.set_profiling(bool(on))

    def profile(self) -> list[ProfileRow]:
        """What was timed since `profiling` was last turned on, costliest first."""
        self._require_open()
        return [ProfileRow(**row) for row in self._hub.runtime.extensions.profile()]

    def query(self, component: str, *, interpolate: bool = False) -> Query:
        """The active objects that have a component. `interpolate` blends bodies between fixed steps."""
        return self._hub.scenery.query(component, bool(interpolate))

    def ui_draw_list(self) -> list[UIItem]:
        """The panels, texts and images that can be seen, in drawing order."""
        return self._hub.scenery.ui_draw_list()

    def voxel_chunks(self) -> list[VoxelChunk]:
        """The solid voxels of each active terrain."""
        return self._hub.scenery.voxel_chunks()

    def register_component(self, name: str, fields: type, *, ui: bool = False) -> None:
        """Declare a component, from a dataclass whose fields all have defaults."""
        self._require_open()
        self._hub.runtime.extensions.register(name, fields, bool(ui))
        self._hub.systems.library.forget()

    def expose(self, name: str, *, job: bool = False, timeout: float | None = None) -> Callable[[_Function], _Function]:
        """A decorator that lets scripts call a function as `name`, such as "Shop.Buy", or request it as a job."""
        if not isinstance(name, str):
            raise TypeError('expose takes the name that scripts call, as in @world.expose("Shop.Buy")')

        def register(function: _Function) -> _Function:
            self._require_open()
            self._hub.runtime.extensions.expose(name, function, job, timeout)
            return function

        return register

    def emit(self, name: str, *arguments: object) -> None:
        """Run every listener of an event, with copies of the arguments."""
        self._require_open()
        self._hub.runtime.events.emit(name, arguments)

    def subscribe(self, name: str, listener: Callable[..., object]) -> Subscription:
        """Have `listener` called with each such event's arguments, until the subscription is cancelled."""
        self._require_open()
        return self._hub.runtime.events.subscribe(name, listener)

    def audio_events(self) -> list[AudioEvent]:
        """The sounds that have started, stopped or changed since the last call."""
        hub, events = self._hub, []
        for sound, kind in () if hub.options.edit else hub.systems.audio.take_news().items():
            (name, path), (volume, pitch, loop) = sound.clip, sound.playback
            source = hub.handles.of(sound.source) if sound.source else None
            events.append(AudioEvent(kind, sound.id, name, path, volume, pitch, loop, source))
        return events

    def asset_path(self, name: str) -> Path:
        """The file of an asset, named as a field holds it. Raises ValueError if there is none."""
        if not isinstance(name, str):
            raise TypeError(f"asset_path takes an asset's name, got {name!r}")
        return find_asset(self._hub.options.project, name)

    def load_scene(self, path: str | os.PathLike[str]) -> None:
        """Replace all but the kept objects with those of a scene, given by its path or as "id:name".

        If that raises SceneError, nothing has changed.
        """
        self._require_idle("load a scene")
        self._hub.core.director.load(Path(path), self._hub.editor.open)

    def save_scene(self, path: str | os.PathLike[str]) -> None:
        """In edit mode, write the objects to a file: the text that was loaded, with only the changes made to it."""
        self._require_idle("save a scene")
        self._hub.editor.save(Path(path))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the whole game to a file. If that raises SaveError, any file that was there is as it was."""
        self._require_game("save a game")
        self._saver.save(Path(path))

    def restore(self, path: str | os.PathLike[str]) -> None:
        """Replace the game with a saved one. If that raises SaveError, nothing has changed."""
        self._require_game("restore a game")
        self._saver.restore(Path(path))

    def hash(self) -> str:
        """A digest of all that a save would hold of the game, in hexadecimal."""
        self._require_game("be hashed")
        return self._saver.digest()

    def reload(self, script: str) -> bool:
        """Read a script's file again, keeping every `self`. If the edit does not take, `errors` says why."""
        self._require_idle("reload")
        if not isinstance(script, str):
            raise TypeError(f"reload takes a script's name, got {script!r}")
        return not self._hub.options.edit and self._hub.core.reloader.reload(script)

    def watch(self) -> None:
        """From now on, each frame begins by taking in the scripts, prefabs and scene that have been saved."""
        self._require_open()
        self._hub.core.reloader.watch()

    def create(self, name: str, parent: GameObject | None = None) -> GameObject:
        self._require_open()
        return GameObject(self._hub.home, self._hub.graph.create(name, parent_node(self._hub.home, parent, ui=False)))

    def create_ui(self, name: str, parent: UIObject | None = None) -> UIObject:
        self._require_open()
        return UIObject(self._hub.home, self._hub.graph.create(name, parent_node(self._hub.home, parent, ui=True)))

    def find(self, query: str) -> GameObject | UIObject | None:
        """An object by name or by "/path", active or not. 3D objects come before UI objects."""
        if not isinstance(query, str):
            raise TypeError(f"find takes a name or a path, got {query!r}")
        scene, ui = self._hub.graph.trees
        node = scene.find(query) or ui.find(query)
        return self._hub.handles.of(node) if node else None

    def step(self, dt: float = 1 / 60, frames: int = 1) -> None:
        """Run frames of `dt` seconds each, stopping after one in which a script asks to quit. Edit mode runs none."""
        self._require_idle("step")
        if not (math.isfinite(dt) and 0 <= dt <= LONGEST_FRAME):
            raise ValueError(f"dt must be from 0 to {LONGEST_FRAME:g} seconds, got {dt!r}")
        if frames < 0:
            raise ValueError(f"frames cannot be negative, got {frames!r}")
        hub = self._hub
        hub.core.director.start_mods()
        quits = hub.runtime.quit_requests
        for _ in range(0 if hub.options.edit else frames):
            hub.core.frame(float(dt))
            if hub.runtime.slots.orders:
                serve_slots(hub, self._saver)
            if hub.runtime.prefs.due:
                hub.runtime.prefs.flush()
            if hub.runtime.quit_requests != quits:
                break

    def close(self) -> None:
        """Tear every object down and free the world. Closing twice is harmless."""
        if self._hub.home.closed:
            return
        self._require_idle("close")
        try:
            try:
                self._hub.core.director.clear(spare_kept=False)
            finally:
                self._hub.runtime.prefs.flush()
        finally:
            self._hub.close()

    @cached_property
    def _saver(self) -> Saver:
        from venus._world.saving.saver import Saver  # A world that saves nothing loads none of it.

        return Saver(self._hub)

    def _require_game(self, action: str) -> None:
        self._require_idle(action)
        if self._hub.options.edit:
            raise RuntimeError(f"a world in edit mode cannot {action}; use save_scene")

    def _require_open(self) -> None:
        if self._hub.home.closed:
            raise RuntimeError("the world is closed")

    def _require_idle(self, action: str) -> None:
        self._require_open()
        if self._hub.runtime.running:
            raise RuntimeError(f"a function that a script calls cannot {action}")
