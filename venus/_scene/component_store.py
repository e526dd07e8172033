"""The components of a graph's objects, and the one way to change them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from venus._base.errors import Refusal
from venus._scene.budget import Budget, cost
from venus._scene.columns import Columns, Component
from venus._scene.component_type import ComponentType
from venus._scene.node import Node
from venus._scene.observers import ComponentObserver
from venus._scene.store import Store


class ComponentStore:
    """The base of `Graph`. It tells the feature that declared a type of all that happens to its components."""

    def __init__(self, store: Store, budget: Budget, types: Mapping[str, ComponentType]) -> None:
        self.store, self.types = store, types
        self.budget = budget
        self.observers: dict[ComponentType, ComponentObserver] = defaultdict(ComponentObserver)
        self.watchers: dict[ComponentType, set[int]] = {}
        """For each type that a host has queried, the slots where one may have come, gone or changed with no stamp."""
        self._columns: dict[ComponentType, Columns] = {}
        self._holders: dict[ComponentType, dict[Node, None]] = defaultdict(dict)
        self._unresolved: dict[Component, None] = {}

    def columns(self, kind: ComponentType) -> Columns:
        if kind not in self._columns:
            self._columns[kind] = Columns(kind)
        return self._columns[kind]

    def add_component(self, node: Node, kind: ComponentType, values: dict[str, Any]) -> Component:
        """`values` are already checked; fields that it leaves out get their defaults."""
        if node.components and (why := kind.conflict([each.kind for each in node.components])):
            has_one = not kind.repeatable and node.component(kind) is not None
            raise Refusal(f"{node.path} {why}" + f"; use {kind.lua_class}.Get" * has_one)
        columns = self.columns(kind)
        component = columns.add(node, values)
        try:
            self.budget.spend(cost(component.holdings()))
        except Refusal:
            columns.remove(component)
            raise
        node.components += (component,)
        self._holders[kind][node] = None
        if kind.links:
            self._unresolved[component] = None
        self._revise(component)
        self.observers[kind].attached(component)
        return component

    def remove_component(self, component: Component) -> None:
        node, kind = component.node, component.kind
        self.budget.spend(-cost(component.holdings()))
        node.components = tuple([each for each in node.components if each is not component])
        if not (kind.repeatable and node.component(kind)):
            del self._holders[kind][node]
        component.columns.remove(component)
        self._revise(component)
        self.observers[kind].removed(component)

    def with_component(self, kind: ComponentType) -> Iterable[Node]:
        """In the order they got it, until teardown."""
        return self._holders[kind].keys()

    def put_last(self, node: Node, kind: ComponentType) -> None:
        """Among those that have that component."""
        self._holders[kind][node] = self._holders[kind].pop(node)

    def get_field(self, component: Component, name: str) -> Any:
        field = component.kind.fields[name]
        if field.fetched:
            self.observers[component.kind].fetch(component)
        return field.type.export(component[name])

    def get_fields(self, component: Component) -> dict[str, Any]:
        """All of them, as they are stored."""
        if component.kind.fetched:
            self.observers[component.kind].fetch(component)
        return component.snapshot()

    def set_field(self, component: Component, name: str, value: Any) -> None:
        """`value` is already checked."""
        kind = component.kind
        if kind.fetched:
            self.observers[kind].fetch(component)
        before = component[name]
        if value == before:
            return
        if not kind.fields[name].type.width:
            self.budget.exchange((before,), (value,))
        component.put(name, value)
        if kind.links:
            self._unresolved[component] = None
        self.touch_field(component, name)

    def touch_field(self, component: Component, name: str) -> None:
        """For a value that has been edited in place."""
        component.columns.stamp(component, self.store.epoch)
        self.observers[component.kind].changed(component, name)

    def _revise(self, component: Component) -> None:
        self.store.revise(component.node.slot)
        if component.kind in self.watchers:
            self.watchers[component.kind].add(component.node.slot)

    def _toggled(self, nodes: list[Node]) -> None:
        for watcher in self.watchers.values():
            watcher.update([node.slot for node in nodes])
        for node in nodes:
            for component in node.components:
                self.observers[component.kind].toggled(component)

    def _end_components(self, node: Node) -> None:
        components, node.components = node.components, ()
        for component in components:
            self._holders[component.kind].pop(node, None)
            component.columns.remove(component)
            self.observers[component.kind].removed(component)
