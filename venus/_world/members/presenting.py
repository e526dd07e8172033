"""What a host draws and plays."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from venus._base.assets import asset_on_disk, find_asset
from venus._base.errors import Refusal
from venus._features.audio import Audio
from venus._features.debug import Debug
from venus._features.debug.shapes import DebugShapes
from venus._features.particles import Particles
from venus._features.particles.pool import ParticleBatch
from venus._features.physics import Physics
from venus._features.ui import UI
from venus._features.ui.window import WindowRequest
from venus._world.handles import GameObject, UIObject
from venus._world.members.base import Members

if TYPE_CHECKING:
    from venus._world.drawing.data import CameraView, Query, UIItem, VoxelChunk
    from venus._world.records import AudioEvent


class PresentingMembers(Members):
    @property
    def screen_size(self) -> tuple[float, float]:
        """In pixels. A host with a window sets it whenever that is resized."""
        return self._engine.game.scenery.screen_size

    @screen_size.setter
    def screen_size(self, size: Iterable[float]) -> None:
        self._engine.game.scenery.resize(size)

    @property
    def window_request(self) -> WindowRequest:
        """What scripts last asked for with `Screen.SetFullscreen` and `Screen.SetWindowSize`."""
        return self._engine.game.feature(UI).window.latest

    @property
    def camera(self) -> CameraView | None:
        """What the primary camera sees."""
        return self._engine.game.scenery.camera()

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

    def audio_events(self) -> list[AudioEvent]:
        """The sounds that have started, stopped or changed since the last call."""
        from venus._world.records import AudioEvent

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
