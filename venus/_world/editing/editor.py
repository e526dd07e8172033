"""`get` and `patch` in either mode, and all that changes or saves the scene of an edit world."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from venus._base.errors import Refusal
from venus._features.feature import Context
from venus._scene.budget import cost
from venus._scene.node import Node
from venus._scene.script_component import SCRIPT
from venus._world.editing import behaviors, copies, data, reverts
from venus._world.editing.change import Change, ChangeReader
from venus._world.editing.data import Data
from venus._world.editing.edits import Bench, retag
from venus._world.editing.history import History
from venus._world.editing.previews import Previews
from venus._world.editing.sheet import Sheet
from venus._yaml.entry import Entry
from venus._yaml.scene import Scene


class Editor:
    history: History
    previews: Previews
    """Only an edit world has these two."""

    def __init__(self, context: Context) -> None:
        self._context, self._options = context, context.options
        self._graph, self._runtime, self._journal = context.graph, context.runtime, context.journal
        self._sheet: Sheet | None = None
        self.open(Scene("", (), ()))

    @property
    def has_file(self) -> bool:
        """Whether the world is in edit mode, where scripts are only entries of a file."""
        return self._sheet is not None

    def open(self, scene: Scene) -> None:
        """For a scene that has just been built."""
        if self._options.edit:
            self._sheet = Sheet(self._context, scene)
            self.previews = Previews(bench := Bench(self._graph, self._runtime, self._sheet))
            self.history = History(bench, self.previews.changed)

    def save(self, path: Path) -> None:
        if not self._sheet:
            raise RuntimeError('save_scene needs World(mode="edit")')
        self._sheet.save(path)
        self.history.mark_saved()

    def revising(self, node: Node) -> AbstractContextManager[None]:
        """Surrounds a change to an object's own values."""
        return self.history.revising(node) if self._sheet else nullcontext()

    def created(self, node: Node) -> None:
        if self._sheet:
            self.history.created(node)

    def destroy(self, node: Node) -> None:
        if self._sheet:
            self.history.destroy(node)
        else:
            self._runtime.refresh(self._graph.doom(node))

    def set_parent(self, node: Node, parent: Node) -> None:
        if parent is not node.parent:
            self.require_own(node, "given another parent")
        with self._moving(node):
            self._runtime.refresh(self._graph.set_parent(node, parent, True))

    def set_sibling_index(self, node: Node, index: int) -> None:
        self.require_own(node, "moved among its siblings")
        first = self._sheet.inherited_below(node.parent) if self._sheet and node.parent else 0
        with self._moving(node):
            self._graph.set_sibling_index(node, max(index, first))

    def duplicate(self, node: Node) -> Node:
        return copies.duplicate(self.history, node)

    def place(self, prefab: str, parent: Node | None) -> Node:
        return copies.place(self.history, prefab, parent)

    def revert(self, node: Node, keys: Sequence[reverts.Key]) -> None:
        sheet = self.history.bench.sheet
        given = sheet.overrides(node)
        with self.revising(node):
            for key in keys:
                if key not in given:
                    raise Refusal(f"{node.path} has no override {key!r}")
                self.patch(node, reverts.patch_for(self.get(node), key, given[key]))
                sheet.reverted(node, key)

    def _moving(self, node: Node) -> AbstractContextManager[None]:
        return self.history.moving(node) if self._sheet else nullcontext()

    def require_own(self, node: Node, done: str) -> None:
        """Refuses what the file could not say about a prefab's child."""
        if self._sheet:
            self._sheet.require_own(node, done)

    def get(self, node: Node) -> Data:
        scripts = self._sheet.scripts(node) if self._sheet else behaviors.describe(self._runtime, node)
        return data.of_node(self._graph, node, scripts, bool(self._sheet and self._sheet.is_prefab))

    def attach(self, node: Node, script: str, params: Mapping[str, Any] | None) -> None:
        """In edit mode. It comes after any that the object has of that file."""
        self.patch(node, {SCRIPT.name: [*self.get(node).get(SCRIPT.name, ()), {"script": script, "params": params}]})

    def patch(self, node: Node, patch: Mapping[str, Any]) -> None:
        graph, runtime, sheet = self._graph, self._runtime, self._sheet
        change = ChangeReader(self._options, node.ui, self.get(node), self._context.library.script_file).read(patch)
        if change.destroys:
            self.destroy(node)
            return
        if sheet:
            sheet.check(node, change)
        else:
            behaviors.check(runtime, node, change)
        graph.budget.require(_growth(node, change), node.owner)
        with self.revising(node):
            self._apply(node, change)

    def _apply(self, node: Node, change: Change) -> None:
        """Nothing is refused here, and no script runs until the object is whole."""
        graph, runtime, sheet = self._graph, self._runtime, self._sheet
        self._journal.warnings(change.warnings)
        if change.retags:
            retag(graph, node, sheet.tag_order(node, change.entry.tags) if sheet else change.entry.tags)
        self._set_components(node, change)
        self._set_keys(node, change.entry)
        self._journal.warnings(graph.resolve_links())
        runtime.ask("patching.patched", node.slot)
        toggled = [] if change.entry.active in (None, node.active) else graph.set_active(node, not node.active)
        if sheet:
            sheet.revise(node, change)
        else:
            behaviors.revise(runtime, node, change, toggled)

    def _set_components(self, node: Node, change: Change) -> None:
        graph = self._graph
        # All are found first, since a removal moves the later ones up.
        removed = [node.all_of(kind)[place] for kind, place in change.removed]
        targets = zip(change.entry.components, change.targets, strict=True)
        edits = [(kind, values, node.all_of(kind)[place : place + 1]) for (kind, values), place in targets]
        for component in removed:
            graph.remove_component(component)
        for kind, values, held in edits:
            if held:
                for name in sorted(values, key=kind.dependent.__contains__):
                    graph.set_field(held[0], name, values[name])
            else:
                graph.add_component(node, kind, values)

    def _set_keys(self, node: Node, entry: Entry) -> None:
        graph = self._graph
        if entry.named:
            graph.rename(node, entry.name)
        for key, value in entry.ui_keys:
            graph.set_key(node, key, value)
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
    for (kind, values), place in zip(entry.components, change.targets, strict=True):
        held: Mapping[str, Any] = next(iter(node.all_of(kind)[place:]), {})
        swaps += [(held.get(name), value) for name, value in (values if held else kind.defaults | values).items()]
    return sum(max(cost([new]) - cost([old]), 0) for old, new in swaps)
