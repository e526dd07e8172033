"""Save slots: what scripts ask for during a frame, and carrying that out after it."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby
from typing import Any, NamedTuple

from venus._base.errors import Refusal, ScriptError
from venus._base.journal import Journal
from venus._base.save_file import seal, unseal
from venus._base.wording import quote
from venus._features.feature import Services
from venus._features.storage.folder import SUFFIX, Listed, Storage, slot_file
from venus._features.storage.prefs import DEEPEST
from venus._vm.wire import Wire, to_text

LARGEST_INFO = 4 << 10
_MOST_TRANSFERS = 16
_DONE = {"Write": "written", "Load": "loaded", "Delete": "deleted"}


class Transfer(NamedTuple):
    """A call of `Save.Write`, `Save.Load` or `Save.Delete`."""

    verb: str
    file: str
    slot: str
    """As the script spelt it."""
    script: str
    line: int
    info: bytes
    """What a write puts at the start of the file: the slot as it is spelt, and the script's info."""


class SlotRequests:
    def __init__(self, storage: Storage, queue: list[Transfer], wire: Wire) -> None:
        self._storage, self._queue, self._wire = storage, queue, wire

    def check_slot(self, slot: bytes) -> None:
        _file_of(slot)

    def has_slot(self, slot: bytes) -> bool:
        return self._storage.exists(_file_of(slot))

    def list_slots(self) -> bytes:
        newest_first = sorted(self._storage.slots(), key=lambda each: (-each.written, each.file))
        return self._wire.encode([entry for each in newest_first if (entry := _entry_of(each))])

    def queue_transfer(self, verb: bytes, slot: bytes, script: bytes, line: int, info: bytes | None) -> None:
        file, head = _file_of(slot), self._head(to_text(slot), info) if info else b""
        new, queue = Transfer(to_text(verb), file, to_text(slot), to_text(script), line, head), self._queue
        # It repeats an earlier one only if nothing between the two changes what it would do.
        for index, earlier in reversed(list(enumerate(queue))):
            if (earlier.verb, earlier.file) == (new.verb, file):
                queue[index] = earlier._replace(info=head)
                return
            if "Load" in (new.verb, earlier.verb) or earlier.file == file:
                break
        if len(queue) >= _MOST_TRANSFERS:
            raise Refusal(f"a frame is limited to {_MOST_TRANSFERS} writes, loads and deletions")
        queue.append(new)

    def _head(self, slot: str, encoded: bytes) -> bytes:
        from venus._features.storage.json_data import encode_tightly

        info = self._wire.decode(encoded)
        if len(encode_tightly({"": info})) - len(b'{"":}') > LARGEST_INFO:
            raise Refusal(f"the info is limited to {LARGEST_INFO >> 10} KB")
        return encode_tightly({"slot": slot, "info": info})


class Slots:
    def __init__(self, storage: Storage, engine: Services, journal: Journal) -> None:
        self.queue: list[Transfer] = []
        self._storage, self._engine, self._journal = storage, engine, journal

    def serve(self) -> None:
        """Between frames, since a load replaces the game. What a listener asks for meanwhile waits for the next."""
        transfers, self.queue[:] = self.queue[:], ()
        for verb, run in groupby(transfers, key=lambda each: each.verb):
            {"Write": self._write, "Load": self._load, "Delete": self._delete}[verb](run)

    def _write(self, transfers: Iterable[Transfer]) -> None:
        """No listener runs until all are written, so one capture of the game serves them all."""
        body = None
        outcomes: list[tuple[Transfer, str | None]] = []
        for each in transfers:
            try:
                body = body or unseal(self._engine.dump()).body
                self._storage.write(each.file, seal(body, each.info))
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

    def _delete(self, transfers: Iterable[Transfer]) -> None:
        for each in transfers:
            try:
                self._storage.delete(each.file)
            except Refusal as refusal:
                self._fail(each, str(refusal))

    def _fail(self, transfer: Transfer, reason: str) -> None:
        message = f"Save.{transfer.verb}: the slot {quote(transfer.slot)} is not {_DONE[transfer.verb]}: {reason}"
        self._journal.error(ScriptError(transfer.script, transfer.line, None, None, message))
        self._engine.announce("venus:save_failed", transfer.slot, reason)


def _entry_of(listed: Listed) -> dict[str, Any] | None:
    """None for a file whose name no script could ask for."""
    from venus._features.storage.json_data import decode

    entry: dict[str, Any] = {"slot": listed.file[: -len(SUFFIX)], "written": listed.written}
    try:
        file = slot_file(entry["slot"])
    except Refusal:
        return None
    with suppress(Refusal):
        head = decode(listed.info, DEEPEST)
        entry |= {"info": head["info"]} if "info" in head else {}
        if isinstance(spelt := head.get("slot"), str) and slot_file(spelt) == file:  # Else it has been renamed.
            entry["slot"] = spelt
    return entry


def _file_of(slot: bytes) -> str:
    try:
        return slot_file(slot.decode())
    except UnicodeDecodeError:
        raise Refusal("a slot's name must be UTF-8 text") from None
