"""Reads a scene file or a prefab file as checked entries."""

from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace
from pyglm import glm

from venus._base.document import MOST_PROBLEMS, Document, List, Map, Node, Scalar
from venus._base.errors import Place, Problem, Refusal
from venus._base.limits import Limits
from venus._base.project import Project
from venus._base.reader import Reader, describe
from venus._base.wording import choose_from, quote
from venus._scene import space
from venus._scene.component_type import ComponentType
from venus._scene.fields import NAME, TAG
from venus._scene.graph import MOST_TAGS
from venus._scene.script_component import SCRIPT
from venus._scene.ui_keys import UI_KEYS
from venus._yaml.entry import Entry, Removal, ScriptEntry, Use, too_deep
from venus._yaml.params import ParamsReader
from venus._yaml.parser import parse

REMOVE = "remove"
_COMMON_KEYS = ("name", "prefab", "active", "tags", "components", "children", REMOVE)
_UI_KEYS = (*_COMMON_KEYS, *UI_KEYS)
_3D_KEYS = (*_COMMON_KEYS, "position", "rotation", "scale")
# Values that neither remember where they were written nor are edited in place.
_PLACELESS = frozenset((str, bool, int, float, glm.dvec2, glm.dvec3, glm.dvec4))
_MOST_SPELT = 32

_Spelling = tuple[str | bool, ...]


class Draft(Struct):
    """A file as it was written, before its prefabs are merged in."""

    file: str
    place: Place
    objects: tuple[Entry, ...]
    ui: tuple[Entry, ...]
    uses: list[tuple[Use, bool]]
    """Each `prefab:` key, and whether it is on a UI object."""
    problems: set[Problem]
    warnings: list[Problem]
    assets: set[tuple[ComponentType, str, str]]
    """Each asset that it names, with the type and the field."""

    def named(self, root: Entry) -> Entry:
        """A prefab's object goes by the name of its file, unless it has one of its own."""
        return root if root.named else replace(root, name=Path(self.file).stem).measure()


class Scene(Struct):
    file: str
    objects: tuple[Entry, ...]
    ui: tuple[Entry, ...]
    warnings: list[Problem] = field(default_factory=list)
    data: bytes = b""
    """What it was read from."""
    is_prefab: bool = False


def read_scene(
    document: Document, project: Project, types: Mapping[str, ComponentType], limits: Limits, is_patch: bool = False
) -> Draft:
    """Raises SceneError only for a problem that ends the reading."""
    return _SceneReader(document, project, types, limits, is_patch).scene(parse(document, limits))


def read_prefab(
    document: Document,
    root: Node,
    ui: bool,
    project: Project,
    types: Mapping[str, ComponentType],
    limits: Limits,
    is_patch: bool = False,
) -> Draft:
    """Raises SceneError only for a problem that ends the reading."""
    return _SceneReader(document, project, types, limits, is_patch).prefab(root, ui)


