"""Reads a script's `params` as plain data. What each is to become is only known once the script has loaded."""

from typing import Any

from venus._base import scalars
from venus._base.document import List, Map, Node, Scalar
from venus._base.errors import Problem, Refusal
from venus._base.reader import Reader, has_comma
from venus._base.wording import quote
from venus._scene import fields
from venus._scene.script_component import Params
from venus._yaml.entry import MAP, SPLIT, Param
from venus._yaml.parser import CHARACTERS_PER_VALUE

_KIND = Params()
_MOST_DOUBTS = 100

_Data = tuple[Any, int, tuple[Problem, ...]]
"""A value, its size and the doubts about it."""


class ParamsReader:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._document = reader.document
        # An alias is read once, however often it is used.
        self._params: dict[Node, dict[Any, Param]] = {}
        self._collections: dict[Node, _Data] = {}

    def read(self, node: Node) -> dict[Any, Param]:
        if not isinstance(node, Map):
            self._reader.wrong(node, "params", _KIND.noun)
            return {}
        if node not in self._params:
            params = self._params[node] = {}
            for key, written in node.pairs:
                try:
                    _KIND.check_name(key.text)
                except Refusal as refusal:
                    self._document.problem(key, str(refusal))
                value, size, doubts = self.data(written, key.text)
                text = written.text if isinstance(written, Scalar) and type(value) is not str else ""
                if isinstance(written, List) and len(written.items) == 4 and written.splits_a_fraction:
                    text = SPLIT
                elif isinstance(written, Map) and not any(type(each) is str for each in value):
                    text = MAP
                params[self._key(key, params)] = Param(value, self._document.place(key), text, size, doubts)
        return self._params[node]

    def data(self, node: Node, name: str) -> _Data:
        """`name` is what a message calls it."""
        if isinstance(node, Scalar):
            return self._scalar(node, name)
        if node not in self._collections:
            # One loop and no comprehension: more would multiply the Python frames that each level costs.
            data: Any = [] if isinstance(node, List) else {}
            size = 1
            doubts: tuple[Problem, ...] = ()
            pairs = [(None, item) for item in node.items] if isinstance(node, List) else node.pairs
            for key, item in pairs:
                value, item_size, item_doubts = self.data(item, key.text if key else name)
                if key:
                    data[self._key(key, data)] = value
                else:
                    data.append(value)
                size += item_size
                if item_doubts:
                    doubts = (doubts + item_doubts)[:_MOST_DOUBTS]
            self._collections[node] = data, size, doubts
        return self._collections[node]

    def _key(self, key: Scalar, earlier: dict[Any, Any]) -> Any:
        meaning: Any = key.text
        if key.plain and not key.text.isidentifier():
            value = scalars.resolve(key.text)
            if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= fields.LARGEST_WHOLE:
                meaning = value
        if meaning in earlier:
            self._document.problem(key, f"duplicate key {quote(key.text)}: an earlier key is the same number")
        return meaning

    def _scalar(self, node: Scalar, name: str) -> _Data:
        size = 1 + len(node.text) // CHARACTERS_PER_VALUE
        if not node.plain:
            return node.text, size, ()
        if self._reader.is_empty(node):
            return None, size, ()
        value = scalars.resolve(node.text)
        if isinstance(value, str) and (doubt := _doubt(value)):
            message = f"warning: {name} is the text {quote(value)}{doubt}"
            return value, size, (Problem(*self._document.place(node), message),)
        if isinstance(value, int) and abs(value) > fields.LARGEST_WHOLE:
            self._document.problem(
                node, f"{name} is beyond 2^53, where Lua's numbers stop being exact; quote it to keep it as text"
            )
        return value, size, ()


def _doubt(text: str) -> str | None:
    if text.lower() in scalars.SWITCHES:
        return f", and any text is true in Lua; write {str(scalars.SWITCHES[text.lower()]).lower()}, or quote it"
    return "; a number takes a decimal point" if has_comma(text) else None
