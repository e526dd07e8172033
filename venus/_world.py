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

from venus._assets import find_asset
from venus._audio.event import AudioEvent
from venus._clock import Clock
from venus._core import Core
from venus._drawing.data import CameraView, Query, UIItem, VoxelChunk
from venus._drawing.scenery import Scenery
from venus._editing.editor import Editor
from venus._errors import ScriptError
from venus._handles import GameObject, HandleMaker, UIObject
from venus._hosting import Caller, ProfileRow
from venus._input.feed import Input
from venus._journal import Journal
from venus._layout.settings import read_settings
from venus._limits import Limits
from venus._mods.discovery import discover
from venus._mods.mod import Mod
from venus._project import Project
from venus._scene import components
from venus._scripting.host_events import HostEvents, Subscription
from venus._scripting.host_prefs import Prefs
from venus._scripting.host_slots import SlotRequests
from venus._scripting.runtime import Options
from venus._scripting.wire import Wire
from venus._slots import serve_slots
from venus._storage import Folder, Storage
from venus._systems import Systems

if TYPE_CHECKING:
    from venus._saving.saver import Saver

_Function = TypeVar("_Function", bound=Callable[..., Any])

LONGEST_FRAME = 1e9


class World:
    """One running game: its objects, its scripts and its clock. Use it from one thread at a time."""

    _clock: Clock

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
        self._storage: Storage = Folder(project.root / "saves" if save_dir is None else Path(save_dir).absolute())
        settings = self._settings = read_settings(project)
        self._options = Options(
            project,
            limits or settings.limits,
            components.built_in(),
            operator.index(seed),
            bool(jit),
            bool(trace),
            mode == "edit",
            bool(deterministic),
        )
        self._journal = Journal(project.mod_of)
        self._journal.warnings(settings.warnings)
        self._mods = discover(project, mods, settings.version)
        for mod in self._mods:
            project.add_mod(mod.id, mod.path, mod.loaded)
            if mod.loaded:
                self._journal.warnings(mod.problems)
            else:
                self._journal.skipped(mod.id, mod.problems)
        self._handles = HandleMaker(self)
        self._events = HostEvents(Wire(self._handles), self._journal)
        core = self._core_with(Prefs(lambda: self._storage, self._journal, Wire(self._handles)))
        self._input = Input(core.systems.controls, core.systems.pointers)
        self._adopt(core)
        self._editor = Editor(self)
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def errors(self) -> list[ScriptError]:
        """The latest script errors, oldest first. The list is yours to clear."""
        return self._journal.errors

    @property
    def mods(self) -> list[Mod]:
        """Those that loaded, in starting order, then those that were skipped. Patches are checked as mods start."""
        ignored = self._systems.library.ignored_patches
        return [replace(mod, problems=mod.problems + ignored(mod.id)) if mod.loaded else mod for mod in self._mods]

    @property
    def input(self) -> Input:
        return self._input

    @property
    def frame(self) -> int:
        return self._clock.frame

    @property
    def time(self) -> float:
        return self._clock.time

    @property
    def quit_requested(self) -> bool:
        """Whether a script has called `Application.Quit()`."""
        return self._runtime.quit_requests > 0

    @property
    def screen_size(self) -> tuple[float, float]:
        """In pixels. A host with a window sets it whenever that is resized."""
        return self._scenery.screen_size

    @screen_size.setter
    def screen_size(self, size: Iterable[float]) -> None:
        self._scenery.resize(size)

    @property
    def camera(self) -> CameraView | None:
        """What the primary camera sees."""
        return self._scenery.camera()

    @property
    def caller(self) -> Caller | None:
        """Inside an exposed function or a job, whose call it is."""
        return self._runtime.extensions.caller()

    @property
    def profiling(self) -> bool:
        """Whether callbacks are being timed. Turning it on starts a new profile."""
        return self._runtime.extensions.profiling

    @profiling.setter
    def profiling(self, on: bool) -> None:
        self._require_idle("start or stop profiling")
        self._runtime.extensions.set_profiling(bool(on))

    def profile(self) -> list[ProfileRow]:
        """What was timed since `profiling` was last turned on, costliest first."""
        self._require_open()
        return self._runtime.extensions.profile()

    def query(self, component: str, *, interpolate: bool = False) -> Query:
        """The active objects that have a component. `interpolate` blends bodies between fixed steps."""
        return self._scenery.query(component, bool(interpolate))

    def ui_draw_list(self) -> list[UIItem]:
        """The panels, texts and images that can be seen, in drawing order."""
        return self._scenery.ui_draw_list()

    def voxel_chunks(self) -> list[VoxelChunk]:
        """The solid voxels of each active terrain."""
        return self._scenery.voxel_chunks()

    def register_component(self, name: str, fields: type, *, ui: bool = False) -> None:
        """Declare a component, from a dataclass whose fields all have defaults."""
        self._require_open()
        self._runtime.extensions.register(name, fields, bool(ui))
        self._systems.library.forget()

    def expose(self, name: str, *, job: bool = False, timeout: float | None = None) -> Callable[[_Function], _Function]:
        """A decorator that lets scripts call a function as `name`, such as "Shop.Buy", or request it as a job."""
        if not isinstance(name, str):
            raise TypeError('expose takes the name that scripts call, as in @world.expose("Shop.Buy")')

        def register(function: _Function) -> _Function:
            self._require_open()
            self._runtime.extensions.expose(name, function, job, timeout)
            return function

        return register

    def emit(self, name: str, *arguments: object) -> None:
        """Run every listener of an event, with copies of the arguments."""
        self._require_open()
        self._runtime.events.emit(name, arguments)

    def subscribe(self, name: str, listener: Callable[..., object]) -> Subscription:
        """Have `listener` called with each such event's arguments, until the subscription is cancelled."""
        self._require_open()
        return self._runtime.events.subscribe(name, listener)

    def audio_events(self) -> list[AudioEvent]:
        """The sounds that have started, stopped or changed since the last call."""
        return [] if self._options.edit else self._systems.audio.take_events(self._handles.of)

    def asset_path(self, name: str) -> Path:
        """The file of an asset, named as a field holds it. Raises ValueError if there is none."""
        if not isinstance(name, str):
            raise TypeError(f"asset_path takes an asset's name, got {name!r}")
        return find_asset(self._options.project, name)

    def load_scene(self, path: str | os.PathLike[str]) -> None:
        """Replace all but the kept objects with those of a scene, given by its path or as "id:name".

        If that raises SceneError, nothing has changed.
        """
        self._require_idle("load a scene")
        self._director.load(Path(path), self._editor.open)

    def save_scene(self, path: str | os.PathLike[str]) -> None:
        """In edit mode, write the objects to a file: the text that was loaded, with only the changes made to it."""
        self._require_idle("save a scene")
        self._editor.save(Path(path))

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
        return not self._options.edit and self._core.reloader.reload(script)

    def watch(self) -> None:
        """From now on, each frame begins by taking in the scripts, prefabs and scene that have been saved."""
        self._require_open()
        self._core.reloader.watch()

    def create(self, name: str, parent: GameObject | None = None) -> GameObject:
        self._require_open()
        return GameObject(self, self._graph.create(name, self._handles.parent_node(parent, ui=False)))

    def create_ui(self, name: str, parent: UIObject | None = None) -> UIObject:
        self._require_open()
        return UIObject(self, self._graph.create(name, self._handles.parent_node(parent, ui=True)))

    def find(self, query: str) -> GameObject | UIObject | None:
        """An object by name or by "/path", active or not. 3D objects come before UI objects."""
        if not isinstance(query, str):
            raise TypeError(f"find takes a name or a path, got {query!r}")
        scene, ui = self._graph.trees
        node = scene.find(query) or ui.find(query)
        return self._handles.of(node) if node else None

    def step(self, dt: float = 1 / 60, frames: int = 1) -> None:
        """Run frames of `dt` seconds each, stopping after one in which a script asks to quit. Edit mode runs none."""
        self._require_idle("step")
        if not (math.isfinite(dt) and 0 <= dt <= LONGEST_FRAME):
            raise ValueError(f"dt must be from 0 to {LONGEST_FRAME:g} seconds, got {dt!r}")
        if frames < 0:
            raise ValueError(f"frames cannot be negative, got {frames!r}")
        self._director.start_mods()
        quits = self._runtime.quit_requests
        for _ in range(0 if self._options.edit else frames):
            self._core.frame(float(dt))
            if self._runtime.slots.orders:
                serve_slots(self)
            if self._runtime.prefs.due:
                self._runtime.prefs.flush()
            if self._runtime.quit_requests != quits:
                break

    def close(self) -> None:
        """Tear every object down and free the world. Closing twice is harmless."""
        if self._closed:
            return
        self._require_idle("close")
        try:
            try:
                self._director.clear(spare_kept=False)
            finally:
                self._runtime.prefs.flush()
        finally:
            self._closed = True
            self._editor.close()
            self._core.close()
            self._events.clear()
            self._journal.flush()
            del self._core, self._director
            options, clock = self._options, self._clock
            empty = Systems(options.project, self._settings, options.limits, options.types, self._journal)
            self._show(empty, Scenery(options, empty, self._handles))
            self._clock = clock

    @cached_property
    def _saver(self) -> Saver:
        from venus._saving.saver import Saver  # A world that saves nothing loads none of it.

        return Saver(self)

    def _new_core(self) -> Core:
        return self._core_with(self._runtime.prefs.copy())

    def _core_with(self, prefs: Prefs) -> Core:
        slots = SlotRequests(lambda: self._storage)
        return Core(self._options, self._settings, self._journal, self._handles, self._events, slots, prefs)

    def _adopt(self, core: Core) -> None:
        self._core, self._runtime, self._director = core, core.runtime, core.director
        self._events.connect(core.runtime.ask)
        self._show(core.systems, core.scenery)

    def _show(self, systems: Systems, scenery: Scenery) -> None:
        self._systems, self._graph, self._clock, self._scenery = systems, systems.graph, systems.clock, scenery
        self._input._controls, self._input._pointers = systems.controls, systems.pointers

    def _require_game(self, action: str) -> None:
        self._require_idle(action)
        if self._options.edit:
            raise RuntimeError(f"a world in edit mode cannot {action}; use save_scene")

    def _require_open(self) -> None:
        if self._closed:
            raise RuntimeError("the world is closed")

    def _require_idle(self, action: str) -> None:
        self._require_open()
        if self._runtime.running:
            raise RuntimeError(f"a function that a script calls cannot {action}")
