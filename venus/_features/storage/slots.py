"""Save slots: what scripts ask for during a frame, and carrying that out after it."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from venus._base.errors import Refusal, ScriptError
from venus._base.journal import Journal
from venus._base.wording import quote
from venus._features.feature import Services
from venus._features.storage.folder import Storage, slot_file
from venus._vm.wire import to_text

_MOST_TRANSFERS = 16


class Transfer(NamedTuple):
    """A call of `Save.Write` or `Save.Load`."""

    loads: bool
    file: str
    slot: str
    """As the script spelt it."""
    script: str
    line: int


class SlotRequests:
    def __init__(self, storage: Storage, queue: list[Transfer]) -> None:
        self._storage, self._queue = storage, queue

    def check_slot(self, slot: bytes) -> None:
        _file_of(slot)

    def has_slot(self, slot: bytes) -> bool:
        return self._storage.exists(_file_of(slot))

    def queue_transfer(self, loads: bool, slot: bytes, script: bytes, line: int) -> None:
        file = _file_of(slot)
        # It repeats an earlier one only if nothing between the two changes what it would do.
        for earlier in reversed(self._queue):
            if (earlier.loads, earlier.file) == (loads, file):
                return
            if loads or earlier.loads:
                break
        if len(self._queue) >= _MOST_TRANSFERS:
            raise Refusal(f"a frame is limited to {_MOST_TRANSFERS} writes and loads")
        self._queue.append(Transfer(loads, file, to_text(slot), to_text(script), line))


class Slots:
    def __init__(self, storage: Storage, engine: Services, journal: Journal) -> None:
        self.queue: list[Transfer] = []
        self._storage, self._engine, self._journal = storage, engine, journal

    def serve(self) -> None:
        """Between frames, since a load replaces the game. What a listener asks for meanwhile waits for the next."""
        transfers, self.queue[:] = self.queue[:], ()
        for loads, run in groupby(transfers, key=lambda each: each.loads):
            (self._load if loads else self._write)(run)

    def _write(self, transfers: Iterable[Transfer]) -> None:
        """No listener runs until all are written, so one capture of the game serves them all."""
        data = None
        outcomes: list[tuple[Transfer, str | None]] = []
        for each in transfers:
            try:
                data = data or self._engine.dump()
                self._storage.write(each.file, data)
                outcomes.append((each, None))
            except Refusal as refusal:
                outcomes.append((each, str(refusal)))
        for each, reason in outcomes:
            if reason is None:
                self._engine.announce("venus:save_written", each.slot)
            else:
                self._fail(each, reason)

    def _load(self, transfers: Iterable[Transfer]) -> None:
        for each in transfers:
            try:
                if (data := self._storage.read(each.file)) is None:
                    raise Refusal("there is no such save")
                self._engine.load(data, exact=False)
            except Refusal as refusal:
                self._fail(each, str(refusal))

    def _fail(self, transfer: Transfer, reason: str) -> None:
        member, outcome = ("Load", "loaded") if transfer.loads else ("Write", "written")
        message = f"Save.{member}: the slot {quote(transfer.slot)} is not {outcome}: {reason}"
        self._journal.error(ScriptError(transfer.script, transfer.line, None, None, message))
        self._engine.announce("venus:save_failed", transfer.slot, reason)


def _file_of(slot: bytes) -> str:
    try:
        return slot_file(slot.decode())
    except UnicodeDecodeError:
        raise Refusal("a slot's name must be UTF-8 text") from None
