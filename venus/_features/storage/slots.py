"""What trusted Lua may ask about save slots. `_slots.py` carries the orders out at the end of the frame."""

from collections.abc import Callable
from typing import NamedTuple

from venus._base.errors import Refusal
from venus._features.storage.folder import Storage, slot_file
from venus._vm.wire import to_text

MOST_ORDERS = 16


class Order(NamedTuple):
    loads: bool
    name: str
    """Of the slot's file."""
    slot: str
    """As the script spelt it."""
    script: str
    line: int


class SlotRequests:
    def __init__(self, storage: Callable[[], Storage]) -> None:
        self.orders: list[Order] = []
        self._storage = storage

    def check_slot(self, slot: bytes) -> None:
        _file_of(slot)

    def has_slot(self, slot: bytes) -> bool:
        return self._storage().exists(_file_of(slot))

    def order_slot(self, loads: bool, slot: bytes, script: bytes, line: int) -> None:
        name = _file_of(slot)
        # It repeats an earlier order only if nothing between the two changes what it would do.
        for earlier in reversed(self.orders):
            if (earlier.loads, earlier.name) == (loads, name):
                return
            if loads or earlier.loads:
                break
        if len(self.orders) >= MOST_ORDERS:
            raise Refusal(f"a frame is limited to {MOST_ORDERS} writes and loads")
        self.orders.append(Order(loads, name, to_text(slot), to_text(script), line))


def _file_of(slot: bytes) -> str:
    try:
        return slot_file(slot.decode())
    except UnicodeDecodeError:
        raise Refusal("a slot's name must be UTF-8 text") from None
