"""Which entry of the file each object came from, and what its prefabs give it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from venus._scene.node import Node
from venus._vm.options import Options
from venus._world.editing.values import Table, Value, Word
from venus._yaml.entry import Entry, Use
from venus._yaml.library import Library
from venus._yaml.merge import Merger, positions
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


class Origins(dict[Node, Origin]):
    def __init__(self, options: Options, library: Library, scene: Scene) -> None:
        self._project, self._library = options.project, library
        self._mod = options.project.mod_of(scene.file)
        self._merger = Merger(options.limits, library.script_file)

    def trace(
        self, nodes: Iterable[Node], entries: Sequence[Entry], written: Sequence[Value], given: Sequence[Entry]
    ) -> None:
        """For siblings that have just been built. `given` are those that a prefab brings."""
        unmatched = positions(each.name for each in given)
        places: list[int | None] = [None] * len(given)
        tables = [each for each in written if isinstance(each, Table)]
        for index, item in enumerate(tables):
            name = item.get("name")
            if isinstance(name, Word) and (waiting := unmatched[name.text]):
                places[waiting.popleft()] = index
            else:
                places.append(index)
        for order, (node, entry, place) in enumerate(zip(nodes, entries, places, strict=True)):
            table = None if place is None else tables[place]
            base = given[order] if order < len(given) else None
            if table and isinstance(name := table.get("prefab"), Word):
                prefab = self._library.prefab(self._project.qualify(name.text, self._mod), node.ui)
                base = self._merger.merge(
                    base, Entry(entry.place, prefab=Use(name.text, entry.place, prefab.root)).measure()
                )
            self[node] = Origin(entry, table, base, order < len(given), node.parent, place or 0)
            below = table.rows("children") if table else ()
            self.trace(node.children or (), entry.children, below, base.children if base else ())
