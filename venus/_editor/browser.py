"""The project's files: scenes to open, and prefabs, models, assets and scripts to drag."""

from collections.abc import Callable
from pathlib import Path

from imgui_bundle import imgui

from venus._editor import actions, dragging, look, menus
from venus._editor.catalog import MODELS, Folder
from venus._editor.document import Document
from venus._editor.dragging import Dragging
from venus._editor.look import Icon

_TABS: dict[Folder, tuple[str, str, str]] = {
    "prefabs": (Icon.PREFAB, dragging.PREFAB, "Drag it into the scene, or double-click to open it"),
    "assets": (Icon.IMAGE, dragging.ASSET, "Drag a model into the scene, or any asset onto a field"),
    "scripts": (Icon.SCRIPT, dragging.SCRIPT, "Drag it onto an object in the tree"),
    "scenes": (Icon.SCENE, "", "Double-click to open it"),
}


class Browser:
    def __init__(self, document: Document, drags: Dragging, open_file: Callable[[Path], None]) -> None:
        self._document, self._drags, self._open_file = document, drags, open_file
        self._folder: Folder = "prefabs"
        self._search = ""

    def draw(self, spot: actions.Spot) -> None:
        imgui.push_style_var(imgui.StyleVar_.frame_padding, (look.em(0.3), imgui.get_style().frame_padding.y))
        for index, folder in enumerate(_TABS):
            if index:
                imgui.same_line(0, 0)
            if look.switch(folder.capitalize(), folder == self._folder):
                self._folder = folder
        imgui.pop_style_var()
        self._search = look.search_box(self._search)
        files = self._document.catalog.files(self._folder)
        names = [name for name in files if self._search.casefold() in name.casefold()]
        imgui.begin_child("files")
        if not files:
            look.wrapped(f"There is nothing in {self._folder}/.", look.DIM)
        clipper = imgui.ListClipper()
        clipper.begin(len(names))
        while clipper.step():
            for name in names[clipper.display_start : clipper.display_end]:
                self._row(name, files[name], spot)
        imgui.end_child()

    def _row(self, name: str, path: Path, spot: actions.Spot) -> None:
        document, (icon, kind, hint) = self._document, _TABS[self._folder]
        if kind == dragging.ASSET and name.lower().endswith(MODELS):
            icon, kind = Icon.CUBE, dragging.MODEL
        look.choice(name, path == document.path, icon)
        opens = self._folder in ("prefabs", "scenes")
        if opens and imgui.is_item_hovered() and imgui.is_mouse_double_clicked(0):
            self._open_file(path)
        if kind and self._drags.offer(kind, name):
            self._drags.load = name
        else:
            look.tip(hint)
        add = {dragging.PREFAB: actions.add_prefab, dragging.MODEL: actions.add_model}.get(kind)
        if (opens or add) and imgui.begin_popup_context_item():
            if add and menus.item("Add to the scene", enabled=not document.problems):
                add(document, name, None, spot)
            if opens and menus.item("Open"):
                self._open_file(path)
            imgui.end_popup()
