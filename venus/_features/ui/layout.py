"""Keeps the UI objects' boxes in line with the tree and its stacks, and has `layout.lua` place them."""

import math
from collections.abc import Container, Mapping

from venus._base.errors import Problem
from venus._features.feature import Context
from venus._features.ui import geometry, reparenting
from venus._features.ui.boxes import AT, BOX, LOST, Point, Rect
from venus._features.ui.components import FOLLOW, IMAGE, PANEL, STACK
from venus._features.ui.flow import Flow, Flows
from venus._features.ui.followers import Followers
from venus._features.ui.geometry import numbers, pair, put, rectangle
from venus._features.ui.mistakes import mistakes_of
from venus._features.ui.settings import FIT, SCREEN
from venus._features.ui.solver import Solver
from venus._features.ui.targets import Targets
from venus._scene.columns import Columns, Component
from venus._scene.component_type import ComponentType
from venus._scene.decoration import Decorator
from venus._scene.node import Node
from venus._scene.observers import TreeObserver
from venus._scene.ui_keys import LARGEST

LEAST_MOVE = 1e-7
"""Pixels. Less than this is rounding, as when an object keeps its place under a new parent."""

_SIZING_KEYS = frozenset(("size", "min_size", "max_size", "margin", "anchor"))

_FIRST, _PREVIOUS, _NEXT, _IS_DUE, _NEXT_DUE = map(AT.__getitem__, ("first", "previous", "next", "is_due", "next_due"))
_STACKS_DUE, _IS_POLLED = AT["has_stacks_due"], AT["is_polled"]


