"""Checks a patch against an object, with the reader of scene files, before anything is changed."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from venus._base.document import Document, List, Map, Node, Scalar
from venus._base.errors import Problem, Refusal, SceneError
from venus._base.wording import choose_from, quote
from venus._scene.components import OBJECT, SCRIPT
from venus._scene.fields import Color
from venus._vm.runtime import Options
from venus._world.editing.data import Data, plain
from venus._world.editing.values import same, spell
from venus._yaml.entry import Entry, ScriptEntry
from venus._yaml.scene import read_prefab

_REMOVE = "remove"


@dataclass
class Change:
    entry: Entry
    """What is to be set or added."""
    retags: bool
    removed: list[str]
    """Types of component."""
    scripts: list[tuple[int | None, ScriptEntry | None]]
    """The index of a script that the object has, or None for a new one; and what goes over it, or None to remove it."""
    warnings: list[Problem]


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
        patch = _by_word(plain(patch), "a patch")
        own: Data = {}
        components, removed = [], []
        for name, given in patch.items():
            if name == OBJECT:
                own = self._own(given)
            elif name == SCRIPT.name:
                components += self._scripts(given)
            elif name not in self.options.types:
                raise self._unknown(name)
            elif given is None:
                removed += [name] * (name in self.now)
            else:
                components.append(self._component(name, given))
        entry, warnings = self._entry({**own, "components": components})
        staying = [kind for name, kind in self.options.types.items() if name in self.now and name not in removed]
        for kind, _ in entry.components:
            if kind not in staying and (why := next(filter(None, map(kind.conflict, staying)), None)):
                raise Refusal(f"the object {why}")
        scripts: list[tuple[int | None, ScriptEntry | None]] = [*zip(self._targets, entry.scripts, strict=True)]
        return Change(entry, "tags" in own, removed, scripts + [(index, None) for index in self._dropped], warnings)

    def _unknown(self, name: str) -> Refusal:
        advice = choose_from(name, (OBJECT, SCRIPT.name, *self.options.types))
        if name in self.now[OBJECT]:
            advice = f'; the keys of the object itself go under "{OBJECT}", as in {{"{OBJECT}": {{"{name}": ...}}}}'
        return Refusal(f"there is no component type {quote(name)}{advice}")

    def _own(self, given: Any) -> Data:
        now, given = self.now[OBJECT], _by_word(given, OBJECT)
        for key, value in given.items():
            if key not in now:
                raise Refusal(f"{'a UI' if self.ui else 'an'} object has no key {quote(key)}{choose_from(key, now)}")
            if value is None:
                raise Refusal(f"{key} needs a value: only a component can be removed")
        return {key: _with_axes(value, now[key], "xyz") for key, value in given.items() if not same(value, now[key])}

    def _component(self, name: str, given: Any) -> Data:
        kind, now = self.options.types[name], self.now.get(name, {})
        values = {"type": name}
        for key, value in _by_word(given, name).items():
            if key == "type" and same(value, name):
                continue
            declared = kind.field(key)
            if value is None:
                value = "" if declared.default is None else plain(declared.default)
            if key not in now or not same(value, now[key]):
                values[key] = _with_axes(value, now.get(key), "rgba" if isinstance(declared.type, Color) else "xyz")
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
            if not isinstance(remove := item.pop(_REMOVE, False), bool):
                raise Refusal(f"{_REMOVE} must be true or false")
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


def _by_word(given: Any, subject: str) -> Data:
    if not isinstance(given, dict):
        raise Refusal(f"{subject} must be a map of names to values, got {quote(str(given))}")
    found: Data = {}
    for key, value in given.items():
        if (word := str(key).lower()) in found:
            raise Refusal(f"duplicate key {quote(word)}: letter case makes no difference here")
        found[word] = value
    return found


def _with_axes(value: Any, now: Any, axes: str) -> Any:
    """An axis that is not named stays as it is."""
    if isinstance(value, dict) and isinstance(now, list) and all(isinstance(each, int | float) for each in now):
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
    if not isinstance(data, str):
        return Scalar(spell(data), True, -1, -1)
    if data.encode(errors="replace").decode() != data:
        raise Refusal(f"{data!a} is not valid Unicode")
    return Scalar(data, False, -1, -1)
