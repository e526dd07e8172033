"""What a server and a client have in common: the parts, their messages and the send ticks."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Sequence
from typing import ClassVar, Generic, Literal, TypeVar

from venus._base.clock import Now
from venus._base.project import MANIFEST, SETTINGS, is_among, split_name
from venus._features.feature import Context, Step
from venus._features.network.parts import Handler, Part
from venus._features.network.protocol import BACKLOG, SILENCE, Malformed
from venus._features.network.sessions.peer import OVERRUN, ConnectedPeer
from venus._features.network.sessions.records import Edition, as_text
from venus._features.network.settings import NetworkSettings
from venus._features.network.transport.link import Link

Status = Literal["offline", "serving", "joining", "joined", "reconnecting", "closed"]
Work = dict[Step, list[Callable[[Now], object]]]
Survey = Callable[[str | None], Edition]
"""Reads the project's files. It takes the first scene's, which may lie outside `scenes/`."""
_Part = TypeVar("_Part", bound=Part)
_Wanted = TypeVar("_Wanted", bound=Part)
# Absorbs the rounding of a sum of frames.
_SLACK = 1e-6


class Session(ABC, Generic[_Part]):
    messages_a_frame: ClassVar[int]
    """From one peer. More messages wait, and of more posts only the newest are read."""

    def __init__(self, context: Context, config: NetworkSettings, link: Link, survey: Survey) -> None:
        self.context, self.config, self.link = context, config, link
        self.status: Status = "offline"
        self.reason: str | None = None
        self.corrections = 0
        self.parts: Sequence[_Part] = ()
        self.scene: str | None = None
        """The file of the server's first scene."""
        self._survey = survey
        self._edition: Edition | None = None
        self._settings: dict[str, bytes] | None = None
        self._handlers: dict[int, Handler] = {}
        self._rates: dict[int, int] = {}
        self._work: list[tuple[list[Callable[[Now], object]], Callable[[Now], object]]] = []
        self._until_tick = 0.0

    @property
    def now(self) -> float:
        return self.link.now

    @property
    def edition(self) -> Edition:
        return self._edition or self.read_edition()

    def read_edition(self) -> Edition:
        """No reload takes in settings or manifests, so theirs stay as they first were."""
        edition = self._edition = self._survey(self.scene)
        settings = {name: edition.files.pop(name) for name in list(edition.files) if _is_settings(name)}
        self._settings = settings if self._settings is None else self._settings
        edition.files |= self._settings
        return edition

    def files_edited(self) -> None:
        self._edition = None

    def part(self, kind: type[_Wanted]) -> _Wanted:
        return next(each for each in self.parts if isinstance(each, kind))

    def begin(self, parts: Sequence[_Part], work: Work) -> None:
        self.parts = parts
        self._handlers = {kind: handler for part in parts for kind, handler in part.handlers().items()}
        self._rates = {kind: rate for part in parts for kind, rate in part.rates.items()}
        steps = [each for part in parts for each in part.steps().items()]
        for step, run in [(Step.INPUT, self._receive), *steps, (Step.END, self._send)]:
            work[step].append(run)
            self._work.append((work[step], run))

    @abstractmethod
    def close(self) -> None:
        """Closing twice is harmless."""

    @abstractmethod
    def _receive(self, frame: Now) -> None: ...

    @abstractmethod
    def _send(self, frame: Now) -> None: ...

    def abandon(self) -> None:
        """Stops at once, and tells no one."""
        for work, run in self._work:
            work.remove(run)
        self._work.clear()
        self.link.close()

    def _is_tick(self, frame: Now) -> bool:
        """By the frames' real time, so a pause changes nothing."""
        self._until_tick -= frame[4]
        if self._until_tick > _SLACK:
            return False
        self._until_tick = max(self._until_tick + 1 / self.config.send_rate, 0)
        return True

    def _flush(self, peer: ConnectedPeer) -> None:
        budget = peer.budget(1 / self.config.send_rate)
        for part in self.parts:
            part.flush(peer, max(budget - peer.posted, 0))

    def _is_lost(self, peer: ConnectedPeer, now: float) -> bool:
        connection = peer.connection
        return bool(connection.ending) or now - (connection.heard or connection.opened) >= SILENCE

    def _read(self, peer: ConnectedPeer, now: float) -> None:
        """A message that cannot be handled costs its sender the connection."""
        connection = peer.connection
        if connection.unread > BACKLOG:
            peer.throw_out(OVERRUN)
        try:
            for _ in range(self.messages_a_frame):
                kind = connection.next_kind()
                if kind is None or peer.dismissal is not None or not self._may_handle(peer, kind, now):
                    break
                self._handle(peer, kind, connection.take_body())
            while connection.posts and peer.dismissal is None:
                post = connection.posts.popleft()
                if len(connection.posts) < self.messages_a_frame and self._may_handle(peer, post[0], now):
                    self._handle(peer, post[0], post[1:])
        except OSError:  # Such as a closed stdout, which is no fault of the message.
            raise
        except Exception as error:
            detail = as_text(str(error) if isinstance(error, Malformed) else f"{type(error).__name__}: {error}")
            self._warn(peer, detail)
            peer.throw_out(f"a malformed message: {detail}")

    @abstractmethod
    def _warn(self, peer: ConnectedPeer, detail: str) -> None: ...

    def _handle(self, peer: ConnectedPeer, kind: int, body: bytes) -> None:
        if kind not in self._handlers:
            raise Malformed(f"there is no message of kind {kind}")
        self._handlers[kind](peer, body)

    def _may_handle(self, peer: ConnectedPeer, kind: int, now: float) -> bool:
        if rate := self._rates.get(kind):
            times = peer.handled.get(kind) or peer.handled.setdefault(kind, deque(maxlen=rate))
            if len(times) == rate and now - times[0] < 1 - _SLACK:
                return False
            times.append(now)
        return True


def _is_settings(name: str) -> bool:
    mod, file = split_name(name)
    return is_among(file, [MANIFEST if mod else SETTINGS])
