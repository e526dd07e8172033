"""The callbacks that people bring from Unity, with what to write here."""

from venus._features import all_callbacks

_ADVICE = {
    "Awake": "use OnCreate",
    "Start": "use OnCreate",
    "OnAwake": "use OnCreate",
    "OnStart": "use OnCreate",
    "OnGUI": "build UI objects, and change them in Update",
    "OnPreRender": "use OnPreCull",
    "OnApplicationQuit": "use OnDestroy",
    "OnMouseUpAsButton": "use OnMouseClick",
    "OnBeginDrag": "use OnPointerDown",
    "OnDrag": "use OnPointerDrag",
    "OnEndDrag": "use OnPointerUp",
    "OnControllerColliderHit": "use OnLanded, OnWallHit or OnCeilingHit",
    "OnRectTransformDimensionsChange": "use OnTransformChanged",
    "OnTransformParentChanged": "use OnTransformChanged",
    **{f"{name}2D": f"use {name}" for name in all_callbacks() if name.startswith(("OnTrigger", "OnCollision"))},
}


def advice_on(name: str) -> str | None:
    """Only for the exact name: `start` is as likely to be a helper."""
    return _ADVICE.get(name)
