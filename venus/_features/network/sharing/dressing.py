"""Gives a copy the name, tags and components that the server's object has."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from venus._base.errors import Refusal
from venus._base.wording import quote
from venus._features.feature import Context
from venus._features.network.sharing import chunks, field_values
from venus._features.network.sharing.components import NETWORKED
from venus._features.network.sharing.layouts import Layouts
from venus._features.network.sharing.messages import Chunk, Doing, Fields, Own, Progress
from venus._features.network.sharing.shares import Share
from venus._scene.columns import Component
from venus._scene.node import Node

Key = tuple[str, int]


@dataclass(eq=False, slots=True)
class Copy:
    share: Share
    components: dict[Key, Component]
    """Those that the server's object has too. The client may attach others."""
    tags: tuple[str, ...]
    rank: int = 0
    doings: dict[Key, Doing] = field(default_factory=dict)
    lacking: dict[Key, Fields] = field(default_factory=dict)
    """Those that refer to an object which has yet to come."""


class Dresser:
    def __init__(self, context: Context, layouts: Layouts, node_of: Callable[[int], Node | None]) -> None:
        self._graph, self._runtime, self._node_of = context.graph, context.runtime, node_of
        self._layouts = layouts

    def set_own(self, copy: Copy, own: Own) -> None:
        graph, node = self._graph, copy.share.node
        copy.rank = own.rank
        if own.name != node.name:
            graph.rename(node, own.name)
            self._runtime.call(b"network.forget_names", node.slot, phase=False)
        if own.tags != copy.tags:
            for tag in copy.tags:
                graph.remove_tag(node, tag)
            for tag in own.tags:
                graph.add_tag(node, tag)
            copy.tags = own.tags
            self._runtime.call(b"network.forget_names", node.slot, phase=False)
        self._set_components(copy, own.components)

    def set_fields(self, copy: Copy, fields: Fields) -> None:
        key, missing = (fields.kind, fields.ordinal), []

        def node_of(number: int) -> Node | None:
            if not (node := self._node_of(number)):
                missing.append(number)
            return node

        if component := self._component(copy, key):
            try:
                values = dict(field_values.load(component, fields.values, node_of))
            except (TypeError, ValueError, OverflowError, RecursionError) as error:
                raise Refusal(f"a field of {fields.kind} is damaged: {error}") from None
            for name in sorted(values, key=component.kind.dependent.__contains__):
                if not _is_same(values[name], component[name]):
                    self._graph.set_field(component, name, values[name])
        copy.lacking.pop(key, None)
        if component and missing:
            known = {each.name for each in field_values.shared_fields(component)} & fields.values.keys()
            copy.lacking[key] = Fields(*key, {name: fields.values[name] for name in known})

    def set_chunk(self, copy: Copy, chunk: Chunk) -> None:
        """The server still tells of those of a component that it has detached."""
        component = copy.components.get((chunk.kind, 0))
        if component and component.row and chunk.field in component.columns.edited_in_place:
            chunks.put(self._graph, component, chunk.field, chunk.cell, chunks.unpack(chunk))

    def reset_chunks(self, copy: Copy, components: Iterable[Component]) -> None:
        """To the file's, which is what the server tells the differences from."""
        for component in components:
            for name in component.columns.edited_in_place if component.row else ():
                written = chunks.of_file(self._layouts, copy.share, component, name)
                for cell, bits in chunks.differences(component[name].chunks, written):
                    chunks.put(self._graph, component, name, cell, bits)

    def imitate(self, copy: Copy, doing: Doing, time: float, is_simulated: bool) -> None:
        """One that is simulated here does these things by itself."""
        key = doing.kind, doing.ordinal
        before = copy.doings.get(key)
        if (component := self._component(copy, key)) and not is_simulated and doing != before:
            observer = self._graph.observers[component.kind]
            observer.imitate(component, doing.doing, before.doing if before else None, max(time - doing.since, 0))
            copy.doings[key] = doing

    def seek(self, copy: Copy, progress: Progress) -> None:
        if component := self._component(copy, (progress.kind, progress.ordinal)):
            self._graph.observers[component.kind].seek(component, progress.seconds)

    def _component(self, copy: Copy, key: Key) -> Component | None:
        """None if the client has detached it."""
        if key not in copy.components:
            raise Refusal(f"{copy.share.node.path} has no {quote(key[0])}")
        return component if (component := copy.components[key]).row else None

    def _set_components(self, copy: Copy, names: list[str]) -> None:
        graph, node = self._graph, copy.share.node
        wanted = [(name, names[:at].count(name)) for at, name in enumerate(names)]
        if unwanted := [
            key for key, each in copy.components.items() if key not in wanted and each.kind is not NETWORKED
        ]:
            for key in unwanted:
                copy.doings.pop(key, None)
                copy.lacking.pop(key, None)
                if (component := copy.components.pop(key)).row:
                    graph.remove_component(component)
            self._runtime.call(b"network.forget_components", node.slot, phase=False)
        for key in [key for key in wanted if key not in copy.components]:
            kind = graph.types.get(key[0])
            if not kind or kind.ui:
                raise Refusal(f"the server has a component {quote(key[0])}, which this host has not registered")
            # The client may have attached its like, or one that cannot go with it.
            others = [each for each in node.components if each not in copy.components.values()]
            for rival in [each for each in others if not kind.repeatable and kind.conflict([each.kind])]:
                graph.remove_component(rival)
                self._runtime.call(b"network.forget_components", node.slot, phase=False)
            copy.components[key] = graph.add_component(node, kind, {})
            self.reset_chunks(copy, [copy.components[key]])


def _is_same(a: Any, b: Any) -> bool:
    """A link that a file wrote has a path, and setting it again would make a joint anew."""
    return bool(a.target is b.target if hasattr(a, "target") and hasattr(b, "target") else a == b)
