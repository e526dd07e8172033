"""Brings one written entry in line with its object, touching only the keys whose values have changed."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

from venus._base.errors import GAME
from venus._base.project import Project, split_name
from venus._scene import fields
from venus._scene.component_type import ComponentType
from venus._scene.script_component import OBJECT, SCRIPT
from venus._world.editing.data import Data, components_in, plain
from venus._world.editing.values import Row, Table, Value, Word, revised, same, word_for
from venus._yaml.merge import positions

_BARE_SCRIPT = {"params": {}, "enabled": True, "fsm": None}


@dataclass
class Overrider:
    project: Project
    mod: str
    """Whose file it is."""
    types: Mapping[str, ComponentType]
    script_file: Callable[[str], Hashable]

    def entry(self, written: Table, old: Data, new: Data, base: Data, kept: list[int | None]) -> Table:
        """`base` is what its prefabs give. `kept` has, for each new script, its index among the old ones."""
        for key, value in new[OBJECT].items():
            if same(value, old[OBJECT][key]):
                continue
            if key == "tags":
                written = _tags(written, value, base[OBJECT]["tags"])
            elif key == "scale" and isinstance(value, list) and len(set(value)) == 1 and _is_single(written.get(key)):
                written = written.put(key, revised(written.get(key), value[0]))
            else:
                written = written.put(key, _vector(written.get(key), value, old[OBJECT][key], "xyz"))
        items = [each for each in written.rows("components") if isinstance(each, Table)]
        components = self._scripts(self._components(items, old, new), old, new, base, kept)
        return written.put_rows("components", [*components])

    def _components(self, items: list[Table], old: Data, new: Data) -> list[Table]:
        items = [each for each in items if _type_of(each) in (SCRIPT.name, *new)]
        for name in filter(self.types.__contains__, new):
            kind = self.types[name]
            if same(old.get(name), new[name]):
                continue
            before, after = components_in(old, kind), components_in(new, kind)
            places = [index for index, item in enumerate(items) if _type_of(item) == name]
            for number, (was, values) in enumerate(zip_longest(before[: len(after)], after)):
                # They pair up with a prefab's in order, so those before it need an item too.
                while len(places) <= number and not same(was, values):
                    places.append(len(items))
                    items.append(Table(block=True).put("type", word_for(name)))
                was = was or _defaults(kind)
                for key, value in values.items():
                    if not same(value, was[key]):
                        item = items[places[number]]
                        written = self._field(kind.fields[key].type, item.get(key), value, was[key])
                        items[places[number]] = item.put(key, written)
            items = [item for index, item in enumerate(items) if index not in places[len(after) :]]
        return items

    def _field(self, kind: fields.FieldType, written: Value | None, value: Any, before: Any) -> Value:
        if isinstance(kind, fields.Asset):
            return word_for(self._name(value) if value else "", written)
        if isinstance(kind, fields.ObjectReference):
            return word_for(value or "", written)
        if isinstance(kind.leaf, fields.Asset):
            value = list(map(self._name, value))
        if not isinstance(kind, fields.Color):
            return _vector(written, value, before, "xyz")
        channels = [round(each * 255) for each in value]
        if _is_single(written) and [each / 255 for each in channels] == value:
            return word_for("#" + bytes(channels[:3] if value[3] == 1 else channels).hex(), written)
        if value[3] == 1 and not isinstance(written, Table) and not (isinstance(written, Row) and written.items[3:]):
            value = value[:3]
        return _vector(written, value, before, "rgba")

    def _scripts(self, items: list[Table], old: Data, new: Data, base: Data, kept: list[int | None]) -> list[Table]:
        before, after, given = (each.get(SCRIPT.name, []) for each in (old, new, base))
        if same(before, after):
            return items
        # For each old script, the item that mentions it.
        places: list[int | None] = [None] * len(given)
        files = [self.script_file(each["script"]) for each in given]
        unmatched = positions(files)
        for index, item in enumerate(items):
            if _type_of(item) == SCRIPT.name and isinstance(name := item.get("script"), Word):
                if waiting := unmatched[self.script_file(self.project.qualify(name.text, self.mod))]:
                    places[waiting.popleft()] = index
                else:
                    places.append(index)
        gone = {place for index, place in enumerate(places) if index not in kept}
        for source, script in zip(kept, after, strict=True):
            if source is not None and same(before[source], script):
                continue
            place = None if source is None else places[source]
            if place is None:
                # Namesakes pair up in order, so those before it need an item too.
                file = self.script_file(script["script"])
                for earlier in range(len(given) if source is None else source):
                    if places[earlier] is None and files[earlier] == file:
                        places[earlier] = len(items)
                        items.append(self._script_item(given[earlier]))
                place = len(items)
                items.append(self._script_item(script))
                if source is not None:
                    places[source] = place
            beneath = given[source] if source is not None and source < len(given) else _BARE_SCRIPT
            items[place] = _script(items[place], _BARE_SCRIPT if source is None else before[source], script, beneath)
        return [item for index, item in enumerate(items) if index not in gone]

    def _script_item(self, script: Data) -> Table:
        return (
            Table(block=True).put("type", word_for(SCRIPT.name)).put("script", word_for(self._name(script["script"])))
        )

    def _name(self, qualified: str) -> str:
        """As this file has to write it."""
        mod, rest = split_name(qualified)
        return rest if (mod or GAME) == self.mod else f"{mod or GAME}:{rest}"


def _script(item: Table, old: Data, new: Data, base: Data) -> Table:
    for word in ("enabled", "fsm"):
        if old[word] != new[word]:
            item = item.put(word, None if new[word] is None else word_for(new[word], item.get(word)))
    if same(old["params"], new["params"]):
        return item
    written = item.get("params")
    params = written if isinstance(written, Table) else Table()
    pairs = dict(params.pairs)
    for name in old["params"] | new["params"]:
        value, key = new["params"].get(name), word_for(name)
        if value is None and name not in base["params"]:
            pairs.pop(key.text, None)
        elif not same(value, old["params"].get(name)):
            key, before = pairs.get(key.text, (key, None))
            pairs[key.text] = key, revised(before, value)
    return item.put("params", replace(params, pairs=pairs) if pairs else None)


def _tags(written: Table, tags: list[str], given: list[str]) -> Table:
    old = written.get("tags")
    words = {each.text: each for each in (written.rows("tags") or [old]) if isinstance(each, Word)}
    own = [tag for tag in tags if tag in words or tag not in given]
    if not own or (len(own) == 1 and isinstance(old, Word)):
        return written.put("tags", word_for(own[0], old) if own else None)
    return written.put_rows("tags", [words.get(tag) or word_for(tag) for tag in own], block=False)


def _vector(written: Value | None, value: Any, before: Any, axes: str) -> Value:
    """Any other value passes through. One that is written by its axes stays so."""
    if not (isinstance(written, Table) and isinstance(value, list)):
        return revised(written, value)
    for axis, part, old in zip(axes, value, before, strict=False):
        if part != old:
            written = written.put(axis, word_for(part))
    return written


def _is_single(written: Value | None) -> bool:
    return not isinstance(written, Row | Table)


def _type_of(item: Table) -> str:
    return name.text.lower() if isinstance(name := item.get("type"), Word) else ""


def _defaults(kind: ComponentType) -> Data:
    return {each.name: plain(each.type.as_written(each.default)) for each in kind.declared}
