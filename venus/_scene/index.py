"""Finding objects by name, path or tag without walking the scene."""

import posixpath
from collections import OrderedDict
from collections.abc import Collection, Iterator
from operator import attrgetter

from venus._scene.node import Node
from venus._scene.observers import TreeObserver

_LONGEST_PATH = 1 << 18  # More than the longest names make at the greatest depth.


class Index:
    """Nodes by a text key, in the order they got it."""

    def __init__(self) -> None:
        # A key with one node holds it bare: most names are unique, and a dict each would double their cost.
        # An OrderedDict, because a dict's first item gets slower to reach as its front is deleted.
        self._nodes: dict[str, Node | OrderedDict[Node, None]] = {}

    def __getitem__(self, key: str) -> Collection[Node]:
        held = self._nodes.get(key, ())
        return (held,) if isinstance(held, Node) else held

    def add(self, key: str, node: Node) -> None:
        held = self._nodes.setdefault(key, node)
        if not isinstance(held, Node):
            held[node] = None
        elif held is not node:
            self._nodes[key] = OrderedDict.fromkeys((held, node))

    def shared(self) -> Iterator[tuple[str, Collection[Node]]]:
        """The keys that several nodes have."""
        return ((key, held) for key, held in self._nodes.items() if not isinstance(held, Node) and len(held) > 1)

    def put_last(self, key: str, node: Node) -> None:
        if not isinstance(held := self._nodes[key], Node):
            held.move_to_end(node)

    def remove(self, key: str, node: Node) -> None:
        held = self._nodes[key]
        if isinstance(held, Node) or len(held) == 1:
            del self._nodes[key]
        else:
            del held[node]


class Tree:
    """The 3D objects or the UI objects of a world. Doomed objects are in neither index."""

    def __init__(self, ui: bool) -> None:
        self.top = Node(0, 0, "", None, ui, True)
        self.names = Index()
        self.tags = Index()
        self.observers: list[TreeObserver] = []

    def find(self, query: str) -> Node | None:
        """By name, by `/path/from/a/root`, or by `a/path` that starts at any object."""
        if query.startswith("/"):
            return self._descend([self.top], query)
        first, slash, rest = query.partition("/")
        named = next(iter(self.names[query]), None)
        return named or (self._descend(self.names[first], rest) if slash else None)

    def find_below(self, node: Node, path: str, with_doomed: bool = False) -> Node | None:
        return self._descend([self.top if path.startswith("/") else node], path, with_doomed)

    def find_around(self, node: Node, path: str) -> Node | None:
        """The nearest other object, so that one in a prefab's instance finds that of the same instance."""
        first, _, rest = path.partition("/")
        for each in node.lineage():
            for found in (self.find_below(each, path), each.name == first and self.find_below(each, rest or ".")):
                if found and found is not node:
                    return found
            if first in ("", ".", ".."):
                break
        return None

    def _descend(self, start: Collection[Node], path: str, with_doomed: bool = False) -> Node | None:
        # Names repeat, so each step keeps every object that fits so far.
        if len(path) > _LONGEST_PATH:
            return None
        level = set(start)
        # With "a/.." taken out, a path goes up and then down, so it meets no object more than twice.
        for name in posixpath.normpath(path).split("/"):
            if not level:
                break
            if name == "..":
                level = {node.parent for node in level if node.parent}
            elif name not in ("", "."):
                level = self._children_named(level, name, with_doomed)
        found = (node for node in level if node.parent and (with_doomed or not node.doomed))
        return min(found, key=attrgetter("id"), default=None)

    def _children_named(self, parents: set[Node], name: str, with_doomed: bool) -> set[Node]:
        named = self.names[name]
        if not with_doomed and len(named) <= sum(len(parent.children or ()) for parent in parents):
            return {node for node in named if node.parent in parents}
        return {node for parent in parents for node in parent.children or () if node.name == name}
