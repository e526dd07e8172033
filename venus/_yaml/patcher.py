"""Lays all the patches of one scene or prefab over it, and leaves out those that do not fit.

Merging makes a new object each time, which for many patches would take the square of their number. So the objects that
patches touch are opened for change in place, and a patch costs only its own size.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import Generic, TypeVar

from msgspec import Struct, field
from msgspec.structs import replace

from venus._base.errors import Problem, SceneError
from venus._base.limits import Limits
from venus._yaml.entry import Entry, Layers, ScriptEntry, Size
from venus._yaml.merge import Merger, merge_script

_Item = TypeVar("_Item")


class Outcome(Struct):
    tops: tuple[Entry, ...] = ()
    growth: dict[Path, Size] = field(default_factory=dict)
    """What each patch that fits has added."""
    failures: dict[Path, tuple[Problem, ...]] = field(default_factory=dict)
    warnings: list[Problem] = field(default_factory=list)


class Patcher(Struct):
    limits: Limits
    script_file: Callable[[str], Hashable]
    subject: str
    """What messages call the file."""
    depth: int
    """Of the tops: 1 for a prefab's object, and 0 for an entry that only holds a list of a scene."""
    size: Size
    """What counts towards the limits before any patch."""

    def apply(self, tops: Sequence[Entry], patches: Mapping[Path, Sequence[Entry]]) -> Outcome:
        """Each patch has an entry for each of `tops`. If together they pass a limit, the largest are left out."""
        outcome = self._in_order(tops, patches, strict=False)
        total, largest = sum(outcome.growth.values(), self.size), {}
        for measure in range(len(total)):
            latest_first = reversed(outcome.growth.items())
            for patch, growth in sorted(latest_first, key=lambda each: -each[1][measure]):
                if total.only(measure).excess(self.limits, self.subject) and patch not in largest:
                    largest[patch] = self._too_large(patches[patch], total)
                    total -= growth
        if largest:
            outcome = self._in_order(tops, {key: patches[key] for key in patches if key not in largest}, strict=True)
            outcome.failures |= largest
        return outcome

    def _in_order(self, tops: Sequence[Entry], patches: Mapping[Path, Sequence[Entry]], strict: bool) -> Outcome:
        """Unless it is `strict`, a patch may take the total past a limit, as long as it would fit by itself."""
        outcome, total, script_file = Outcome(), self.size, cache(self.script_file)
        opened: list[Entry | _Open] = list(tops)
        for patch, entries in patches.items():
            plan = _Plan(merger := Merger(self.limits, script_file))
            try:
                laid = [plan.lay(top, over, self.depth) for top, over in zip(opened, entries, strict=True)]
                if merger.problems:
                    raise SceneError(merger.problems)
            except SceneError as error:
                outcome.failures[patch] = error.problems
                continue
            growth = sum((each for _, each in laid), Size())
            if self._is_over(total + growth) and (strict or self._is_over(self.size + growth)):
                outcome.failures[patch] = self._too_large(entries, total + growth)
                continue
            for step in plan.steps:
                step()
            opened, total = [top for top, _ in laid], total + growth
            outcome.growth[patch] = growth
            outcome.warnings += merger.warnings
        outcome.tops = tuple(map(_closed, opened))
        return outcome

    def _is_over(self, total: Size) -> bool:
        return bool(total.excess(self.limits, self.subject))

    def _too_large(self, entries: Sequence[Entry], total: Size) -> tuple[Problem, ...]:
        return (Problem(*entries[0].place, str(total.excess(self.limits, self.subject))),)


