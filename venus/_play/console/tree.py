"""The live objects, and below them the behaviors of the one that is selected."""

import time
from collections.abc import Sequence

from venus import GameObject, UIObject, World
from venus._play.canvas import Canvas
from venus._play.console import looks
from venus._play.console.looks import LETTER, PADDING, ROW, Color
from venus._play.lettering import Rect

_Object = GameObject | UIObject
_Pieces = tuple[tuple[Color, str], ...]
# A large scene is read less often, so that reading takes at most this share of the time.
_PERIOD, _SHARE = 0.1, 0.05
_DEEPEST_INDENT = 10


class _Pane:
    """Rows that scroll."""

    def __init__(self) -> None:
        self.rect: Rect = (0, 0, 0, 0)
        self.first = 0

    @property
    def rows(self) -> int:
        return max(int(self.rect[3] / ROW), 0)

    def span(self, total: int) -> range:
        self.first = max(min(self.first, total - self.rows), 0)
        return range(self.first, min(self.first + self.rows, total))

    def draw(self, canvas: Canvas, shown: list[_Pieces], total: int) -> None:
        x, y, width, _ = self.rect
        for number, pieces in enumerate(shown):
            looks.write(canvas, x + PADDING, y + number * ROW, x + width - PADDING, *pieces)
        looks.scrollbar(canvas, x + width, y, self.rows, self.first, total)


class Tree:
    def __init__(self, world: World) -> None:
        self._world = world
        self.selected: _Object | None = None
        self._opened: set[_Object] = set()
        self._objects: list[tuple[_Object, int]] = []
        """Each that is not folded away, with its depth."""
        self._labels: list[_Pieces] = []
        self._details: list[_Pieces] = []
        self._upper, self._lower = _Pane(), _Pane()
        self._due = 0.0

    def click(self, x: float, y: float) -> None:
        left, top, _, _ = self._upper.rect
        if 0 <= (row := int((y - top) // ROW)) < len(self._labels):
            object, depth = self._objects[self._upper.first + row]
            if object == self.selected or x < left + PADDING + (2 * min(depth, _DEEPEST_INDENT) + 2) * LETTER:
                self._opened ^= {object}
            self._select(object)

    def scroll(self, y: float, rows: int) -> None:
        pane = self._lower if self.selected and y >= self._lower.rect[1] else self._upper
        pane.first -= rows
        self._due = 0

    def key(self, name: str) -> None:
        self._list()
        objects, selected = [object for object, _ in self._objects], self.selected
        if selected and name in ("left", "right"):
            if name == "left" and selected not in self._opened:
                selected = selected.parent or selected
            (self._opened.add if name == "right" else self._opened.discard)(selected)
        elif objects and name in ("up", "down"):
            index = objects.index(selected) + (1 if name == "down" else -1) if selected in objects else 0
            selected = objects[min(max(index, 0), len(objects) - 1)]
        if selected in objects:
            index = objects.index(selected)
            self._upper.first = min(max(self._upper.first, index + 1 - max(int(self._upper.rows / 2), 1)), index)
            self._select(objects[index])

    def stale(self) -> None:
        self._due = 0

    def draw(self, canvas: Canvas, rect: Rect) -> None:
        x, y, width, height = rect
        if self.selected and not self.selected.exists:
            self.selected, self._due = None, 0
        split = y + (min(height * 0.45 // ROW, len(self._objects)) * ROW + PADDING if self.selected else height)
        upper = x, y + PADDING / 2, width, split - y - PADDING
        if upper != self._upper.rect or time.perf_counter() >= self._due:
            self._upper.rect, self._lower.rect = upper, (x, split + PADDING / 2, width, y + height - split - PADDING)
            self._read()
        canvas.panel(rect, looks.SIDE)
        for row, index in enumerate(self._upper.span(len(self._objects))):
            if self._objects[index][0] == self.selected:
                canvas.panel((x, upper[1] + row * ROW, width, ROW), looks.CHOSEN)
        self._upper.draw(canvas, self._labels or [((looks.FAINT, "no objects"),)], len(self._objects))
        if self.selected:
            canvas.panel((x, split, width, 1), looks.EDGE)
            total = len(self._details)
            self._lower.draw(canvas, [self._details[index] for index in self._lower.span(total)], total)

    def _select(self, object: _Object) -> None:
        if object != self.selected:
            self._lower.first = 0
        self.selected, self._due = object, 0

    def _list(self) -> None:
        pending = [(each, 0) for each in reversed(self._world.roots)]
        self._objects = []
        while pending:
            self._objects.append(row := pending.pop())
            if row[0] in self._opened:
                children: Sequence[_Object] = row[0].children
                pending += [(child, row[1] + 1) for child in reversed(children)]

    def _read(self) -> None:
        began = time.perf_counter()
        self._list()
        self._labels = [self._label(*self._objects[index]) for index in self._upper.span(len(self._objects))]
        self._details = self._describe(self.selected) if self.selected else []
        self._due = began + max(_PERIOD, (time.perf_counter() - began) / _SHARE)

    def _label(self, object: _Object, depth: int) -> _Pieces:
        mark = ("- " if object in self._opened else "+ ") if object.children else "  "
        pieces = [(looks.FAINT, "  " * min(depth, _DEEPEST_INDENT) + mark)]
        pieces.append((looks.PLAIN if object.active else looks.FAINT, object.name or ""))
        for each in self._world.console.behaviors(object, fields=False):
            pieces.append((looks.ERROR if each.status in ("halted", "parked") else looks.FAINT, f" {each.script}"))
            pieces += [(looks.VALUE, f":{each.state}")] * bool(each.state)
        return tuple(pieces)

    def _describe(self, object: _Object) -> list[_Pieces]:
        rows: list[_Pieces] = [((looks.PLAIN, object.path or ""), (looks.FAINT, "" if object.active else " inactive"))]
        if isinstance(object, GameObject):
            rows.append(((looks.FAINT, "at " + ", ".join(f"{axis:.2f}" for axis in object.position or ())),))
        for script, status, state, fields in self._world.console.behaviors(object):
            notes = (looks.VALUE, f" in {state}" if state else ""), (looks.WARNING, f" {status}" if status else "")
            rows.append(((looks.ACCENT, script), *notes))
            for field in fields:
                first, *rest = field.split("\n")
                name, equals, value = first.partition(" = ")
                rows.append(((looks.PLAIN, f"  {name}"), (looks.FAINT, equals), (looks.VALUE, value)))
                rows += [((looks.VALUE, f"  {line}"),) for line in rest]
        return rows
