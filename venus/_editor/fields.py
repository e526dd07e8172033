"""A widget for each kind of field. It knows no component: all that it shows comes from a `FieldInfo`."""

import json
import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from imgui_bundle import ImVec4, imgui

from venus import FieldInfo
from venus._editor import dragging, look
from venus._editor.document import Document, walk
from venus._editor.dragging import Dragging
from venus._editor.look import Icon, em

Setter = Callable[[Callable[[Any], Any]], None]
"""Takes a function from a field's old value to its new one, so that each selected object keeps its other axes."""

_AXES = {"vector2": "XY", "vector3": "XYZ", "size": "WH", "sides": "LTRB"}
_MOST_CHOICES, _MOST_ITEMS = 300, 40
_NOTHING = "None"


class Fields:
    """Values apply as they are typed, so a save or a click elsewhere never leaves one behind."""

    def __init__(self, document: Document, drags: Dragging) -> None:
        self._document, self._drags = document, drags
        self._gesture = object()
        self._start = 0.0
        self._search = ""
        self._paths: tuple[int, list[str]] = -1, []

    def draw(self, info: FieldInfo, value: Any, put: Setter) -> None:
        """Across what is left of the line."""
        imgui.set_next_item_width(-1)
        value = _in_usual_form(info.kind, value)
        if info.choices:
            names = {str(each): each for each in info.choices}
            if (name := self.picker(_NOTHING if value is None else str(value), lambda: names)) is not None:
                self._set(put, names[name])
        elif info.kind == "boolean":
            changed, on = imgui.checkbox("##value", value is True or str(value).lower() in ("yes", "on"))
            if changed:
                self._set(put, on)
        elif info.kind in ("number", "whole"):
            self._number(info, value, put, Icon.SCRUB, look.DIM, imgui.get_content_region_avail().x)
        elif info.kind in ("asset", "object"):
            self._reference(info, value, put)
        elif info.kind == "text":
            self._text("" if value is None else str(value), put, str, hint=_NOTHING if value is None else "")
        elif value is None and (info.kind == "color" or info.kind in _AXES):
            if imgui.button(_NOTHING, (-1, 0)):
                self._set(put, "#ffffff" if info.kind == "color" else [0] * len(_AXES[info.kind]))
        elif info.kind == "color" and _has_numbers(value, 4):
            self._color(value, put)
        elif info.kind in _AXES and isinstance(value, list) and len(value) == len(_AXES[info.kind]):
            self._axes(info, value, put)
        elif info.item and isinstance(value, list) and len(value) <= _MOST_ITEMS:
            self._list(info.item, value, put)
        else:
            self._text("" if value is None else json.dumps(value, ensure_ascii=False), put, _from_json, hint=_NOTHING)

    def picker(self, shown: str, names: Callable[[], Iterable[str]], icon: str = "") -> str | None:
        """The name that was chosen from a list that can be searched."""
        at, chosen, padding = imgui.get_cursor_screen_pos(), None, imgui.get_style().frame_padding
        width, draw = imgui.calc_item_width(), imgui.get_window_draw_list()
        if imgui.begin_combo("##value", "", imgui.ComboFlags_.height_large | imgui.ComboFlags_.no_arrow_button):
            if appearing := imgui.is_window_appearing():
                self._search = ""
            listed = list(names())
            if len(listed) > 10:
                if appearing:
                    imgui.set_keyboard_focus_here()
                self._search = look.search_box(self._search, max(width - em(1.8), em(12)))
            found = [each for each in listed if self._search.casefold() in each.casefold()][:_MOST_CHOICES]
            imgui.dummy((max((imgui.calc_text_size(each).x for each in found), default=0), 0))
            for index, name in enumerate(found):
                entered = not index and self._search and imgui.is_key_pressed(imgui.Key.enter)
                if look.choice(name, name == shown, key=str(index)) or entered:
                    chosen = name
                    imgui.close_current_popup()
            imgui.end_combo()
        arrow, top = at.x + width - em(1.1), at.y + padding.y
        draw.push_clip_rect(at, (arrow - 2, at.y + imgui.get_frame_height()), True)
        look.caption((at.x + padding.x, top), icon, shown, look.DIM if shown == _NOTHING else look.TEXT)
        draw.pop_clip_rect()
        draw.add_text((arrow, top), look.packed(look.DIM), Icon.OPEN)
        return chosen

    def _set(self, put: Setter, value: Any, gesture: object = None) -> None:
        self._change(put, lambda _: value, gesture)

    def _change(self, put: Setter, change: Callable[[Any], Any], gesture: object = None) -> None:
        with self._document.edit(gesture):
            put(change)

    def _follow(self) -> None:
        """After an item. Each use of one is one undo."""
        if imgui.is_item_activated():
            self._gesture = object()

    def _text(self, text: str, put: Setter, parse: Callable[[str], Any], hint: str = "") -> None:
        if "\n" in text:
            lines = min(text.count("\n") + 2, 8)
            changed, typed = imgui.input_text_multiline("##lines", text, (-1, em(lines + 0.6)))
        else:
            changed, typed = imgui.input_text_with_hint("##text", hint, text, imgui.InputTextFlags_.auto_select_all)
        self._follow()
        is_cancelled = imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.escape)
        # Each text starts from the scene as it was, so what was typed on the way to it leaves nothing behind.
        if changed or is_cancelled:
            self._document.abandon(self._gesture)
        if changed and not is_cancelled:
            self._change(put, lambda _: parse(typed), self._gesture)

    def _number(self, info: FieldInfo, value: Any, put: Setter, grip: str, color: ImVec4, width: float) -> None:
        at, is_number = imgui.get_cursor_screen_pos(), _has_numbers([value], 1)
        imgui.invisible_button("##grip", (side := em(1.0 if grip.isalpha() else 1.2), imgui.get_frame_height()))
        look.caption((at.x, at.y + imgui.get_style().frame_padding.y), "", grip, color)
        self._follow()
        if imgui.is_item_hovered() or imgui.is_item_active():
            imgui.set_mouse_cursor(imgui.MouseCursor_.resize_ew)
        if imgui.is_item_activated():
            self._start = value if is_number else 0
        if imgui.is_item_active() and imgui.is_mouse_dragging(0, 2):
            step = _step(info, self._start)
            number = _within(info, round(self._start + round(imgui.get_mouse_drag_delta(0, 2).x / 2) * step, 6))
            if number != value:
                self._set(put, number, self._gesture)
        imgui.same_line(0, 0)
        imgui.set_next_item_width(width - side)
        text = look.number_text(value) if is_number else "" if value is None else str(value)
        self._text(text, put, partial(_parsed, info), hint=_NOTHING if value is None else "")

    def _axes(self, info: FieldInfo, value: list[Any], put: Setter) -> None:
        letters, gap = _AXES[info.kind], em(0.3)
        width = (imgui.get_content_region_avail().x - gap * (len(letters) - 1)) / len(letters)
        imgui.push_style_var(imgui.StyleVar_.frame_padding, (em(0.25), imgui.get_style().frame_padding.y))
        for index, letter in enumerate(letters):
            if index:
                imgui.same_line(0, gap)
            imgui.push_id(index)
            color = look.DIM if info.kind == "sides" else look.AXES[index]
            self._number(replace(info, default=0), value[index], _part(put, index, info.kind), letter, color, width)
            imgui.pop_id()
        imgui.pop_style_var()

    def _color(self, value: list[float], put: Setter) -> None:
        flags = imgui.ColorEditFlags_
        if imgui.color_button("##swatch", ImVec4(*value), flags.alpha_preview_half, (em(3), imgui.get_frame_height())):
            imgui.open_popup("picker")
        if imgui.begin_popup("picker"):
            options = flags.alpha_bar | flags.no_side_preview | flags.display_rgb | flags.no_small_preview
            if imgui.is_mouse_clicked(0):
                self._gesture = object()
            changed, picked = imgui.color_picker4("##picker", list(map(float, value)), options)
            if changed:
                self._set(put, _hex(picked), self._gesture)
            imgui.end_popup()
        imgui.same_line()
        imgui.set_next_item_width(-1)
        self._text(_hex(value), put, _color_text)

    def _reference(self, info: FieldInfo, value: Any, put: Setter, empty: str = _NOTHING) -> None:
        is_asset = info.kind == "asset"
        names = partial(self._document.catalog.files, "assets") if is_asset else self._all_paths
        name = self.picker(str(value or empty), lambda: [_NOTHING] * bool(value) + [*names()])
        if self._drags.dropped(*((dragging.ASSET, dragging.MODEL) if is_asset else (dragging.OBJECTS,))):
            name = self._drags.load if is_asset else self._drags.load[0].path
        if name is not None:
            self._set(put, None if name == _NOTHING else name)

    def _all_paths(self) -> list[str]:
        document, world = self._document, self._document.world
        if self._paths[0] != document.version:
            self._paths = document.version, [str(each.path) for each in walk(world.roots)]
        return self._paths[1]

    def _list(self, item: FieldInfo, values: list[Any], put: Setter) -> None:
        imgui.begin_group()
        for index, value in enumerate(values):
            imgui.push_id(index)
            if look.switch(Icon.REMOVE, False, "Remove this item"):
                self._change(put, partial(_without, index))
            imgui.same_line(0, 0)
            self.draw(item, value, _part(put, index, "list"))
            imgui.pop_id()
        if item.kind in ("asset", "object"):
            imgui.set_next_item_width(-1)
            self._reference(item, None, lambda new: put(lambda old: [*old, new(None)]), f"{Icon.ADD} Add")
        elif look.switch(f"{Icon.ADD} Add", False):
            self._change(put, lambda old: [*old, _new_item(item, old)])
        imgui.end_group()