class _Roster(Generic[_Item]):
    """A list whose items are found by key and taken out in constant time."""

    def __init__(self, items: Iterable[tuple[Hashable, _Item]]) -> None:
        self.items: dict[int, _Item] = {}
        self.removed: set[Hashable] = set()
        self._numbers: dict[Hashable, dict[int, None]] = defaultdict(dict)
        self._next = count()
        for key, item in items:
            self.add(key, item)

    def add(self, key: Hashable, item: _Item) -> None:
        number = next(self._next)
        self.items[number], self._numbers[key][number] = item, None

    def remove(self, key: Hashable, number: int) -> None:
        del self.items[number], self._numbers[key][number]
        self.removed.add(key)

    def pairing(self) -> Callable[[Hashable], int | None]:
        """Each call gives the number of the next item of a key, until the roster changes."""
        waiting: dict[Hashable, Iterator[int]] = {}
        return lambda key: next(waiting.setdefault(key, iter(self._numbers.get(key, ()))), None)


class _Open:
    """An entry that changes in place."""

    def __init__(self, entry: Entry, script_key: Callable[[str], Hashable]) -> None:
        self.own = replace(entry, scripts=(), children=()).measure()
        self.scripts = _Roster((script_key(each.script), each) for each in entry.scripts)
        self.children: _Roster[Entry | _Open] = _Roster((each.name, each) for each in entry.children)
        self.layers, self.size = Layers.of(entry), entry.size

    def become(self, own: Entry, over: Entry, growth: Size) -> None:
        self.own, self.layers, self.size = own, over.on(self.layers), self.size + growth


def _closed(node: Entry | _Open) -> Entry:
    if isinstance(node, Entry):
        return node
    return replace(
        node.own,
        scripts=tuple(node.scripts.items.values()),
        children=tuple(map(_closed, node.children.items.values())),
        layers=node.layers,
        removed=node.own.removed.union(node.scripts.removed, node.children.removed),
    ).measure()


class _Plan:
    """What one patch would do. Nothing changes until its `steps` are taken."""

    def __init__(self, merger: Merger) -> None:
        self.steps: list[Callable[[], object]] = []
        self._merger = merger

    def lay(self, base: Entry | _Open, over: Entry, depth: int) -> tuple[Entry | _Open, Size]:
        """What is to take the place of `base`, and by how much it will be larger."""
        merger = self._merger
        if over.new_prefab(base.layers):
            merged = merger.merge(_closed(base), over, depth)
            return merged, merged.size - base.size
        node = base if isinstance(base, _Open) else _Open(base, merger.script_key)
        own = merger.own_keys(node.own, over).measure()
        growth = own.size - node.own.size + self._scripts(node, over) + self._children(node, over, depth + 1)
        self.steps.append(partial(node.become, own, over, growth))
        return node, growth

    def _scripts(self, node: _Open, over: Entry) -> Size:
        roster, pair, growth = node.scripts, node.scripts.pairing(), 0
        for script in over.scripts:
            number = pair(key := self._merger.script_key(script.script))
            if number is None and script.remove:
                self._missing(node, key, script)
            elif number is None:
                self.steps.append(partial(roster.add, key, script))
                growth += script.values
            elif script.remove:
                self.steps.append(partial(roster.remove, key, number))
                growth -= roster.items[number].values
            else:
                merged = merge_script(roster.items[number], script, is_patch=True)
                self.steps.append(partial(roster.items.__setitem__, number, merged))
                growth += merged.values - roster.items[number].values
        return Size(values=growth)

    def _children(self, node: _Open, over: Entry, depth: int) -> Size:
        roster, pair, growth = node.children, node.children.pairing(), Size()
        for written in over.children:
            number = pair(written.name) if written.named else None
            if number is None and written.remove:
                self._missing(node, written.name, written)
            elif number is None:
                new = self._merger.merge(None, written, depth)
                self._merger.require_depth(depth + new.height - 1, written.place)
                self.steps.append(partial(roster.add, new.name, new))
                growth += new.size
            elif written.remove:
                self.steps.append(partial(roster.remove, written.name, number))
                growth -= roster.items[number].size
            else:
                child, more = self.lay(roster.items[number], written, depth)
                self.steps.append(partial(roster.items.__setitem__, number, child))
                growth += more
        return growth

    def _missing(self, node: _Open, key: Hashable, item: Entry | ScriptEntry) -> None:
        if not any(key in removed for removed in (node.own.removed, node.scripts.removed, node.children.removed)):
            self._merger.missing(item)
