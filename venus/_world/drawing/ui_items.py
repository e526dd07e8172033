"""Makes a `UIItem`, in the window's pixels."""

import math
from collections.abc import Iterable, Mapping
from struct import Struct
from typing import Any

from msgspec.structs import replace

from venus._features.ui.boxes import AT, Rect
from venus._features.ui.components import IMAGE, PANEL, TEXT
from venus._features.ui.geometry import number, pair, to_screen
from venus._features.ui.layout import Layout
from venus._features.ui.text import TextFields, Typesetter
from venus._scene.component_type import ComponentType
from venus._scene.decoration import Part
from venus._scene.node import Node
from venus._world.drawing.data import UIItem
from venus._world.drawing.table import Fields
from venus._world.handles import HandleMaker

Items = tuple[UIItem, ...]

DRAWN = (PANEL, IMAGE, TEXT)
_drawn = Struct(f"{8 * AT['rect']}x{AT['bounds'] - AT['rect']}d").unpack_from
_TEXT_ROW = sum(TEXT.widths.values())
_ORIGIN = (0.0, 0.0, 0.0, 0.0)
_CARRIED_OPACITY = 0.85
_Clips = tuple[tuple[Rect, float], ...]


class ItemMaker:
    """For objects that have been placed."""

    def __init__(self, layout: Layout, handles: HandleMaker, typesetter: Typesetter) -> None:
        self._layout, self._cells, self._handles, self._typesetter = layout, layout.boxes.cells, handles, typesetter

    def remake(self, drawn: dict[Any, Items], nodes: Iterable[Node]) -> None:
        """The panels, images and texts of those in `drawn`. It spells out `in_box`, since this is most of the work."""
        cells, typesetter, is_zoomed = self._cells, self._typesetter, self._layout.zoom != 1
        for node in nodes:
            if (before := drawn.get(node)) is None:
                continue
            row = _drawn(cells, 8 * node.keys.start)
            x, y, width, height, scale, opacity, is_clipped, left, top, wide, high, is_turned, angle, is_culled = row
            if is_culled or not (opacity and scale) or (is_clipped and not (wide and high)):
                drawn[node] = ()
                continue
            rect, clip = (x, y, width, height), (left, top, wide, high) if is_clipped else None
            slanted: _Clips = ()
            if is_turned:
                rect = _turned(node, (0, 0, width / scale, height / scale), scale)
                slanted = self._turned_clips(node) if is_clipped else ()
            if is_zoomed:
                rect, clip, scale = self._zoomed(rect, clip, scale)
            handle: Any = before[0].object if before else self._handles.of(node)
            items: Items = ()
            for each in node.components:
                kind: Any = each.kind
                start = each.start
                if kind is TEXT:
                    fields: Any = TextFields(typesetter, each.cells[start : start + _TEXT_ROW], tuple(each.held))
                elif kind in DRAWN:
                    fields = Fields(kind.places, each.cells[start : start + each.columns.stride], tuple(each.held))
                else:
                    continue
                items += (UIItem(kind.name, handle, rect, clip, opacity, scale, fields, angle, slanted),)
            drawn[node] = items if len(items) < 2 else tuple(sorted(items, key=_rank))

    def fields_for(self, part: Part) -> tuple[ComponentType, Mapping[str, Any]]:
        if part.kind == TEXT.name:
            return TEXT, self._typesetter.fields(**part.fields)
        return PANEL, Fields(PANEL.places, *PANEL.pack(part.fields)[:2])

    def shifted(self, item: UIItem, shift: tuple[float, float]) -> UIItem:
        """A copy that is being carried."""
        (x, y, width, height), zoom = item.rect, self._layout.zoom
        rect = x + shift[0] * zoom, y + shift[1] * zoom, width, height
        return replace(item, rect=rect, clip=None, turned_clips=(), opacity=item.opacity * _CARRIED_OPACITY)

    def in_box(
        self, node: Node, kind: ComponentType, part: Rect, fields: Mapping[str, Any], clip: Rect | None = None
    ) -> UIItem | None:
        """`part` and `clip` are in the object's own unscaled box. Gives None if nothing would show."""
        x, y, wide, high, scale, opacity, is_clipped, *view, is_turned, angle, is_culled = _drawn(
            self._cells, 8 * node.keys.start
        )
        if is_culled or not (opacity and scale):
            return None
        whole = x, y, wide, high
        rect = _turned(node, part, scale) if is_turned else _within(whole, part, scale)
        cut: Rect | None = (view[0], view[1], view[2], view[3]) if is_clipped else None
        if clip:
            own = _upright(_turned(node, clip, scale), angle) if is_turned else _within(whole, clip, scale)
            cut = _overlap(cut, own) if cut else own
        slanted = self._turned_clips(node, clip) if is_turned and cut else ()
        return self._item(node, kind, rect, cut, opacity, scale, fields, angle, slanted)

    def on_screen(
        self,
        node: Node,
        kind: ComponentType,
        rect: Rect,
        fields: Mapping[str, Any],
        clip: Rect | None = None,
    ) -> UIItem | None:
        """`rect` and `clip` are in the layout's units. It takes nothing from the object but its handle."""
        return self._item(node, kind, rect, clip, 1.0, 1.0, fields, 0.0)

    def _item(
        self,
        node: Node,
        kind: ComponentType,
        rect: Rect,
        clip: Rect | None,
        opacity: float,
        scale: float,
        fields: Mapping[str, Any],
        angle: float,
        slanted: _Clips = (),
    ) -> UIItem | None:
        if clip and not (clip[2] and clip[3]):
            return None
        rect, clip, scale = self._zoomed(rect, clip, scale)
        name: Any = kind.name
        handle: Any = self._handles.of(node)
        return UIItem(name, handle, rect, clip, opacity, scale, fields, angle, slanted)

    def _turned_clips(self, node: Node, own: Rect | None = None) -> _Clips:
        """Those that an upright rectangle cannot stand for. `own` is in the object's unscaled box."""
        clips = []
        for each in node.lineage():
            cuts = number(each, "clip") or number(each, "is_scrolled")
            part = own if each is node else (0.0, 0.0, *pair(each, "room")) if cuts else None
            if part and (angle := number(each, "total_rotation")) % 90:
                rect = _turned(each, part, number(each, "total_scale"))
                clips.append((_within(_ORIGIN, rect, self._layout.zoom), angle))
        return tuple(clips)

    def _zoomed(self, rect: Rect, clip: Rect | None, scale: float) -> tuple[Rect, Rect | None, float]:
        zoom = self._layout.zoom
        return _within(_ORIGIN, rect, zoom), clip and _within(_ORIGIN, clip, zoom), scale * zoom


