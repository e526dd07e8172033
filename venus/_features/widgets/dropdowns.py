"""The list of the dropdown that is open."""

import math
from typing import NamedTuple

from venus._features.widgets.components import DROPDOWN
from venus._features.widgets.kit import Kit
from venus._features.widgets.state import OpenList
from venus._features.widgets.surroundings import Point, Rect
from venus._features.widgets.theme import NORMAL
from venus._scene.columns import Component

PADDING, ARROW = 14, 22
# Half a row shows that there are more.
_MOST_ROWS = 8.5
_GAP, _RIM, _ROW_PADDING, _MOST_MEASURED = 4, 4, 18, 100


class Box(NamedTuple):
    """On the screen."""

    outer: Rect
    inner: Rect
    row: float
    scale: float


class Dropdowns:
    def __init__(self, kit: Kit) -> None:
        self._kit = kit

    def label(self, dropdown: Component, option: str) -> str:
        return (dropdown["key"] and self._kit.around.translate(f"{dropdown['key']}.{option}")) or option

    def widest(self, dropdown: Component) -> float:
        """With the room round it."""
        look, options = self._kit.theme.look(dropdown, NORMAL), dropdown["options"][:_MOST_MEASURED]
        widths = (self._kit.measure(self.label(dropdown, each), look)[0] for each in options)
        return max(widths, default=0) + 2 * PADDING + ARROW

    def opened(self) -> tuple[Component, OpenList] | None:
        """It closes when it is hidden, disabled, emptied or no longer selected."""
        state = self._kit.state
        if not state.open:
            return None
        dropdown = self._kit.usable(state.open.dropdown, (DROPDOWN,))
        if not (dropdown and dropdown["options"] and state.selected.widget == state.open.dropdown):
            self.close()
            return None
        state.open.highlight = min(state.open.highlight, len(dropdown["options"]) - 1)
        return dropdown, state.open

    def open(self, dropdown: Component) -> None:
        if options := dropdown["options"]:
            index = options.index(dropdown["value"]) if dropdown["value"] in options else 0
            self._kit.state.open = OpenList(dropdown.node.id, index)
            self.highlight(index)

    def close(self) -> None:
        self._kit.state.open = None

    def pick(self) -> None:
        if opened := self.opened():
            dropdown, listed = opened
            self.close()
            self._kit.change(dropdown, dropdown["options"][listed.highlight])

    def box(self, dropdown: Component) -> Box:
        """Below it, or above it if there is more room there, and always on the screen."""
        layout, look = self._kit.layout, self._kit.theme.look(dropdown, NORMAL)
        (x, y, width, height), (across, down) = layout.bounds(dropdown.node), layout.screen
        scale = layout.rect(dropdown.node)[3] / (layout.room(dropdown.node)[1] or 1) or 1
        row, rim = (look.font_size + _ROW_PADDING) * scale, _RIM * scale
        wanted = min(len(dropdown["options"]), _MOST_ROWS) * row + 2 * rim
        below, above = down - y - height - 2 * _GAP, y - 2 * _GAP
        high = min(wanted, max(below, above, row + 2 * rim), down)
        top = y + height + _GAP if below >= min(wanted, above) else y - _GAP - high
        wide = min(max(width, self.widest(dropdown) * scale), across)
        left, top = max(min(x, across - wide), 0), max(min(top, down - high), 0)
        inner = left + rim, top + rim, max(wide - 2 * rim, 0), max(high - 2 * rim, 0)
        return Box((left, top, wide, high), inner, row, scale)

    def option_at(self, at: Point) -> int | None:
        if not (opened := self.opened()):
            return None
        box = self.box(opened[0])
        x, y, width, height = box.inner
        if not (x <= at[0] < x + width and y <= at[1] < y + height):
            return None
        return min(max(math.floor((at[1] - y) / box.row + opened[1].offset), 0), len(opened[0]["options"]) - 1)

    def highlight(self, index: int) -> None:
        """And brings it into view."""
        if opened := self.opened():
            (dropdown, listed), box = opened, self.box(opened[0])
            listed.highlight = min(max(index, 0), len(dropdown["options"]) - 1)
            self.scroll_to(min(max(listed.offset, listed.highlight + 1 - box.inner[3] / box.row), listed.highlight))

    def scroll_to(self, rows: float) -> None:
        if opened := self.opened():
            (dropdown, listed), box = opened, self.box(opened[0])
            listed.offset = max(min(rows, len(dropdown["options"]) - box.inner[3] / box.row), 0)
