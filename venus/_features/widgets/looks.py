"""What each widget is drawn as, and the room that it needs."""

from collections.abc import Callable

from pyglm import glm

from venus._features.widgets import dropdowns, text_fields
from venus._features.widgets.actions import TRACK_INSET
from venus._features.widgets.components import (
    BUTTON,
    DRAGGABLE,
    DROP_TARGET,
    DROPDOWN,
    PROGRESS,
    SCROLL,
    SLIDER,
    TEXT_FIELD,
    TOGGLE,
)
from venus._features.widgets.dropdowns import Dropdowns
from venus._features.widgets.kit import Kit
from venus._features.widgets.scrolls import Scrolls
from venus._features.widgets.surroundings import Point, Rect
from venus._features.widgets.text_fields import TextFields
from venus._features.widgets.theme import NORMAL, PRESSED, SELECTED, Look, faded, mix
from venus._features.widgets.values import span_of
from venus._scene.columns import Component
from venus._scene.component_type import ComponentType
from venus._scene.decoration import Decoration, Part
from venus._scene.node import Node

_RING, _PADDING, _LINE_ROOM, _USUAL_WIDTH = 2, 14, 23, 220
_SWITCH, _KNOB, _TRACK, _BAR = (42, 24), 18, 6, 14
# A label that is too long shrinks to this share of its size, and past that wraps, if there is the height.
_SMALLEST_LABEL = 0.75
_ROUND = 1e6


def panel(rect: Rect, color: glm.dvec4, radius: float, clip: Rect | None = None) -> Part:
    return Part("panel", rect, {"color": color, "corner_radius": min(radius, rect[2] / 2, rect[3] / 2)}, clip)


def text(rect: Rect, words: str, look: Look, align: str = "left", clip: Rect | None = None, wrap: bool = False) -> Part:
    fields = {"font": look.font, "font_size": look.font_size, "color": look.text_color, "align": align, "wrap": wrap}
    return Part("text", rect, {"text": words, "valign": "center", **fields}, clip)


def inset(rect: Rect, across: float, down: float) -> Rect:
    x, y, width, height = rect
    across, down = min(across, width / 2), min(down, height / 2)
    return x + across, y + down, width - 2 * across, height - 2 * down


def frame(rect: Rect, color: glm.dvec4) -> list[Part]:
    x, y, width, height = rect
    sides = (
        (x, y, width, _RING),
        (x, y + height - _RING, width, _RING),
        (x, y, _RING, height),
        (x + width - _RING, y, _RING, height),
    )
    return [panel(side, color, 0) for side in sides]


