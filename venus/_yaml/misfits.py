"""Finds the components that do not go with what their objects have, once prefabs are merged in."""

from collections.abc import Iterable, Iterator

from venus._base.errors import Problem
from venus._scene.component_type import Lineage
from venus._yaml.entry import Entry


def misfits(entries: Iterable[Entry], above: tuple[Entry, ...] = ()) -> Iterator[Problem]:
    for entry in entries:
        for kind, values in entry.components:
            if kind.placement and (why := kind.placement(values, _lineage(entry, above))):
                yield Problem(*(entry.group_place or entry.place), why)
        if entry.children:
            yield from misfits(entry.children, (entry, *above))


def _lineage(entry: Entry, above: tuple[Entry, ...]) -> Lineage:
    for each in (entry, *above):
        yield each.components
