"""The components of a graph's objects, and the one way to change them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from venus._base.errors import Place, Refusal
from venus._scene.budget import Ballast, Budget, cost
from venus._scene.columns import Columns, Component
from venus._scene.component_type import ComponentType, Packed
from venus._scene.node import Node
from venus._scene.observers import ComponentObserver, KeyObserver
from venus._scene.store import Store


class ComponentStore:
    """The base of `Graph`. It tells the feature that declared a type of all that happens to its components."""

    def __init__(self, store: Store, budget: Budget, types: Mapping[str, ComponentType]) -> None:
        self.store, self.types = store, types
        self.budget = budget
        self.observers: dict[ComponentType, ComponentObserver] = defaultdict(ComponentObserver)
        self.translator = KeyObserver()
        """After their own features, it hears of the `attached` and `changed` of types that have `message_keys`."""
        self.untold: dict[Component, dict[str, None]] = {}
        """Those whose feature is not to hear of changes just yet, each with the fields that have changed."""
        self.reversals: list[Callable[[], object]] | None = None
        """While changes to fields may yet be undone: features add what takes back their own answers to them."""
        self.translated: dict[Component, dict[str, Any]] = {}
        """Those that have a key now. In edit mode, each has what the file says for the fields that are translated."""
        self.watchers: dict[ComponentType, set[int]] = {}
        """For each type that a host has queried, the slots where one may have changed outside its columns."""
        self.numbered_fields: list[tuple[Columns, str]] = []
        """A quick request knows a field by its place here."""
        self._columns: dict[ComponentType, Columns] = {}
        self._holders: dict[ComponentType, dict[Node, None]] = defaultdict(dict)
        self.unresolved: dict[Component, None] = {}

    def columns(self, kind: ComponentType) -> Columns:
        if kind not in self._columns:
            self._columns[kind] = Columns(kind, len(self.numbered_fields))
            self.numbered_fields += [(self._columns[kind], name) for name in kind.fields]
        return self._columns[kind]

    def add_component(
        self, node: Node, kind: ComponentType, values: dict[str, Any], place: Place | None = None
    ) -> Component:
        """`values` are already checked; fields that it leaves out get their defaults."""
        if node.components and (why := kind.conflict([each.kind for each in node.components])):
            has_one = not kind.repeatable and node.component(kind) is not None
            raise Refusal(f"{node.path} {why}" + f"; use {kind.lua_class}.Get" * has_one)
        component = self.furnish(node, kind, kind.pack(values), place)
        self.store.revise(node.slot)
        return component

    def furnish(self, node: Node, kind: ComponentType, packed: Packed, place: Place | None) -> Component:
        """As `add_component`, for an object that has only just been made, and a component that is known to fit it."""
        self.budget.spend(packed.cost, node.owner)
        component = (self._columns.get(kind) or self.columns(kind)).add(node, packed, place)
        node.components += (component,)
        self._holders[kind][node] = None
        if kind.links:
            self.unresolved[component] = None
        if kind in self.watchers:
            self.watchers[kind].add(node.slot)
        self.observers[kind].attached(component)
        if kind.message_keys:
            self.translator.attached(component)
        return component

    def remove_component(self, component: Component) -> None:
        node, kind = component.node, component.kind
        self.budget.spend(-cost(component.held), node.owner)
        node.components = tuple([each for each in node.components if each is not component])
        if not (kind.repeatable and node.component(kind)):
            del self._holders[kind][node]
        component.columns.remove(component)
        self.store.revise(node.slot)
        if kind in self.watchers:
            self.watchers[kind].add(node.slot)
        self.observers[kind].removed(component)
        self.translated.pop(component, None)

    def with_component(self, kind: ComponentType) -> Iterable[Node]:
        """In the order they got it, until teardown."""
        return self._holders[kind].keys()

    def put_last(self, node: Node, kind: ComponentType) -> None:
        """Among those that have that component."""
        self._holders[kind][node] = self._holders[kind].pop(node)

    def get_field(self, component: Component, name: str) -> Any:
        field = component.kind.fields[name]
        if field.fetched:
            self.observers[component.kind].fetch(component, name)
        return field.type.export(component[name])

    def get_fields(self, component: Component) -> dict[str, Any]:
        """All of them, as they are stored."""
        for name in component.kind.fetched:
            self.observers[component.kind].fetch(component, name)
        return component.snapshot()

    def set_field(self, component: Component, name: str, value: Any) -> None:
        """`value` is already checked."""
        kind = component.kind
        if name in kind.fetched:
            self.observers[kind].fetch(component, name)
        before = component[name]
        if value == before and not (component in self.translated and name in kind.message_keys.values()):
            return
        if not kind.fields[name].type.width:
            self.budget.exchange((before,), (value,), component.node.owner)
        component.put(name, value)
        if kind.links:
            self.unresolved[component] = None
        self.touch_field(component, name)

    def set_ballast(self, component: Component, size: int) -> None:
        """For a type that declares one. It may raise a Refusal."""
        self.budget.spend(size - (component.held[-1] or 0), component.node.owner)
        component.held[-1] = Ballast(size) or None

    def touch_field(self, component: Component, name: str) -> None:
        """For a value that has been edited in place."""
        kind = component.kind
        component.columns.stamp(component, self.store.epoch)
        if kind in self.watchers and name not in kind.offsets:
            self.watchers[kind].add(component.node.slot)
        if component in self.untold:
            self.untold[component][name] = None
            return
        self.observers[kind].changed(component, name)
        if name in kind.message_keys or component in self.translated:
            self.translator.changed(component, name)

    def _toggled(self, nodes: list[Node]) -> None:
        for node in nodes:
            for component in node.components:
                if component.kind in self.watchers:
                    self.watchers[component.kind].add(node.slot)
                self.observers[component.kind].toggled(component)

    def _end_components(self, node: Node) -> None:
        components, node.components = node.components, ()
        for component in components:
            self.budget.spend(-cost(component.held), node.owner)
            self._holders[component.kind].pop(node, None)
            component.columns.remove(component)
            self.observers[component.kind].removed(component)
            self.translated.pop(component, None)
