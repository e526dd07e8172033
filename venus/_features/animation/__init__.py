"""Animation: plays the clips of glTF models, and keeps objects on their bones."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from venus._base.clock import Now
from venus._base.errors import Problem, Refusal
from venus._features.animation.components import ANIMATOR, BONE
from venus._features.animation.requests import AnimatorRequests
from venus._features.feature import Context, Feature, Step, Steps, When
from venus._scene.columns import Component
from venus._scene.component_type import ComponentType
from venus._yaml.entry import Entry

if TYPE_CHECKING:
    from venus._features.animation.system import AnimationSystem


class Animation(Feature):
    events = ("venus:animation_ended",)
    components = (ANIMATOR, BONE)
    mesh: ComponentType
    """The world supplies it."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._attached: set[Component] = set()

    @cached_property
    def _system(self) -> "AnimationSystem":
        from venus._features.animation.system import AnimationSystem

        return AnimationSystem(self.context, self.mesh)

    def requests(self) -> Sequence[object]:
        return (AnimatorRequests(self.context, lambda: self._system),)

    def steps(self) -> Steps:
        return {Step.ANIMATION: When(self._attached, self._advance), Step.LAYOUT: When(self._attached, self._catch_up)}

    def attached(self, component: Component) -> None:
        self._attached.add(component)
        self._system.attached(component)

    def changed(self, component: Component, field: str) -> None:
        if field == "autoplay" and component.row:
            self._system.autoplay(self._system.players[component.node])

    def toggled(self, component: Component) -> None:
        self._system.toggled(component)

    def removed(self, component: Component) -> None:
        self._attached.discard(component)
        self._system.removed(component)

    def doing(self, component: Component) -> list[Any] | None:
        return self._system.doing(self._system.players[component.node]) if component.kind is ANIMATOR else None

    def imitate(self, component: Component, doing: list[Any], before: list[Any] | None, age: float) -> None:
        if component.kind is ANIMATOR:
            self._system.imitate(self._system.players[component.node], doing, before is None, age)

    def progress(self, component: Component) -> float | None:
        return max(self._system.players[component.node].playback.track.time, 0) if component.kind is ANIMATOR else None

    def seek(self, component: Component, seconds: float) -> None:
        if component.kind is ANIMATOR:
            self._system.seek(self._system.players[component.node], seconds)

    def bytes_held(self, component: Component) -> int:
        return self._system.players[component.node].charge[1] if component.kind is ANIMATOR else 0

    def derived_columns(self, kind: ComponentType, slots: NDArray[Any]) -> Mapping[str, NDArray[Any]] | None:
        return self._system.columns(slots.tolist()) if kind is ANIMATOR else None

    def reload_assets(self) -> Iterable[str]:
        return self._system.reload() if self._attached else ()

    def check_entry(self, entry: Entry) -> Iterable[Problem]:
        if not any(kind is ANIMATOR for kind, _ in entry.components):
            return ()
        from venus._features.animation.checks import problems

        return problems(entry, self.mesh, self._system.rigs)

    @staticmethod
    def state_type() -> Any:
        from venus._features.animation.playback import Playback

        return list[tuple[int, Playback]]

    def capture(self) -> Any:
        players = self._system.players if self._attached else {}
        return [(node.slot, players[node].playback) for node in sorted(players, key=lambda each: each.slot)] or None

    def restore(self, state: Any, warn: Callable[[str], None]) -> None:
        if not state or self.context.graph.types[ANIMATOR.name] is not ANIMATOR:
            return
        for node, (_, playback) in zip(self.context.graph.saved_nodes(slot for slot, _ in state), state, strict=True):
            if not (player := self._system.players.get(node)):
                raise Refusal("it is damaged: it has a clip for an object with no animator")
            player.playback, player.pose = playback, None

    def _advance(self, now: Now) -> None:
        self._system.step(now[2])

    def _catch_up(self, now: Now) -> None:
        """With a clip that began in `LateUpdate`."""
        if self._system.restarted:
            self._system.place_riders()


FEATURE = Animation
