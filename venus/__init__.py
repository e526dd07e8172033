"""A game core that runs sandboxed Lua behaviors at LuaJIT speed."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from venus._audio.event import AudioEvent
from venus._callbacks import CALLBACKS_3D, CALLBACKS_UI
from venus._errors import Problem, SceneError, ScriptError
from venus._limits import Limits

__all__ = [
    "CALLBACKS_3D",
    "CALLBACKS_UI",
    "AudioEvent",
    "Behavior",
    "GameObject",
    "Limits",
    "Problem",
    "SceneError",
    "ScriptError",
    "Subscription",
    "UIObject",
    "World",
]

if _TYPE_CHECKING:
    from venus._handles import Behavior, GameObject, UIObject
    from venus._scripting.host_events import Subscription
    from venus._world import World
else:

    def __getattr__(name: str) -> object:
        # On first use, so that `venus --help` loads neither lupa nor numpy.
        if name not in __all__:
            raise AttributeError(f"module 'venus' has no attribute {name!r}")
        homes = {"World": "venus._world", "Subscription": "venus._scripting.host_events"}
        return getattr(_import_module(homes.get(name, "venus._handles")), name)

    def __dir__() -> list[str]:
        return __all__
