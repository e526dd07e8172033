"""Reads and writes `remove: true`, and keeps the items of a `components` list paired with the prefab's."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from venus._base.reader import BOOLEANS
from venus._world.editing.data import Data
from venus._world.editing.values import Table, Word, word_for
from venus._yaml.merge import positions
from venus._yaml.scene import REMOVE

Items = list[Table | None]
"""A written list, with None where an item has been deleted."""


def is_removal(item: Table) -> bool:
    return isinstance(word := item.get(REMOVE), Word) and BOOLEANS.get(word.text.lower(), False)


def as_removal(item: Table, *naming: str) -> Table:
    """`naming` are the keys that say what is removed. The others would have no effect."""
    return _only(item, *naming, REMOVE).put(REMOVE, word_for(True))


def _only(item: Table, *keys: str) -> Table:
    return replace(item, pairs={key: pair for key, pair in item.pairs.items() if key.lower() in keys})


@dataclass(eq=False)
class Seat:
    """One component or script of an object, or one of its prefab's that is removed."""

    key: Hashable
    given: Data | None
    """As the prefab has it."""
    blank: Table
    """An item that only names it."""
    index: int | None = None
    """Of its item."""
    removed: bool = False


class Lineup:
    """The seats of one type of component, or of the scripts, in the object's order. It changes `items` in place."""

    def __init__(
        self,
        items: Items,
        given: Sequence[tuple[Hashable, Data, Table]],
        written: Sequence[tuple[int, Hashable]],
        removable: bool = True,
    ) -> None:
        """`written` has the index and the key of each of its items."""
        self._items, self._seats = items, [Seat(*each) for each in given]
        self._revived: list[Seat] = []
        unmatched = positions(seat.key for seat in self._seats)
        for index, key in written:
            item = items[index] or Table()
            if not (waiting := unmatched[key]):
                self._seats.append(Seat(key, None, item))
            seat = self._seats[waiting.popleft() if waiting else -1]
            seat.index, seat.removed = index, removable and is_removal(item)

    def present(self) -> list[Seat]:
        return [seat for seat in self._seats if not seat.removed]

    def removed_after(self, seat: Seat | None) -> list[Seat]:
        """Those of the prefab's."""
        later = self._seats[self._seats.index(seat) + 1 :] if seat else self._seats
        return [each for each in later if each.removed and each.given is not None]

    def item(self, seat: Seat) -> Table:
        return seat.blank if seat.index is None else self._items[seat.index] or seat.blank

    def put(self, seat: Seat, item: Table) -> None:
        # Namesakes pair up in order, so those before it need an item too.
        for each in self._seats[: self._seats.index(seat) + 1]:
            if each.key == seat.key and each.index is None:
                each.index = len(self._items)
                self._items.append(each.blank)
        self._items[seat.index or 0] = item

    def add(self, key: Hashable, blank: Table) -> Seat:
        self._seats.append(seat := Seat(key, None, blank))
        self.put(seat, blank)
        return seat

    def remove(self, seat: Seat, *naming: str) -> None:
        seat.removed = True
        if seat.given is None:
            self._items[seat.index or 0] = None
        else:
            self.put(seat, as_removal(self.item(seat), *naming))

    def revive(self, seat: Seat, *naming: str) -> Data:
        """Takes its `remove: true` out. Gives what it is then."""
        seat.removed = False
        self.put(seat, bare := _only(self.item(seat), *naming))
        seat.blank = bare
        self._revived.append(seat)
        return seat.given or {}

    def trim(self, seat: Seat, item: Table) -> None:
        """For one that has lost an override, and may be left saying nothing."""
        self.put(seat, item)
        seat.blank = _only(item, *seat.blank.pairs)
        self._revived.append(seat)

    def tidy(self) -> None:
        """Deletes the items of revived or trimmed seats that say nothing, unless a later namesake needs them."""
        needed: set[Hashable] = set()
        revived = {seat.key for seat in self._revived}
        for seat in reversed(self._seats):
            if seat.index is not None and (item := self._items[seat.index]) and seat.key in revived - needed:
                if seat.given is not None and item.pairs.keys() == seat.blank.pairs.keys():
                    self._items[seat.index] = None
                else:
                    needed.add(seat.key)
