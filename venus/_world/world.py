"""The World: all that a host can do."""

from __future__ import annotations

import math
import operator
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from venus._base.accounts import Accounts
from venus._base.assets import asset_on_disk, find_asset
from venus._base.errors import Refusal, SaveError, ScriptError
from venus._base.files import read_bytes, write_whole
from venus._base.journal import Journal
from venus._base.limits import LONGEST_FRAME, Limits
from venus._base.project import Project
from venus._base.save_file import sealed
from venus._features import all_callbacks, built_in_components, mod_setting_readers, read_settings
from venus._features.audio import Audio
from venus._features.debug import Debug
from venus._features.debug.shapes import DebugShapes
from venus._features.events import Events
from venus._features.events.subscriptions import Subscription
from venus._features.feature import Feature
from venus._features.hosting import Hosting
from venus._features.input import Devices
from venus._features.input.feed import Input
from venus._features.network import Network
from venus._features.particles import Particles
from venus._features.particles.pool import ParticleBatch
from venus._features.physics import Physics
from venus._mods.discovery import discover
from venus._mods.mod import Mod
from venus._mods.overlays import find_overlays, ignored_overlays
from venus._scene.node import Node
from venus._vm.data_chunk import data_chunk
from venus._vm.options import Options
from venus._world.console import Console
from venus._world.drawing.data import CameraView, Query, UIItem, VoxelChunk
from venus._world.engine import Engine
from venus._world.handles import GameObject, UIObject, parent_node
from venus._world.net import Net
from venus._world.records import AudioEvent, Caller, ProfileRow, Usage
from venus._world.workbench import Editing
from venus._yaml.data import DataModules

if TYPE_CHECKING:
    from venus._world.simulated_network import SimulatedNetwork

