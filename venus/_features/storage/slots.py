"""Save slots: what scripts ask for during a frame, and carrying that out after it."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from typing import Any, NamedTuple

from venus._base.errors import GAME, Refusal, ScriptError
from venus._base.save_file import sealed
from venus._base.wording import quote
from venus._features.feature import Context
from venus._features.storage.folder import SUFFIX, Listed, Storage, folder_of, slot_file
from venus._features.storage.owners import Owners, Slot
from venus._features.storage.pacing import DELETE, WRITE, Pacing
from venus._features.storage.prefs import DEEPEST
from venus._vm.wire import to_text

LARGEST_INFO = 4 << 10
_MOST_TRANSFERS = 16
_DONE = {"Write": "written", "Load": "loaded", "Delete": "deleted"}


class Transfer(NamedTuple):
    """A call of `Save.Write`, `Save.Load` or `Save.Delete`."""

    verb: str
    slot: Slot
    mod: str
    """The one that asked."""
    payer: str
    """That, or the mod that set the game's code off."""
    script: str
    line: int
    info: bytes
    """What a write puts at the start of the file: the slot as it is spelt, and the script's info."""


class SlotRequests:
    def __init__(self, storage: Storage, owners: Owners, queue: list[Transfer], context: Context) -> None:
        self._storage, self._owners, self._queue, self._wire = storage, owners, queue, context.runtime.wire
        self._mods, self._asker = context.options.accounts.mods, context.runtime.watchdog.asker

    def check_slot(self, mod: bytes, slot: bytes, verb: bytes | None = None) -> None:
        self._find(mod, slot, verb)

    def has_slot(self, mod: bytes, slot: bytes) -> bool:
        return any(map(self._storage.exists, self._find(mod, slot).files))

    def list_slots(self, mod: bytes) -> bytes:
        prefixes = self._owners.listed_for(to_text(mod))
        found = self._storage.slots(folder_of(self._owners.party(to_text(mod))))
        newest_first = sorted(found, key=lambda each: (-each.written, each.file))
        return self._wire.encode([entry for each in newest_first if (entry := _entry_of(each, prefixes))])

    def queue_transfer(
        self, mod: bytes, written: bytes, verb: bytes, script: bytes, line: int, info: bytes | None
    ) -> None:
        slot, queue = self._find(mod, written, verb), self._queue
        head = self._head(slot.name, info) if info else b""
        payer = self._mods[self._asker()] if to_text(mod) == GAME else to_text(mod)
        new = Transfer(to_text(verb), slot, to_text(mod), payer, to_text(script), line, head)
        own = [(index, each) for index, each in enumerate(queue) if each.mod == new.mod]
        # It repeats an earlier one only if nothing between the two changes what it would do.
        for index, earlier in reversed(own):
            if (earlier.verb, earlier.slot.files) == (new.verb, slot.files):
                queue[index] = earlier._replace(info=head, payer=GAME if payer == GAME else earlier.payer)
                return
            if "Load" in (new.verb, earlier.verb) or earlier.slot.files[0] == slot.files[0]:
                break
        if len(own) >= _MOST_TRANSFERS:
            raise Refusal(f"a frame is limited to {_MOST_TRANSFERS} writes, loads and deletions")
        queue.append(new)

    def _find(self, mod: bytes, slot: bytes, verb: bytes | None = None) -> Slot:
        try:
            return self._owners.find(to_text(mod), slot.decode(), changing=verb in (b"Write", b"Delete"))
        except UnicodeDecodeError:
            raise Refusal("a slot's name must be UTF-8 text") from None

    def _head(self, slot: str, encoded: bytes) -> bytes:
        from venus._features.storage.json_data import encode_tightly

        info = self._wire.decode(encoded)
        if len(encode_tightly({"": info})) - len(b'{"":}') > LARGEST_INFO:
            raise Refusal(f"the info is limited to {LARGEST_INFO >> 10} KB")
        return encode_tightly({"slot": slot, "info": info})


