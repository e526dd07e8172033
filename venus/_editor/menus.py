"""The menus that both the bar and a right click open."""

from typing import Any

from imgui_bundle import imgui

from venus import UIObject
from venus._editor import actions, look
from venus._editor.catalog import MODELS
from venus._editor.document import Document, Object

_FIRST = {
    False: ("light", "camera"),
    True: ("panel", "stack", "text", "image", "button", "toggle", "slider", "dropdown", "text_field", "progress"),
}


def item(label: str, keys: str = "", enabled: bool = True) -> bool:
    return imgui.menu_item(label, keys, False, enabled)[0]


def title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def add_items(document: Document, parent: Object | None, ui: bool, at: actions.Spot = None) -> None:
    tables = document.catalog.components(ui)

    def offer(name: str, patch: dict[str, Any], doc: str = "") -> None:
        if item(title(name)):
            actions.add(document, title(name), patch, parent, ui, at)
        look.tip(doc)

    offer("empty", {})
    imgui.separator()
    for field in () if ui else tables["mesh"].fields:
        for shape in field.choices if field.name == "shape" else ():
            offer(str(shape), {"mesh": {"shape": shape}})
    for name in filter(tables.__contains__, _FIRST[ui]):
        offer(name, {name: {}}, tables[name].doc)
    if imgui.begin_menu("More"):
        for name in sorted(tables.keys() - {"object", "mesh", *_FIRST[ui]}):
            offer(name, {name: {}}, tables[name].doc)
        imgui.end_menu()
    imgui.separator()
    if name := file_menu("Prefab", list(document.catalog.files("prefabs"))):
        actions.add_prefab(document, name, parent, at)
    models = [each for each in document.catalog.files("assets") if each.lower().endswith(MODELS)]
    if not ui and (name := file_menu("Model", models)):
        actions.add_model(document, name, parent, at)


def object_items(document: Document) -> bool:
    """For the selection. True if it is to be renamed."""
    one = document.primary
    if imgui.begin_menu("Add child", one is not None):
        add_items(document, one, isinstance(one, UIObject))
        imgui.end_menu()
    renames = item("Rename", "F2", one is not None)
    if item("Duplicate", "Ctrl+D", one is not None):
        actions.duplicate(document)
    if item("Delete", "Delete", one is not None):
        actions.delete(document)
    return renames


def file_menu(label: str, names: list[str]) -> str:
    chosen = ""
    if imgui.begin_menu(label, bool(names)):
        imgui.dummy((max(imgui.calc_text_size(name).x for name in names), 0))
        chosen = next(iter([name for name in names if look.choice(name)]), "")
        imgui.end_menu()
    return chosen
