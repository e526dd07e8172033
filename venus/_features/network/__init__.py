"""Multiplayer. Offline, a world is its own server and player 1, and nothing of sessions is imported."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from venus._base.clock import Now
from venus._features.feature import Context, Feature, Step, Steps, When
from venus._features.network.settings import NetworkSettings, read_network

if TYPE_CHECKING:
    from venus._features.network.sessions.session import Session

Role = Literal["offline", "server", "client"]


class Network(Feature):
    events = ("venus:net_status", "venus:player_joined", "venus:player_left")
    settings: ClassVar = {"network": read_network}

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.config: NetworkSettings = context.settings.others.get("network") or NetworkSettings()
        self.role: Role = "offline"
        """It is set before a server's scene is loaded or its room restored, and a client stays one once closed."""
        self.session: Session | None = None
        self.authorize: Callable[..., Any] | None = None
        """The host's."""
        self.work: dict[Step, list[Callable[[Now], object]]] = {step: [] for step in Step}
        """What runs at each place in the frame. Change the lists in place."""

    def steps(self) -> Steps:
        return {step: When(work, partial(_perform, work)) for step, work in self.work.items()}

    def inherit(self, before: Self) -> None:
        self.role, self.authorize = before.role, before.authorize

    def files_edited(self) -> None:
        if self.session:
            self.session.files_edited()

    def wind_down(self) -> None:
        if self.session:
            self.session.close()


def _perform(work: list[Callable[[Now], object]], now: Now) -> None:
    for run in tuple(work):
        run(now)


FEATURE = Network