class Slots:
    def __init__(self, storage: Storage, owners: Owners, pacing: Pacing, context: Context) -> None:
        self.queue: list[Transfer] = []
        self._storage, self._owners, self._pacing = storage, owners, pacing
        self._engine, self._journal, self._accounts = context.engine, context.journal, context.options.accounts
        self._game_has_loaded = False
        self.require_loadable: Callable[[], None] = lambda: None
        """Raises a Refusal while the game may not be replaced."""
        self.require_whole: Callable[[], None] = lambda: None
        """Raises one while a save would not be of the whole game."""

    def serve(self) -> None:
        """Between frames, since a load replaces the game. What a listener asks for meanwhile waits for the next."""
        first: list[Transfer] = []
        last: list[Transfer] = []
        loading = set()
        # A mod's load goes last, or the game would write the loaded save in place of the one that it asked for.
        for each in self.queue:
            if each.verb == "Load" and self._party(each) != GAME:
                loading.add(each.payer)
            (last if each.payer in loading else first).append(each)
        self.queue.clear()
        for verb, run in groupby(first + last, key=lambda each: each.verb):
            {"Write": self._write, "Load": self._load, "Delete": self._delete}[verb](run)

    def _write(self, transfers: Iterable[Transfer]) -> None:
        """No listener runs until all are written, so one capture of the game serves them all."""
        body, size, payers = bytearray(), 0, set()
        outcomes: list[tuple[Transfer, str | None]] = []
        for each in transfers:
            try:
                self.require_whole()
                self._pacing.admit(self._party(each), WRITE, self._engine.outside)
                payers.add(self._party(each))
                with self._on_account(each):
                    if not body:
                        body, size = self._engine.capture()
                    with sealed(body, each.info) as data:
                        self._storage.write(each.slot.files[0], data)
                self._accounts[each.payer].saves += 1
                outcomes.append((each, None))
            except Refusal as refusal:
                outcomes.append((each, str(refusal)))
        for party in payers:
            self._pacing.captured(party, size)
        for each, reason in outcomes:
            if reason is None:
                self._engine.announce("venus:save_written", self._owners.names_of(each.slot))
            else:
                self._fail(each, reason)

    def _load(self, transfers: Iterable[Transfer]) -> None:
        for each in transfers:
            party = self._party(each)
            try:
                self.require_loadable()
                # A load would undo the game's own, and drop what its listeners have just asked for.
                if party != GAME and (self._game_has_loaded or GAME in map(self._party, self.queue)):
                    raise Refusal("the game is saving or loading for itself")
                self._pacing.admit_load(party)
                with self._on_account(each):
                    data = self._read(each)
                    self._pacing.loaded(party)
                    self._engine.load(data, exact=False)
                self._accounts[each.payer].loads += 1
                self._game_has_loaded |= party == GAME
            except Refusal as refusal:
                self._fail(each, str(refusal))

    def _read(self, transfer: Transfer) -> bytes:
        for file in transfer.slot.files:
            if (data := self._storage.read(file)) is not None:
                return data
        raise Refusal("there is no such save")

    def _delete(self, transfers: Iterable[Transfer]) -> None:
        for each in transfers:
            try:
                self._pacing.admit(self._party(each), DELETE, self._engine.outside)
                with self._on_account(each):
                    self._storage.delete(each.slot.files[0])
            except Refusal as refusal:
                self._fail(each, str(refusal))

    def _party(self, transfer: Transfer) -> str:
        return self._owners.party(transfer.payer)

    @contextmanager
    def _on_account(self, transfer: Transfer) -> Iterator[None]:
        began = time.thread_time()
        try:
            yield
        finally:
            self._accounts[transfer.payer].lately += time.thread_time() - began

    def _fail(self, transfer: Transfer, reason: str) -> None:
        names = self._owners.names_of(transfer.slot)
        slot = quote(names.get(transfer.mod, names[""]))
        message = f"Save.{transfer.verb}: the slot {slot} is not {_DONE[transfer.verb]}: {reason}"
        self._journal.error(ScriptError(transfer.script, transfer.line, None, None, message, mod=transfer.payer))
        self._engine.announce("venus:save_failed", names, reason)


def _entry_of(listed: Listed, prefixes: dict[str, str]) -> dict[str, Any] | None:
    """None for a file that the script could not ask for."""
    from venus._features.storage.json_data import decode

    folder, slash, leaf = listed.file.rpartition("/")
    if (prefix := prefixes.get(folder + slash)) is None:
        return None
    entry: dict[str, Any] = {"slot": leaf[: -len(SUFFIX)], "written": listed.written}
    try:
        file = slot_file(entry["slot"])
    except Refusal:
        return None
    with suppress(Refusal):
        head = decode(listed.info, DEEPEST)
        entry |= {"info": head["info"]} if "info" in head else {}
        if isinstance(spelt := head.get("slot"), str) and slot_file(spelt) == file:  # Else it has been renamed.
            entry["slot"] = spelt
    return entry | {"slot": prefix + entry["slot"]}