def _rank(item: UIItem) -> int:
    return ("panel", "image", "text").index(item.kind)


def _within(outer: Rect, part: Rect, scale: float) -> Rect:
    return outer[0] + part[0] * scale, outer[1] + part[1] * scale, part[2] * scale, part[3] * scale


def _turned(node: Node, part: Rect, scale: float) -> Rect:
    """With its centre where that is drawn."""
    (x, y), width, height = to_screen(node, (part[0] + part[2] / 2, part[1] + part[3] / 2)), *part[2:]
    return x - width * scale / 2, y - height * scale / 2, width * scale, height * scale


def _upright(rect: Rect, angle: float) -> Rect:
    """What bounds a rectangle that is turned about its centre."""
    (x, y, wide, high), cos, sin = rect, abs(math.cos(math.radians(angle))), abs(math.sin(math.radians(angle)))
    width, height = cos * wide + sin * high, sin * wide + cos * high
    return x + (wide - width) / 2, y + (high - height) / 2, width, height


def _overlap(a: Rect, b: Rect) -> Rect:
    left, top = max(a[0], b[0]), max(a[1], b[1])
    return left, top, max(min(a[0] + a[2], b[0] + b[2]) - left, 0), max(min(a[1] + a[3], b[1] + b[3]) - top, 0)
