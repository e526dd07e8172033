"""The commands that change the tree, from whichever menu, key or drop. Each is one undo."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

from venus import GameObject, UIObject
from venus._editor import references
from venus._editor.document import Document, Object, ancestors

Spot = Callable[[GameObject], Iterable[float]] | None
"""Gives the place in the world for an object that has just been made."""
_DIGITS = 6
_ROW, _CARD = {"size": [200, 40]}, {"size": [320, 240]}
_STARTS: dict[str, dict[str, Any]] = {
    "light": {"object": {"rotation": [-50, 30, 0]}},
    "joint": {"rigid_body": {}},
    "panel": {"object": _CARD, "panel": {"color": "#1c2230f0", "corner_radius": 8}},
    "stack": {"object": _CARD, "stack": {"spacing": 8}},
    "text": {"object": _ROW, "text": {"text": "Text"}},
    "button": {"object": _ROW, "button": {"label": "Button"}},
    "toggle": {"object": _ROW, "toggle": {"label": "Toggle"}},
    **{name: {"object": _ROW} for name in ("slider", "dropdown", "text_field", "progress")},
}
"""What makes a new object with that component of use at once. Any other starts with its defaults."""
_CONTAINERS = {"object", "script", "panel", "stack", "scroll"}


def add(
    document: Document, name: str, patch: Mapping[str, Any], parent: Object | None, ui: bool, at: Spot = None
) -> None:
    def make(parent: Any) -> Object:
        world = document.world
        made = (world.create_ui if ui else world.create)(document.editing.free_name(name, parent, ui=ui), parent)
        if ui and not (parent and "stack" in document.data(parent)):
            made.patch({"object": {"anchor": "center"}})
        for kind in patch:
            made.patch(_STARTS.get(kind, {}))
        made.patch(patch)
        return made

    _bring(document, make, parent, at)


def add_model(document: Document, name: str, parent: Object | None, at: Spot = None) -> None:
    parent = parent if isinstance(parent, GameObject) else None
    add(document, PurePosixPath(name.rpartition(":")[2]).stem, {"mesh": {"model": name}}, parent, False, at)


def add_prefab(document: Document, name: str, parent: Object | None, at: Spot = None) -> None:
    _bring(document, lambda parent: document.editing.place(name, parent), parent, at)


def container(document: Document) -> UIObject | None:
    """Where a new UI object goes: into the selected one, or beside it if that is no holder of others."""
    one = document.primary
    if not isinstance(one, UIObject):
        return None
    return one if document.data(one).keys() <= _CONTAINERS else one.parent


def duplicate(document: Document) -> None:
    with document.edit(tree=True):
        document.select(*[document.editing.duplicate(each) for each in _movable(document)])


def delete(document: Document) -> None:
    with document.edit(tree=True):
        for each in _movable(document):
            each.destroy()


def move(document: Document, objects: Sequence[Any], parent: Any, before: Object | None) -> None:
    """To just before that child of `parent`, or else to the end."""
    with document.edit(tree=True):
        if document.editing.is_prefab and not parent:
            raise ValueError("a prefab has just one root object")
        for each in objects:
            if parent and type(parent) is not type(each):
                raise ValueError("3D objects and UI objects are in separate trees")
            if each.parent != parent:
                was = each.get()["object"]
                with references.kept(document, each):
                    each.parent = parent
                tidy(each, was, _DIGITS)
            index = before.sibling_index if before else None
            each.sibling_index = 1 << 30 if index is None else index - (each.sibling_index < index)


def tidy(one: Object, was: Mapping[str, Any], digits: int) -> None:
    """After arithmetic on a transform: a number that has all but held is as it `was`, and the others are rounded."""

    def settled(new: Any, old: Any) -> Any:
        if isinstance(new, list):
            return list(map(settled, new, old))
        return old if abs(new - old) < 0.5 * 10**-digits else round(new, digits) + 0

    now = (one.get() or {})["object"]
    one.patch({"object": {key: settled(now[key], was[key]) for key in ("position", "rotation", "scale")}})


def _bring(document: Document, make: Callable[[Object | None], Object], parent: Object | None, at: Spot) -> None:
    world = document.world
    if document.editing.is_prefab and not parent:
        parent = world.roots[0]
    with document.edit(tree=True):
        try:
            made = make(parent)
        except TypeError:
            raise ValueError("3D objects and UI objects are in separate trees") from None
        if at is not None and isinstance(made, GameObject):
            was = (made.get() or {})["object"]
            made.position = at(made)
            tidy(made, was, 2)
        document.select(made)


def _movable(document: Document) -> list[Object]:
    objects = document.outermost()
    if document.editing.is_prefab and not all(any(ancestors(each)) for each in objects):
        raise ValueError("a prefab has just one root object")
    return objects
