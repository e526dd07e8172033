"""The property grid. It shows the object that was selected last, and a change goes to all that have the field."""

import math
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from imgui_bundle import imgui

from venus import FieldInfo, UIObject
from venus._editor import dragging, look, references
from venus._editor.document import Document, Object
from venus._editor.dragging import Dragging
from venus._editor.fields import Fields
from venus._editor.look import Icon, em
from venus._editor.menus import item, title

_OBJECT, _SCRIPT, _PARAM = "object", "script", "params."
_INFERRED = {bool: "boolean", int: "number", float: "number", str: "text"}


class _Part(NamedTuple):
    """An object's own keys, one of its components, or one of its scripts."""

    type: str
    rank: int
    """Among those of that type, or of that script."""
    script: str = ""

    def values(self, data: dict[str, Any]) -> dict[str, Any] | None:
        held = data.get(self.type, [])
        held = [each for each in held if each.get("script") == self.script] if self.script else held
        return next(iter(held[self.rank :]), None) if isinstance(held, list) else held

    def patch(self, data: dict[str, Any], change: dict[str, Any] | None) -> dict[str, Any]:
        """None removes it."""
        if self.script:
            named = {"script": self.script}
            return {_SCRIPT: [*[named] * self.rank, named | (change or {"remove": True})]}
        return {self.type: [*[{}] * self.rank, change] if isinstance(data[self.type], list) else change}


