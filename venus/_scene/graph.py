"""The scene graph: what exists, where it hangs and whether it is active.

A method that activates, deactivates or dooms objects returns their slots, parents first. Running
their callbacks is the caller's job.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from pyglm import glm

from venus._base.errors import Problem, Refusal
from venus._base.files import MB
from venus._base.limits import Limits
from venus._scene import space
from venus._scene.budget import Budget, cost, text_cost
from venus._scene.component_store import ComponentStore
from venus._scene.component_type import ComponentType
from venus._scene.fields import NAME, TAG, Field, Link, ObjectReference, Unresolved
from venus._scene.index import Tree
from venus._scene.node import Node
from venus._scene.siblings import Siblings
from venus._scene.store import ACTIVE, ACTIVE_IN_HIERARCHY, DOOMED, UI, Store
from venus._scene.undecided import Undecided

MOST_TAGS = 64


class Graph(ComponentStore):
    def __init__(self, limits: Limits, types: Mapping[str, ComponentType], marks: Iterable[str], accounts: int) -> None:
        self.asker: Callable[[], int] = int
        """Gives the account that a change is on."""
        self._has_mods = accounts > 1

        def budget(limit: float, refusal: str) -> Budget:
            return Budget(limit, refusal, accounts, lambda: self.asker())

        full = f"names, tags and fields are at the host_memory limit of {limits.host_memory:g} MB"
        super().__init__(Store(marks), budget(limits.host_memory * MB, full), types)
        self.population = budget(limits.objects, f"the world is at its limit of {limits.objects:,} objects")
        self.trees = (Tree(ui=False), Tree(ui=True))
        """Indexed by a node's `ui`."""
        self.nodes: dict[int, Node] = {}
        """By slot, until teardown."""
        self.moves_reported = self.store.advance()
        """The stamp from which a move is still due its `OnTransformChanged`."""
        self.undecided = Undecided()
        self.remote: set[Node] = set()
        """Those that another machine simulates. Change it with `set_remote`."""
        self.motion_of: Callable[[Node], tuple[glm.dvec3, glm.dvec3]] | None = None
        """Gives how one of those seems to move: in metres a second, and in degrees a second about each axis."""
        self.foreign: set[Node] = set()
        """Those that are another player's."""
        self.spares: Callable[[Node], bool] | None = None
        """Gives whether an object is to outlive a call of `destroy`."""
        self.next_id = 1
        self._limits = limits
        self._doomed: list[Node] = []

    @contextmanager
    def on_account(self, account: int) -> Iterator[None]:
        """For memory that is an account's, whoever happens to be the first to need it."""
        asker, self.asker = self.asker, lambda: account
        try:
            yield
        finally:
            self.asker = asker

    def create(self, name: str, parent: Node, active: bool = True) -> Node:
        """A new last child of `parent`. Under a doomed parent it is doomed too."""
        if len(name) > NAME.longest:
            NAME.check(name, "a name")
        if parent.slot:
            self._check_depth(parent.depth + 1)
        owner = self.asker() if self._has_mods else 0
        self.population.spend(1, owner)
        try:
            self.budget.spend(text_cost(name), owner)
        except Refusal:
            self.population.spend(-1, owner)
            raise
        slot = self.store.claim()
        node = self.nodes[slot] = Node(self.next_id, slot, name, parent, parent.ui, active)
        self.next_id += 1
        if owner:
            node.owner = self.store.owner[slot] = owner
        self._link(node, parent)
        self.store.flags[slot] = self._flags(node)
        self.trees[node.ui].names.add(name, node)
        if parent.doomed:
            self.doom(node)
        return node

    def revive(self, node: Node, parent: Node) -> None:
        """For an undo: one that has been released is made again, blank but for its id, its name and its owner."""
        self.population.spend(1, owner := node.owner)
        self.budget.spend(text_cost(node.name), owner)
        Node.__init__(node, node.id, self.store.claim(), node.name, parent, node.ui, True)
        self.nodes[node.slot] = node
        node.owner = self.store.owner[node.slot] = owner
        self._link(node, parent)
        self.store.flags[node.slot] = self._flags(node)
        self.trees[node.ui].names.add(node.name, node)

    def set_owner(self, node: Node, owner: int) -> None:
        self.population.move(1, node.owner, owner)
        self.budget.move(cost(node.holdings()), node.owner, owner)
        node.owner = self.store.owner[node.slot] = owner

    def rename(self, node: Node, name: str) -> None:
        NAME.check(name, "a name")
        self.budget.exchange((node.name,), (name,), node.owner)
        if not node.doomed and name != node.name:
            names = self.trees[node.ui].names
            names.remove(node.name, node)
            names.add(name, node)
        node.name = name
        self.store.revise(node.slot)

    def add_tag(self, node: Node, tag: str) -> None:
        TAG.check(tag, "a tag")
        if tag not in node.tags and not node.doomed:
            if len(node.tags) >= MOST_TAGS:
                raise Refusal(f"the object is at its limit of {MOST_TAGS} tags")
            self.budget.exchange((), (tag,), node.owner)
            node.tags += (tag,)
            self.trees[node.ui].tags.add(tag, node)
            self.store.revise(node.slot)

    def remove_tag(self, node: Node, tag: str) -> None:
        if tag in node.tags and not node.doomed:
            self.budget.exchange((tag,), (), node.owner)
            node.tags = tuple(other for other in node.tags if other != tag)
            self.trees[node.ui].tags.remove(tag, node)
            self.store.revise(node.slot)

    def set_key(self, node: Node, key: str, value: Any) -> None:
        """Of a UI object. `value` is already checked."""
        if value != (old := node.keys[key]):
            if not node.keys.columns.places[key][1].width:
                self.budget.exchange((old,), (value,), node.owner)
            node.keys.put(key, value)
            for observer in self.trees[True].observers:
                observer.key_changed(node, key)

    def built(self, ui: bool) -> None:
        """Says that new objects are in place, so that a script's first change to one is a move."""
        for observer in self.trees[ui].observers:
            observer.built()

    def roots(self) -> list[Node]:
        """The 3D tree's and then the UI's, doomed ones too."""
        return [root for tree in self.trees for root in tree.top.children or ()]

    def follow(self, start: Node, path: str) -> Node | None:
        """Below the object first, then as `Find` would in its own tree, then in the other."""
        own, other = self.trees[start.ui], self.trees[not start.ui]
        return own.find_below(start, path) or own.find(path) or other.find(path)

    def follow_link(self, start: Node, field: Field, path: str) -> Node | None:
        """As a load does for that field."""
        near = self.trees[start.ui].find_around(start, path) if _is_partner(field) else None
        return near or self.follow(start, path)

    def resolve_links(self) -> list[Problem]:
        """Gives each new reference its object. Gives a warning for each path that leads nowhere."""
        warnings: list[Problem] = []

        def resolve(start: Node, field: Field, link: Link) -> Link:
            if not isinstance(link, Unresolved):
                return link
            if link.slot is not None:
                return Link(link.path, self.nodes.get(link.slot))
            found = Link(link.path, self.follow_link(start, field, link.path))
            if (objection := found.objection(start) if _is_partner(field) else None) or not found.node:
                warnings.append(link.warning(field.name, objection))
                return Link(link.path, None)
            return found

        for component in [each for each in self.unresolved if each.row]:
            for field in component.kind.links:
                value = field.type.map(component[field.name], partial(resolve, component.node, field))
                self.set_field(component, field.name, value)
        self.unresolved.clear()
        return warnings

    def saved_nodes(self, slots: Iterable[int]) -> list[Node]:
        """The objects that a save names."""
        try:
            return [self.nodes[slot] for slot in slots]
        except KeyError:
            raise Refusal("it is damaged: it refers to an object that it does not have") from None

    def is_live(self, node: Node) -> bool:
        """Whether it is active in the hierarchy, and not doomed."""
        return not node.doomed and bool(self.store.flags.item(node.slot) & ACTIVE_IN_HIERARCHY)

    def set_active(self, node: Node, active: bool) -> list[int]:
        if node.doomed:
            return []
        node.active = active
        for observer in self.trees[node.ui].observers:
            observer.switched(node)
        return self._spread_activity(node)

    def set_hidden(self, wanted: Mapping[Node, bool]) -> list[int]:
        """All at once, so that no object comes on only to go off again."""
        changed = [node for node, hidden in wanted.items() if hidden != node.hidden and not node.doomed]
        changed.sort(key=lambda node: (node.depth, node.id))
        for node in changed:
            node.hidden = wanted[node]
            for observer in self.trees[node.ui].observers:
                observer.switched(node)
        return [slot for node in changed for slot in self._spread_activity(node)]

    def set_parent(self, node: Node, parent: Node, keep_world: bool) -> list[int]:
        """Make `node` the last child of `parent`. Under a doomed parent it is doomed too."""
        if node.doomed or node.parent is parent:
            return []
        if node in parent.lineage():
            raise Refusal(f"{node.path} cannot become its own ancestor")
        if parent.depth >= node.depth:
            self._check_depth(parent.depth + node.height())
        if keep_world and node.ui:
            for observer in self.trees[True].observers:
                observer.keep_in_place(node, parent)
        elif keep_world:
            space.rebase(self.store, node.slot, parent.slot)
        self._unlink(node)
        self._link(node, parent)
        # The layout stamps a UI object, and only if its rectangle changes.
        if not node.ui:
            self.store.touch(node.slot)
        return self.doom(node) if parent.doomed else self._spread_activity(node)

    def set_sibling_index(self, node: Node, index: int) -> None:
        """`index` counts from 0 among the siblings that exist, and is clamped."""
        if node.parent and node.parent.children and not node.doomed:
            if not isinstance(node.parent.children, Siblings):
                node.parent.children = Siblings(node.parent.children)
            node.parent.children.move(node, index)
            self.store.revise(node.slot)
            for observer in self.trees[node.ui].observers:
                observer.reordered(node.parent)

    def set_remote(self, node: Node, remote: bool) -> None:
        if remote != (node in self.remote):
            (self.remote.add if remote else self.remote.remove)(node)
            for component in node.components:
                self.observers[component.kind].handed_over(component)

    def destroy(self, root: Node) -> list[int]:
        """As `doom`, for a script or the host."""
        return [] if self.spares and self.spares(root) else self.doom(root)

    def doom(self, root: Node) -> list[int]:
        """Take a subtree out of the game. It stays readable until `release`."""
        if root.doomed:
            return []
        self._doomed.append(root)
        if root.parent and isinstance(root.parent.children, Siblings):
            root.parent.children.doom(root)
        tree, store, latest = self.trees[root.ui], self.store, self.store.revise(root.slot)
        nodes = [node for node in root.subtree() if not node.doomed] if root.children else [root]
        for node in nodes:
            node.doomed = True
            store.flags[node.slot], store.revision[node.slot] = store.flags.item(node.slot) | DOOMED, latest
            tree.names.remove(node.name, node)
            for tag in node.tags:
                tree.tags.remove(tag, node)
        for observer in tree.observers:
            observer.doomed(nodes)
        self._toggled(nodes)
        return [node.slot for node in nodes]

    def doomed(self) -> list[int]:
        """Every slot that awaits teardown, parents first."""
        roots = (root for root in self._doomed if root.parent and not root.parent.doomed)
        return [node.slot for root in roots for node in (root.subtree() if root.children else (root,))]

    def release(self, slots: list[int]) -> None:
        """End the objects that `doomed` listed. A child given to one since then waits for the next round."""
        for slot in reversed(slots):
            node = self.nodes.pop(slot)
            self.budget.spend(-cost(node.own_holdings()), node.owner)
            self.population.spend(-1, node.owner)
            self._end_components(node)
            self._unlink(node)
            for child in node.children or ():
                self._link(child, self.trees[node.ui].top)
            for observer in self.trees[node.ui].observers:
                observer.released(node)
            node.slot, node.parent, node.children = 0, None, None
        self.store.release(slots)
        self._doomed = [root for root in self._doomed if root.slot]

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
        for observer in self.trees[node.ui].observers:
            observer.linked(node)

    def _unlink(self, node: Node) -> None:
        if node.parent and node.parent.children:
            del node.parent.children[node]
            self.store.revise(node.parent.slot)
            for observer in self.trees[node.ui].observers:
                observer.unlinked(node)

    def _flags(self, node: Node) -> int:
        flags = (UI if node.ui else 0) | (ACTIVE if node.active else 0)
        if node.active and not node.hidden:
            above = node.parent.slot if node.parent else 0
            flags |= self.store.flags.item(above) & ACTIVE_IN_HIERARCHY if above else ACTIVE_IN_HIERARCHY
        return flags

    def _spread_activity(self, root: Node) -> list[int]:
        flags, changed, pending = self.store.flags, [], [root]
        while pending:
            node = pending.pop()
            if node.doomed:
                continue
            before, flags[node.slot] = flags.item(node.slot), self._flags(node)
            if (before ^ flags.item(node.slot)) & ACTIVE_IN_HIERARCHY:
                changed.append(node)
                pending += reversed(node.children or {})
        self._toggled(changed)
        return [node.slot for node in changed]


def _is_partner(field: Field) -> bool:
    return isinstance(field.type.leaf, ObjectReference) and field.type.leaf.is_partner
