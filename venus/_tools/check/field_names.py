"""Looks up the names that scenes, prefabs and their patches give to components' fields."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from venus._base.document import List, Map, Node, Scalar
from venus._base.errors import Problem, Refusal, SceneError
from venus._scene.fields import FieldType
from venus._world.inspector import Inspector
from venus._yaml.files import open_document
from venus._yaml.parser import parse

Check = Callable[[str, str], object]
"""Takes a name and the mod that wrote it. Raises a Refusal if it names nothing."""


class FieldNames:
    """It reads the files as they are written, since an entry does not keep the line of each field."""

    def __init__(self, inspector: Inspector, check_of: Callable[[FieldType], Check | None]) -> None:
        self._project, self._limits = inspector.project, inspector.options.limits
        self._checks = {
            (kind.name, field.name): check
            for kind in inspector.options.types.values()
            for field in kind.declared
            if (check := check_of(field.type.leaf))
        }
        self._mention = re.compile("|".join({re.escape(field) for _, field in self._checks}), re.IGNORECASE)

    def problems(self, path: Path) -> Iterator[Problem]:
        try:
            document = open_document(self._project, path, self._limits)
            if not self._mention.search(document.text):
                return
            root = parse(document, self._limits)
        except SceneError:  # Loading it says why.
            return
        mod = self._project.mod_of(document.label)
        for component in _components(root):
            kind = component.get("type")
            for field, value in component.items() if isinstance(kind, Scalar) else ():
                check = self._checks.get((kind.text.lower(), field))  # type: ignore[union-attr]
                for name in value.items if isinstance(value, List) else [value]:
                    try:
                        if check and isinstance(name, Scalar) and not name.null:
                            check(name.text, mod)
                    except Refusal as refusal:
                        yield Problem(*document.place(name), str(refusal))


def _components(root: Node) -> Iterator[dict[str, Node]]:
    pending, seen = [root], set()
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            keys = _keys(node)
            yield from map(_keys, _items(keys.get("components")))
            pending += [item for key in ("objects", "ui", "children") for item in _items(keys.get(key))]


def _keys(node: Node) -> dict[str, Node]:
    return {key.text.lower(): value for key, value in node.pairs} if isinstance(node, Map) else {}


def _items(node: Node | None) -> list[Node]:
    return node.items if isinstance(node, List) else []
