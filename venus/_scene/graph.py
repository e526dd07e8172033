"""What exists, where it hangs and whether it is active.

A method that activates, deactivates or dooms objects returns their slots, parents first. Running
their callbacks is the caller's job.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from venus._base.errors import Refusal
from venus._base.limits import Limits
from venus._features.physics.components import TERRAIN
from venus._features.physics.voxels import Cell, Voxels
from venus._features.ui.components import STACK
from venus._scene import space
from venus._scene.budget import Budget
from venus._scene.component_type import ComponentType
from venus._scene.components import AUDIO_SOURCE, CAMERA
from venus._scene.fields import NAME, TAG
from venus._scene.followers import Arranger, Follower, Player
from venus._scene.index import Tree
from venus._scene.node import Node
from venus._scene.store import ACTIVE, ACTIVE_IN_HIERARCHY, DOOMED, UI, Store

MOST_TAGS = 64


class Graph:
    physics: Follower
    """Told only of objects that have a physics component, on themselves or below."""
    layout: Arranger
    """Told only of UI objects."""
    audio: Player
    """Told only of objects that have an audio source."""

    def __init__(self, limits: Limits, types: Mapping[str, ComponentType]) -> None:
        self.store = Store()
        self.trees = (Tree(ui=False), Tree(ui=True))
        """Indexed by a node's `ui`."""
        self.nodes: dict[int, Node] = {}
        """By slot, until teardown."""
        self.watchers: dict[str, set[int]] = {}
        """For each component that a host has queried, the slots where it may have come, gone or changed since."""
        self._limits = limits
        self.types = types
        self._budget = Budget(limits.host_memory)
        self._holders: dict[str, dict[Node, None]] = defaultdict(dict)
        self.next_id = 1
        self._doomed: list[Node] = []

    def create(self, name: str, parent: Node, active: bool = True) -> Node:
        """A new last child of `parent`. Under a doomed parent it is doomed too."""
        NAME.check(name, "a name")
        if len(self.nodes) >= self._limits.objects:
            raise Refusal(f"the world is at its limit of {self._limits.objects:,} objects")
        self._check_depth(parent.depth + 1)
        self._budget.exchange((), (name,))
        node = Node(self.next_id, self.store.claim(), name, parent, parent.ui, active)
        self.next_id += 1
        self.nodes[node.slot] = node
        self._link(node, parent)
        self.store.flags[node.slot] = self._flags(node)
        self.trees[node.ui].names.add(name, node)
        if parent.doomed:
            self.doom(node)
        return node

    def rename(self, node: Node, name: str) -> None:
        NAME.check(name, "a name")
        self._budget.replace(node.name, name)
        if not node.doomed and name != node.name:
            names = self.trees[node.ui].names
            names.remove(node.name, node)
            names.add(name, node)
        node.name = name
        self.store.revise(node.slot)

    def require_room(self, growth: int) -> None:
        """For changes that are to be made all or none: refuses if that many more bytes would not fit."""
        self._budget.require(growth)

    def add_tag(self, node: Node, tag: str) -> None:
        TAG.check(tag, "a tag")
        if tag not in node.tags and not node.doomed:
            if len(node.tags) >= MOST_TAGS:
                raise Refusal(f"the object is at its limit of {MOST_TAGS} tags")
            self._budget.exchange((), (tag,))
            node.tags += (tag,)
            self.trees[node.ui].tags.add(tag, node)
            self.store.revise()

    def remove_tag(self, node: Node, tag: str) -> None:
        if tag in node.tags and not node.doomed:
            self._budget.exchange((tag,), ())
            node.tags = tuple(other for other in node.tags if other != tag)
            self.trees[node.ui].tags.remove(tag, node)
            self.store.revise()

    def add_component(self, node: Node, kind: ComponentType, values: dict[str, Any]) -> None:
        """`values` are already checked; fields that it leaves out get their defaults."""
        if node.components is None:
            node.components = {}
        for name in node.components:
            if why := kind.conflict(self.types[name]):
                raise Refusal(f"{node.path} {why}" + f"; use {kind.lua_class}.Get" * (name == kind.name))
        values = {
            name: value.copy() if type(value) is Voxels else value for name, value in (kind.defaults | values).items()
        }
        self._budget.exchange((), values.values())
        node.components[kind.name] = values
        self._holders[kind.name][node] = None
        self.store.revise(node.slot)
        self._changed(node, kind)
        if kind is AUDIO_SOURCE:
            self.audio.attached(node)

    def remove_component(self, node: Node, kind: ComponentType) -> None:
        if node.components and kind.name in node.components:
            self._budget.exchange(node.components.pop(kind.name).values(), ())
            del self._holders[kind.name][node]
            self.store.revise(node.slot)
            self._changed(node, kind)
            if kind is AUDIO_SOURCE:
                self.audio.stop(node)

    def with_component(self, name: str) -> Iterable[Node]:
        """In the order they got it, until teardown."""
        return self._holders[name].keys()

    def put_last(self, node: Node, name: str) -> None:
        """Among those that have that component."""
        self._holders[name][node] = self._holders[name].pop(node)

    def get_field(self, node: Node, kind: ComponentType, name: str) -> Any:
        if kind.physical:
            self.physics.fetch(node)
        return kind.fields[name].type.export(node.component(kind.name)[name])

    def set_field(self, node: Node, kind: ComponentType, name: str, value: Any) -> None:
        """`value` is already checked."""
        values = node.component(kind.name)
        self._budget.replace(values[name], value)
        if kind.physical:
            self.physics.fetch(node)
        before, values[name] = values[name], value
        if value == before:
            return
        self.note_change(node, kind)
        if kind.physical:
            self.physics.field_changed(node, name)
        elif kind is STACK:
            self.layout.reordered(node)
        elif kind.ui:
            self.layout.redraw(node)
        elif kind is AUDIO_SOURCE:
            self.audio.field_changed(node, name)
        elif kind is CAMERA and name == "primary":
            self.store.revise()

    def note_change(self, node: Node, kind: ComponentType) -> None:
        """For whoever changes a component without `set_field`."""
        if kind.name in self.watchers:
            self.watchers[kind.name].add(node.slot)

    def set_voxel(self, node: Node, at: Cell, solid: bool) -> None:
        voxels: Voxels = node.component(TERRAIN.name)["boxes"]
        if voxels[at] != solid:
            self._budget.spend(voxels.growth(at, solid))
            voxels[at] = solid
            self._changed(node, TERRAIN)

    def is_live(self, node: Node) -> bool:
        """Whether it is active in the hierarchy, and not doomed."""
        return not node.doomed and bool(self.store.flags.item(node.slot) & ACTIVE_IN_HIERARCHY)

    def set_active(self, node: Node, active: bool) -> list[int]:
        if node.doomed:
            return []
        node.active = active
        if node.ui:
            self.layout.toggled(node)
        self._rearranged(node)
        return self._spread_activity(node)

    def set_parent(self, node: Node, parent: Node, keep_world: bool) -> list[int]:
        """Make `node` the last child of `parent`. Under a doomed parent it is doomed too."""
        if node.doomed or node.parent is parent:
            return []
        if node in parent.lineage():
            raise Refusal(f"{node.path} cannot become its own ancestor")
        if parent.depth >= node.depth:
            self._check_depth(parent.depth + node.height())
        if keep_world and node.ui:
            self.layout.rebase(node, parent)
        elif keep_world:
            space.rebase(self.store, node.slot, parent.slot)
        self._unlink(node)
        self._link(node, parent)
        # The layout stamps a UI object, and only if its rectangle changes.
        if not node.ui:
            self.store.touch(node.slot)
        self._rearranged(node)
        return self.doom(node) if parent.doomed else self._spread_activity(node)

    def set_sibling_index(self, node: Node, index: int) -> None:
        """`index` counts from 0 among the siblings that exist, and is clamped."""
        if node.parent and node.parent.children and not node.doomed:
            siblings = [other for other in node.parent.children if not other.doomed and other is not node]
            siblings.insert(min(max(index, 0), len(siblings)), node)
            siblings += (other for other in node.parent.children if other.doomed)
            node.parent.children = dict.fromkeys(siblings)
            self.store.revise(node.slot)
            if node.ui:
                self.layout.reordered(node.parent)

    def doom(self, root: Node) -> list[int]:
        """Take a subtree out of the game. It stays readable until `release`."""
        if root.doomed:
            return []
        self._doomed.append(root)
        self.store.revise(root.slot)
        tree, slots = self.trees[root.ui], []
        for node in root.subtree():
            if not node.doomed:
                node.doomed = True
                self.store.flags[node.slot] |= DOOMED
                self.store.revision[node.slot] = self.store.revision[0]
                tree.names.remove(node.name, node)
                for tag in node.tags:
                    tree.tags.remove(tag, node)
                if node.components and self.store.physical.item(node.slot):
                    self.physics.doomed(node)
                slots.append(node.slot)
        if root.ui:
            self.layout.toggled(root)
        self._toggled(slots)
        return slots

    def doomed(self) -> list[int]:
        """Every slot that awaits teardown, parents first."""
        roots = (root for root in self._doomed if root.parent and not root.parent.doomed)
        return [node.slot for root in roots for node in root.subtree()]

    def release(self, slots: list[int]) -> None:
        """End the objects that `doomed` listed. A child given to one since then waits for the next round."""
        for slot in reversed(slots):
            node = self.nodes.pop(slot)
            self._budget.exchange(node.holdings(), ())
            for name in node.components or ():
                del self._holders[name][node]
            self._unlink(node)
            for child in node.children or ():
                self._link(child, self.trees[node.ui].top)
            if node.ui:
                self.layout.released(node)
            node.slot, node.parent, node.children, node.components = 0, None, None, None
        self.store.release(slots)
        self._doomed = [root for root in self._doomed if root.slot]

    def _changed(self, node: Node, kind: ComponentType) -> None:
        self.note_change(node, kind)
        if kind.physical:
            self.store.physical[node.slot] = True
            self._rearranged(node)
        elif kind.ui:
            self.layout.component_changed(node, kind)

    def _rearranged(self, node: Node) -> None:
        if self.store.physical.item(node.slot):
            for each in node.lineage():
                self.store.physical[each.slot] = True
            self.physics.changed(node)

    def _toggled(self, slots: list[int]) -> None:
        for watcher in self.watchers.values():
            watcher.update(slots)
        if sources := self._holders[AUDIO_SOURCE.name]:
            for slot in slots:
                if (node := self.nodes[slot]) in sources:
                    self.audio.toggled(node)

    def _check_depth(self, depth: int) -> None:
        if depth > self._limits.hierarchy_depth:
            raise Refusal(f"objects would nest past the hierarchy depth limit of {self._limits.hierarchy_depth}")

    def _link(self, node: Node, parent: Node) -> None:
        if parent.children is None:
            parent.children = {}
        parent.children[node] = None
        node.parent = parent
        self.store.parent[node.slot] = parent.slot
        self.store.revise(node.slot)
        if node.ui:
            self.layout.linked(node)

    def _unlink(self, node: Node) -> None:
        if node.parent and node.parent.children:
            del node.parent.children[node]
            self.store.revise(node.parent.slot)
            if node.ui:
                self.layout.unlinked(node)

    def _flags(self, node: Node) -> int:
        flags = UI if node.ui else 0
        if node.active:
            above = node.parent.slot if node.parent else 0
            flags |= ACTIVE | (self.store.flags.item(above) & ACTIVE_IN_HIERARCHY if above else ACTIVE_IN_HIERARCHY)
        return flags

    def _spread_activity(self, root: Node) -> list[int]:
        flags, changed, pending = self.store.flags, [], [root]
        while pending:
            node = pending.pop()
            if node.doomed:
                continue
            before, flags[node.slot] = flags.item(node.slot), self._flags(node)
            if (before ^ flags.item(node.slot)) & ACTIVE_IN_HIERARCHY:
                changed.append(node.slot)
                pending += reversed(node.children or {})
        self._toggled(changed)
        if (cameras := self._holders[CAMERA.name]) and any(self.nodes[slot] in cameras for slot in changed):
            self.store.revise()
        return changed
