"""Decides when a server's room is written, and so when its durable answers may go."""

from collections.abc import Callable, Mapping
from pathlib import Path

from venus._base.clock import Now
from venus._base.errors import Refusal, SceneError, ScriptError
from venus._base.save_file import seal
from venus._features.feature import Step
from venus._features.network import Network
from venus._features.network.parts import ServerPart
from venus._features.network.requests.inbox import Inbox
from venus._features.network.requests.room_file import RoomFile, RoomState
from venus._features.network.sessions.server import Server
from venus._features.network.sharing.layouts import Layouts
from venus._features.network.sharing.shares import label_of
from venus._features.network.sharing.system import Sharing

# In seconds from one write to the next: when nothing waits for it, when something does, and after a failure.
_PERIOD, _GROUPING, _RETRY = 30, 0.5, 1
# More objects than a server can make between two writes.
_SKIPPED_IDS = 1 << 24


def resume(sharing: Sharing, room: Path) -> None:
    """For a game that has just been restored from a room."""
    context = sharing.context
    # A client may still hold the id of an object that a crash has undone, and name it in a request.
    context.graph.next_id += _SKIPPED_IDS
    if not sharing.scene:
        return
    (source, first_id, _), layouts = sharing.scene, Layouts(context)
    name = label_of(source.name)
    try:
        layouts.scene(source.name)
    except (SceneError, Refusal) as error:
        raise Refusal(f"its players have to load {name}, which they cannot: {error}") from None
    if (layout := layouts.of(source)).outline != source.outline:
        keys = set(layout.keys)
        sharing.lost_ids = {number for number, key in enumerate(sharing.scene_keys, first_id) if key not in keys}
        context.journal.warning(room.name, f"{name} has other objects now; the room keeps its own until a scene loads")


class Room(ServerPart):
    def __init__(self, network: Network, server: Server, inbox: Inbox, file: RoomFile) -> None:
        self._context, self._asks = network.context, network.asks
        self._server, self._inbox, self._file = server, inbox, file
        self._tried, self._gap = server.now, _GROUPING
        self._is_due = False
        server.keeps_room = self._asks.keeps_room = True

    def steps(self) -> Mapping[Step, Callable[[Now], object]]:
        return {Step.SAVES: self._write_if_due}

    def admitted(self, player: int) -> None:
        self._is_due = True  # Or a crash would give its number to another.

    def left(self, player: int) -> None:
        self._is_due = True

    def closed(self) -> None:
        try:
            self._try_to_write()
        finally:
            self._file.close()

    def write(self) -> None:
        context, inbox = self._context, self._inbox
        save = seal(bytes(context.engine.capture()[0]))
        scripts = context.runtime.ask("network.own_scripts")
        self._file.write(RoomState(self._server.state(), inbox.receipts, list(scripts), save))
        inbox.unwritten.clear()
        self._is_due = self._asks.is_unwritten = False

    def _write_if_due(self, now: Now) -> None:
        is_awaited = self._is_due or self._inbox.unwritten or self._asks.is_unwritten
        if self._server.now - self._tried >= (self._gap if is_awaited else _PERIOD):
            self._try_to_write()

    def _try_to_write(self) -> None:
        self._tried, self._gap = self._server.now, _GROUPING
        try:
            self.write()
        except Refusal as refusal:
            self._is_due, self._gap = True, _RETRY
            message = f"the room is not written, and durable answers wait: {refusal}"
            self._context.journal.error(ScriptError(self._file.path.name, None, None, None, message))
