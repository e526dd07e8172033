"""The UI objects that have a `shown_in`. `gates.lua` decides which are hidden, since it has the machines."""

from collections.abc import Iterable

from venus._base.errors import GAME, Problem
from venus._features.feature import Context
from venus._scene.fields import Placed, placed
from venus._scene.fields.lists import Items
from venus._scene.node import Node
from venus._scene.observers import TreeObserver
from venus._scene.ui_keys import UI_KEYS
from venus._vm.wire import pack_slots, to_text, unpack_slots

KEY = "shown_in"


class Gates(TreeObserver):
    def __init__(self, context: Context) -> None:
        self._graph, self._context = context.graph, context
        self._gated: set[Node] = set()
        self.doubts: dict[Node, tuple[int, str]] = {}
        """A state that no machine has, by its index, and the warning. That waits, since one may yet be attached."""
        if not context.options.edit:
            self._graph.trees[True].observers.append(self)

    def key_changed(self, node: Node, key: str) -> None:
        if key != KEY:
            return
        if not node.keys[KEY]:
            self._gated.discard(node)
        elif node not in self._gated:
            self._gated.add(node)
            # One that is being built is hidden until it is known not to be, so that no part of it is ever active.
            if not (node.children or node.components):
                self._graph.set_hidden({node: True})
        self._undecide([node])

    def linked(self, node: Node) -> None:
        if self._gated:
            self._undecide(filter(self._gated.__contains__, node.subtree()))

    def released(self, node: Node) -> None:
        if node in self._gated:
            self._gated.remove(node)
            self._undecide([node])

    def warn(self) -> None:
        problems = []
        for node, (index, message) in self.doubts.items():
            if not node.doomed:
                name, scene = node.keys[KEY][index], self._context.stage.path
                label = self._context.options.project.label(scene) if scene else GAME
                place = name.place if isinstance(name, Placed) else (label, 0, 0)
                problems.append(Problem(*place, f"warning: {node.path} has a shown_in, but {message}"))
        self.doubts.clear()
        self._context.journal.warnings(problems)

    def _undecide(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            self.doubts.pop(node, None)
            self._graph.undecided.add(node.slot)


class GateRequests:
    def __init__(self, context: Context, gates: Gates) -> None:
        self._graph, self._wire, self._gates = context.graph, context.runtime.wire, gates

    def shown_in(self, slot: int) -> bytes:
        return self._wire.encode(list(self._graph.nodes[slot].keys[KEY]))

    def set_shown_in(self, slot: int, value: bytes, file: bytes, line: int) -> None:
        names, _ = UI_KEYS[KEY].accept(self._wire.decode(value), "argument 1")
        place = (to_text(file), line, 0)
        self._graph.set_key(self._graph.nodes[slot], KEY, Items(placed(name, place) for name in names))

    def take_undecided(self) -> bytes:
        """Each slot with its states, which are none if the object is gone."""
        nodes = ((slot, self._graph.nodes.get(slot)) for slot in self._graph.undecided.take())
        return self._wire.encode([(slot, list(node.keys[KEY]) if node and node.ui else []) for slot, node in nodes])

    def set_hidden(self, hidden: bytes, shown: bytes) -> bytes:
        """The slots whose activity has changed, with those that went off first."""
        graph = self._graph
        wanted = {graph.nodes[slot]: slots is hidden for slots in (hidden, shown) for slot in unpack_slots(slots)}
        return pack_slots(sorted(graph.set_hidden(wanted), key=lambda slot: graph.is_live(graph.nodes[slot])))

    def doubt(self, slot: int, index: int | None, message: bytes = b"") -> None:
        """`index` counts from 1. None withdraws the warning."""
        if index:
            self._gates.doubts[self._graph.nodes[slot]] = index - 1, to_text(message)
        else:
            self._gates.doubts.pop(self._graph.nodes[slot], None)
