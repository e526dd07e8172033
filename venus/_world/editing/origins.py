"""Which entry of the file each object came from, and what its prefabs give it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from venus._base.errors import Place
from venus._scene.node import Node
from venus._vm.options import Options
from venus._world.editing.removals import is_removal
from venus._world.editing.values import Table, Value, Word, copied
from venus._yaml.entry import Entry, Use
from venus._yaml.library import Library
from venus._yaml.merge import Merger, positions
from venus._yaml.prefabs import Prefab
from venus._yaml.scene import Scene


@dataclass(frozen=True, slots=True)
class Origin:
    entry: Entry
    """The object as it was loaded."""
    written: Table | None
    """None for a prefab's child that the file does not mention."""
    base: Entry | None
    """What the object would be if its entry overrode nothing."""
    inherited: bool
    """Whether it is a child that a prefab brings."""
    among: Node | None
    """The parent in whose list it is written."""
    index: int
    """Its place in that list."""


@dataclass(frozen=True, slots=True, eq=False)
class Absence:
    """An entry of the file that has `remove: true`."""

    written: Table
    index: int


class Origins(dict[Node, Origin]):
    def __init__(self, options: Options, library: Library, scene: Scene) -> None:
        self.given: dict[Node, list[tuple[str, Node | Absence]]] = {}
        """By parent: the name of each child that a prefab brings, and what became of it."""
        self.idle: dict[Node, list[Absence]] = {}
        """By parent: the removals that found nothing. They stay, for a patch's scene or an absent mod may have it."""
        self._project, self._library = options.project, library
        self._mod = options.project.mod_of(scene.file)
        self._merger = Merger(options.limits, library.script_file)

    def instance(self, name: str, prefab: Prefab, place: Place, base: Entry | None = None) -> Entry:
        """What an entry that only names a prefab comes to."""
        return self._merger.merge(base, Entry(place, prefab=Use(name, place, prefab.root)).measure())

    def duplicate(self, copies: dict[Node, Node]) -> None:
        """Parents first. A prefab's child that is copied without its instance owes the prefab nothing."""
        for node, copy in copies.items():
            if not (origin := self.get(node)) or (origin.inherited and copies.get(node.parent or node) not in self):
                continue
            among = copies.get(origin.among) if origin.among else None
            written = origin.written and copied(origin.written, apart=among is None)
            self[copy] = replace(origin, written=written, among=among)
            # One that has been destroyed has no copy, and stays as absent from this instance as from that.
            given = self.given.get(node, ())
            self.given[copy] = [
                (name, copies.get(each, each) if isinstance(each, Node) else each) for name, each in given
            ]
            self.idle[copy] = self.idle.get(node, [])

    def trace(self, parent: Node, entries: Sequence[Entry], written: Sequence[Value], given: Sequence[Entry]) -> None:
        """For children that have just been built. `given` are those that a prefab brings."""
        unmatched = positions(each.name for each in given)
        places: list[int | None] = [None] * len(given)
        tables = [each for each in written if isinstance(each, Table)]
        for index, item in enumerate(tables):
            name = item.get("name")
            if isinstance(name, Word) and (waiting := unmatched[name.text]):
                places[waiting.popleft()] = index
            elif is_removal(item):
                self.idle.setdefault(parent, []).append(Absence(item, index))
            else:
                places.append(index)
        built = zip(parent.children or (), entries, strict=True)
        for order, place in enumerate(places):
            table = None if place is None else tables[place]
            base = given[order] if order < len(given) else None
            if base and table and is_removal(table):
                self.given.setdefault(parent, []).append((base.name, Absence(table, place or 0)))
                continue
            node, entry = next(built)
            if base:
                self.given.setdefault(parent, []).append((base.name, node))
            if table and isinstance(name := table.get("prefab"), Word):
                prefab = self._library.prefab(self._project.qualify(name.text, self._mod), node.ui)
                base = self.instance(name.text, prefab, entry.place, base)
            self[node] = Origin(entry, table, base, order < len(given), parent, place or 0)
            self.trace(node, entry.children, table.rows("children") if table else (), base.children if base else ())
