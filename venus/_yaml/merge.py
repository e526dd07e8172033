"""Lays a written entry over a prefab's object. Neither is changed."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from typing import Any, TypeVar

from msgspec.structs import replace

from venus._base.errors import Place, Problem, Refusal, SceneError
from venus._base.limits import Limits
from venus._base.wording import quote
from venus._scene.component_type import ComponentType
from venus._scene.graph import MOST_TAGS
from venus._yaml.entry import AS_CREATED, Entry, Layers, Param, Removal, ScriptEntry, Tally, too_deep

# Each change of an object's prefab goes through all its layers again.
_MOST_VARIANTS = 100
_Item = TypeVar("_Item")


class Merger:
    """Mistakes that only merging shows go to `problems`. Passing a limit raises SceneError at once."""

    def __init__(self, limits: Limits, script_file: Callable[[str], Hashable]) -> None:
        """`script_file` tells which file a name means."""
        self.problems: list[Problem] = []
        self.warnings: list[Problem] = []
        self.overflowed = False
        """Whether it has raised for a total, such as the number of objects."""
        self.script_key = cache(lambda name: (script_file(name),))
        """Never equal to the name of a child."""
        self._limits = limits
        # With what each result was made from, so that those ids are not reused.
        self._done: dict[tuple[int, int, int], tuple[Entry, Entry | None, Entry]] = {}

    def expand(self, entries: Iterable[Entry], tally: Tally, subject: str) -> tuple[Entry, ...]:
        """Root objects with their prefabs merged in."""
        expanded = []
        for entry in entries:
            if entry.remove:
                self.missing(entry)
                continue
            expanded.append(entry if entry.complete else self.merge(None, entry))
            tally.add(expanded[-1])
            if not entry.complete:
                self._require_room(tally, subject, entry.place)
        return tuple(expanded)

    def merge(self, base: Entry | None, over: Entry, depth: int = 1) -> Entry:
        """`base` is complete, and so is the result."""
        if base is None and over.complete:
            return over
        key = (id(base), id(over), depth)
        if key not in self._done:
            layers = Layers.of(base) if base else None
            if layers and layers.variants == _MOST_VARIANTS and not over.is_patch:
                raise self._fatal(over.place, f"variants change this object past the limit of {_MOST_VARIANTS} times")
            beneath = base or Entry(over.place)
            if prefab := over.new_prefab(layers):
                # It takes the place of any prefab that `base` had, beneath all that was written over that.
                beneath, told = prefab, len(self.warnings)
                for layer in layers.entries() if layers else ():
                    beneath = self._apply(beneath, layer, depth)
                del self.warnings[told:]
            merged = self._apply(beneath, over, depth)
            merged.layers = over.on(layers)
            merged.owner = base.owner if base else merged.owner or over.owner
            self._done[key] = merged, base, over
        return self._done[key][0]

    def own_keys(self, base: Entry, over: Entry) -> Entry:
        """Merges all but scripts and children, which stay those of `base`. The result is not yet measured."""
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
            components=base.components,
            scripts=base.scripts,
            children=base.children,
            owner=base.owner,
            removed=base.removed,
        )
        if over.components:
            self._merge_components(merged, over)
        if len(merged.tags) > MOST_TAGS:
            self.problems.append(Problem(*over.place, f"an object has a limit of {MOST_TAGS} tags, with its prefab's"))
        return merged

    def missing(self, item: Entry | ScriptEntry) -> None:
        """Warns of a removal that finds nothing."""
        if isinstance(item, Entry):
            self._nothing_to_remove(item.place, f"object {quote(item.name)}")
        else:
            self._nothing_to_remove((item.file, item.line, 1), f"script {quote(item.script)}")

    def require_depth(self, depth: int, place: Place) -> None:
        if depth > self._limits.hierarchy_depth:
            raise self._fatal(place, too_deep(self._limits))

    def _apply(self, base: Entry, over: Entry, depth: int) -> Entry:
        self.require_depth(depth, over.place)
        merged = self.own_keys(base, over)
        if over.scripts:
            self._merge_scripts(merged, over)
        if over.children:
            self._merge_children(merged, over, depth + 1)
        self.require_depth(depth + merged.measure().height - 1, over.place)
        return merged

    def _merge_components(self, entry: Entry, over: Entry) -> None:
        merged: list[tuple[ComponentType, dict[str, Any]] | None] = list(entry.components)
        unmatched, new = positions(kind for kind, _ in entry.components), []
        for kind, values in over.components:
            index = waiting.popleft() if (waiting := unmatched[kind]) else None
            if isinstance(values, Removal):
                if index is not None:
                    merged[index] = None
                    entry.removed |= {kind}
                elif kind not in entry.removed:
                    self._nothing_to_remove(values.place, kind.name)
            elif index is None:
                new.append((kind, values))
            else:
                base = entry.components[index][1]
                # Whoever writes a text wants to see it.
                cleared = {key: "" for key, text in kind.message_keys.items() if text in values and base.get(key)}
                merged[index] = kind, base | cleared | values
                self._check_together(kind, base, values, over)
        # Only now, since a removal further down the list may make room.
        kept = _present(merged)
        for kind, values in new:
            if why := kind.conflict([other for other, _ in kept]):
                self.problems.append(Problem(*(over.group_place or over.place), f"with its prefab, the object {why}"))
            else:
                kept += ((kind, values),)
        entry.components = kept

    def _check_together(self, kind: ComponentType, base: dict[str, Any], given: dict[str, Any], over: Entry) -> None:
        """Each has been checked by itself, as its file was read."""
        if kind.lint:
            told = {*kind.lint(base), *kind.lint(given)}
            found = (each[1] for each in kind.lint(base | given) if each not in told)
            self.warnings += [Problem(*over.place, f"warning: with its prefab, it has {each}") for each in found]
        if kind.validate:
            try:
                kind.validate(given, base)
            except Refusal as refusal:
                self.problems.append(Problem(*(over.group_place or over.place), f"with its prefab, {refusal}"))

    def _merge_scripts(self, entry: Entry, over: Entry) -> None:
        merged: list[ScriptEntry | None] = list(entry.scripts)
        unmatched, removed = positions(self.script_key(each.script) for each in entry.scripts), set()
        for script in over.scripts:
            if waiting := unmatched[key := self.script_key(script.script)]:
                index = waiting.popleft()
                merged[index] = None if script.remove else merge_script(entry.scripts[index], script, over.is_patch)
                removed.update([key] * script.remove)
            elif not script.remove:
                merged.append(script)
            elif key not in entry.removed:
                self.missing(script)
        entry.scripts, entry.removed = _present(merged), entry.removed | removed if removed else entry.removed

    def _merge_children(self, entry: Entry, over: Entry, depth: int) -> None:
        merged: list[Entry | None] = list(entry.children)
        unmatched, removed, tally = positions(child.name for child in entry.children), set(), Tally(self._limits)
        for written in over.children:
            index = waiting.popleft() if written.named and (waiting := unmatched[written.name]) else None
            if written.remove:
                if index is not None:
                    merged[index] = None
                    removed.add(written.name)
                elif written.name not in entry.removed:
                    self.missing(written)
                continue
            if index is not None:
                child = merged[index] = self.merge(entry.children[index], written, depth)
            else:
                child = self.merge(None, written, depth)
                merged.append(replace(child, owner=AS_CREATED) if entry.owner > 0 and not child.owner else child)
            tally.add(child)
            self._require_room(tally, "with its prefabs, this list", written.place)
        entry.children, entry.removed = _present(merged), entry.removed | removed if removed else entry.removed

    def _nothing_to_remove(self, place: Place, what: str) -> None:
        self.warnings.append(Problem(*place, f"warning: there is no {what} here to remove"))

    def _require_room(self, tally: Tally, subject: str, place: Place) -> None:
        if excess := tally.excess(subject):
            self.overflowed = True
            raise self._fatal(place, excess)

    def _fatal(self, place: Place, message: str) -> SceneError:
        return SceneError([*self.problems, Problem(*place, message)])


def merge_script(base: ScriptEntry, over: ScriptEntry, is_patch: bool) -> ScriptEntry:
    if is_patch:
        over = replace(over, params=_with_fallbacks(base, over), beneath=(base, *base.beneath))
    return replace(
        base if over.fsm is None else over,
        params=base.params | over.params,
        enabled=base.enabled if over.enabled is None else over.enabled,
    )


def _with_fallbacks(base: ScriptEntry, patch: ScriptEntry) -> dict[Any, Param]:
    return {
        key: replace(param, beneath=(old, *(old.beneath or ())) if (old := base.params.get(key)) else ())
        for key, param in patch.params.items()
    }


def _present(items: Sequence[_Item | None]) -> tuple[_Item, ...]:
    return tuple(filter(None, items))


def positions(keys: Iterable[Hashable]) -> dict[Hashable, deque[int]]:
    """Where each key occurs. Namesakes pair up in order: the first with the first, and so on."""
    found: dict[Hashable, deque[int]] = defaultdict(deque)
    for index, key in enumerate(keys):
        found[key].append(index)
    return found
