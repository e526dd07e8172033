"""`get`, `patch` and `save_scene`, in either mode."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from venus._base.journal import Journal
from venus._scene.budget import cost
from venus._scene.components import SCRIPT
from venus._scene.node import Node
from venus._vm.runtime import Options, Runtime
from venus._world.editing import behaviors, data
from venus._world.editing.change import Change, ChangeReader
from venus._world.editing.data import Data
from venus._world.editing.sheet import Sheet
from venus._world.systems import Systems
from venus._yaml.entry import Entry
from venus._yaml.scene import Scene


class Editor:
    def __init__(self, options: Options, systems: Systems, runtime: Runtime, journal: Journal) -> None:
        self._options, self._systems, self._runtime, self._journal = options, systems, runtime, journal
        self._graph = systems.graph
        self._sheet: Sheet | None = None
        self.open(Scene("", (), ()))

    @property
    def has_file(self) -> bool:
        """Whether the world is in edit mode, where scripts are only entries of a file."""
        return self._sheet is not None

    def open(self, scene: Scene) -> None:
        """For a scene that has just been built."""
        if self._options.edit:
            self._sheet = Sheet(self._options, self._systems, scene)

    def save(self, path: Path) -> None:
        if not self._sheet:
            raise RuntimeError('save_scene needs World(mode="edit")')
        self._sheet.save(path)

    def require_own(self, node: Node, done: str) -> None:
        """Refuses what the file could not say about a prefab's child."""
        if self._sheet:
            self._sheet.require_own(node, done)

    def get(self, node: Node) -> Data:
        scripts = self._sheet.scripts(node) if self._sheet else behaviors.describe(self._runtime, node)
        return data.of_node(self._systems, node, scripts)

    def attach(self, node: Node, script: str, params: Mapping[str, Any] | None) -> None:
        """In edit mode. It comes after any that the object has of that file."""
        self.patch(node, {SCRIPT.name: [*self.get(node).get(SCRIPT.name, ()), {"script": script, "params": params}]})

    def patch(self, node: Node, patch: Mapping[str, Any]) -> None:
        graph, runtime, sheet = self._graph, self._runtime, self._sheet
        change = ChangeReader(self._options, node.ui, self.get(node), self._systems.library.script_file).read(patch)
        if sheet:
            sheet.check(node, change)
        else:
            behaviors.check(runtime, node, change)
        graph.require_room(_growth(node, change))

        # Nothing is refused from here on, and no script runs until the object is whole.
        self._journal.warnings(change.warnings)
        if change.retags:
            self._retag(node, sheet.tag_order(node, change.entry.tags) if sheet else change.entry.tags)
        self._set_components(node, change)
        self._set_keys(node, change.entry)
        runtime.ask("patched", node.slot, change.removed)
        toggled = [] if change.entry.active in (None, node.active) else graph.set_active(node, not node.active)
        if sheet:
            sheet.revise(node, change)
        else:
            behaviors.revise(runtime, node, change, toggled)

    def _retag(self, node: Node, tags: Sequence[str]) -> None:
        graph = self._graph
        for tag in node.tags:
            if tag not in tags:
                graph.remove_tag(node, tag)
        for tag in tags:
            graph.add_tag(node, tag)
        node.tags = tuple(tags)

    def _set_components(self, node: Node, change: Change) -> None:
        graph = self._graph
        for name in change.removed:
            graph.remove_component(node, self._options.types[name])
        for kind, values in change.entry.components:
            if kind.name in (node.components or ()):
                for name, value in values.items():
                    graph.set_field(node, kind, name, value)
            else:
                graph.add_component(node, kind, values)

    def _set_keys(self, node: Node, entry: Entry) -> None:
        graph = self._graph
        if entry.named:
            graph.rename(node, entry.name)
        for key, value in entry.ui_keys:
            graph.layout.set(node, key, value)
        node.angles = entry.angles or node.angles
        for column in ("position", "rotation", "scale"):
            if row := getattr(entry, column):
                getattr(graph.store, column)[node.slot] = row
                graph.store.touch(node.slot)


def _growth(node: Node, change: Change) -> int:
    """The most that the host_memory in use can rise by on the way."""
    entry = change.entry
    swaps: list[tuple[object, object]] = [(None, tag) for tag in entry.tags if tag not in node.tags]
    swaps += [(node.name, entry.name)] * entry.named
    for kind, values in entry.components:
        held = node.component(kind.name)
        swaps += [(held.get(name), value) for name, value in (values if held else kind.defaults | values).items()]
    return sum(max(cost([new]) - cost([old]), 0) for old, new in swaps)
