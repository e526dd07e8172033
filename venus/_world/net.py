"""`world.net`: where a world stands in a multiplayer game."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from venus._base.closed import Closed
from venus._features.network import Network
from venus._world.engine import Engine

if TYPE_CHECKING:
    from venus._features.network.sessions.client import Client
    from venus._features.network.sessions.server import Server


class Net(Closed):
    """It can still be read once the world is closed."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._session: Server | Client | None = None

    @property
    def status(self) -> str:
        """One of "offline", "serving", "joining", "joined", "reconnecting" and "closed"."""
        return self._session.status if self._session else "offline"

    @property
    def reason(self) -> str | None:
        """Why it is closed or reconnecting."""
        return self._session.reason if self._session else None

    @property
    def player(self) -> int | None:
        """A client's number, once it has one. It is 1 offline, and None on a server."""
        return self._session.player if self._session else 1

    @property
    def players(self) -> list[int]:
        """In order, with those who are reconnecting."""
        return list(self._session.players) if self._session else [1]

    @property
    def corrections(self) -> int:
        """How often the server has overruled this client's prediction."""
        return self._session.corrections if self._session else 0

    @property
    def bytes_sent(self) -> int:
        """In UDP payloads."""
        return self._session.link.bytes_sent if self._session else 0

    @property
    def bytes_received(self) -> int:
        return self._session.link.bytes_received if self._session else 0

    @property
    def authorize(self) -> Callable[..., Any] | None:
        """If set, `authorize(player, target, name, arguments)` is asked before each handler."""
        return self._engine.game.feature(Network).authorize

    @authorize.setter
    def authorize(self, function: Callable[..., Any] | None) -> None:
        if not (function is None or callable(function)):
            raise TypeError(f"authorize must be a function or None, got {function!r}")
        self._engine.game.feature(Network).authorize = function