def _part(put: Setter, index: int, kind: str) -> Setter:
    def changed(change: Callable[[Any], Any], old: Any) -> Any:
        parts = _in_usual_form(kind, old)
        if not isinstance(parts, list) or index >= len(parts):
            return old
        return [*parts[:index], change(parts[index]), *parts[index + 1 :]]

    return lambda change: put(partial(changed, change))


def _without(index: int, items: list[Any]) -> list[Any]:
    return items[:index] + items[index + 1 :]


def _new_item(item: FieldInfo, others: list[Any]) -> Any:
    if item.choices:
        return item.choices[0]
    if item.kind in _AXES:
        return [_within(item, 0)] * len(_AXES[item.kind])
    word = next(each for number in range(1, len(others) + 2) if (each := f"item{number}") not in others)
    return {"text": word, "boolean": False, "color": "#ffffff"}.get(item.kind, _within(item, 0))


def _in_usual_form(kind: str, value: Any) -> Any:
    """A param is as its file has it, which may be any of several ways."""
    if kind == "color" and isinstance(value, str):
        try:
            digits = _color_text(value)[1:]
        except ValueError:
            return value
        value = [each / 255 for each in bytes.fromhex(digits if len(digits) > 4 else "".join(2 * d for d in digits))]
    if kind == "color" and _has_numbers(value, 3):
        return [*value, 1]
    if kind.startswith("vector") and isinstance(value, dict):
        return [value.get(axis, 0) for axis in _AXES[kind].lower()]
    return value


