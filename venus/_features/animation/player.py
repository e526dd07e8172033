"""One animator at work, and the poses of many."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from venus._base.errors import Refusal
from venus._base.wording import did_you_mean, quote
from venus._features.animation.playback import Playback, Track
from venus._models.rig import Rig
from venus._models.surfaces import Array
from venus._scene.columns import Component

# Nodes at a time: few enough for the values on the way to stay in the processor's cache.
_BATCH = 6000
_MOST_LISTED = 12


class Player:
    __slots__ = ("charge", "component", "failure", "key", "live", "mesh", "model", "playback", "pose", "rig", "weights")

    def __init__(self, component: Component) -> None:
        self.component, self.playback, self.live = component, Playback(Track()), False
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


def work_out_poses(rig: Rig, players: list[Player]) -> None:
    most = max(_BATCH // max(rig.pose_size // 256, 1), 1)
    for start in range(0, len(players), most):
        batch = players[start : start + most]
        with np.errstate(all="ignore"):
            states = _states(rig, [player.playback for player in batch])
            poses, weights = rig.matrices(states), rig.weights(states)
        poses.flags.writeable = weights.flags.writeable = False
        for player, pose, own in zip(batch, poses, weights, strict=True):
            player.pose, player.weights = pose, own
            if not player.live:
                detach_pose(player)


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


def _states(rig: Rig, playbacks: list[Playback]) -> Array:
    mixes = {column: each.mix() for column, each in enumerate(playbacks) if each.fading}
    states = _sample(rig, [each.fading[0][0] if each.fading else each.track for each in playbacks])
    for depth in range(1, max(map(len, mixes.values()), default=0)):
        deep = {column: mix for column, mix in mixes.items() if len(mix) > depth}
        shares = [mix[depth][1] / (sum(share for _, share in mix[: depth + 1]) or 1) for mix in deep.values()]
        above = _sample(rig, [mix[depth][0] for mix in deep.values()])
        states[:, list(deep)] = rig.blend(states.take(list(deep), 1), above, np.array(shares))
    return states


def _sample(rig: Rig, tracks: list[Track]) -> Array:
    times, by_clip = np.array([track.time for track in tracks]), defaultdict[str | None, list[int]](list)
    for column, track in enumerate(tracks):
        by_clip[track.clip].append(column)
    if len(by_clip) == 1:
        return rig.sample(tracks[0].clip, times)
    states = np.hstack([rig.sample(clip, times[columns]) for clip, columns in by_clip.items()])
    return states.take(np.argsort([column for columns in by_clip.values() for column in columns]), 1)
