"""One animator at work, and what is said of a name that its model lacks."""

from collections.abc import Iterable

from venus._base.errors import Refusal
from venus._base.wording import did_you_mean, quote
from venus._features.animation.playback import Playback, Track
from venus._models.rig import Rig
from venus._models.surfaces import Array
from venus._scene.columns import Component

_MOST_LISTED = 12


class Player:
    __slots__ = (
        "charge",
        "component",
        "fade",
        "failure",
        "key",
        "live",
        "mesh",
        "model",
        "playback",
        "plays",
        "pose",
        "rig",
        "weights",
    )

    def __init__(self, component: Component) -> None:
        self.component, self.playback, self.live = component, Playback(Track()), False
        self.plays, self.fade = 0, 0.0
        """How many clips a script has begun, and the fade of the last."""
        self.mesh: Component | None = None
        self.model: str | None = None
        self.key = ""
        """That of its model among the rigs."""
        self.rig: Rig | None = None
        self.failure = ""
        """Why it has no rig."""
        self.charge = 0, 0
        """An account, and the bytes that are on it."""
        self.pose: Array | None = None
        """None once it is out of date."""
        self.weights: Array


def detach_pose(player: Player) -> None:
    """For one that lasts, which would else keep its whole batch in memory."""
    if player.pose is not None and player.pose.base is not None:
        player.pose, player.weights = player.pose.copy(), player.weights.copy()
        player.pose.flags.writeable = player.weights.flags.writeable = False


def require_clip(rig: Rig, model: str, name: str) -> float:
    """Gives its length."""
    if name in rig.broken:
        raise Refusal(f"in {quote(model)}, {rig.broken[name]}")
    if name not in rig.clips:
        raise Refusal(f"{quote(model)} has no clip {quote(name)}{_advice(name, rig.clips)}")
    return rig.clips[name].seconds


def require_bone(rig: Rig, model: str, name: str) -> int:
    if name not in rig.names:
        raise Refusal(missing_bone(rig, model, name))
    return rig.names[name]


def missing_bone(rig: Rig, model: str, name: str) -> str:
    return f"{quote(model)} has no bone {quote(name)}{_advice(name, rig.names)}"


def _advice(name: str, known: Iterable[str]) -> str:
    names = list(known)
    # Exporters put the armature's name first, as in "mixamorig:Head" and "Armature|Walk".
    if ending := next((each for each in names if name and each.casefold().endswith(name.casefold())), None):
        return did_you_mean(name, names) or f"; did you mean {quote(ending)}?"
    listed = ", ".join(map(quote, names[:_MOST_LISTED])) + " and more" * (len(names) > _MOST_LISTED)
    return did_you_mean(name, names) or f"; it has {listed or 'none'}"
