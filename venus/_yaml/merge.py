"""Lays a written entry over a prefab's object. Neither is changed."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from venus._base.errors import Problem, SceneError
from venus._base.limits import Limits
from venus._scene.component_type import ComponentType
from venus._scene.graph import MOST_TAGS
from venus._yaml.entry import Entry, Param, Place, ScriptEntry, Tally, too_deep

# Each change of an object's prefab goes through all its layers again.
_MOST_LAYERS = 100


class Merger:
    """Mistakes that only merging shows go to `problems`. Passing a limit raises SceneError at once."""

    def __init__(self, limits: Limits, script_file: Callable[[str], Hashable], patching: bool = False) -> None:
        """`script_file` tells which file a name means."""
        self.problems: list[Problem] = []
        self._limits, self._patching = limits, patching
        self._script_file = cache(script_file)
        # With what each result was made from, so that those ids are not reused.
        self._done: dict[tuple[int, int, int], tuple[Entry, Entry | None, Entry]] = {}

    def expand(self, entries: Iterable[Entry], tally: Tally, subject: str) -> tuple[Entry, ...]:
        """Root objects with their prefabs merged in."""
        expanded = []
        for entry in entries:
            expanded.append(entry if entry.complete else self.merge(None, entry))
            tally.add(expanded[-1])
            if not entry.complete:
                self._require(tally.excess(subject), entry.place)
        return tuple(expanded)

    def merge(self, base: Entry | None, over: Entry, depth: int = 1) -> Entry:
        """`base` is complete, and so is the result."""
        if base is None and over.complete:
            return over
        key = (id(base), id(over), depth)
        if key not in self._done:
            layers = () if base is None else (base,) if base.layers is None else base.layers
            if len(layers) == _MOST_LAYERS:
                self._require(f"variants change this object past the limit of {_MOST_LAYERS} times", over.place)
            if over.prefab and over.prefab.root:
                # It takes the place of any prefab that `base` had, beneath all that was written over that.
                merged, due = over.prefab.root, (*layers, over)
            else:
                merged, due = base or Entry(over.place), (over,)
            for layer in due:
                merged = self._apply(merged, layer, depth)
            merged.layers = (*layers, over)
            self._done[key] = merged, base, over
        return self._done[key][0]

    def _apply(self, base: Entry, over: Entry, depth: int) -> Entry:
        self._require(too_deep(self._limits) if depth > self._limits.hierarchy_depth else None, over.place)
        merged = Entry(
            place=over.place,
            name=over.name if over.named else base.name,
            named=over.named or base.named,
            active=base.active if over.active is None else over.active,
            tags=tuple(dict.fromkeys(base.tags + over.tags)),
            position=over.position or base.position,
            rotation=over.rotation or base.rotation,
            angles=over.angles or base.angles,
            scale=over.scale or base.scale,
            ui_keys=tuple(dict(base.ui_keys + over.ui_keys).items()),
            components=self._components(base, over),
            scripts=self._scripts(base.scripts, over.scripts) if over.scripts else base.scripts,
            children=self._children(base.children, over.children, depth + 1) if over.children else base.children,
        ).measure()
        if len(merged.tags) > MOST_TAGS:
            self.problems.append(Problem(*over.place, f"an object has a limit of {MOST_TAGS} tags, with its prefab's"))
        if depth + merged.height - 1 > self._limits.hierarchy_depth:
            self._require(too_deep(self._limits), over.place)
        return merged

    def _components(self, base: Entry, over: Entry) -> tuple[tuple[ComponentType, dict[str, Any]], ...]:
        merged, kinds = list(base.components), [kind for kind, _ in base.components]
        unmatched = positions(kinds)
        for kind, values in over.components:
            if waiting := unmatched[kind]:
                index = waiting.popleft()
                merged[index] = kind, merged[index][1] | values
            elif why := kind.conflict(kinds):
                self.problems.append(Problem(*(over.group_place or over.place), f"with its prefab, the object {why}"))
            else:
                merged.append((kind, values))
        return tuple(merged)

    def _scripts(self, below: Sequence[ScriptEntry], above: Sequence[ScriptEntry]) -> tuple[ScriptEntry, ...]:
        merged = list(below)
        unmatched = positions(self._script_file(each.script) for each in below)
        for over in above:
            if waiting := unmatched[self._script_file(over.script)]:
                index = waiting.popleft()
                base = merged[index]
                if self._patching:
                    over = replace(over, params=_with_fallbacks(base, over), beneath=(base, *base.beneath))
                merged[index] = replace(
                    base if over.fsm is None else over,
                    params=base.params | over.params,
                    enabled=base.enabled if over.enabled is None else over.enabled,
                )
            else:
                merged.append(over)
        return tuple(merged)

    def _children(self, below: Sequence[Entry], above: Sequence[Entry], depth: int) -> tuple[Entry, ...]:
        merged, tally = list(below), Tally(self._limits)
        unmatched = positions(child.name for child in below)
        for over in above:
            if over.named and (waiting := unmatched[over.name]):
                index = waiting.popleft()
                child = merged[index] = self.merge(merged[index], over, depth)
            else:
                merged.append(child := self.merge(None, over, depth))
            tally.add(child)
            self._require(tally.excess("with its prefabs, this list"), over.place)
        return tuple(merged)

    def _require(self, excess: str | None, place: Place) -> None:
        if excess:
            raise SceneError([*self.problems, Problem(*place, excess)])


def _with_fallbacks(base: ScriptEntry, patch: ScriptEntry) -> dict[Any, Param]:
    return {
        key: param._replace(beneath=(old, *(old.beneath or ())) if (old := base.params.get(key)) else ())
        for key, param in patch.params.items()
    }


def positions(keys: Iterable[Hashable]) -> dict[Hashable, deque[int]]:
    """Where each key occurs. Namesakes pair up in order: the first with the first, and so on."""
    found: dict[Hashable, deque[int]] = defaultdict(deque)
    for index, key in enumerate(keys):
        found[key].append(index)
    return found
