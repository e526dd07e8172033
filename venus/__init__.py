"""A game core that runs sandboxed Lua behaviors at LuaJIT speed."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from venus._base.distribution import VERSION as _VERSION
from venus._base.errors import Problem, SaveError, SceneError, ScriptError
from venus._base.limits import Limits
from venus._mods.mod import Mod

__version__ = _VERSION

__all__ = [
    "CALLBACKS_3D",
    "CALLBACKS_UI",
    "AudioEvent",
    "Behavior",
    "Caller",
    "CameraView",
    "Component",
    "ComponentInfo",
    "Console",
    "DebugShapes",
    "Editing",
    "FieldInfo",
    "GameObject",
    "Limits",
    "Mod",
    "ParticleBatch",
    "Problem",
    "ProfileRow",
    "Query",
    "RaycastHit",
    "SaveError",
    "SceneError",
    "ScriptError",
    "ScriptInfo",
    "SimulatedNetwork",
    "Subscription",
    "UIBox",
    "UIItem",
    "UIObject",
    "Usage",
    "VoxelChunk",
    "WindowRequest",
    "World",
]

if _TYPE_CHECKING:
    from venus._features.debug.shapes import DebugShapes
    from venus._features.events.subscriptions import Subscription
    from venus._features.particles.pool import ParticleBatch
    from venus._features.ui.window import WindowRequest
    from venus._world.console import Console
    from venus._world.drawing.data import CameraView, Query, UIItem, VoxelChunk
    from venus._world.field_tables import ComponentInfo, FieldInfo, ScriptInfo
    from venus._world.handles import Behavior, Component, GameObject, UIObject
    from venus._world.records import AudioEvent, Caller, ProfileRow, RaycastHit, Usage
    from venus._world.simulated_network import SimulatedNetwork
    from venus._world.workbench import Editing, UIBox
    from venus._world.world import World

    CALLBACKS_3D: tuple[str, ...]
    CALLBACKS_UI: tuple[str, ...]
else:

    def __getattr__(name: str) -> object:
        # On first use, so that `venus --help` loads neither lupa nor numpy.
        if name not in __all__:
            raise AttributeError(f"module 'venus' has no attribute {name!r}")
        if name.startswith("CALLBACKS_"):
            callbacks = _import_module("venus._features").all_callbacks().values()
            return tuple(each.name for each in callbacks if each.family.ui or name == "CALLBACKS_3D")
        homes = ["world", "handles", "records", "drawing.data", "members.presenting", "members.scripting"]
        homes += ["console", "workbench", "field_tables", "simulated_network"]
        modules = (_import_module(f"venus._world.{each}") for each in homes)
        return next(getattr(module, name) for module in modules if hasattr(module, name))

    def __dir__() -> list[str]:
        return __all__
