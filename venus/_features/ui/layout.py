"""Where each UI object is on the screen."""

import math
from collections.abc import Mapping

from venus._features.ui.box import Box
from venus._features.ui.components import IMAGE, PANEL, STACK
from venus._features.ui.flow import Flow
from venus._features.ui.geometry import Placement, Rect, keys_to_stay, place, whole_screen
from venus._features.ui.targets import Targets
from venus._scene.columns import Component
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._scene.observers import TreeObserver
from venus._scene.ui_keys import LARGEST

# Pixels. Less than this is rounding, as when an object keeps its place under a new parent.
_LEAST_MOVE = 1e-7
_UNPLACED = whole_screen(math.nan, math.nan)


class Layout(TreeObserver):
    """A change only marks an object. The marked ones, and what depends on them, are laid out when it matters."""

    def __init__(self, graph: Graph, screen: tuple[float, float]) -> None:
        self.watchers: list[set[int]] = []
        """Each is given the slots of the objects whose place or looks change."""
        self.arrangement = 0
        """Counts the changes to which objects are active, and to their order."""
        self._store = graph.store
        self._top = graph.trees[True].top
        self._boxes = {self._top: Box(_UNPLACED)}
        self._flows: dict[Node, Flow] = {}
        self._targets = Targets(graph.store, self._top)
        self._marked: set[Node] = set()
        self._marked_stacks: set[Node] = set()
        self._unreported: set[Node] = set()
        self.screen = screen
        graph.trees[True].observers.append(self)

    @property
    def screen(self) -> tuple[float, float]:
        return self._boxes[self._top].placement.size

    @screen.setter
    def screen(self, size: tuple[float, float]) -> None:
        width, height = (float(min(side, LARGEST)) if side > 0 else 0.0 for side in size)
        if (width, height) != self.screen:
            self._boxes[self._top].placement = whole_screen(width, height)
            self._store.revise()
            self._marked.update(self._top.children or ())

    def update(self) -> None:
        """Stamp each object whose rectangle is not what it was at the last call, and row 0 if there is any."""
        self.lay_out()
        if not self._unreported:
            return
        moved = []
        for node in self._unreported:
            box = self._boxes[node]
            if box.reported is None:
                box.reported = box.placement.rect
            elif math.dist(box.reported, box.placement.rect) > _LEAST_MOVE:
                box.reported = box.placement.rect
                moved.append(node.slot)
        self._unreported.clear()
        if moved:
            self._store.stamp[[0, *moved]] = self._store.epoch

    def unreported(self) -> dict[int, Rect | None]:
        """By slot, where `update` last saw each object that is elsewhere now, or None for one that is new."""
        self.lay_out()
        boxes = {node.slot: self._boxes[node] for node in self._unreported}
        return {
            slot: box.reported
            for slot, box in sorted(boxes.items())
            if box.reported is None or math.dist(box.reported, box.placement.rect) > _LEAST_MOVE
        }

    def put_back(self, unreported: Mapping[Node, Rect | None]) -> None:
        """For objects that have all just been made."""
        self.built()
        for node, rect in unreported.items():
            self._boxes[node].reported = rect
            self._unreported.add(node)

    def hit(self, x: float, y: float) -> Node | None:
        """The last-drawn object that stops a pointer at a point."""
        self.lay_out()
        return self._targets.at(x, y)

    def redraw(self, node: Node) -> None:
        for watcher in self.watchers:
            watcher.add(node.slot)

    def scale(self, node: Node) -> float:
        """With those of its ancestors."""
        return self._current(node).scale

    def rect(self, node: Node) -> Rect:
        return self._current(node).rect

    def key_changed(self, node: Node, key: str) -> None:
        if key in ("opacity", "clip"):
            self.redraw(node)
        if key != "opacity":
            self._marked.add(node)
            if key == "size" and (flow := self._mark_stack(node.parent)):
                flow.resize(node)

    def built(self) -> None:
        self.lay_out()
        for box in map(self._boxes.__getitem__, self._unreported):
            box.reported = box.reported or box.placement.rect

    def linked(self, node: Node) -> None:
        if node not in self._boxes:
            self._boxes[node] = Box(_UNPLACED)
            self._targets.add(node)
        if flow := self._mark_stack(node.parent):
            flow.append(node)
        self._marked.add(node)
        self._targets.put_last((node,))
        self.arrangement += 1
        self.redraw(node)

    def unlinked(self, node: Node) -> None:
        if flow := self._mark_stack(node.parent):
            flow.remove(node)

    def reordered(self, parent: Node) -> None:
        if flow := self._mark_stack(parent):
            flow.reset()
        self._targets.put_last(parent.children or ())
        self.arrangement += 1

    def switched(self, node: Node) -> None:
        if flow := self._mark_stack(node.parent):
            flow.resize(node)
        self._targets.forget()
        self.arrangement += 1

    def doomed(self, nodes: list[Node]) -> None:
        self.switched(nodes[0])

    def released(self, node: Node) -> None:
        del self._boxes[node]
        self._flows.pop(node, None)
        self._targets.remove(node)
        for pending in (self._marked, self._marked_stacks, self._unreported):
            pending.discard(node)

    def component_changed(self, component: Component) -> None:
        """Its object gained it or lost it."""
        node = component.node
        self.redraw(node)
        if component.kind is not STACK:
            self._targets.set_solid(node, bool(node.component(PANEL) or node.component(IMAGE)))
        elif component.row:
            self._flows[node] = Flow(component)
            self._mark_stack(node)
        else:
            del self._flows[node]
            self._marked_stacks.discard(node)
            self._marked.update(node.children or ())

    def keep_in_place(self, node: Node, parent: Node) -> None:
        node.keys.update(keys_to_stay(node.keys, self._current(node), self._current(parent), parent in self._flows))

    def lay_out(self) -> None:
        marked, boxes = self._marked, self._boxes
        while self._marked_stacks:
            marked.update(self._flows[self._marked_stacks.pop()].take_shifted())
        if not marked:
            return
        # Shallowest first, so that no object is placed before its parent, or twice.
        for root in sorted(marked, key=lambda node: node.depth):
            pending = [root] if root in marked else []
            while pending:
                node = pending.pop()
                marked.discard(node)
                box, parent = boxes[node], node.parent or self._top
                placement = self._place(node, parent, boxes[parent].placement)
                if placement != box.placement:
                    box.placement = placement
                    self._targets.set_area(node, placement.area)
                    self._unreported.add(node)
                    if self.watchers:
                        self.redraw(node)
                    pending += node.children or ()
        # An emptied set keeps its table, and iterating it would cost as much as when it was full.
        marked.clear()

    def _mark_stack(self, node: Node | None) -> Flow | None:
        if node is None or node not in self._flows:
            return None
        self._marked_stacks.add(node)
        return self._flows[node]

    def _current(self, node: Node) -> Placement:
        """Works out only the object's own lineage, so that reading after each of many changes stays cheap."""
        if not (self._marked or self._marked_stacks):
            return self._boxes[node].placement
        placement, parent = self._boxes[self._top].placement, self._top
        for each in reversed(list(node.lineage())):
            placement, parent = self._place(each, parent, placement), each
        return placement

    def _place(self, node: Node, parent: Node, outer: Placement) -> Placement:
        flow = self._flows.get(parent)
        return place(node.keys, outer, flow.cell(node) if flow else None)
