"""Keeps the UI objects' boxes in line with the tree and its stacks, and has `layout.lua` place them."""

import math
from collections.abc import Mapping

from pyglm import glm

from venus._features.ui.boxes import AT, BOX, Rect
from venus._features.ui.components import IMAGE, PANEL, STACK
from venus._features.ui.flow import Flow
from venus._features.ui.targets import Targets
from venus._scene.columns import Columns, Component
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._scene.observers import TreeObserver
from venus._scene.ui_keys import FILL, LARGEST, POINTS, UI_KEYS
from venus._vm.runtime import Runtime

LEAST_MOVE = 1e-7
"""Pixels. Less than this is rounding, as when an object keeps its place under a new parent."""

_FIRST, _PREVIOUS, _NEXT, _IS_DUE, _NEXT_DUE = map(AT.__getitem__, ("first", "previous", "next", "is_due", "next_due"))


class Layout(TreeObserver):
    """A change only marks an object. The marked ones, and all below them, are placed when it matters."""

    def __init__(self, graph: Graph, runtime: Runtime, screen: tuple[float, float]) -> None:
        self.boxes = Columns(BOX)
        """A row is stamped when its object's place or looks may have changed."""
        self.arrangement = 0
        """Counts the changes to which objects are active, and to their order."""
        self._store, self._runtime, self._cells = graph.store, runtime, self.boxes.cells
        self._top = graph.trees[True].top
        self._top.keys = Component(self.boxes, self._top, 0, [])
        self._flows: dict[Node, Flow] = {}
        self._targets = Targets(graph.store, self._top, self.boxes)
        self._marked_stacks: set[Node] = set()
        self._new: set[Node] = set()
        self._reported = self._store.advance()
        self._put(self._top, "total_scale", 1, 1)
        self._put(self._top, "window", -math.inf, -math.inf, math.inf, math.inf)
        self.screen = screen
        graph.trees[True].observers.append(self)

    @property
    def screen(self) -> tuple[float, float]:
        return self._cells[AT["room"]], self._cells[AT["room"] + 1]

    @screen.setter
    def screen(self, size: tuple[float, float]) -> None:
        width, height = (float(min(side, LARGEST)) if side > 0 else 0.0 for side in size)
        if (width, height) != self.screen:
            self._put(self._top, "room", width, height)
            self._store.revise()
            for root in self._top.children or ():
                self._mark(root)

    def update(self) -> None:
        """Stamp each object whose rectangle is not what it was at the last call, and slot 0 if there is any."""
        if self._marked_stacks or self._cells[_NEXT_DUE] or self.boxes.is_stamped_since(self._reported):
            self._shift()
            self._runtime.call(b"ui.report", self._reported, len(self.boxes.components), phase=False)
            self._reported = self._store.advance()
            self._new.clear()

    def unreported(self) -> dict[int, Rect | None]:
        """By slot, where `update` last saw each object that is elsewhere now, or None for one that is new."""
        self.lay_out()
        found: dict[int, Rect | None] = {}
        for box in filter(None, map(self.boxes.components.__getitem__, self.boxes.stamped_since(self._reported))):
            if not self._cells[box.start + AT["is_reported"]]:
                found[box.node.slot] = None
            elif math.dist(reported := self._four(box.node, "reported"), self._four(box.node, "rect")) > LEAST_MOVE:
                found[box.node.slot] = reported
        return dict(sorted(found.items()))

    def put_back(self, unreported: Mapping[Node, Rect | None]) -> None:
        """For objects that have all just been made."""
        self.built()
        for node, rect in unreported.items():
            self._put(node, "is_reported", rect is not None, *(rect or ()))
            self._new.update(() if rect else (node,))

    def hit(self, x: float, y: float) -> Node | None:
        """The last-drawn object that stops a pointer at a point."""
        self.lay_out()
        return self._targets.at(x, y)

    def rect(self, node: Node) -> Rect:
        self.find_cells(node)
        self._place()
        return self._four(node, "rect")

    def lay_out(self) -> None:
        self._shift()
        self._place()

    def find_cells(self, node: Node) -> None:
        """Only in the object's own lineage, so that reading after each of many changes stays cheap."""
        for each in node.lineage() if self._marked_stacks else ():
            if each.parent in self._marked_stacks:
                self._find_cell(each, self._flows[each.parent])

    def key_changed(self, node: Node, key: str) -> None:
        self._mark(node)
        if key == "size" and (flow := self._mark_stack(node.parent)):
            flow.resize(node)

    def built(self) -> None:
        self.lay_out()
        for node in self._new:
            self._put(node, "is_reported", True, *self._four(node, "rect"))
        self._new.clear()

    def linked(self, node: Node) -> None:
        if not self._store.box.item(node.slot):
            node.keys = self.boxes.add(node, BOX.pack({}))
            self._store.box[node.slot] = node.keys.row
            self._new.add(node)
        box, parent, cells = node.keys, (node.parent or self._top).keys, self._cells
        if first := int(cells[parent.start + _FIRST]):
            cells[first * self.boxes.stride + _PREVIOUS] = box.row
        cells[parent.start + _FIRST] = box.row
        cells[box.start + AT["parent"]], cells[box.start + _PREVIOUS], cells[box.start + _NEXT] = parent.row, 0, first
        if flow := self._mark_stack(node.parent):
            flow.append(node)
        cells[box.start + AT["is_stacked"]] = flow is not None
        self._mark(node)
        self._targets.put_last(node)
        self.arrangement += 1

    def unlinked(self, node: Node) -> None:
        cells, start, stride = self._cells, node.keys.start, self.boxes.stride
        previous, following = int(cells[start + _PREVIOUS]), int(cells[start + _NEXT])
        cells[previous * stride + _NEXT if previous else (node.parent or self._top).keys.start + _FIRST] = following
        if following:
            cells[following * stride + _PREVIOUS] = previous
        if flow := self._mark_stack(node.parent):
            flow.remove(node)

    def reordered(self, parent: Node) -> None:
        if flow := self._mark_stack(parent):
            flow.reset()
        self._targets.reordered(parent)
        self.arrangement += 1

    def switched(self, node: Node) -> None:
        if flow := self._mark_stack(node.parent):
            flow.resize(node)
        self._targets.forget()
        self.arrangement += 1

    def doomed(self, nodes: list[Node]) -> None:
        self.switched(nodes[0])

    def released(self, node: Node) -> None:
        if self._cells[node.keys.start + _IS_DUE]:  # Its row is a link in the list.
            self._place()
        self.boxes.remove(node.keys)
        self._flows.pop(node, None)
        self._targets.remove(node)
        self._marked_stacks.discard(node)
        self._new.discard(node)

    def component_changed(self, component: Component) -> None:
        """Its object gained it or lost it."""
        node = component.node
        self.boxes.stamp(node.keys, self._store.epoch)
        if component.kind is not STACK:
            self._put(node, "is_solid", bool(node.component(PANEL) or node.component(IMAGE)))
            self._targets.forget()
            return
        for child in node.children or ():
            self._put(child, "is_stacked", bool(component.row))
            self._mark(child)
        if component.row:
            self._flows[node] = Flow(component)
            self._mark_stack(node)
        else:
            del self._flows[node]
            self._marked_stacks.discard(node)

    def keep_in_place(self, node: Node, parent: Node) -> None:
        """As far as that parent lets it."""
        (x, y, _, _), (left, top, _, _), keys = self.rect(node), self.rect(parent), node.keys
        outer, stacked = self._cells[parent.keys.start + AT["total_scale"]], parent in self._flows
        if not outer or (keys["anchor"] == FILL and not stacked):
            return
        keys.put("scale", UI_KEYS["scale"].type.clamp(self._cells[keys.start + AT["total_scale"]] / outer))
        if not stacked:
            room, size = glm.dvec2(self._four(parent, "room")[:2]), keys["size"]
            corner = glm.dvec2(POINTS[keys["anchor"]]) * (room - size) + size * ((1 - keys["scale"]) / 2)
            offset = (glm.dvec2(x, y) - (glm.dvec2(left, top) + outer * corner)) / outer
            keys.put("position", UI_KEYS["position"].type.clamp(offset))

    def _put(self, node: Node, name: str, *numbers: float) -> None:
        for at, number in enumerate(numbers, node.keys.start + AT[name]):
            self._cells[at] = number

    def _four(self, node: Node, name: str) -> Rect:
        at = node.keys.start + AT[name]
        a, b, c, d = self._cells[at : at + 4]
        return a, b, c, d

    def _mark(self, node: Node) -> None:
        cells, box = self._cells, node.keys
        if not cells[box.start + _IS_DUE]:
            cells[box.start + _IS_DUE], cells[box.start + _NEXT_DUE], cells[_NEXT_DUE] = 1, cells[_NEXT_DUE], box.row

    def _mark_stack(self, node: Node | None) -> Flow | None:
        if node is None or node not in self._flows:
            return None
        self._marked_stacks.add(node)
        self._cells[AT["has_stacks_due"]] = True
        return self._flows[node]

    def _find_cell(self, node: Node, flow: Flow) -> None:
        cell, cells, at = flow.cell(node), self._cells, node.keys.start + AT["cell"]
        if cell != (cells[at], cells[at + 1]):
            cells[at], cells[at + 1] = cell
            self._mark(node)

    def _shift(self) -> None:
        while self._marked_stacks:
            flow = self._flows[self._marked_stacks.pop()]
            for node in flow.take_shifted():
                self._find_cell(node, flow)
        self._cells[AT["has_stacks_due"]] = False

    def _place(self) -> None:
        if self._cells[_NEXT_DUE]:
            self._runtime.call(b"ui.lay_out", phase=False)