class Looks:
    def __init__(self, kit: Kit, scrolls: Scrolls, lists: Dropdowns, fields: TextFields) -> None:
        self._kit, self._scrolls, self._lists, self._fields = kit, scrolls, lists, fields
        self.faces: dict[ComponentType, Callable[[Component, Look, Rect], list[Part]]] = {
            BUTTON: self._button,
            TOGGLE: self._toggle,
            SLIDER: self._slider,
            DROPDOWN: self._dropdown,
            TEXT_FIELD: self._text_field,
            PROGRESS: self._progress,
        }

    def measure(self, widget: Component, _: float | None) -> Point:
        """By its normal look, so that hovering moves nothing."""
        kind, look = widget.kind, self._kit.theme.look(widget, NORMAL)
        if kind is PROGRESS:
            return _USUAL_WIDTH, _BAR
        if kind in (BUTTON, TOGGLE):
            width, height = self._kit.measure(widget["label"], look)
            more = _SWITCH[0] + _PADDING * bool(widget["label"]) if kind is TOGGLE else _PADDING
            return round(width + 0.5) + 2 * _PADDING + more, max(look.font_size + _LINE_ROOM, height + _PADDING)
        width = round(self._lists.widest(widget) + 0.5) if kind is DROPDOWN else _USUAL_WIDTH
        return width, look.font_size + _LINE_ROOM

    def decorate(self, node: Node) -> Decoration | None:
        kit = self._kit
        if node.id not in kit.nodes:
            return None
        box, found = (0, 0, *kit.layout.room(node)), Decoration([], [], [])
        for widget in node.components:
            if face := self.faces.get(widget.kind):
                look = kit.look(widget)
                found.behind.extend(self._body(widget, look, box))
                found.front.extend(face(widget, look, box))
            elif widget.kind is SCROLL and (thumb := self._scrolls.thumb(widget)):
                look = kit.look(widget)
                found.above.append(panel(thumb, look.accent_color if self._is_selected(widget) else look.color, _ROUND))
            elif widget.kind in (DRAGGABLE, DROP_TARGET) and widget["enabled"] and kit.state_of(widget) != NORMAL:
                self._highlight(widget, box, found)
        return found

    def label(self, rect: Rect, words: str, look: Look, align: str, clip: Rect | None = None) -> list[Part]:
        if not words:
            return []
        share = rect[2] / (self._kit.measure(words, look)[0] or 1)
        if share >= 1:
            return [text(rect, words, look, align, clip)]
        smaller = look._replace(font_size=max(look.font_size * max(share, _SMALLEST_LABEL), 1))
        if share >= _SMALLEST_LABEL:
            return [text(rect, words, smaller, align, clip or rect)]
        wraps = self._kit.measure(words, smaller, rect[2])[1] <= rect[3]
        return [text(rect, words, smaller, align if wraps else "left", clip or rect, wraps)]

    def _is_selected(self, widget: Component) -> bool:
        return self._kit.state.selected.widget == widget.node.id

    def _body(self, widget: Component, look: Look, box: Rect) -> list[Part]:
        if not self._is_selected(widget):
            return [panel(box, look.color, look.corner_radius)]
        if look.color.w < 1:  # A ring is a panel behind it, which would show through.
            return [panel(box, look.color, look.corner_radius), *frame(box, look.accent_color)]
        inner = panel(inset(box, _RING, _RING), look.color, max(look.corner_radius - _RING, 0))
        return [panel(box, look.accent_color, look.corner_radius), inner]

    def _highlight(self, widget: Component, box: Rect, found: Decoration) -> None:
        look, node = self._kit.look(widget), widget.node
        if node.component(BUTTON) or node.component(TOGGLE):
            return
        backing = next((each for each in node.components if each.kind.name == "panel" and each.kind.ui), None)
        radius = backing["corner_radius"] if backing else look.corner_radius
        found.above.append(panel(box, faded(look.accent_color, 0.35 if widget.kind is DROP_TARGET else 0.15), radius))
        if self._kit.state_of(widget) in (SELECTED, PRESSED):
            if backing and backing["color"].w == 1:
                found.behind.append(panel(inset(box, -_RING, -_RING), look.accent_color, radius + _RING))
            else:
                found.above.extend(frame(box, look.accent_color))

    def _button(self, button: Component, look: Look, box: Rect) -> list[Part]:
        return self.label(inset(box, min(_PADDING, box[2] / 10), 0), button["label"], look, "center")

    def _toggle(self, toggle: Component, look: Look, box: Rect) -> list[Part]:
        size = min(1, (box[3] - 4) / _SWITCH[1], (box[2] - 4) / _SWITCH[0])
        if size <= 0:
            return []
        (x, y, width, height), wide, high = inset(box, _PADDING, 0), _SWITCH[0] * size, _SWITCH[1] * size
        left = max(x + width - wide, (box[2] - wide) / 2) if toggle["label"] else (box[2] - wide) / 2
        top, is_on = (height - high) / 2, toggle["value"]
        knob = inset((left + (wide - high) * is_on, top, high, high), 3 * size, 3 * size)
        return [
            *self.label((x, y, max(left - x - _PADDING / 2, 0), height), toggle["label"], look, "left"),
            panel((left, top, wide, high), look.accent_color if is_on else _groove(look), _ROUND),
            panel(knob, look.text_color if is_on else mix(look.text_color, look.color, 0.35), _ROUND),
        ]

    def _slider(self, slider: Component, look: Look, box: Rect) -> list[Part]:
        (least, most), knob = span_of(slider), min(_KNOB, box[3])
        x, y, width, height = inset(box, min(TRACK_INSET, box[2] / 4), max(box[3] - _TRACK, 0) / 2)
        filled = width * min(max((slider["value"] - least) / (most - least or 1), 0), 1)
        return [
            panel((x, y, width, height), _groove(look), _ROUND),
            panel((x, y, filled, height), look.accent_color, _ROUND),
            panel((x + filled - knob / 2, (box[3] - knob) / 2, knob, knob), _opaque(look), _ROUND),
        ]

    def _dropdown(self, dropdown: Component, look: Look, box: Rect) -> list[Part]:
        x, y, width, height = inset(box, dropdowns.PADDING, 0)
        shown = self._lists.label(dropdown, dropdown["value"] or next(iter(dropdown["options"]), ""))
        return [
            *self.label((x, y, max(width - dropdowns.ARROW, 0), height), shown, look, "left"),
            text((x, y, width, height), "\u25be", look._replace(font=None), "right"),
        ]

    def _text_field(self, field: Component, look: Look, box: Rect) -> list[Part]:
        x, y, width, height = inner = inset(box, text_fields.PADDING, 0)
        hint = look._replace(text_color=faded(look.text_color, 0.45))
        parts = [] if field["value"] else self.label(inner, field["placeholder"], hint, "left")
        clip, editor = inset(box, text_fields.PADDING - _RING, _RING), self._fields.editor_of(field)
        if editor:
            caret, anchor = self._fields.places(field, editor)
            x, line = x - editor.offset, min(look.font_size * 1.25, height)
            top = (height - line) / 2
            if caret != anchor:
                marked = x + min(caret, anchor), top, abs(caret - anchor), line
                parts.append(panel(marked, faded(look.accent_color, 0.4), 2, clip))
            elif self._fields.is_lit(editor):
                parts.append(panel((x + caret - 1, top, 2, line), look.accent_color, 0))
        if field["value"]:
            wide = max(self._kit.measure(field["value"], look)[0], width)
            parts.append(text((x, y, wide, height), field["value"], look, clip=clip))
        return parts

    def _progress(self, bar: Component, look: Look, box: Rect) -> list[Part]:
        """The fill is cut from a full one, so that its round end keeps its shape when it is short."""
        filled = (0, 0, box[2] * bar["value"], box[3])
        if filled[2] >= 2 * min(look.corner_radius, box[3] / 2):
            return [panel(filled, look.accent_color, look.corner_radius)] if filled[2] else []
        return [panel(box, look.accent_color, look.corner_radius, filled)]


def _groove(look: Look) -> glm.dvec4:
    return glm.dvec4(0, 0, 0, 0.45 * look.text_color.w)


def _opaque(look: Look) -> glm.dvec4:
    """A faded knob would show its track."""
    return glm.dvec4(glm.dvec3(mix(look.color, look.text_color, look.text_color.w)), 1)
