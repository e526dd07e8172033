"""The character, trigger and collision callbacks."""

from collections.abc import Iterable, Mapping
from typing import Any

from venus._base.callbacks import Argument, Callback, Family
from venus._features.physics.components import CHARACTER, COLLIDER, CONTROLLER, RIGID_BODY
from venus._scene.component_type import ComponentType

_CHARACTER, _TRIGGER, COLLISION = (Family(title, event=True) for title in ("Character", "Trigger", "Collision"))
_NORMAL = tuple(
    Argument(f"n{axis}", "number", f"The {axis.upper()} of the normal of the surface that was met") for axis in "xyz"
)
_OTHER = (Argument("other", "GameObject", "The object that was touched"),)
_CONTACT = (
    Argument(
        "collision", "Collision", "Has `gameObject`, and whatever else physics or the host put in it", "gameObject"
    ),
)

CALLBACKS = (
    Callback("OnLanded", _CHARACTER, "The character reaches the ground", _NORMAL),
    Callback("OnLeftGround", _CHARACTER, "The character leaves the ground"),
    Callback("OnWallHit", _CHARACTER, "The character meets a wall", _NORMAL),
    Callback("OnCeilingHit", _CHARACTER, "The character meets a ceiling", _NORMAL),
    Callback("OnTriggerEnter", _TRIGGER, "An object enters the trigger", _OTHER),
    Callback("OnTriggerStay", _TRIGGER, "An object stays in the trigger", _OTHER),
    Callback("OnTriggerExit", _TRIGGER, "An object leaves the trigger", _OTHER),
    Callback("OnCollisionEnter", COLLISION, "A contact begins", _CONTACT),
    Callback("OnCollisionStay", COLLISION, "A contact goes on", _CONTACT),
    Callback("OnCollisionExit", COLLISION, "A contact ends", _OTHER),
)

FITTINGS = COLLIDER, RIGID_BODY, CHARACTER, CONTROLLER
NEEDS = {
    _CHARACTER: "a kinematic_controller or a dynamic_character",
    _TRIGGER: "a trigger whose events are on; it goes to the trigger's own object, and not to what enters",
    COLLISION: "a rigid_body",
}
"""What an object must have to be sent each family."""


def unheard(components: Iterable[tuple[ComponentType, Mapping[str, Any]]]) -> set[Family]:
    """The families that physics never sends to such an object. One with no part in physics may get them from a host."""
    own = dict(components)
    collider = COLLIDER.defaults | dict(own.get(COLLIDER, {}))
    heard = {
        _CHARACTER: CHARACTER in own or CONTROLLER in own,
        _TRIGGER: collider["trigger"] and collider["events"],
        COLLISION: RIGID_BODY in own,
    }
    return {family for family, is_heard in heard.items() if not is_heard and own.keys() & FITTINGS}
