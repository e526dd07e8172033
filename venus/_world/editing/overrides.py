"""Brings one written entry in line with its object, touching only the keys whose values have changed."""

from collections import deque
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from itertools import repeat
from typing import Any

from venus._base.errors import GAME
from venus._base.project import Project, split_name
from venus._scene import fields
from venus._scene.component_type import ComponentType
from venus._scene.script_component import OBJECT, SCRIPT
from venus._world.editing.data import Data, components_in
from venus._world.editing.removals import Items, Lineup
from venus._world.editing.values import Row, Table, Value, Word, revised, same, word_for
from venus._world.plain import plain
from venus._yaml.scene import REMOVE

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
        items = items_of(written)
        for name in filter(self.types.__contains__, old | new):
            if not same(old.get(name), new.get(name)):
                self._components(items, self.types[name], old, new, base)
        if not same(old.get(SCRIPT.name), new.get(SCRIPT.name)):
            self._scripts(items, old, new, base, kept)
        return written.put_rows("components", [each for each in items if each])

    def beneath_scripts(self, written: Table, given: list[Data]) -> list[Data | None]:
        """For each script that the entry loads with, the one of `given` that it overrides."""
        return [each.given for each in self.script_lineup(items_of(written), given).present()]

    def component_lineup(self, items: Items, kind: ComponentType, base: Data) -> Lineup:
        written = [(index, kind) for index, item in enumerate(items) if item and _type_of(item) == kind.name]
        given = [(kind, each, _blank(kind)) for each in components_in(base, kind)]
        return Lineup(items, given, written, removable=REMOVE not in kind.fields)

    def _components(self, items: Items, kind: ComponentType, old: Data, new: Data, base: Data) -> None:
        lineup = self.component_lineup(items, kind, base)
        spare, after = deque(zip(lineup.present(), components_in(old, kind), strict=True)), components_in(new, kind)
        seat = None
        for number, values in enumerate(after):
            # Those before an exact match are the ones that have gone, if that many have.
            surplus = max(len(spare) - len(after) + number, 0)
            for _ in range(next((at for at in range(min(surplus + 1, len(spare))) if same(spare[at][1], values)), 0)):
                lineup.remove(spare.popleft()[0], "type")
            if spare:
                seat, was = spare.popleft()
            elif revived := next(iter(lineup.removed_after(seat)), None):
                seat, was = revived, lineup.revive(revived, "type")
            else:
                seat, was = lineup.add(kind, _blank(kind)), _defaults(kind)
            # Written alone, a text would clear the key beneath it.
            keys = [key for key, text in kind.message_keys.items() if values[key] and not same(values[text], was[text])]
            for key, value in values.items():
                if key in keys or not same(value, was[key]):
                    item = lineup.item(seat)
                    lineup.put(seat, item.put(key, self._field(kind.fields[key].type, item.get(key), value, was[key])))
        for seat, _ in spare:
            lineup.remove(seat, "type")
        lineup.tidy()

    def _field(self, kind: fields.FieldType, written: Value | None, value: Any, before: Any) -> Value:
        if value is None:
            return word_for("", written)
        if isinstance(kind, fields.OrNothing):
            return self._field(kind.kind, written, value, before)
        if isinstance(kind, fields.Asset):
            return word_for(self.name(value) if value else "", written)
        if isinstance(kind, fields.ObjectReference):
            return word_for(value, written)
        if isinstance(kind.leaf, fields.Asset):
            value = list(map(self.name, value))
        if not isinstance(kind, fields.Color):
            return _vector(written, value, before, "xyz")
        channels = [round(each * 255) for each in value]
        # In a list, a color that was picked as "#rrggbb" would take 16 digits for each channel.
        is_long = isinstance(written, Row) and not written.block and any(round(each, 6) != each for each in value)
        if (_is_single(written) or is_long) and [each / 255 for each in channels] == value:
            return word_for("#" + bytes(channels[:3] if value[3] == 1 else channels).hex(), written)
        if value[3] == 1 and not isinstance(written, Table) and not (isinstance(written, Row) and written.items[3:]):
            value = value[:3]
        return _vector(written, value, before, "rgba")

    def _scripts(self, items: Items, old: Data, new: Data, base: Data, kept: list[int | None]) -> None:
        before, after, given = (each.get(SCRIPT.name, []) for each in (old, new, base))
        lineup = self.script_lineup(items, given)
        loaded, seat = lineup.present(), None
        for index, each in enumerate(loaded):
            if index not in kept:
                lineup.remove(each, "type", "script")
        for source, script in zip(kept, after, strict=True):
            if source is not None:
                seat, was = loaded[source], before[source]
            elif revived := next(
                (each for each in lineup.removed_after(seat) if _can_become(each.given, script)), None
            ):
                seat, was = revived, lineup.revive(revived, "type", "script")
            else:
                seat, was = lineup.add(self.script_file(script["script"]), self._script_item(script)), _BARE_SCRIPT
            if not same(was, script):
                lineup.put(seat, _script(lineup.item(seat), was, script, seat.given or _BARE_SCRIPT))
        lineup.tidy()

    def script_lineup(self, items: Items, given: list[Data]) -> Lineup:
        written = [
            (index, self.script_file(self.project.qualify(name.text, self.mod)))
            for index, item in enumerate(items)
            if item and _type_of(item) == SCRIPT.name and isinstance(name := item.get("script"), Word)
        ]
        return Lineup(
            items, [(self.script_file(each["script"]), each, self._script_item(each)) for each in given], written
        )

    def _script_item(self, script: Data) -> Table:
        return _blank(SCRIPT).put("script", word_for(self.name(script["script"])))

    def name(self, qualified: str) -> str:
        """As this file has to write it."""
        mod, rest = split_name(qualified)
        return rest if (mod or GAME) == self.mod else f"{mod or GAME}:{rest}"


def items_of(written: Table) -> Items:
    return [each for each in written.rows("components") if isinstance(each, Table)]


def _blank(kind: ComponentType) -> Table:
    return Table(block=True).put("type", word_for(kind.name))


def _can_become(given: Data | None, script: Data) -> bool:
    """An override cannot take an fsm away."""
    return bool(given and given["script"] == script["script"] and (given["fsm"] is None or script["fsm"] is not None))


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
    for axis, part, old in zip(axes, value, before or repeat(None), strict=False):
        if part != old:
            written = written.put(axis, word_for(part))
    return written


def _is_single(written: Value | None) -> bool:
    return not isinstance(written, Row | Table)


def _type_of(item: Table) -> str:
    return name.text.lower() if isinstance(name := item.get("type"), Word) else ""


def _defaults(kind: ComponentType) -> Data:
    return {each.name: plain(each.type.as_written(each.default)) for each in kind.declared}
