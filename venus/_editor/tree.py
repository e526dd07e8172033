"""The tree of objects. Its rows are listed when it changes, and only those in sight are drawn."""

from collections.abc import Sequence
from typing import NamedTuple

from imgui_bundle import imgui

from venus import GameObject, UIObject, World
from venus._editor import actions, dragging, look, menus, references
from venus._editor.document import Document, Object, ancestors, walk
from venus._editor.dragging import Dragging
from venus._editor.look import Icon, em

_EDGE = 0.27
"""The share of a row, at its top and its bottom, where a drop goes beside it and not into it."""


class _Row(NamedTuple):
    object: Object | None
    """None for the heading of a tree."""
    ui: bool
    depth: int = 0
    has_children: bool = False


class Tree:
    def __init__(self, document: Document, drags: Dragging) -> None:
        self._document, self._drags = document, drags
        self._open: set[Object] = set()
        self._search = ""
        self._rows: list[_Row] = []
        self._listed: object = None
        self._revealed: Object | None = None
        self._renaming: Object | None = None
        self._name: str | None = None

    def rename(self) -> None:
        self._renaming, self._name, self._revealed = self._document.primary, None, None

    def select_all(self) -> None:
        self._document.select(*(row.object for row in self._rows if row.object))

    def draw(self) -> bool:
        """True if an object was double-clicked."""
        document = self._document
        self._search = look.search_box(self._search)
        imgui.begin_child("rows")
        height, reveal = imgui.get_frame_height(), document.primary if document.primary != self._revealed else None
        self._revealed = document.primary
        if reveal and not self._open.issuperset(above := list(ancestors(reveal))):
            self._open.update(above)
            self._listed = None
        if self._listed != (key := (document.tree_version, self._search)):
            self._listed, self._rows = key, self._list()
        if reveal:
            top = height * next((index for index, row in enumerate(self._rows) if row.object == reveal), 0)
            imgui.set_scroll_y(min(max(imgui.get_scroll_y(), top + height - imgui.get_window_height()), top))
        clipper, doubled, rows = imgui.ListClipper(), False, self._rows
        clipper.begin(len(rows), height)
        while clipper.step():
            for index in range(clipper.display_start, clipper.display_end):
                doubled |= self._row(index, rows[index], height)
        if imgui.is_window_hovered() and imgui.is_mouse_clicked(0) and not imgui.is_any_item_hovered():
            document.select()
        imgui.end_child()
        return doubled

    def _list(self) -> list[_Row]:
        rows, wanted = [], self._search.casefold().strip()
        for ui in (False, True):
            rows.append(_Row(None, ui))
            roots = _roots(self._document.world, ui)
            if wanted:
                rows += [_Row(each, ui) for each in walk(roots) if wanted in str(each.name).casefold()]
                continue
            pending: list[tuple[Object, int]] = [(each, 0) for each in reversed(roots)]
            while pending:
                one, depth = pending.pop()
                children: Sequence[Object] = one.children
                rows.append(_Row(one, ui, depth, bool(children)))
                if children and one in self._open:
                    pending += [(each, depth + 1) for each in reversed(children)]
        return rows

    def _row(self, index: int, row: _Row, height: float) -> bool:
        document, one, at = self._document, row.object, imgui.get_cursor_screen_pos()
        if one and not one.exists:
            imgui.dummy((1, height - imgui.get_style().item_spacing.y))
            return False
        imgui.push_id(hash(one) if one else -1 - row.ui)
        left, doubled = at.x + em(0.9) * row.depth, False
        if one and one == self._renaming:
            imgui.set_cursor_screen_pos((left + em(2.1), at.y))
            imgui.push_style_var(imgui.StyleVar_.item_spacing, (0, 0))
            self._name_box(one)
            imgui.pop_style_var()
            imgui.pop_id()
            return False
        inner = height - imgui.get_style().item_spacing.y
        clicked, _ = imgui.selectable("##row", one in document.selection, 0, (0, inner))
        text_top = at.y + (inner - em()) / 2
        if not one:
            look.caption((at.x, text_top), "", "UI" if row.ui else "3D", look.DIM)
        else:
            self._caption(one, row, left, text_top)
            on_arrow = row.has_children and left <= imgui.get_mouse_pos().x < left + em(1.1)
            doubled = imgui.is_item_hovered() and imgui.is_mouse_double_clicked(0) and not on_arrow
            if clicked and on_arrow:
                self._open ^= {one}
                self._listed = None
            elif clicked:
                self._click(index, one)
            if self._drags.offer(dragging.OBJECTS, str(one.name)):
                self._drags.load = self._in_order(document.outermost()) if one in document.selection else [one]
        self._take_drop(row, left, at.y, inner)
        if imgui.begin_popup_context_item("menu"):
            if one and one not in document.selection:
                document.select(one)
            if not one:
                menus.add_items(document, None, row.ui)
            elif menus.object_items(document):
                self.rename()
            imgui.end_popup()
        imgui.pop_id()
        return doubled

    def _caption(self, one: Object, row: _Row, left: float, top: float) -> None:
        editing, data = self._document.editing, self._document.data(one)
        if row.has_children:
            look.caption((left, top), Icon.OPEN if one in self._open else Icon.SHUT, "")
        prefab = editing.prefab_of(one)
        icon = next((icon for name, icon in look.COMPONENT_ICONS.items() if name in data), None)
        icon = Icon.PREFAB if prefab else icon or (Icon.BOX if row.ui else Icon.EMPTY)
        color = look.DIM if not one.active else look.ACCENT if prefab or editing.is_inherited(one) else look.TEXT
        look.caption((left + em(1.1), top), icon, str(one.name), color)

    def _name_box(self, one: Object) -> None:
        if self._name is None:
            self._name = str(one.name)
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        changed, self._name = imgui.input_text("##name", self._name, imgui.InputTextFlags_.auto_select_all.value)
        gesture = "rename", one, self._document.tree_version
        if changed:
            self._document.abandon(gesture)
        if changed and self._name.strip():
            with self._document.edit(gesture), references.kept(self._document, one):
                one.name = self._name
        if imgui.is_item_deactivated():
            if imgui.is_key_pressed(imgui.Key.escape):
                self._document.abandon(gesture)
            self._renaming = None
            self._document.tree_version += 1

    def _click(self, index: int, one: Object) -> None:
        document, io = self._document, imgui.get_io()
        start = next((at for at, row in enumerate(self._rows) if row.object and row.object == document.primary), None)
        if io.key_shift and start is not None:
            between = self._rows[min(start, index) : max(start, index) + 1]
            document.selection |= dict.fromkeys(row.object for row in between if row.object)
        elif io.key_ctrl:
            document.toggle(one)
        else:
            document.select(one)

    def _in_order(self, objects: list[Object]) -> list[Object]:
        places = {row.object: index for index, row in enumerate(self._rows)}
        return sorted(objects, key=lambda each: places.get(each, 0))

    def _take_drop(self, row: _Row, left: float, top: float, height: float) -> None:
        document, one, drags = self._document, row.object, self._drags
        kind, is_let_go = drags.over(dragging.OBJECTS, dragging.PREFAB, dragging.MODEL, dragging.SCRIPT, framed=False)
        if not kind:
            return
        share = (imgui.get_mouse_pos().y - top) / height
        side = (share > 1 - _EDGE) - (share < _EDGE) if one and kind == dragging.OBJECTS else 0
        draw, right, color = imgui.get_window_draw_list(), imgui.get_item_rect_max().x, look.packed(look.ACCENT)
        if side:
            y = top + height * (side > 0) + side * 2
            draw.add_line((left + em(1.1), y), (right, y), color, 2)
        else:
            draw.add_rect_filled(imgui.get_item_rect_min(), imgui.get_item_rect_max(), look.packed(look.ACCENT, 0.35))
        if not is_let_go:
            return
        if kind == dragging.PREFAB:
            actions.add_prefab(document, drags.load, one)
        elif kind == dragging.MODEL:
            actions.add_model(document, drags.load, one)
        elif kind == dragging.SCRIPT and one:
            with document.edit():
                one.attach(drags.load)
            document.select(one)
        elif kind == dragging.OBJECTS and one not in drags.load:
            self._move(drags.load, row, side)

    def _move(self, objects: list[Object], row: _Row, side: int) -> None:
        document, one = self._document, row.object
        if any(isinstance(each, UIObject) != row.ui for each in objects):
            document.say("3D objects and UI objects are in separate trees", is_error=True)
        elif one and side:
            siblings = one.parent.children if one.parent else _roots(document.world, row.ui)
            later = siblings[(one.sibling_index or 0) + (side > 0) :]
            actions.move(document, objects, one.parent, next((each for each in later if each not in objects), None))
        else:
            actions.move(document, objects, one, None)
            self._open.update([one] if one else ())


def _roots(world: World, ui: bool) -> list[GameObject | UIObject]:
    return [each for each in world.roots if isinstance(each, UIObject) == ui]