def _has_numbers(value: Any, count: int) -> bool:
    return isinstance(value, list) and len(value) == count and all(type(each) in (int, float) for each in value)


def _parsed(info: FieldInfo, text: str) -> Any:
    if not text.strip() and info.default is None:
        return None
    try:
        number = float(text)
    except ValueError:
        if info.kind in ("size", "whole"):  # These may have words, such as `auto` or the name of a layer.
            return text
        advice = "; write a decimal point, not a comma" * ("," in text)
        raise ValueError(f'{info.name} must be a number, got "{text}"{advice}') from None
    if not math.isfinite(number):
        raise ValueError(f"{info.name} must be a finite number")
    return _within(info, number)


def _within(info: FieldInfo, number: float) -> float:
    return min(max(number, info.min), info.max)


def _step(info: FieldInfo, start: float) -> float:
    """For two pixels of a drag: about a hundredth of the range, or else of the value."""
    span = info.max - info.min
    if info.kind in ("whole", "size", "sides") or 1e3 < span < math.inf:
        return 1
    return float(10 ** round(math.log10((span if 0 < span <= 1e3 else max(abs(start), 4)) / 100)))


def _hex(color: Iterable[float]) -> str:
    code = bytes(round(min(max(each, 0), 1) * 255) for each in color).hex()
    return "#" + (code[:6] if code[6:] == "ff" else code)


def _color_text(text: str) -> str:
    digits = text.strip().removeprefix("#").lower()
    if len(digits) not in (3, 6, 8) or digits.strip("0123456789abcdef"):
        raise ValueError(f'a color is written as "#rrggbb" or "#rrggbbaa", got "{text}"')
    return f"#{digits}"


def _from_json(text: str) -> Any:
    try:
        return json.loads(text) if text.strip() else None
    except (ValueError, RecursionError) as error:
        raise ValueError(f'this is written as JSON, as in [1, 2] or {{"a": "b"}}: {error}') from None
