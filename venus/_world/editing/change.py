"""Checks a patch against an object, with the reader of scene files, before anything is changed."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from venus._base.document import Document, Given, List, Map, Node, Scalar
from venus._base.errors import Problem, Refusal, SceneError
from venus._base.wording import choose_from, quote
from venus._scene.component_type import ComponentType
from venus._scene.fields import Color
from venus._scene.fields.lengths import SIDES
from venus._scene.node import Handle
from venus._scene.script_component import OBJECT, SCRIPT
from venus._vm.options import Options
from venus._world.editing.data import Data, components_in
from venus._world.editing.values import same, spell
from venus._world.plain import plain
from venus._yaml.entry import Entry, ScriptEntry
from venus._yaml.scene import REMOVE, read_prefab


@dataclass
class Change:
    entry: Entry
    """What is to be set or added."""
    retags: bool
    targets: list[int]
    """For each of the entry's components, its place among the object's of that type. One past those is new."""
    removed: list[tuple[ComponentType, int]]
    """Types and places in the same way."""
    scripts: list[tuple[int | None, ScriptEntry | None]]
    """The index of a script that the object has, or None for a new one; and what goes over it, or None to remove it."""
    warnings: list[Problem]
    destroys: bool


@dataclass
class ChangeReader:
    options: Options
    ui: bool
    now: Data
    script_file: Callable[[str], Hashable]
    _targets: list[int | None] = field(default_factory=list)
    _dropped: list[int] = field(default_factory=list)

    def read(self, patch: Any) -> Change:
        """What already holds is left out, so that it is neither rounded nor clamped."""
        patch = _by_word(plain(patch, handles=True), "a patch")
        own: Data = {}
        components, targets, removed, destroys = [], [], [], False
        for name, given in patch.items():
            if name == OBJECT:
                destroys = _take_removal(keys := _by_word(plain(given), OBJECT))
                own = self._own(keys)
            elif name == SCRIPT.name:
                components += self._scripts(plain(given))
            elif name not in self.options.types:
                raise self._unknown(name)
            else:
                kind = self.options.types[name]
                for place, (now, each) in enumerate(self._paired(kind, given)):
                    if each is not None:
                        components.append(self._component(kind, now or {}, each))
                        targets.append(place)
                    elif now is not None:
                        removed.append((kind, place))
        entry, warnings = self._entry({**own, "components": components})
        self._check_room(entry, targets, removed)
        for (kind, values), place in zip(entry.components, targets, strict=True):
            if kind.validate and (held := components_in(self.now, kind)[place:]):
                kind.validate(values, held[0])
        scripts: list[tuple[int | None, ScriptEntry | None]] = [*zip(self._targets, entry.scripts, strict=True)]
        scripts += [(index, None) for index in self._dropped]
        return Change(entry, "tags" in own, targets, removed, scripts, warnings, destroys)

    def _unknown(self, name: str) -> Refusal:
        advice = choose_from(name, (OBJECT, SCRIPT.name, *self.options.types))
        if name in self.now[OBJECT]:
            advice = f'; the keys of the object itself go under "{OBJECT}", as in {{"{OBJECT}": {{"{name}": ...}}}}'
        return Refusal(f"there is no component type {quote(name)}{advice}")

    def _own(self, given: Data) -> Data:
        now = self.now[OBJECT]
        for key, value in given.items():
            if key not in now:
                raise Refusal(f"{'a UI' if self.ui else 'an'} object has no key {quote(key)}{choose_from(key, now)}")
            if value is None:
                raise Refusal(f"{key} needs a value: only a component can be removed")
        changed = {key: value for key, value in given.items() if not same(value, now[key])}
        return {key: _with_axes(value, now[key], SIDES if key == "margin" else "xyz") for key, value in changed.items()}

    def _paired(self, kind: ComponentType, given: Any) -> list[tuple[Data | None, Any]]:
        """Each of the object's components with what goes over it. A list pairs up in order, and may stop short."""
        held = components_in(self.now, kind)
        if given is None:
            return [(each, None) for each in held]
        items = given if kind.repeatable and isinstance(given, list) else [given]
        items = [None if each is None else _by_word(each, kind.name) for each in items]
        if REMOVE not in kind.fields:
            items = [None if each and _take_removal(each) else each for each in items]
        return list(zip_longest(held[: len(items)], items))

    def _check_room(self, entry: Entry, targets: list[int], removed: list[tuple[ComponentType, int]]) -> None:
        counts = {
            kind: len(components_in(self.now, kind)) for kind in self.options.types.values() if kind.name in self.now
        }
        staying = [kind for kind, count in counts.items() for place in range(count) if (kind, place) not in removed]
        for (kind, _), place in zip(entry.components, targets, strict=True):
            if place >= counts.get(kind, 0):
                if why := kind.conflict(staying):
                    raise Refusal(f"the object {why}")
                staying.append(kind)

    def _component(self, kind: ComponentType, now: Data, given: Data) -> Data:
        name = kind.name
        values: Data = {"type": name}
        for key, value in given.items():
            if key == "type" and same(value, name):
                continue
            declared = kind.field(key)
            if value is None:
                value = "" if declared.default is None else plain(declared.type.as_written(declared.default))
            elif declared not in kind.links:
                value = plain(value)
            if key not in now or not same(value, now[key]):
                values[key] = _with_axes(value, now.get(key), "rgba" if isinstance(declared.type, Color) else "xyz")
        # Setting a text takes its key away, so a key that is given as well comes after it.
        for key, target in kind.message_keys.items():
            if key in given and target in values:
                values[key] = values.pop(key, now.get(key))
        return values

    def _scripts(self, given: Any) -> list[Data]:
        """They pair up with the object's as an entry's do with its prefab's."""
        now: list[Data] = self.now.get(SCRIPT.name, [])
        if given is None:
            self._dropped += range(len(now))
            return []
        free, written = dict(enumerate(now)), []
        for item in given if isinstance(given, list) else [given]:
            item = _by_word(item, "a script")
            if item.get("script") is None and len(now) == 1 and free:
                item["script"] = now[0]["script"]
            file = self.script_file(self.options.project.qualify(str(item.get("script"))))
            index = next((at for at, each in free.items() if self.script_file(each["script"]) == file), None)
            old = {"params": {}} if index is None else free.pop(index)
            remove = _take_removal(item)
            if remove and index is None:
                raise Refusal(f"the object has no script {quote(str(item.get('script')))} to remove")
            if remove and index is not None:
                self._dropped.append(index)
                continue
            params = item.get("params", {})
            if params is None:
                params = dict.fromkeys(old["params"])
            if isinstance(params, dict):
                keys = {str(key): key for key in old["params"]}
                params = {keys.get(str(key), key): value for key, value in params.items()}
                params = {key: value for key, value in params.items() if not same(value, old["params"].get(key))}
            self._targets.append(index)
            written.append({**old, **item, "params": params, "type": SCRIPT.name})
        return written

    def _entry(self, written: Data) -> tuple[Entry, list[Problem]]:
        options = self.options
        root = _node(written, options.limits.scene_depth)
        try:
            draft = read_prefab(Document("patch", b""), root, self.ui, options.project, options.types, options.limits)
            if draft.problems:
                raise SceneError(draft.problems)
        except SceneError as error:
            raise Refusal("\n".join(each.message for each in error.problems)) from None
        return (draft.ui or draft.objects)[0], draft.warnings


