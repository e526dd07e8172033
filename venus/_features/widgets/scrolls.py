"""How far each scroll can move, and moving it."""

from collections.abc import Iterable

from venus._features.widgets.components import SCROLL
from venus._features.widgets.kit import Kit
from venus._features.widgets.surroundings import Point, Rect
from venus._scene.columns import Component
from venus._scene.node import Node

NOTCH = 48
"""Pixels for each notch of a wheel, or press of an arrow."""
_THICKNESS, _INSET, _REACH, _SHORTEST_THUMB = 6, 2, 14, 24
# A widget that is this near an end brings the end into view, with its padding or its heading.
_NEAR_AN_END = 24
_FRICTION, _SLOWEST = 4, 20


def axis_of(scroll: Component) -> int:
    return int(scroll["direction"] == "vertical")


class Scrolls:
    def __init__(self, kit: Kit) -> None:
        self._kit, self._layout = kit, kit.layout
        self._reaches: dict[Component, float] = {}
        """How far each could move when it was last settled."""
        self._seen: object = None
        self._last: object = None

    def attached(self, scroll: Component) -> None:
        self._reaches[scroll] = 0
        self.changed(scroll)

    def changed(self, scroll: Component) -> None:
        """The layout cannot be asked from here, so a value past the end stands until it is settled."""
        value = scroll["value"]
        self._layout.set_scroll(scroll.node, (0, value) if axis_of(scroll) else (value, 0))
        self._seen = None

    def removed(self, scroll: Component) -> None:
        del self._reaches[scroll]
        if not scroll.node.doomed:
            self._layout.set_scroll(scroll.node, None)

    def settle(self, scroll: Component) -> float:
        """Brings its value within its reach, and gives that."""
        axis, node, reach = axis_of(scroll), scroll.node, self._reaches[scroll]
        if self._last != (last := (scroll, axis, self._layout.version)):
            self._last, reach = last, max(self._layout.extent(node)[axis] - self._layout.room(node)[axis], 0)
        if reach != self._reaches[scroll]:
            self._reaches[scroll] = reach
            self._layout.repaint(node)
        if scroll["value"] > reach and not self._kit.context.options.edit:
            self._kit.graph.set_field(scroll, "value", reach)
        return reach

    def settle_all(self) -> None:
        if self._reaches and self._seen != self._layout.version:
            for scroll in self._reaches:
                if self._kit.graph.is_live(scroll.node):
                    self.settle(scroll)
            self._seen = self._layout.version

    def move_to(self, scroll: Component, value: float) -> bool:
        """For the player. Gives whether it moved."""
        reach = self.settle(scroll)
        before, value = scroll["value"], min(max(value, 0), reach)
        self._kit.change(scroll, value)
        return bool(value != before)

    def move_any(self, scrolls: Iterable[Component], by: Point) -> bool:
        """Moves the first that can go that way. One that runs sideways takes an upright wheel too."""
        return any(
            each["enabled"] and self.move_to(each, each["value"] + (by[1] if axis_of(each) else by[0] or by[1]))
            for each in list(scrolls)
        )

    def reveal(self, node: Node) -> None:
        for scroll in list(self._kit.above(node.parent, (SCROLL,))):
            axis, reach, (width, height) = axis_of(scroll), self.settle(scroll), self._layout.room(node)
            corners = [self._layout.to_screen(node, (x, y)) for x in (0, width) for y in (0, height)]
            first, *_, last = sorted(self._layout.to_local(scroll.node, at)[axis] for at in corners)
            shift = min(max(last - self._layout.room(scroll.node)[axis], 0), first)
            if abs(shift) > 1e-6:
                value = scroll["value"] + shift
                if (shift < 0 and value < _NEAR_AN_END) or (shift > 0 and value > reach - _NEAR_AN_END):
                    value = reach * (shift > 0)
                self._kit.graph.set_field(scroll, "value", min(max(value, 0), reach))

    def coast(self, seconds: float) -> None:
        state = self._kit.state
        held = {grab.scroll for grab in state.grabs.values()}
        for id, speed in list(state.coasting.items()):
            if id not in held:
                scroll = self._kit.usable(id, (SCROLL,))
                state.coasting[id] = speed * max(1 - _FRICTION * seconds, 0)
                if not (scroll and abs(speed) > _SLOWEST and self.move_to(scroll, scroll["value"] + speed * seconds)):
                    del state.coasting[id]

    def thumb(self, scroll: Component) -> Rect | None:
        """In its own box. None if all of its children fit."""
        reach, axis, room = self._reaches[scroll], axis_of(scroll), self._layout.room(scroll.node)
        if reach < 0.5:
            return None
        track = room[axis] - 2 * _INSET
        length = min(max(track * room[axis] / (room[axis] + reach), _SHORTEST_THUMB), track)
        along, across = (
            _INSET + (track - length) * min(scroll["value"] / reach, 1),
            room[1 - axis] - _THICKNESS - _INSET,
        )
        return (across, along, _THICKNESS, length) if axis else (along, across, length, _THICKNESS)

    def is_on_bar(self, scroll: Component, at: Point) -> bool:
        across = 1 - axis_of(scroll)
        from_edge = self._layout.room(scroll.node)[across] - self._layout.to_local(scroll.node, at)[across]
        return from_edge <= _REACH and self.thumb(scroll) is not None

    def grab_bar(self, scroll: Component, at: Point) -> None:
        """A press beside the thumb brings that under the pointer."""
        axis, thumb = axis_of(scroll), self.thumb(scroll)
        if thumb:
            away = self._layout.to_local(scroll.node, at)[axis] - thumb[axis] - thumb[2 + axis] / 2
            if abs(away) > thumb[2 + axis] / 2:
                self.move_to(scroll, scroll["value"] + away * self.bar_ratio(scroll))

    def bar_ratio(self, scroll: Component) -> float:
        """How far it moves for each pixel that its thumb does."""
        axis, thumb = axis_of(scroll), self.thumb(scroll)
        play = self._layout.room(scroll.node)[axis] - 2 * _INSET - thumb[2 + axis] if thumb else 0
        return self._reaches[scroll] / play if play > 0 else 0
