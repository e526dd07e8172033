"""The character, trigger and collision callbacks."""

from venus._base.callbacks import Argument, Callback, Family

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
