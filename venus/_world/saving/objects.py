"""The scene graph, to and from its saved state."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from pyglm import glm

from venus._base.errors import Refusal
from venus._base.wording import quote
from venus._features.physics.voxels import Boxes, Voxels
from venus._features.ui.components import UI_KEYS
from venus._scene import fields
from venus._scene.component_type import ComponentType
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._world.saving.state import GraphState, ObjectState
from venus._world.systems import Systems

# Physics may give a body more speed than a script can.
_FASTEST = 1e9
_DOUBLES = np.dtype("<f8")


def capture(systems: Systems) -> GraphState:
    graph, store = systems.graph, systems.graph.store
    nodes = [node for tree in graph.trees for node in tree.top.subtree() if node.slot]
    slots = np.array([node.slot for node in nodes], np.intp)
    transforms = np.hstack([store.position[slots], store.rotation[slots], store.scale[slots]])
    return GraphState(
        objects=[_capture_object(systems, node) for node in nodes],
        transforms=transforms.astype(_DOUBLES).tobytes(),
        next_id=graph.next_id,
        free=list(store.free),
        namesakes=sorted(_slots(group) for tree in graph.trees for _, group in tree.names.shared()),
        tagged=sorted((tag, _slots(group)) for tree in graph.trees for tag, group in tree.tags.shared()),
        holders={name: held for name in sorted(graph.types) if (held := _slots(graph.with_component(name)))},
        moved=slots[store.stamp[slots] >= systems.moves_reported].tolist(),
        physical=slots[store.physical[slots]].tolist(),
        stays=slots[store.stays[slots]].tolist(),
    )


def restore(systems: Systems, state: GraphState, warn: Callable[[str], None]) -> None:
    """Into a graph that is empty."""
    graph, store = systems.graph, systems.graph.store
    slots, ids = [each.slot for each in state.objects], {each.id for each in state.objects}
    _require(sorted(slots + state.free) == list(range(1, len(slots) + len(state.free) + 1)), "its slots do not add up")
    _require(len(ids) == len(slots) and all(0 < each < state.next_id for each in ids), "its objects' ids are wrong")
    _require(len(state.transforms) == 10 * _DOUBLES.itemsize * len(slots), "it lacks transforms")
    transforms = np.frombuffer(state.transforms, _DOUBLES).reshape(-1, 10)
    _require(bool(np.isfinite(transforms).all()), "a transform is not finite")
    turns = np.clip(transforms[:, 3:7], -2, 2)
    _require(bool((abs((turns * turns).sum(axis=1) - 1) < 1e-3).all()), "a rotation is none")

    store.offer(state.free + slots[::-1])
    for each in state.objects:
        _restore_object(systems, each, warn)
    graph.next_id = state.next_id
    store.position[slots], store.rotation[slots], store.scale[slots] = np.hsplit(transforms, (3, 7))
    _put_in_order(graph, state)
    store.physical[_slots(nodes_at(graph, state.physical))] = True
    store.stays[_slots(nodes_at(graph, state.stays))] = True
    store.stamp[:] = 0
    systems.moves_reported = store.advance()
    moved = nodes_at(graph, state.moved)
    store.stamp[_slots(moved) + [0] * any(node.ui for node in moved)] = systems.moves_reported
    store.advance()


def nodes_at(graph: Graph, slots: Iterable[int]) -> list[Node]:
    try:
        return [graph.nodes[slot] for slot in slots]
    except KeyError:
        raise Refusal("it is damaged: it refers to an object that it does not have") from None


def _capture_object(systems: Systems, node: Node) -> ObjectState:
    graph, components = systems.graph, {}
    for name, values in (node.components or {}).items():
        if graph.types[name].physical:
            graph.physics.fetch(node)
        components[name] = {key: _plain(value) for key, value in values.items()}
    keys = {key: _plain(systems.layout.get(node, key)) for key in UI_KEYS} if node.ui else {}
    parent = node.parent.slot if node.parent else 0
    return ObjectState(
        node.slot, node.id, node.name, parent, node.ui, node.active, node.kept, node.tags, components, keys
    )


def _restore_object(systems: Systems, state: ObjectState, warn: Callable[[str], None]) -> None:
    graph = systems.graph
    (parent,) = nodes_at(graph, [state.parent]) if state.parent else (graph.trees[state.ui].top,)
    _require(parent.ui == state.ui and (state.ui or not state.keys), "it mixes 3D and UI objects")
    graph.next_id = state.id
    node = graph.create(state.name, parent, state.active)
    node.kept = state.kept
    for tag in state.tags:
        graph.add_tag(node, tag)
    for key, value in _values(UI_KEYS, state.keys, "a UI object", warn).items():
        systems.layout.set(node, key, value)
    for name, values in state.components.items():
        kind: ComponentType | None = graph.types.get(name)
        if kind is None:
            raise Refusal(f"{node.path} has a component {quote(name)}, which the host has not registered")
        _require(kind.ui == state.ui, "it mixes 3D and UI components")
        graph.add_component(node, kind, _values(kind.fields, values, name, warn))


def _values(
    declared: Mapping[str, fields.Field], saved: dict[str, Any], owner: str, warn: Callable[[str], None]
) -> dict[str, Any]:
    values = {}
    for name, value in saved.items():
        if name not in declared:
            warn(f"{owner} no longer has a field {quote(name)}, so its value is left out")
            continue
        kind, subject = declared[name].type, f"the {name} of {owner}"
        if isinstance(kind, Boxes):
            values[name] = Voxels.from_rows(value)
            continue
        if isinstance(kind, fields.Color) and isinstance(value, list) and len(value) == 4:
            value = glm.dvec4(*(fields.Number().check(channel, subject) for channel in value))
        if isinstance(kind, fields.Vector) and kind.longest < math.inf:
            kind = fields.Vector(longest=_FASTEST)
        values[name] = kind.clamp(kind.check(value, subject))
    return values


def _plain(value: Any) -> Any:
    if isinstance(value, glm.dvec2 | glm.dvec3 | glm.dvec4):
        return value.to_list()
    return value.rows() if isinstance(value, Voxels) else value


def _put_in_order(graph: Graph, state: GraphState) -> None:
    for group in state.namesakes:
        for node in nodes_at(graph, group):
            graph.trees[node.ui].names.put_last(node.name, node)
    for tag, group in state.tagged:
        for node in nodes_at(graph, group):
            _require(tag in node.tags, "an object lacks its tag")
            graph.trees[node.ui].tags.put_last(tag, node)
    for name, group in state.holders.items():
        for node in nodes_at(graph, group):
            _require(name in (node.components or ()), "an object lacks its component")
            graph.put_last(node, name)


def _slots(nodes: Iterable[Node]) -> list[int]:
    return [node.slot for node in nodes]


def _require(condition: bool, damage: str) -> None:
    if not condition:
        raise Refusal(f"it is damaged: {damage}")