class Layout(TreeObserver):
    """A change only marks an object. The marked ones, and all below them, are placed when it matters."""

    def __init__(self, context: Context) -> None:
        graph, settings = context.graph, context.settings.others
        self.boxes = Columns(BOX)
        """A row is stamped when its object's place or looks may have changed."""
        self.arrangement = 0
        """Counts the changes to which objects are active, and to their order."""
        self._store, self._runtime, self._cells = graph.store, context.runtime, self.boxes.cells
        self._journal, self._top = context.journal, graph.trees[True].top
        self._top.keys = Component(self.boxes, self._top, 0, [])
        self._solver = Solver(context, self.boxes, self._mark, lambda stack: self._flows.reset(stack))
        self._flows: Flows = Flows(self._top, self._mark, self._solver.stacks)
        self.measurers = self._solver.measurers
        """What a component needs for `auto`, given the width if that is known. None may call Lua."""
        self.solid: set[ComponentType] = {PANEL, IMAGE}
        """The components that stop pointers. For these and those, call `component_changed`."""
        self.decorator: Decorator | None = None
        self.followers = Followers(graph, self._mark)
        self.targets = Targets(graph.store, self._top, self.boxes)
        self.has_scrolled = False
        """Whether anything ever has, and so whether a box can be culled."""
        self._new: set[Node] = set()
        self._unchecked: set[Node] = set()
        self._reported = self._store.advance()
        put(self._top, "total_scale", 1, 1)
        put(self._top, "window", -math.inf, -math.inf, math.inf, math.inf)
        self._fitted: Point | None = settings.get("screen", SCREEN) if settings.get("ui_scale") == FIT else None
        self.zoom = 1.0
        """Pixels of the window for each unit of the layout."""
        self._window = 0.0, 0.0
        self.window = settings.get("screen", SCREEN)
        graph.trees[True].observers.append(self)

    @property
    def screen(self) -> Point:
        """In units of the layout."""
        return self._cells[AT["room"]], self._cells[AT["room"] + 1]

    @property
    def window(self) -> Point:
        """In the host's pixels."""
        return self._window

    @window.setter
    def window(self, size: Point) -> None:
        width, height = (float(min(side, LARGEST)) if side > 0 else 0.0 for side in size)
        if (width, height) == self._window:
            return
        self._window = width, height
        if self._fitted:
            across, down = width / self._fitted[0], height / self._fitted[1]
            if min(width, height) < 1:  # It is minimised.
                self.zoom, (width, height) = 1.0, self._fitted
            elif across < down:
                self.zoom, width, height = across, self._fitted[0], min(height / across, LARGEST)
            else:
                self.zoom, width, height = down, min(width / down, LARGEST), self._fitted[1]
        put(self._top, "room", width, height)
        self._store.revise()
        self._solver.rearranged(self._top)
        for root in self._top.children or ():
            self._mark(root)

    @property
    def version(self) -> float:
        """Changes whenever anything has been placed anew, switched or reordered."""
        self._settle()
        return self.arrangement + self._cells[AT["passes"]]

    def update(self) -> None:
        """Stamp each object whose rectangle is not what it was at the last call, and slot 0 if there is any."""
        cells = self._cells
        if cells[_STACKS_DUE] or cells[_IS_POLLED]:
            self._shift()
            self.followers.aim(self.followers.components)
        if cells[_NEXT_DUE] or self.boxes.is_stamped_since(self._reported):
            self._runtime.call(b"ui.report", self._reported, len(self.boxes.components), phase=False)
            self._reported = self._store.advance()
            self._new.clear()
        if self._unchecked:
            self._journal.warnings(self.take_mistakes())

    def take_mistakes(self, unfinished: Container[Node] = ()) -> list[Problem]:
        """Of the sizes that have been given since the last call. A script may yet add to the `unfinished`."""
        self._settle()
        nodes, self._unchecked = self._unchecked, set()
        return [
            Problem(*node.place, f"warning: {node.path} {mistake}")
            for node in nodes
            if node.place and not node.doomed
            for mistake in mistakes_of(node, self.measurers, node not in unfinished)
        ]

    def unreported(self) -> dict[int, Rect | None]:
        """By slot, where `update` last saw each object that is elsewhere now, or None for one that is new."""
        self.lay_out()
        found: dict[int, Rect | None] = {}
        for box in filter(None, map(self.boxes.components.__getitem__, self.boxes.stamped_since(self._reported))):
            if not self._cells[box.start + AT["is_reported"]]:
                found[box.node.slot] = None
            elif math.dist(reported := rectangle(box.node, "reported"), rectangle(box.node, "rect")) > LEAST_MOVE:
                found[box.node.slot] = reported
        return dict(sorted(found.items()))

    def put_back(self, unreported: Mapping[Node, Rect | None]) -> None:
        """For objects that have all just been made."""
        self.built()
        for node, rect in unreported.items():
            put(node, "is_reported", rect is not None, *(rect or ()))
            self._new.update(() if rect else (node,))

    def hit(self, x: float, y: float) -> Node | None:
        """The last-drawn object that stops a pointer at a point. While there is a modal, only one inside that."""
        self.lay_out()
        return (self.decorator and self.decorator.captor()) or self.targets.at(x, y)

    def modal(self) -> Node | None:
        """The last drawn of those that are active."""
        return self.targets.modal()

    def rect(self, node: Node) -> Rect:
        return rectangle(self._placed(node))

    def bounds(self, node: Node) -> Rect:
        """The upright rectangle round where it is really drawn."""
        return rectangle(node, "bounds" if geometry.number(self._placed(node), "is_turned") else "rect")

    def room(self, node: Node) -> Point:
        """Its size before any scale."""
        return pair(self._placed(node), "room")

    def centre(self, node: Node) -> Point:
        """Where that is really drawn, whatever is turned above it."""
        return geometry.centre(self._placed(node))

    def to_local(self, node: Node, point: Point) -> Point:
        """From the screen to its unscaled, unturned box."""
        return geometry.to_local(self._placed(node), point)

    def to_screen(self, node: Node, point: Point) -> Point:
        return geometry.to_screen(self._placed(node), point)

    def extent(self, node: Node) -> Point:
        """How far its children reach when it is not scrolled, with their margins and its stack's padding."""
        self._settle()
        stack = node.component(STACK)
        return geometry.extent(node, self._store, stack["padding"] if stack else 0.0)

    def set_scroll(self, node: Node, offset: Point | None) -> None:
        """Shifts its children back by that, and clips them to it. None ends both."""
        before, now = numbers(node, "is_scrolled", 3), (0, 0, 0) if offset is None else (1, *offset)
        if now != before:
            put(node, "is_scrolled", *now)
            self.has_scrolled = True
            self._mark(node)
            if now[0] != before[0]:
                self._solver.rearranged(node)

    def repaint(self, node: Node) -> None:
        """Its decoration may differ now."""
        self.boxes.stamp(node.keys, self._store.epoch)

    def content_changed(self, node: Node) -> None:
        """What it measures may differ now. That is assumed when a field of a `direct` component is set."""
        self._solver.content_changed(node)

    def lay_out(self, interpolate: bool = False) -> None:
        if self._cells[_STACKS_DUE] or self._cells[_IS_POLLED]:
            self._shift()
            self.followers.aim(self.followers.components, interpolate)
        self._place()

    def find_cells(self, node: Node) -> None:
        """All that Python has to work out before Lua can place that object."""
        if self._solver.watched:
            self._solve()
        self._flows.shift_lineage(node)
        if self.followers.components:
            self.followers.aim(node.lineage())

    def key_changed(self, node: Node, key: str) -> None:
        self._mark(node)
        if key in _SIZING_KEYS:
            if flow := self._flows.mark(node.parent):
                flow.resize(node)
            self._solver.changed(node)
            if node in self._solver.watched:
                self._unchecked.add(node)
        elif key in ("z", "modal"):
            self.targets.restacked(node)
            self.arrangement += 1

    def resized(self, node: Node) -> None:
        """A script has given it another size in pixels, or another anchor."""
        if flow := self._flows.mark(node.parent):
            flow.resize(node)
        if self._solver.watched:
            self._solver.changed(node)

    def built(self) -> None:
        self.lay_out()
        for node in self._new:
            put(node, "is_reported", True, *rectangle(node, "rect"))
        self._new.clear()

    def linked(self, node: Node) -> None:
        if not self._store.box.item(node.slot):
            node.keys = self.boxes.add(node, BOX.pack({}))
            self._store.box[node.slot] = node.keys.row
            node.place = None
            self._new.add(node)
        box, parent, cells = node.keys, (node.parent or self._top).keys, self._cells
        if first := int(cells[parent.start + _FIRST]):
            cells[first * self.boxes.stride + _PREVIOUS] = box.row
        cells[parent.start + _FIRST] = box.row
        cells[box.start + AT["parent"]], cells[box.start + _PREVIOUS], cells[box.start + _NEXT] = parent.row, 0, first
        if flow := self._flows.mark(node.parent):
            flow.append(node)
        cells[box.start + AT["is_stacked"]] = flow is not None
        self._mark(node)
        if self._solver.watched:
            self._solver.linked(node)
        self.targets.put_last(node)
        self.arrangement += 1

    def unlinked(self, node: Node) -> None:
        cells, start, stride = self._cells, node.keys.start, self.boxes.stride
        previous, following = int(cells[start + _PREVIOUS]), int(cells[start + _NEXT])
        cells[previous * stride + _NEXT if previous else (node.parent or self._top).keys.start + _FIRST] = following
        if following:
            cells[following * stride + _PREVIOUS] = previous
        if flow := self._flows.mark(node.parent):
            flow.remove(node)
        if self._solver.watched:
            self._solver.unlinked(node)

    def reordered(self, parent: Node) -> None:
        self._flows.reset(parent)
        self._solver.rearranged(parent)
        self.targets.reordered(parent)
        self.arrangement += 1

    def switched(self, node: Node) -> None:
        if flow := self._flows.mark(node.parent):
            flow.resize(node)
            self._solver.rearranged(node.parent or self._top)
        self.targets.forget()
        self.arrangement += 1

    def doomed(self, nodes: list[Node]) -> None:
        self.switched(nodes[0])

    def released(self, node: Node) -> None:
        if self._cells[node.keys.start + _IS_DUE]:  # Its row is a link in the list.
            self._place()
        self.boxes.remove(node.keys)
        self._flows.remove(node)
        self.targets.remove(node)
        self._new.discard(node)
        self.followers.components.pop(node, None)
        if self._solver.watched:
            self._solver.released(node)
            self._unchecked.discard(node)

    def component_changed(self, component: Component) -> None:
        """Its object gained it or lost it."""
        node = component.node
        self.boxes.stamp(node.keys, self._store.epoch)
        if component.kind is STACK:
            for child in node.children or ():
                put(child, "is_stacked", bool(component.row))
                self._mark(child)
                self._solver.linked(child)
            self._flows.remove(node)
            if component.row:
                self._flows.by_node[node] = Flow(component)
            self.stack_changed(node)
        elif component.kind is FOLLOW:
            self.followers.components.pop(node, None)
            if component.row:
                self.followers.components[node] = component
            put(node, "follows", LOST if component.row else 0)
            self._mark(node)
            self.reordered(node.parent or self._top)
            self._cells[_IS_POLLED] = True
        else:
            put(node, "is_solid", not self.solid.isdisjoint([each.kind for each in node.components]))
            self._solver.content_changed(node)
            self.targets.forget()

    def stack_changed(self, node: Node) -> None:
        self._flows.reset(node)
        self._solver.changed(node)

    def keep_in_place(self, node: Node, parent: Node) -> None:
        reparenting.keep_in_place(self._placed(node), self._placed(parent), parent in self._flows.by_node)

    def _mark(self, node: Node) -> None:
        cells, box = self._cells, node.keys
        if not cells[box.start + _IS_DUE]:
            cells[box.start + _IS_DUE], cells[box.start + _NEXT_DUE], cells[_NEXT_DUE] = 1, cells[_NEXT_DUE], box.row

    def _placed(self, node: Node) -> Node:
        self.find_cells(node)
        self._place()
        return node

    def _settle(self) -> None:
        """As `lay_out`, but followers stay where they last were."""
        if self._cells[_STACKS_DUE] or self._cells[_IS_POLLED]:
            self._shift()
        self._place()

    def _solve(self) -> None:
        self._solver.solve()
        self._cells[_IS_POLLED] = self._solver.is_measuring or bool(self.followers.components)

    def _shift(self) -> None:
        self._solve()
        self._flows.shift()
        self._cells[_STACKS_DUE] = False

    def _place(self) -> None:
        if self._cells[_NEXT_DUE]:
            self._runtime.call(b"ui.lay_out", phase=False)