def _take_removal(item: Data) -> bool:
    if not isinstance(remove := item.pop(REMOVE, False), bool):
        raise Refusal(f"{REMOVE} must be true or false")
    return remove


def _by_word(given: Any, subject: str) -> Data:
    if not isinstance(given, dict):
        raise Refusal(f"{subject} must be a map of names to values, got {quote(str(given))}")
    found: Data = {}
    for key, value in given.items():
        if (word := str(key).lower()) in found:
            raise Refusal(f"duplicate key {quote(word)}: letter case makes no difference here")
        found[word] = value
    return found


def _with_axes(value: Any, now: Any, axes: Sequence[str]) -> Any:
    """An axis that is not named stays as it is."""
    if isinstance(value, dict) and isinstance(now, list) and all(isinstance(each, int | float | str) for each in now):
        return dict(zip(axes, now, strict=False)) | _by_word(value, "a vector")
    return value


def _node(data: Any, levels: int) -> Node:
    """It is on no line, so a message about it has no place."""
    if levels < 0:
        raise Refusal("lists and maps nest past the scene_depth limit")
    if isinstance(data, dict):
        return Map([(_scalar(key), _node(value, levels - 1)) for key, value in data.items()], -1, -1)
    return List([_node(item, levels - 1) for item in data], -1, -1) if isinstance(data, list) else _scalar(data)


def _scalar(data: Any) -> Scalar:
    if isinstance(data, Handle):
        return Given.of(data)
    if not isinstance(data, str):
        return Scalar(spell(data), True, -1, -1)
    if data.encode(errors="replace").decode() != data:
        raise Refusal(f"{data!a} is not valid Unicode")
    return Scalar(data, False, -1, -1)
