"""What trusted Lua may ask of animators."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from venus._features.animation import bones
from venus._features.feature import Context
from venus._scene.space import xyzw
from venus._vm.quick import quick
from venus._vm.wire import to_bytes, to_text

if TYPE_CHECKING:
    from venus._features.animation.player import Player
    from venus._features.animation.system import AnimationSystem


class AnimatorRequests:
    def __init__(self, context: Context, system: Callable[[], "AnimationSystem"]) -> None:
        self._graph, self._wire, self._system = context.graph, context.runtime.wire, system

    @quick
    def play(self, slot: float, fade: float, loop: float, text: bytes) -> None:
        self._system().play(self._player(slot), to_text(text), fade, bool(loop))

    def stop(self, slot: int) -> None:
        self._system().stop(self._player(slot))

    @quick
    def clip(self, slot: float) -> bytes | None:
        clip = self._system().clip_of(self._player(slot))
        return None if clip is None else to_bytes(clip)

    @quick
    def time(self, slot: float) -> tuple[float]:
        player = self._player(slot)
        return (0.0 if self._system().clip_of(player) is None else player.playback.track.time,)

    def clips(self, slot: int) -> bytes:
        player = self._player(slot)
        rig = self._system().rig_of(player) or (self._system().require_rig(player)[0] if player.model else None)
        return self._wire.encode({name: clip.seconds for name, clip in rig.clips.items()} if rig else {})

    @quick
    def bone_position(self, slot: float, text: bytes) -> tuple[float, ...]:
        player = self._player(slot)
        point = bones.world_position(
            self._graph.store, player.component.node, self._system().bone(player, to_text(text))
        )
        return point.x, point.y, point.z

    @quick
    def bone_rotation(self, slot: float, text: bytes) -> tuple[float, ...]:
        player = self._player(slot)
        matrix = self._system().bone(player, to_text(text))
        return xyzw(bones.world_rotation(self._graph.store, player.component.node, matrix))

    def _player(self, slot: float) -> "Player":
        return self._system().players[self._graph.nodes[int(slot)]]
