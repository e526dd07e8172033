"""The `script` component. Behaviors live in Lua, so only their YAML and docs come from this declaration."""

from typing import Any

from venus._base.errors import Refusal
from venus._scene.component_type import ComponentType
from venus._scene.fields import NAME, Boolean, Field, FieldType, Schema

OBJECT = "object"
"""Where `get` and `patch` keep an object's own keys, so no component has this name."""
_RESERVED = ["object", "behavior"]


class Params(FieldType, frozen=True):
    """Plain data for a script's `self`."""

    noun = "a map of names to values"
    lua_types = ("table",)

    def schema(self) -> Schema:
        return {"type": ["object", "null"], "propertyNames": {"not": {"enum": _RESERVED}}}

    def check(self, value: object, subject: str) -> dict[Any, Any]:
        if not isinstance(value, dict):
            raise self._wrong(value, subject)
        for key in value:
            self.check_name(key)
        return value

    def check_name(self, key: object) -> None:
        if key in _RESERVED:
            raise Refusal(f'a param cannot be named "{key}": the engine sets self.{key}')


SCRIPT = ComponentType(
    "script",
    "Behavior",
    "Runs a script. It fits 3D and UI objects, and an object may have several.",
    (
        Field("script", NAME, None, "The script's name under `scripts/`; required"),
        Field("params", Params(), None, "Merged onto `self` before `OnCreate`"),
        Field("enabled", Boolean(), True, "Whether the behavior starts enabled"),
        Field("fsm", NAME, None, "The state that its state machine starts in"),
    ),
)
