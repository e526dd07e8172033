"""Multiplayer. Offline, a world is its own server and player 1, and nothing of sessions is imported."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar, Self

from venus._base.clock import Now
from venus._base.errors import Problem, Refusal, SceneError
from venus._features.feature import Context, Feature, Step, Steps, When
from venus._features.network.requests.asks import AskRequests, Asks
from venus._features.network.settings import NetworkSettings, read_network
from venus._features.network.sharing.components import NETWORKED
from venus._features.network.sharing.requests import SharingRequests
from venus._features.network.sharing.system import Role, Sharing
from venus._scene.columns import Component
from venus._scene.component_type import ComponentType
from venus._scene.node import Node

if TYPE_CHECKING:
    from venus._features.network.prediction.surroundings import Surroundings
    from venus._features.network.sessions.session import Session


class Network(Feature):
    events = ("venus:net_status", "venus:player_joined", "venus:player_left")
    components = (NETWORKED,)
    settings: ClassVar = {"network": read_network}

    borrow: "Callable[[], Surroundings]"
    """The world supplies it."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.config: NetworkSettings = context.settings.others.get("network") or NetworkSettings()
        self.role: Role = "offline"
        """It is set before a server's scene is loaded or its room restored."""
        self.sharing = Sharing(context, self.config)
        self.session: Session[Any] | None = None
        self.authorize: Callable[..., Any] | None = None
        """The host's."""
        self.work: dict[Step, list[Callable[[Now], object]]] = {step: [] for step in Step}
        """What runs at each place in the frame. Change the lists in place."""
        self.asks = Asks(self)
        context.stage.on_clear.append(self.leave_server)

    @cached_property
    def surroundings(self) -> "Surroundings":
        return self.borrow()

    def requests(self) -> Sequence[object]:
        return (SharingRequests(self.sharing), AskRequests(self))

    def vet(self, node: Node, kind: ComponentType, given: Mapping[str, Any]) -> None:
        if not node.component(NETWORKED):
            raise Refusal("networked is added only in a scene or a prefab, from which each client builds its copy")

    def attached(self, component: Component) -> None:
        self.sharing.attached(component)

    def changed(self, component: Component, field: str) -> None:
        self.sharing.changed(component)

    def check_files(self) -> Iterable[Problem]:
        try:
            self.sharing.character_builder.prefab()
        except SceneError as error:
            return error.problems
        return ()

    @staticmethod
    def state_type() -> Any:
        from venus._features.network.sharing.saving import SharedState

        return SharedState

    def capture(self) -> Any:
        from venus._features.network.sharing import saving

        return (
            saving.capture(self.sharing)
            if self.sharing.shares or self.sharing.players != [1] or self.role == "server"
            else None
        )

    def restore(self, state: Any, warn: Callable[[str], None]) -> None:
        from venus._features.network.sharing import saving

        if self.role == "server":
            self.sharing.become("server")
        self.sharing.put_back(saving.restore(self.sharing, state) if state else ())
        if self.role == "offline" and self.sharing.players != [1]:
            self.work[Step.INPUT].append(self._go_on_alone)

    def steps(self) -> Steps:
        return {step: When(work, partial(_perform, work)) for step, work in self.work.items()}

    def inherit(self, before: Self) -> None:
        self.role, self.authorize = before.role, before.authorize

    def require_replaceable(self) -> None:
        if self.role != "offline":
            raise Refusal("the game is online, where no save can replace it")

    def require_authority(self) -> None:
        if self.sharing.is_client:
            raise Refusal("this is a client, which has only a part of the game; save under `if Net.IsServer()`")

    def files_edited(self) -> None:
        if self.session:
            self.session.files_edited()

    def wind_down(self) -> None:
        if self.session:
            self.session.close()

    def _go_on_alone(self, now: Now) -> None:
        self.work[Step.INPUT].remove(self._go_on_alone)
        if self.role == "offline":
            self.context.runtime.publish(now)
            self.sharing.go_on_alone()

    def leave_server(self) -> None:
        """A closed client stays one for as long as it shows the server's scene."""
        if self.role == "client" and self.session and self.session.status == "closed":
            self.role = "offline"
            self.sharing.become("offline")


def _perform(work: list[Callable[[Now], object]], now: Now) -> None:
    for run in tuple(work):
        run(now)


FEATURE = Network
