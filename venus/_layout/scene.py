"""A scene file as checked entries, ready to build."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from venus._errors import Problem
from venus._files import MB
from venus._layout.document import Document, List, Map, Node, Scalar
from venus._layout.parser import parse
from venus._layout.reader import Reader
from venus._limits import Limits
from venus._scene import space
from venus._scene.budget import cost
from venus._scene.component_type import ComponentType
from venus._scene.components import SCRIPT
from venus._scene.fields import NAME, TAG
from venus._scene.graph import MOST_TAGS
from venus._scene.ui_components import UI_KEYS
from venus._wording import choose_from, quote

_COMMON_KEYS = ("name", "active", "tags", "components", "children")
_UI_KEYS = (*_COMMON_KEYS, *UI_KEYS)
_3D_KEYS = (*_COMMON_KEYS, "position", "rotation", "scale")


@dataclass(slots=True)
class ScriptEntry:
    script: str
    params: dict[Any, Any] | None
    enabled: bool
    line: int
    fsm: str | None


@dataclass(slots=True)
class Entry:
    """One object. An entry that the file repeats through an alias is shared."""

    name: str = "Object"
    active: bool = True
    tags: tuple[str, ...] = ()
    position: tuple[float, ...] | None = None
    rotation: tuple[float, ...] | None = None
    """x, y, z, w"""
    scale: tuple[float, ...] | None = None
    ui_keys: tuple[tuple[str, Any], ...] = ()
    components: tuple[tuple[ComponentType, dict[str, Any]], ...] = ()
    scripts: tuple[ScriptEntry, ...] = ()
    children: tuple["Entry", ...] = ()
    count: int = 1
    """The objects in its subtree."""
    held: int = 0
    """What its subtree takes of the host_memory limit."""


@dataclass
class Scene:
    file: str
    objects: tuple[Entry, ...]
    ui: tuple[Entry, ...]
    warnings: list[Problem] = field(default_factory=list)


def read_scene(document: Document, types: Mapping[str, ComponentType], limits: Limits) -> Scene:
    """Raises SceneError with every problem in the file."""
    with document.reading():
        return _SceneReader(document, types, limits).scene(parse(document, limits))


class _SceneReader(Reader):
    def __init__(self, document: Document, types: Mapping[str, ComponentType], limits: Limits) -> None:
        super().__init__(document)
        self._types = {SCRIPT.name: SCRIPT, **types}
        self._keys = {name: ("type", *kind.fields) for name, kind in self._types.items()}
        self._limits = limits
        self._entries: dict[tuple[Node, bool, int], Entry] = {}

    def scene(self, root: Node) -> Scene:
        advice = _how_to_wrap(root)
        if advice:
            raise self.document.fatal(root.line, root.column, advice)
        found = self.keys(root, ("objects", "ui"), "a scene")
        objects = self._siblings(found.get("objects"), "objects", False, 1)
        ui = self._siblings(found.get("ui"), "ui", True, 1)
        count = sum(entry.count for entry in objects + ui)
        if count > self._limits.objects:
            self.problem(root, f"the scene has {count:,} objects, over the limit of {self._limits.objects:,}")
        elif sum(entry.held for entry in objects + ui) > self._limits.host_memory * MB:
            self.problem(
                root, f"names, tags and fields are over the host_memory limit of {self._limits.host_memory:g} MB"
            )
        return Scene(self.document.label, objects, ui, self.document.warnings)

    def _siblings(self, node: Node | None, subject: str, ui: bool, depth: int) -> tuple[Entry, ...]:
        entries = []
        for item in self.items(node, subject):
            if depth > self._limits.hierarchy_depth:
                self.problem(item, f"objects nest past the hierarchy depth limit of {self._limits.hierarchy_depth}")
                break
            if not isinstance(item, Map):
                self.wrong(item, "an object", "a map, as in {name: Cube}")
                continue
            key = (item, ui, depth)
            if key not in self._entries:
                self._entries[key] = self._entry(item, ui, depth)
            entries.append(self._entries[key])
        return tuple(entries)

    def _entry(self, node: Map, ui: bool, depth: int) -> Entry:
        entry = Entry()
        found = self.keys(node, _UI_KEYS, "a UI object") if ui else self.keys(node, _3D_KEYS, "an object")
        for key, value in found.items():
            match key:
                case "name":
                    entry.name = self.typed(value, NAME, key)
                case "active":
                    entry.active = self.boolean(value, key)
                case "tags":
                    entry.tags = self._tags(value)
                case _ if ui and key in UI_KEYS:
                    entry.ui_keys += ((key, self.typed(value, UI_KEYS[key].type, key)),)
                case "position":
                    entry.position = self.vector(value, key, "xyz", (0, 0, 0))
                case "rotation":
                    entry.rotation = space.xyzw(space.euler(*self.vector(value, key, "xyz", (0, 0, 0))))
                case "scale" if isinstance(value, Scalar):
                    entry.scale = (self.number(value, key) or 0,) * 3
                case "scale":
                    entry.scale = self.vector(value, key, "xyz", (1, 1, 1))
                case "components":
                    self._components(entry, value, ui)
                case "children":
                    entry.children = self._siblings(value, key, ui, depth + 1)
                    entry.count += sum(child.count for child in entry.children)
        fields = (value for kind, values in entry.components for value in (kind.defaults | values).values())
        entry.held = cost((entry.name, *entry.tags, *fields)) + sum([child.held for child in entry.children])
        return entry

    def _tags(self, node: Node) -> tuple[str, ...]:
        written = node.items if isinstance(node, List) else [node]
        tags = tuple(dict.fromkeys(self.typed(tag, TAG, "a tag") for tag in written))
        if len(tags) > MOST_TAGS:
            self.problem(node, f"an object has a limit of {MOST_TAGS} tags")
        return tags

    def _components(self, entry: Entry, node: Node, ui: bool) -> None:
        scripts = []
        for item in self.items(node, "components"):
            kind = self._type_of(item)
            if kind is None:
                continue
            found = self.keys(item, self._keys[kind.name], kind.name, "field")
            del found["type"]
            values = {name: self.typed(value, kind.fields[name].type, name) for name, value in found.items()}
            if kind is SCRIPT:
                if "script" not in found:
                    self.problem(item, 'a script component needs the name of a file, as in "script: spin"')
                    continue
                values = SCRIPT.defaults | values
                scripts.append(
                    ScriptEntry(
                        values["script"], values["params"], values["enabled"], found["script"].line + 1, values["fsm"]
                    )
                )
            elif kind.ui != ui:
                fits, here = ("UI", "3D") if kind.ui else ("3D", "UI")
                self.problem(item, f"{kind.name} is a {fits} component, and this is a {here} object")
            elif conflicts := [why for other, _ in entry.components if (why := kind.conflict(other))]:
                self.problem(item, f"the object {conflicts[0]}")
            else:
                entry.components += ((kind, values),)
        entry.scripts = tuple(scripts)

    def _type_of(self, node: Node) -> ComponentType | None:
        if not isinstance(node, Map):
            self.wrong(node, "a component", "a map, as in {type: mesh}")
            return None
        written = _value_of(node, "type")
        if written is None:
            self.problem(node, f'a component needs a "type", one of {", ".join(self._types)}')
            return None
        if not isinstance(written, Scalar) or written.null:
            self.wrong(written, "type", "one of " + ", ".join(self._types))
            return None
        kind = self._types.get(written.text.lower())
        if kind is None:
            self.problem(
                written, f"there is no component type {quote(written.text)}{choose_from(written.text, self._types)}"
            )
        return kind


def _value_of(node: Node, word: str) -> Node | None:
    for key, value in node.pairs if isinstance(node, Map) else ():
        if key.text.lower() == word:
            return value
    return None


def _how_to_wrap(root: Node) -> str | None:
    """Advice for a file that holds a part of a scene, such as a pasted example."""
    if isinstance(root, List) and root.items and _value_of(root.items[0], "type"):
        return "this is a list of components; wrap it in an object: objects: [{name: Cube, components: [...]}]"
    if isinstance(root, List):
        return 'a scene is a map; put this list under "objects:"'
    return None