class Properties:
    def __init__(self, document: Document, drags: Dragging, open_file: Callable[[Path], None]) -> None:
        self._document, self._drags, self._open_file = document, drags, open_file
        self._fields = Fields(document, drags)
        self._overrides: dict[tuple[str, int, str], Any] = {}
        self._read: object = None

    def draw(self) -> None:
        document = self._document
        if not (one := document.primary):
            look.wrapped("Select an object, or make one with the Add menu.", look.DIM)
            return
        if self._read != (key := (one, document.version)):
            self._read, self._overrides = key, document.editing.overrides(one)
        imgui.push_id(hash(one))
        self._heading(one)
        data, tables = document.data(one), document.catalog.components(isinstance(one, UIObject))
        for name, held in data.items():
            for index, values in enumerate(held if isinstance(held, list) else [held]):
                imgui.push_id(f"{name} {index}")
                if name == _SCRIPT:
                    rank = sum(each["script"] == values["script"] for each in held[:index])
                    self._script(_Part(name, rank, values["script"]), index, values)
                elif self._section(part := _Part(name, index), title(name), tables[name].doc):
                    for info in tables[name].fields:
                        self._row(part, index, info, values[info.name])
                imgui.pop_id()
        self._additions(one, data)
        imgui.pop_id()

    def _heading(self, one: Object) -> None:
        document = self._document
        if len(document.selection) > 1:
            look.wrapped(f"{len(document.selection):,} objects are selected. A change goes to each.", look.WARNING)
        if prefab := document.editing.prefab_of(one):
            imgui.align_text_to_frame_padding()
            imgui.text_colored(look.ACCENT, f"{Icon.PREFAB}  {prefab}")
            imgui.same_line(imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - em(3.4))
            if imgui.button("Open", (-1, 0)) and (path := document.catalog.files("prefabs").get(prefab)):
                self._open_file(path)
        elif document.editing.is_inherited(one):
            look.wrapped("It comes from a prefab, so a change here is an override.", look.DIM)

    def _section(self, part: _Part, label: str, doc: str) -> bool:
        imgui.spacing()
        at, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
        imgui.push_style_color(imgui.Col_.header, imgui.get_style_color_vec4(imgui.Col_.button))
        flags = imgui.TreeNodeFlags_.default_open | imgui.TreeNodeFlags_.allow_overlap
        is_open = imgui.collapsing_header("##section", flags)
        imgui.pop_style_color()
        look.tip(doc.replace("`", ""))
        look.caption((at.x + em(1.7), at.y + imgui.get_style().frame_padding.y), "", label)
        if part.type != _OBJECT:
            imgui.same_line()
            imgui.set_cursor_screen_pos((at.x + width - em(1.4), at.y))
            if look.switch(Icon.REMOVE, False, "Remove"):
                with self._document.edit():
                    for each, data, _ in self._holders(part):
                        each.patch(part.patch(data, None))
        return is_open

    def _script(self, part: _Part, index: int, values: dict[str, Any]) -> None:
        if not self._section(part, f"{Icon.SCRIPT}  {part.script}", "A script"):
            return
        declared, params = self._document.catalog.script(part.script), values["params"]
        for problem in declared.problems[:3]:
            look.wrapped(str(problem), look.ERROR)
        self._row(part, index, FieldInfo("enabled", "boolean", "Whether it starts enabled", True), values["enabled"])
        if declared.states or values["fsm"]:
            info = FieldInfo("fsm", "text", "The state that its machine starts in", None, choices=declared.states)
            self._row(part, index, info, values["fsm"])
        infos = {info.name: info for info in declared.params}
        for name, value in params.items():
            kind = _INFERRED.get(type(value), "data")
            infos.setdefault(name, FieldInfo(str(name), kind, "The script does not declare this param", None))
        imgui.push_id("params")
        for name, info in infos.items():
            self._row(part, index, info, params.get(name, info.default), param=name)
        imgui.pop_id()

    def _row(self, part: _Part, index: int, info: FieldInfo, value: Any, param: Any = None) -> None:
        document, one = self._document, self._document.primary
        key = part.type, index, info.name if param is None else f"{_PARAM}{param}"
        is_name, put = key == (_OBJECT, 0, "name"), partial(self._put, part, info, param)
        is_override = key in self._overrides and not is_name
        imgui.push_id(info.name)
        at, height = imgui.get_cursor_screen_pos(), imgui.get_frame_height()
        width, draw = min(imgui.get_content_region_avail().x * 0.33, em(9)), imgui.get_window_draw_list()
        imgui.invisible_button("##label", (width - em(1.5) * is_override, height))
        draw.push_clip_rect(at, imgui.get_item_rect_max(), True)
        color = look.ACCENT if is_override else look.DIM if value == info.default else look.TEXT
        look.caption((at.x, at.y + imgui.get_style().frame_padding.y), "", title(info.name), color)
        draw.pop_clip_rect()
        if imgui.is_item_hovered():
            look.tip(_hint(info))
        reverts = False
        if imgui.begin_popup_context_item("menu"):
            if item("Reset to the default", enabled=not is_name):
                with document.edit():
                    put(lambda _: info.default if part.type == _OBJECT or key[2] == "enabled" else None)
            if info.kind == "text" and part.type != _OBJECT and not info.choices and item("Add a line"):
                with document.edit():
                    put(lambda old: f"{old or ''}\n")
            reverts = item("Revert to the prefab", enabled=is_override)
            imgui.end_popup()
        if is_override:
            draw.add_rect_filled((at.x - 5, at.y + 2), (at.x - 3, at.y + height - 2), look.packed(look.ACCENT))
            imgui.same_line(0, 0)
            reverts |= look.switch(Icon.REVERT, False, f"Revert to the prefab's {_shown(self._overrides[key])}")
        if reverts and one:
            with document.edit():
                document.editing.revert(one, key)
        imgui.same_line()
        imgui.set_cursor_screen_pos((at.x + width + em(0.3), at.y))
        self._fields.draw(info, value, put)
        imgui.pop_id()

    def _put(self, part: _Part, info: FieldInfo, param: Any, change: Callable[[Any], Any]) -> None:
        holders = self._holders(part)
        is_name = (part.type, info.name) == (_OBJECT, "name")
        for each, data, values in holders[-1:] if is_name else holders:
            value = change(values[info.name] if param is None else values["params"].get(param, info.default))
            if (info.item or info).kind == "object":
                value = references.from_holder(self._document, each, value)
            if is_name and not value.strip():
                raise ValueError("an object needs a name")
            with references.kept(self._document, each) if is_name else nullcontext():
                each.patch(part.patch(data, {info.name: value} if param is None else {"params": {param: value}}))

    def _holders(self, part: _Part) -> list[tuple[Object, dict[str, Any], dict[str, Any]]]:
        return [(each, data, values) for each in self._alike() if (values := part.values(data := each.get() or {}))]

    def _alike(self) -> list[Object]:
        return [each for each in self._document.selection if type(each) is type(self._document.primary)]

    def _additions(self, one: Object, data: dict[str, Any]) -> None:
        document, catalog = self._document, self._document.catalog
        tables = catalog.components(isinstance(one, UIObject))
        names = {title(name): name for name in sorted(tables) if name not in data or tables[name].repeatable}
        imgui.dummy((0, em(0.3)))
        half = (imgui.get_content_region_avail().x - imgui.get_style().item_spacing.x) / 2
        imgui.push_style_color(imgui.Col_.frame_bg, imgui.get_style_color_vec4(imgui.Col_.button))
        imgui.set_next_item_width(half)
        component = self._fields.picker("Component", lambda: names, Icon.ADD)
        imgui.same_line()
        imgui.push_id("script")
        imgui.set_next_item_width(half)
        script = self._fields.picker("Script", lambda: catalog.files("scripts"), Icon.ADD)
        imgui.pop_id()
        imgui.pop_style_color()
        imgui.dummy((imgui.get_content_region_avail().x, max(imgui.get_content_region_avail().y, 1)))
        if self._drags.dropped(dragging.SCRIPT):
            script = self._drags.load
        if not (script or component):
            return
        with document.edit():
            for each in self._alike():
                if script:
                    each.attach(script)
                elif tables[name := names[str(component)]].repeatable:
                    each.patch({name: [{}] * (len((each.get() or {}).get(name, ())) + 1)})
                else:
                    each.patch({name: {}})


def _hint(info: FieldInfo) -> str:
    lines = [f"{info.name}: {info.doc.replace('`', '')}" if info.doc else info.name]
    ends = (("From", info.min), ("to" if info.min > -math.inf else "Up to", info.max))
    if bounds := " ".join(f"{word} {look.number_text(end)}" for word, end in ends if math.isfinite(end)):
        lines.append(bounds)
    return "\n".join([*lines, f"Default: {_shown(info.default)}"])


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_shown, value[:8]))}{', ...' * (len(value) > 8)}]"
    if isinstance(value, float):
        return f"{value:.4g}"
    return f'"{value}"' if isinstance(value, str) else str(value).lower()
