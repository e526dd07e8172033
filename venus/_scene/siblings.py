"""The children of an object whose order has been changed. Moving one takes far less than a pass over them all."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Generic, Protocol, TypeVar


class _Child(Protocol):
    doomed: bool


Node = TypeVar("Node", bound=_Child)
_BLOCK = 64


class Siblings(Generic[Node]):
    """It stands in for the dict that keeps children in the order they came. They lie in short lists."""

    def __init__(self, nodes: Iterable[Node]) -> None:
        self._blocks: list[list[Node]] = [[]]
        self._homes: dict[Node, list[Node]] = {}
        self._doomed: dict[Node, None] = {}
        """Those that have been doomed since the last `move`."""
        self._last: list[Node] = []
        """The doomed ones, which take up no index."""
        for node in nodes:
            self[node] = None

    def __len__(self) -> int:
        return len(self._homes)

    def __iter__(self) -> Iterator[Node]:
        return chain(*self._blocks, self._last)

    def __reversed__(self) -> Iterator[Node]:
        return reversed(list(self))

    def __setitem__(self, node: Node, _: None) -> None:
        self._put(node, self._blocks[-1], len(self._blocks[-1]), len(self._blocks) - 1)
        if node.doomed:
            self.doom(node)

    def __delitem__(self, node: Node) -> None:
        block = self._homes.pop(node)
        block.remove(node)
        self._doomed.pop(node, None)
        if not block and len(self._blocks) > 1 + len(self) // 8:
            self._blocks = [each for each in self._blocks if each] or [[]]

    def doom(self, node: Node) -> None:
        self._doomed[node] = None

    def move(self, node: Node, index: int) -> None:
        """`index` counts from 0, and is clamped."""
        for each in list(self._doomed):
            del self[each]
            self._homes[each] = self._last
            self._last.append(each)
        del self[node]
        index = min(max(index, 0), len(self) - len(self._last))
        for number, block in enumerate(self._blocks):
            if index <= len(block):
                self._put(node, block, index, number)
                return
            index -= len(block)

    def _put(self, node: Node, block: list[Node], index: int, number: int) -> None:
        block.insert(index, node)
        self._homes[node] = block
        if len(block) > 2 * _BLOCK:
            self._blocks.insert(number + 1, rest := block[_BLOCK:])
            del block[_BLOCK:]
            self._homes.update(dict.fromkeys(rest, rest))
