"""Where an object differs from its prefab, and taking such an override out of its entry."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from venus._scene.script_component import OBJECT, SCRIPT
from venus._world.editing.data import Data, components_in
from venus._world.editing.overrides import Overrider, items_of
from venus._world.editing.removals import Items, Lineup, Seat
from venus._world.editing.values import Table, same, word_for

Key = tuple[str, int, str]
"""A type, an index among the object's of that type, and a field."""
PARAM = "params."
"""What comes before the name of a param, as a field of its script."""


def overrides(overrider: Overrider, written: Table, now: Data, base: Data) -> dict[Key, Any]:
    """`written` is the entry that means `now`. A component that the prefab lacks has none."""
    pairs = [(OBJECT, 0, base[OBJECT], now[OBJECT])]
    seats = _seats(overrider, items_of(written), now, base)
    pairs += [(name, index, seat.given, values) for name, index, _, seat, values in seats if seat.given]
    found: dict[Key, Any] = {}
    for name, index, given, values in pairs:
        given, values = _flat(name, given), _flat(name, values)
        found |= {(name, index, key): given.get(key) for key in given | values if not _holds(given, values, key)}
    return found


def without(overrider: Overrider, written: Table, now: Data, base: Data, keys: Collection[Key]) -> Table:
    """Less those keys, unless they have come to differ from the prefab again."""
    for name, _, key in keys:
        if name == OBJECT and _holds(base[OBJECT], now[OBJECT], key):
            written = written.put(key, None)
    items, lineups = items_of(written), {}
    for name, index, lineup, seat, values in _seats(overrider, items, now, base):
        for key in sorted(key for *place, key in keys if place == [name, index]):
            if seat.given and seat.index is not None and _holds(_flat(name, seat.given), _flat(name, values), key):
                lineup.trim(seat, _less(lineup.item(seat), key))
                lineups[name] = lineup
    for lineup in lineups.values():
        lineup.tidy()
    return written.put_rows("components", [each for each in items if each])


def patch_for(now: Data, key: Key, value: Any) -> Data:
    """The one that sets just that."""
    name, index, field = key
    if name != SCRIPT.name:
        return {name: [*[{}] * index, {field: value}] if isinstance(now[name], list) else {field: value}}
    items = [{"script": each["script"]} for each in now[name][: index + 1]]
    if field.startswith(PARAM):
        field, value = "params", {field.removeprefix(PARAM): value}
    return {name: [*items[:-1], items[-1] | {field: value}]}


def _seats(overrider: Overrider, items: Items, now: Data, base: Data) -> Iterator[tuple[str, int, Lineup, Seat, Data]]:
    for name in now:
        if name == SCRIPT.name:
            lineup, held = overrider.script_lineup(items, base.get(name, [])), now[name]
        elif kind := overrider.types.get(name):
            lineup, held = overrider.component_lineup(items, kind, base), components_in(now, kind)
        else:
            continue
        for index, (seat, values) in enumerate(zip(lineup.present(), held, strict=False)):
            yield name, index, lineup, seat, values


def _flat(name: str, values: Data) -> Data:
    if name != SCRIPT.name:
        return values
    params = {f"{PARAM}{key}": value for key, value in values["params"].items()}
    return {"enabled": values["enabled"], "fsm": values["fsm"], **params}


def _holds(given: Data, values: Data, key: str) -> bool:
    return same(given.get(key), values.get(key))


def _less(item: Table, key: str) -> Table:
    if not key.startswith(PARAM):
        return item.put(key, None)
    if not isinstance(params := item.get("params"), Table):
        return item
    pairs = {name: pair for name, pair in params.pairs.items() if name != word_for(key.removeprefix(PARAM)).text}
    return item.put("params", replace(params, pairs=pairs) if pairs else None)