_Feature = TypeVar("_Feature", bound=Feature)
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
        trace: bool | str = False,
    ) -> None:
        """`limits` replaces those of `venus.yaml`, and `mods` what is in `mods/`. Edit mode runs no script.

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

    @property
    def net(self) -> Net:
        return self._net

    @property
    def console(self) -> Console:
        """What a prompt needs beside `eval`."""
        return Console(self._debug)

    @property
    def frame(self) -> int:
        return self._engine.game.clock.frame

    @property
    def time(self) -> float:
        return self._engine.game.clock.time

    @property
    def quit_requested(self) -> bool:
        """Whether a script has called `Application.Quit()`."""
        return self._engine.game.runtime.quit_requests > 0

    @property
    def screen_size(self) -> tuple[float, float]:
        """In pixels. A host with a window sets it whenever that is resized."""
        return self._engine.game.scenery.screen_size

    @screen_size.setter
    def screen_size(self, size: Iterable[float]) -> None:
        self._engine.game.scenery.resize(size)

    @property
    def camera(self) -> CameraView | None:
        """What the primary camera sees."""
        return self._engine.game.scenery.camera()

    @property
    def caller(self) -> Caller | None:
        """Inside an exposed function or a job, whose call it is."""
        return Caller(*whose) if (whose := self._feature(Hosting).caller()) else None

    @property
    def profiling(self) -> bool:
        """Whether callbacks are being timed. Turning it on starts a new profile."""
        return self._engine.game.runtime.profiling

    @profiling.setter
    def profiling(self, on: bool) -> None:
        self._require_idle("start or stop profiling")
        if on and not self.profiling:
            self._engine.ledger.start_a_profile()
        self._engine.game.set_profiling(bool(on))

    def profile(self) -> list[ProfileRow]:
        """What was timed since `profiling` was last turned on, costliest first."""
        self._require_open()
        rows = [ProfileRow(**row) for row in self._engine.game.runtime.ask("profile")]
        return sorted(rows, key=lambda row: (-row.seconds, row.script, row.callback))

    def usage(self) -> dict[str, Usage]:
        """The account of "game" and of each loaded mod, by id. It walks the Lua heap, so do not ask in every frame."""
        self._require_idle("read the accounts")
        return self._engine.ledger.usage(self._engine.game)

    def query(self, component: str, *, interpolate: bool = False) -> Query:
        """The active objects that have a component. `interpolate` blends bodies between fixed steps."""
        return self._engine.game.scenery.query(component, bool(interpolate))

    def ui_draw_list(self, *, interpolate: bool = False) -> list[UIItem]:
        """The panels, texts and images that can be seen, in drawing order. `interpolate` is as for `query`."""
        return self._engine.game.scenery.ui_draw_list(interpolate)

    def voxel_chunks(self) -> list[VoxelChunk]:
        """The solid voxels of each active terrain."""
        return self._engine.game.scenery.voxel_chunks()

    def particles(self) -> list[ParticleBatch]:
        """The living particles, in a batch for each image and way of blending."""
        return self._feature(Particles).batches()

    def debug_shapes(self) -> DebugShapes:
        """What scripts have drawn with `Debug`, and is still to be seen."""
        return self._feature(Debug).drawing.shapes()

    def collider_model(self, object: GameObject | UIObject) -> tuple[NDArray[np.float32], NDArray[np.uint32]] | None:
        """A `convex` or `mesh` collider's vertices, unscaled, and three indices for each triangle. Else None."""
        node = object._node
        return self._feature(Physics).system.modelled.triangles(node) if node else None

    def register_component(self, name: str, fields: type, *, ui: bool = False, repeatable: bool = False) -> None:
        """Declare a component, from a dataclass whose fields all have defaults. With `repeatable`, several fit."""
        self._require_open()
        self._feature(Hosting).register(name, fields, bool(ui), bool(repeatable))

    def expose(self, name: str, *, job: bool = False, timeout: float | None = None) -> Callable[[_Function], _Function]:
        """A decorator that lets scripts call a function as `name`, such as "Shop.Buy", or request it as a job."""
        if not isinstance(name, str):
            raise TypeError('expose takes the name that scripts call, as in @world.expose("Shop.Buy")')

        def register(function: _Function) -> _Function:
            self._require_open()
            self._feature(Hosting).expose(name, function, job, timeout)
            return function

        return register

    def emit(self, name: str, *arguments: object) -> None:
        """Run every listener of an event, with copies of the arguments."""
        self._engine.home.changes += 1
        self._require_open()
        self._feature(Events).emit(name, arguments)

    def eval(self, code: str) -> Any:
        """Run Lua as "game", in a sandbox that keeps its globals. Gives an expression's value, or what is returned.

        Several values come as a tuple. Raises ValueError if the code fails or runs past a limit.
        """
        self._engine.home.changes += 1
        return self._debug().prompt.evaluate(code)

    def subscribe(self, name: str, listener: Callable[..., object]) -> Subscription:
        """Have `listener` called with each such event's arguments, until the subscription is cancelled."""
        self._engine.home.changes += 1
        self._require_open()
        number = self._feature(Events).subscribe(name, listener)
        return Subscription(lambda: self._feature(Events).cancel(number))

    def audio_events(self) -> list[AudioEvent]:
        """The sounds that have started, stopped or changed since the last call."""
        engine, events = self._engine, []
        for sound, kind in () if engine.options.edit else self._feature(Audio).player.take_news().items():
            (name, path), (volume, pitch, loop, at, reach) = sound.clip, sound.playback
            source = engine.handles.of(sound.source) if sound.source else None
            with suppress(Refusal):  # A damaged clip is one that the host cannot open.
                path = engine.options.project.files.on_disk(path)
            events.append(
                AudioEvent(kind, sound.id, name, path, volume, pitch, loop, source, at and glm.dvec3(at), reach)
            )
        return events

    def asset_path(self, name: str) -> Path:
        """The file of an asset, named as a field holds it. Raises ValueError if there is none."""
        if not isinstance(name, str):
            raise TypeError(f"asset_path takes an asset's name, got {name!r}")
        return asset_on_disk(self._engine.options.project, name)

    def asset_owner(self, name: str) -> str:
        """The id of the mod whose file `asset_path` gives, or "game"."""
        if not isinstance(name, str):
            raise TypeError(f"asset_owner takes an asset's name, got {name!r}")
        project = self._engine.options.project
        return project.mod_of(project.label(find_asset(project, name)))

    def charge_assets(self, mod: str, size: int) -> None:
        """For a renderer: add bytes of decoded assets to a mod's account, or take them off with a negative size."""
        accounts = self._engine.options.accounts
        if mod not in self._engine.options.project.folders:
            raise ValueError(f"no loaded mod has the id {mod!r}")
        accounts[mod].assets = max(accounts[mod].assets + operator.index(size), 0)

    def load_scene(self, path: str | os.PathLike[str]) -> None:
        """Replace all but the kept objects with those of a scene, given by its path or as "id:name".

        If that raises SceneError, nothing has changed.
        """
        self._require_idle("load a scene")
        game = self._engine.game
        if game.context.stage.is_led:
            raise RuntimeError("a client cannot load a scene, since it follows the server's")
        game.loader.load(Path(path), game.editor.open if game.context.options.edit else lambda _: None)

    def serve(
        self,
        scene: str | os.PathLike[str],
        *,
        room: str | os.PathLike[str] | None = None,
        network: SimulatedNetwork | None = None,
        bind: str = "127.0.0.1",
        port: int | None = None,
    ) -> str:
        """Load a scene, or restore `room`, as a server. Gives the invite. The port is the room's, or else 7777."""
        from venus._world import online

        self._require_game("serve")
        server = online.serve(self._engine, Path(scene), None if room is None else Path(room), network, bind, port)
        self._go_online(server, network)
        return server.invite

    def join(
        self, invite: str | os.PathLike[str], *, name: str | None = None, network: SimulatedNetwork | None = None
    ) -> None:
        """Begin to join a server, by its invite or a file that holds it. `step` goes on, and `net` says how far."""
        from venus._world import online

        self._require_game("join")
        self._go_online(online.join(self._engine, invite, name, network), network)

    def save_scene(self, path: str | os.PathLike[str]) -> None:
        """In edit mode, write the objects to a file: the text that was loaded, with only the changes made to it."""
        self._require_idle("save a scene")
        self._engine.game.editor.save(Path(path))

    @property
    def editing(self) -> Editing:
        """In edit mode, the rest of what a scene editor needs."""
        self._require_edit("editing")
        return Editing(self._engine)

    def undo(self) -> bool:
        """In edit mode, take back the last edit, even one that has been saved. False if there is none."""
        self._require_edit("undo")
        return self._engine.game.editor.history.undo()

    def redo(self) -> bool:
        """In edit mode, make the last edit that was undone again. False if there is none."""
        self._require_edit("redo")
        return self._engine.game.editor.history.redo()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the whole game to a file. If that raises SaveError, any file that was there is as it was."""
        self._require_game("save a game")
        try:
            with sealed(self._engine.capture()[0]) as data:
                write_whole(Path(path), data)
        except (Refusal, OSError) as error:
            raise SaveError(f"{Path(path)}: cannot save: {getattr(error, 'strerror', error)}") from None

    def restore(self, path: str | os.PathLike[str]) -> None:
        """Replace the game with a saved one. If that raises SaveError, nothing has changed."""
        self._require_game("restore a game")
        engine = self._engine
        try:
            self._feature(Network).require_offline()
            engine.load(read_bytes(Path(path), engine.largest_save), exact=engine.options.deterministic)
        except Refusal as refusal:
            raise SaveError(f"{Path(path)}: cannot restore: {refusal}") from None

    def hash(self) -> str:
        """A digest of all that a save would hold of the game, in hexadecimal."""
        self._require_game("be hashed")
        return self._engine.digest()

    def reload(self, script: str) -> bool:
        """Read a script's file again, keeping every `self`. If the edit does not take, `errors` says why."""
        self._require_idle("reload")
        if not isinstance(script, str):
            raise TypeError(f"reload takes a script's name, got {script!r}")
        return not self._engine.options.edit and self._engine.game.reloader.reload(script)

    def watch(self) -> None:
        """From now on, each frame begins by taking in the scripts, prefabs and scene that have been saved."""
        self._require_open()
        self._engine.game.reloader.watch()

    def create(self, name: str, parent: GameObject | None = None) -> GameObject:
        return GameObject(self._engine.home, self._create(name, parent, ui=False))

    def create_ui(self, name: str, parent: UIObject | None = None) -> UIObject:
        return UIObject(self._engine.home, self._create(name, parent, ui=True))

    def roots(self, *, ui: bool = False) -> list[GameObject | UIObject]:
        """The 3D objects that have no parent, or the UI objects, in order."""
        roots = self._engine.game.graph.trees[bool(ui)].top.children or ()
        return [self._engine.handles.of(node) for node in roots if not node.doomed]

    def find(self, query: str) -> GameObject | UIObject | None:
        """An object by name or by "/path", active or not. 3D objects come before UI objects."""
        if not isinstance(query, str):
            raise TypeError(f"find takes a name or a path, got {query!r}")
        scene, ui = self._engine.game.graph.trees
        node = scene.find(query) or ui.find(query)
        return self._engine.handles.of(node) if node else None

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

    def close(self) -> None:
        """Tear every object down and free the world. Closing twice is harmless."""
        if not self._engine.home.closed:
            self._require_idle("close")
            self._engine.close()

    def _go_online(self, session: Any, network: SimulatedNetwork | None) -> None:
        self._engine.home.changes += 1
        self._net._session = session
        if network:
            network._add(self)

    def _create(self, name: str, parent: GameObject | UIObject | None, ui: bool) -> Node:
        self._engine.home.changes += 1
        self._require_open()
        home = self._engine.home
        node = home.graph.create(name, parent_node(home, parent, ui))
        if home.edit:
            home.editor().created(node)
        return node

    def _require_edit(self, name: str) -> None:
        self._require_open()
        if not self._engine.options.edit:
            raise RuntimeError(f'{name} needs World(mode="edit")')

    def _feature(self, kind: type[_Feature]) -> _Feature:
        return self._engine.game.feature(kind)

    def _debug(self) -> Debug:
        self._require_open()
        if self._engine.options.edit:
            raise RuntimeError("a world in edit mode runs no Lua")
        return self._feature(Debug)

    def _require_game(self, action: str) -> None:
        self._require_idle(action)
        if self._engine.options.edit:
            raise RuntimeError(f"a world in edit mode cannot {action}; use save_scene")

    def _require_open(self) -> None:
        if self._engine.home.closed:
            raise RuntimeError("the world is closed")

    def _require_idle(self, action: str) -> None:
        self._require_open()
        if self._engine.game.runtime.running:
            raise RuntimeError(f"a function that a script calls cannot {action}")