class _SceneReader(Reader):
    """Qualifies each name as it reads it, so that it keeps its meaning wherever the entry is merged."""

    def __init__(
        self, document: Document, project: Project, types: Mapping[str, ComponentType], limits: Limits, is_patch: bool
    ) -> None:
        super().__init__(document)
        self._types = {SCRIPT.name: SCRIPT, **types}
        self._keys = {name: dict.fromkeys(("type", *kind.fields, REMOVE)) for name, kind in self._types.items()}
        self._limits, self.settings = limits, project.settings
        self._project, self._mod = project, project.mod_of(document.label)
        self._owner, self._is_patch = list(project.folders).index(self._mod), is_patch
        self._qualify = cache(partial(project.qualify, writer=self._mod))
        self._lacking: dict[tuple[str, type], str | None] = {}
        self._entries: dict[tuple[Node, bool, int], Entry] = {}
        # Most of a large scene's components are written alike. Those that called for no message are read once.
        self._spelt: dict[_Spelling, tuple[ComponentType, dict[str, Any]]] = {}
        self._assets: set[tuple[ComponentType, str, str]] = set()
        self._uses: list[tuple[Use, bool]] = []
        self._params = ParamsReader(Reader(document))

    def scene(self, root: Node) -> Draft:
        advice = _how_to_wrap(root)
        if advice:
            raise self.document.fatal(root.line, root.column, advice)
        found = self.keys(root, ("objects", "ui"), "a scene")
        objects = self._siblings(found.get("objects"), "objects", False, 1)
        ui = self._siblings(found.get("ui"), "ui", True, 1)
        return self._draft(root, objects, ui)

    def prefab(self, root: Node, ui: bool) -> Draft:
        if not isinstance(root, Map) or _value_of(root, "objects") or _value_of(root, "ui"):
            got = "a scene" if isinstance(root, Map) else describe(root)
            message = f'a prefab holds the keys of one object, as in "name: Crate", got {got}'
            raise self.document.fatal(root.line, root.column, message)
        entries = (self._entry(root, ui, 1),)
        if entries[0].remove:
            self.problem(root, "a prefab's own object cannot be removed; to turn it off, write active: false")
        return self._draft(root, (), entries) if ui else self._draft(root, entries, ())

    def _draft(self, root: Node, objects: tuple[Entry, ...], ui: tuple[Entry, ...]) -> Draft:
        document = self.document
        problems = set(document.problems)
        return Draft(
            document.label, document.place(root), objects, ui, self._uses, problems, document.warnings, self._assets
        )

    def _siblings(self, node: Node | None, subject: str, ui: bool, depth: int) -> tuple[Entry, ...]:
        entries = []
        for item in self.items(node, subject):
            if depth > self._limits.hierarchy_depth:
                self.problem(item, too_deep(self._limits))
                break
            if not isinstance(item, Map):
                self.wrong(item, "an object", "a map, as in {name: Cube}")
                continue
            key = (item, ui, depth)
            if (entry := self._entries.get(key)) is None:
                entry = self._entries[key] = self._entry(item, ui, depth)
                if entry.remove and not entry.named:
                    self.problem(item, "an object is removed by its name, as in {name: Rat, remove: true}")
            entries.append(entry)
        return tuple(entries)

    def _entry(self, node: Map, ui: bool, depth: int) -> Entry:
        entry = Entry(self.document.place(node))
        entry.owner, entry.is_patch = self._owner, self._is_patch
        found = self.keys(node, _UI_KEYS, "a UI object") if ui else self.keys(node, _3D_KEYS, "an object")
        for key, value in found.items():
            match key:
                case "name":
                    entry.name, entry.named = NAME.read(self, value, key), True
                case "prefab":
                    if (name := NAME.read(self, value, key)) is not None:
                        entry.prefab = Use(self._qualify(name), self.document.place(value))
                        self._uses.append((entry.prefab, ui))
                case "active":
                    entry.active = self.boolean(value, key)
                case "tags":
                    entry.tags = self._tags(value)
                case _ if ui and key in UI_KEYS:
                    entry.ui_keys += ((key, UI_KEYS[key].type.read(self, value, key)),)
                case "position":
                    entry.position = self.vector(value, key, "xyz", (0, 0, 0))
                case "rotation":
                    entry.angles = self.vector(value, key, "xyz", (0, 0, 0))
                    entry.rotation = space.xyzw(space.euler(*entry.angles))
                case "scale" if isinstance(value, Scalar):
                    entry.scale = (self.number(value, key) or 0,) * 3
                case "scale":
                    entry.scale = self.vector(value, key, "xyz", (1, 1, 1))
                case "components":
                    self._components(entry, value, ui)
                case "children":
                    entry.children = self._siblings(value, key, ui, depth + 1)
                case "remove":
                    entry.remove = self.boolean(value, key)
        return entry.measure()

    def _tags(self, node: Node) -> tuple[str, ...]:
        written = node.items if isinstance(node, List) else [node]
        tags = tuple(dict.fromkeys(TAG.read(self, tag, "a tag") for tag in written))
        if len(tags) > MOST_TAGS:
            self.problem(node, f"an object has a limit of {MOST_TAGS} tags")
        return tags

    def _components(self, entry: Entry, node: Node, ui: bool) -> None:
        scripts = []
        components: list[tuple[ComponentType, dict[str, Any]]] = []
        kinds: list[ComponentType] = []
        problems, warnings = self.document.problems, self.document.warnings
        for item in self.items(node, "components"):
            spelling = _spelling(item)
            component = self._spelt.get(spelling)
            kind = component[0] if component else self._type_of(item)
            if kind is None:
                continue
            if kind is SCRIPT:
                if script := self._script(item):
                    scripts.append(script)
                continue
            said = len(problems) + len(warnings)
            values = component[1] if component else self._fields(item, kind)
            if kind.ui != ui:
                fits, here = ("UI", "3D") if kind.ui else ("3D", "UI")
                self.problem(item, f"{kind.name} is a {fits} component, and this is a {here} object")
            elif type(values) is Removal:
                components.append((kind, values))
            elif kinds and (why := kind.conflict(kinds)):
                self.problem(item, f"the object {why}")
            else:
                if not component:
                    component = kind, values
                    self._admit(item, kind, values)
                    is_clean = len(problems) + len(warnings) == said
                    if spelling and is_clean and _PLACELESS.issuperset(map(type, values.values())):
                        self._spelt[spelling] = component
                components.append(component)
                kinds.append(kind)
                if kind.group:
                    entry.group_place = self.document.place(item)
        entry.components, entry.scripts = tuple(components), tuple(scripts)

    def _script(self, node: Node) -> ScriptEntry | None:
        found = self.keys(node, self._keys[SCRIPT.name], SCRIPT.name, "field")
        del found["type"]
        remove = REMOVE in found and self.boolean(found.pop(REMOVE), REMOVE)
        params = self._params.read(found.pop("params")) if "params" in found else {}
        values, fields = {}, SCRIPT.fields
        for key, value in found.items():
            values[key] = fields[key].type.read(self, value, key)
        if "script" not in found:
            self.problem(node, 'a script component needs the name of a file, as in "script: spin"')
        elif (name := values["script"]) is not None:
            file, line, _ = self.document.place(found["script"])
            enabled, fsm = values.get("enabled"), values.get("fsm")
            return ScriptEntry(self._qualify(name), params, enabled, fsm, file, line, (), remove)
        return None

    def _fields(self, node: Node, kind: ComponentType) -> dict[str, Any]:
        found = self.keys(node, self._keys[kind.name], kind.name, "field")
        del found["type"]
        remove = REMOVE in found and REMOVE not in kind.fields and self.boolean(found.pop(REMOVE), REMOVE)
        values, fields = {}, kind.fields
        for name, value in found.items():
            values[name] = fields[name].type.read(self, value, name)
        return Removal(self.document.place(node)) if remove else values

    def _admit(self, node: Node, kind: ComponentType, values: dict[str, Any]) -> None:
        for name in kind.assets.keys() & values.keys() if kind.assets else ():
            qualify = partial(self._asset, _value_of(node, name) or node, kind, name)
            values[name] = values[name] and kind.fields[name].type.map(values[name], qualify)
        for name, warning in kind.lint(values) if kind.lint else ():
            self.document.warn(_value_of(node, name) or node, warning)
        try:
            kind.admit(values, {}, self._mod)
        except Refusal as refusal:
            self.problem(node, str(refusal))

    def _asset(self, node: Node, owner: ComponentType, field: str, written: str) -> str:
        """A missing one only warns: the game can go on without a sound or a picture."""
        name, kind = self._qualify(written), owner.assets[field]
        self._assets.add((owner, field, name))
        key = name, type(kind)
        if key not in self._lacking and len(self.document.warnings) < MOST_PROBLEMS:
            try:
                kind.find(self._project, name)
                self._lacking[key] = None
            except Refusal as refusal:
                self._lacking[key] = str(refusal)
        if why := self._lacking.get(key):
            self.document.warn(node, why)
        return name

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


def _spelling(node: Node) -> _Spelling:
    """Empty unless it is a map of scalars alone. What a list or a missing value means can depend on the layout."""
    words: _Spelling = ()
    if type(node) is Map and len(node.pairs) <= _MOST_SPELT:
        for key, value in node.pairs:
            if type(value) is not Scalar or not value.text:
                return ()
            words += key.text, value.text, value.plain
    return words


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
