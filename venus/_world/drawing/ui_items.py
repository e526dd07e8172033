"""Makes a `UIItem`, in the window's pixels."""

import math
from collections.abc import Mapping
from struct import Struct
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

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

    def remake(self, drawn: dict[Any, Items], rows: NDArray[np.intp]) -> None:
        """The panels, images and texts of those in `drawn` that have these boxes. It is `in_box`, for many at once."""
        boxes, zoom, typesetter = self._layout.boxes, self._layout.zoom, self._typesetter
        columns = boxes.table()[rows, AT["rect"] : AT["bounds"]].T
        scales, opacities, is_clipped, _, _, _, _, is_turned, angles, is_culled = columns[4:]
        is_plain = (scales * opacities != 0) & (is_clipped + is_turned + is_culled == 0)
        for row, plain, rect, scale, opacity, angle in zip(
            rows.tolist(),
            is_plain.tolist(),
            zip(*(columns[:4] * zoom).tolist(), strict=True),
            (scales * zoom).tolist(),
            opacities.tolist(),
            angles.tolist(),
            strict=True,
        ):
            if (keys := boxes.components[row]) is None or (before := drawn.get(node := keys.node)) is None:
                continue
            clip = None
            slanted: _Clips = ()
            if not plain:
                if (placed := self._placed(node)) is None:
                    drawn[node] = ()
                    continue
                rect, clip, scale, slanted = placed
            handle: Any = before[0].object if before else self._handles.of(node)
            items: Items = ()
            for each in node.components:
                kind, start = each.kind, each.start
                if kind is TEXT:
                    fields: Any = TextFields(typesetter, each.cells[start : start + _TEXT_ROW], tuple(each.held))
                elif kind in DRAWN:
                    fields = Fields(kind.places, each.cells[start : start + each.columns.stride], tuple(each.held))
                else:
                    continue
                items += (UIItem(kind.name, handle, rect, clip, opacity, scale, fields, angle, slanted),)
            drawn[node] = items if len(items) < 2 else tuple(sorted(items, key=_rank))

    def _placed(self, node: Node) -> tuple[Rect, Rect | None, float, _Clips] | None:
        """Its rectangle, clip, scale and turned clips, or None if nothing would show."""
        row = _drawn(self._cells, 8 * node.keys.start)
        x, y, width, height, scale, opacity, is_clipped, left, top, wide, high, is_turned, _, is_culled = row
        if is_culled or not (opacity and scale) or (is_clipped and not (wide and high)):
            return None
        rect = _turned(node, (0, 0, width / scale, height / scale), scale) if is_turned else (x, y, width, height)
        clip = (left, top, wide, high) if is_clipped else None
        if self._layout.zoom != 1:
            rect, clip, scale = self._zoomed(rect, clip, scale)
        return rect, clip, scale, self._turned_clips(node) if is_turned and is_clipped else ()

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
