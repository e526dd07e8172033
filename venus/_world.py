"""The World, and the order of a frame."""

import math
import operator
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from venus._assets import find_asset
from venus._audio.event import AudioEvent
from venus._director import Director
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
from venus._reloader import Reloader
from venus._scene import components
from venus._scripting.host_events import Subscription
from venus._scripting.runtime import SCENE, UI, Options, Runtime
from venus._systems import Systems

_Function = TypeVar("_Function", bound=Callable[..., Any])

LONGEST_FRAME = 1e9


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
        jit: bool = True,
        trace: bool = False,
    ) -> None:
        """`limits` replaces those of `venus.yaml`, and `mods` the folders in `mods/`. Edit mode runs no script.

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
        settings = self._settings = read_settings(project)
        self._options = Options(
            project,
            limits or settings.limits,
            components.built_in(),
            operator.index(seed),
            bool(jit),
            bool(trace),
            mode == "edit",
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
        self._empty()
        self._clock = self._systems.clock
        self._runtime = Runtime(self._options, self._systems, self._journal, self._handles)
        self._director = Director(self._options, self._systems, self._runtime, self._journal)
        self._reloader = Reloader(project, self._systems, self._runtime, self._director, self._journal)
        self._moves_reported = self._graph.store.advance()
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

    def reload(self, script: str) -> bool:
        """Read a script's file again, keeping every `self`. If the edit does not take, `errors` says why."""
        self._require_idle("reload")
        if not isinstance(script, str):
            raise TypeError(f"reload takes a script's name, got {script!r}")
        return not self._options.edit and self._reloader.reload(script)

    def watch(self) -> None:
        """From now on, each frame begins by taking in the scripts, prefabs and scene that have been saved."""
        self._require_open()
        self._reloader.watch()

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
            self._frame(float(dt))
            if self._runtime.quit_requests != quits:
                break

    def close(self) -> None:
        """Tear every object down and free the world. Closing twice is harmless."""
        if self._closed:
            return
        self._require_idle("close")
        try:
            self._director.clear(spare_kept=False)
        finally:
            self._closed = True
            self._reloader.close()
            self._editor.close()
            self._runtime.close()
            self._journal.flush()
            del self._director, self._reloader
            self._empty()

    def _frame(self, dt: float) -> None:
        clock, systems, runtime, phase = self._clock, self._systems, self._runtime, self._runtime.phase
        self._reloader.poll()
        clock.advance(dt)
        now, paused = clock.now, not clock.running
        systems.controls.begin_frame(paused)
        runtime.deliver_jobs(now)
        for source, gesture, node in systems.pointers.advance(paused):
            runtime.point(source, gesture, node, now)
        for step in clock.fixed_steps():
            systems.controls.begin_step()
            systems.pointers.begin_step()
            phase(b"FixedUpdate", SCENE, step)
            runtime.tick_machines(SCENE, step)
            if (events := systems.physics.step()) is not None:
                runtime.contacts(events, step)
        systems.controls.end_steps()
        systems.pointers.end_steps()
        phase(b"Update", SCENE * clock.running, now)
        runtime.tick_timers(SCENE * clock.running | UI, now)
        phase(b"Update", UI, now)
        runtime.tick_machines(UI, now)
        phase(b"LateUpdate", SCENE * clock.running | UI, now)
        systems.layout.update()
        moved_since, self._moves_reported = self._moves_reported, self._graph.store.advance()
        phase(b"OnTransformChanged", SCENE | UI, now, moved_since)
        phase(b"OnPreCull", SCENE | UI, now)
        runtime.publish(now)
        self._director.serve_request()

    def _empty(self) -> None:
        options = self._options
        self._systems = Systems(options.project, self._settings, options.limits, options.types, self._journal)
        self._graph = self._systems.graph
        self._scenery = Scenery(options, self._systems, self._handles)
        self._input = Input(self._systems.controls, self._systems.pointers)

    def _require_open(self) -> None:
        if self._closed:
            raise RuntimeError("the world is closed")

    def _require_idle(self, action: str) -> None:
        self._require_open()
        if self._runtime.running:
            raise RuntimeError(f"a function that a script calls cannot {action}")
