"""Each mod's settings. `prefs_api.lua` keeps a copy, so that reading one asks nothing."""

import time
from collections.abc import Callable
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from venus._base.errors import Refusal, ScriptError
from venus._features.feature import Context
from venus._features.storage.folder import Storage
from venus._features.storage.owners import Owners
from venus._features.storage.pacing import Pacing
from venus._vm.wire import Encoded, Wire, to_text

LARGEST, DEEPEST = 256 << 10, 32
# A file that was edited by hand may be laid out more loosely.
_LARGEST_FILE = 4 * LARGEST
_MOST_SET_ASIDE = 100


class _Sheet(Struct):
    file: str
    values: dict[str, Any] = field(default_factory=dict)
    size: int = 0
    """Of its entries, as they are written."""
    unreadable: bool = False
    changed: set[str] = field(default_factory=set)
    """The keys that are not in the file as they are here."""
    changed_at: tuple[str, int] | None = None
    """The line of the last change that is not in the file."""
    changed_by: frozenset[str] = frozenset()
    """The mods that have had it changed since the last attempt to write it."""


def _copied(sheets: dict[bytes, _Sheet]) -> dict[bytes, _Sheet]:
    return {mod: replace(each, values=dict(each.values), changed=set(each.changed)) for mod, each in sheets.items()}


class Prefs:
    def __init__(self, storage: Storage, owners: Owners, pacing: Pacing, context: Context) -> None:
        self.due = False
        """Whether a change is waiting to be written."""
        self._storage, self._owners, self._pacing = storage, owners, pacing
        self._journal, self._accounts = context.journal, context.options.accounts
        self.observers: list[Callable[[str], None]] = []
        self._sheets: dict[bytes, _Sheet] = {}

    def copy_from(self, other: "Prefs") -> None:
        """For a restore, which changes nothing if it fails."""
        self._sheets, self.due = other.memento()

    def memento(self) -> tuple[dict[bytes, _Sheet], bool]:
        return _copied(self._sheets), self.due

    def rewind(self, memento: tuple[dict[bytes, _Sheet], bool]) -> None:
        self._sheets, self.due = _copied(memento[0]), memento[1]

    def flush(self, closing: bool = False) -> None:
        """A file that cannot be written is tried again after its next change, and at the close."""
        self.due = False
        for sheet in self._sheets.values():
            if sheet.unreadable:
                continue
            if closing:
                self._try_to_write(sheet)
            elif payer := self._payer(sheet):
                began = time.thread_time()
                self._try_to_write(sheet)
                self._accounts[payer].lately += time.thread_time() - began
            elif sheet.changed_by:
                self.due = True

    def _payer(self, sheet: _Sheet) -> str | None:
        """The first that has changed it and may have a file written now."""
        mods = sorted(sheet.changed_by, key=lambda mod: (mod not in self._owners.trusted, mod))
        return next((mod for mod in mods if self._pacing.admits_settings(self._owners.party(mod), sheet.size)), None)

    def _try_to_write(self, sheet: _Sheet) -> None:
        sheet.changed_by = frozenset()
        if not sheet.changed_at:
            return
        try:
            self._write(sheet)
        except Refusal as refusal:
            message = f"Prefs.Set: {sheet.file} is not written: {refusal}"
            self._journal.error(ScriptError(*sheet.changed_at, None, None, message))
        else:
            sheet.changed, sheet.changed_at = set(), None

    def put(self, mod: bytes, key: str, value: Any, caller: str, place: tuple[str, int]) -> None:
        """None removes it."""
        sheet = self.sheet(mod)
        growth = _size(key, value) - _size(key, sheet.values.get(key))
        if growth > 0 and sheet.size + growth > LARGEST:
            raise Refusal(f"a mod's settings are limited to {LARGEST >> 10} KB")
        if value is None:
            sheet.values.pop(key, None)
        else:
            sheet.values[key] = value
        sheet.changed.add(key)
        sheet.changed_by |= {caller}
        sheet.size, sheet.changed_at, self.due = sheet.size + growth, place, True
        for observer in self.observers:
            observer(key)

    def sheet(self, mod: bytes) -> _Sheet:
        if mod not in self._sheets:
            self._sheets[mod] = self._read(f"prefs.{to_text(mod).lower()}.json")
        return self._sheets[mod]

    def _read(self, file: str) -> _Sheet:
        try:
            data = self._storage.read(file)
        except Refusal as refusal:
            self._journal.warning(file, f"{refusal}; the defaults apply, and changes last only for this run")
            return _Sheet(file, unreadable=True)
        try:
            values = _values_in(data)
        except Refusal as refusal:
            outcome = f"the defaults apply, and it is kept as {file}.damaged-N once a setting changes"
            self._journal.warning(file, f"these settings are damaged ({refusal}); {outcome}")
            return _Sheet(file)
        return _Sheet(file, values, sum(map(_size, values, values.values())))

    def _write(self, sheet: _Sheet) -> None:
        """Over what the file has now, since another world may have written it."""
        from venus._features.storage.json_data import encode

        storage = self._storage
        data = storage.read(sheet.file)
        try:
            values = {key: value for key, value in _values_in(data).items() if key not in sheet.changed}
        except Refusal:
            values = {}
        else:
            data = None
        if data:
            names = (f"{sheet.file}.damaged-{number + 1}" for number in range(_MOST_SET_ASIDE))
            if not (aside := next((name for name in names if not storage.exists(name)), None)):
                raise Refusal(f"it is damaged, and {_MOST_SET_ASIDE} damaged copies are kept already")
            storage.write(aside, data)
        own = {key: value for key, value in sheet.values.items() if key in sheet.changed or not values}
        storage.write(sheet.file, encode(values | own))


class PrefsRequests:
    def __init__(self, prefs: Prefs, wire: Wire) -> None:
        self._prefs, self._wire = prefs, wire

    def prefs_of(self, mod: bytes) -> bytes:
        """What can be changed in place comes as bytes in a list, to be decoded for each reader."""
        encode = self._wire.encode
        values = self._prefs.sheet(mod).values.items()
        return encode({k: v if isinstance(v, str | int | float) else [Encoded(encode(v))] for k, v in values})

    def set_pref(self, mod: bytes, caller: bytes, name: bytes, encoded: bytes, file: bytes, line: int) -> None:
        self._prefs.put(mod, to_text(name), self._wire.decode(encoded), to_text(caller), (to_text(file), line))


def _values_in(data: bytes | None) -> dict[str, Any]:
    if data is None:
        return {}
    from venus._features.storage.json_data import decode  # A world that has no settings loads none of it.

    if len(data) > _LARGEST_FILE:
        raise Refusal(f"it is over {_LARGEST_FILE >> 10:,} KB")
    return decode(data, DEEPEST)


def _size(key: str, value: Any) -> int:
    from venus._features.storage.json_data import encode

    return 0 if value is None else len(encode({key: value}))
