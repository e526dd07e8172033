"""The fields of a text that is to be drawn."""

from __future__ import annotations

from abc import ABCMeta
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from msgspec import Struct, StructMeta

from venus._features.ui.components import TEXT
from venus._features.ui.text.style import Style, style_of

if TYPE_CHECKING:
    from venus._features.ui.text.block import Block

_PLACES = TEXT.places
_SOURCE, _RICH = _PLACES["text"][0], _PLACES["rich"][0]


class Blocks(Protocol):
    def shown(self, text: str) -> str: ...

    def block(self, text: str, style: Style) -> Block: ...


class _MappingStruct(StructMeta, ABCMeta):
    """A Struct is made in a third of the time of an object with an `__init__`."""


class TextFields(Mapping[str, Any], Struct, metaclass=_MappingStruct):
    """A copy of a component's row. Its `text` has no tags, and nothing is worked out until it is read."""

    _typesetter: Blocks
    _cells: Sequence[float]
    _held: Sequence[Any]
    __ne__ = object.__ne__  # The opposite of a mapping's `==`, which a Struct's is not.

    def __getitem__(self, name: str) -> Any:
        if name == "text" and self._cells[_RICH]:
            return self._typesetter.shown(self._held[_SOURCE])
        at, kind = _PLACES[name]
        return kind.unpack(self._cells, at) if kind.width else kind.export(self._held[at])

    def __iter__(self) -> Iterator[str]:
        return iter(_PLACES)

    def __len__(self) -> int:
        return len(_PLACES)

    def __repr__(self) -> str:
        return repr(dict(self))

    def block(self) -> Block:
        return self._typesetter.block(self._held[_SOURCE], style_of(self))

    def lines(self, width: float) -> tuple[str, ...]:
        """In a rectangle that is so wide before it is scaled."""
        block = self.block()
        return tuple(map(block.words_of, block.lines(self["font_size"], width if self["wrap"] else None)))
