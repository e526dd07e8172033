"""Audio: what is sounding, for a host to play."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Self

from venus._base.assets import find_clip
from venus._base.errors import Refusal
from venus._features.audio.components import AUDIO_SOURCE
from venus._features.audio.player import Player
from venus._features.audio.requests import AudioRequests
from venus._features.feature import Context, Feature, NameType
from venus._scene.columns import Component
from venus._scene.observers import RECENT


class Audio(Feature):
    components = (AUDIO_SOURCE,)
    save_key = "sounding"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.player = Player(context.graph, context.options.project)

    def requests(self) -> Sequence[object]:
        return (AudioRequests(self.context.graph, self.player),)

    def name_types(self) -> dict[str, NameType]:
        project = self.context.options.project
        doc = "The name of a sound file under `assets/`."
        return {"ClipName": NameType(doc, lambda name, mod: find_clip(project, project.qualify(name, mod)))}

    def attached(self, component: Component) -> None:
        self.player.toggled(component.node)

    def toggled(self, component: Component) -> None:
        self.player.toggled(component.node)

    def changed(self, component: Component, field: str) -> None:
        self.player.field_changed(component.node, field)

    def removed(self, component: Component) -> None:
        self.player.stop(component.node)

    def doing(self, component: Component) -> list[Any]:
        return [self.player.sound_of(component.node)]

    def imitate(self, component: Component, doing: list[Any], before: list[Any] | None, age: float) -> None:
        """No clip has a known length, so one that began long ago and does not loop is taken to have ended."""
        self.player.stop(component.node)
        if any(doing) and (component["loop"] or age < RECENT):
            with suppress(Refusal):
                self.player.play(component.node)

    @staticmethod
    def state_type() -> Any:
        from venus._features.audio.state import AudioState

        return AudioState | list[int]

    def capture(self) -> Any:
        from venus._features.audio.state import AudioState

        looping, volumes = self.player.looping(), self.player.buses.volumes
        return AudioState(looping, dict(sorted(volumes.items()))) if looping or volumes else None

    def restore(self, state: Any, warn: Callable[[str], None]) -> None:
        from venus._features.audio.state import AudioState

        if not isinstance(state, AudioState):  # A save from before there were buses has only the list.
            state = AudioState(state or [], {})
        self.player.buses.volumes = state.buses
        self.player.put_back(self.context.graph.saved_nodes(state.looping))

    def succeed(self, before: Self, exact: bool) -> None:
        self.player.succeed(before.player)


FEATURE = Audio
