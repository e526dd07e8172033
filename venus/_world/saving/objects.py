"""The scene graph, to and from its saved state."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from venus._base.errors import Refusal
from venus._base.wording import quote
from venus._scene.fields import Field
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._scene.ui_keys import UI_KEYS
from venus._world.saving.state import GraphState, ObjectState, whole_graph

_DOUBLES = np.dtype("<f8")


def capture(graph: Graph, mods: list[str]) -> GraphState:
    store = graph.store
    nodes = [node for tree in graph.trees for node in tree.top.subtree() if node.slot]
    slots = np.array([node.slot for node in nodes], np.intp)
    transforms = np.hstack([store.position[slots], store.rotation[slots], store.scale[slots]])
    kinds, owners = sorted(graph.types.items()), store.owner[slots]
    state: GraphState = whole_graph()(
        objects=[_capture_object(graph, node) for node in nodes],
        transforms=transforms.astype(_DOUBLES).tobytes(),
        next_id=graph.next_id,
        free=list(store.free),
        namesakes=sorted(_slots(group) for tree in graph.trees for _, group in tree.names.shared()),
        tagged=sorted((tag, _slots(group)) for tree in graph.trees for tag, group in tree.tags.shared()),
        holders={name: held for name, kind in kinds if (held := _slots(graph.with_component(kind)))},
        moved=slots[store.stamp[slots] >= graph.moves_reported].tolist(),
        owners={mods[each]: slots[owners == each].tolist() for each in np.unique(owners[owners > 0])},
        hidden=_slots(node for node in nodes if node.hidden),
        **{mark: slots[column[slots]].tolist() for mark, column in store.marks.items()},
    )
    return state


def restore(graph: Graph, state: GraphState, mods: list[str], warn: Callable[[str], None]) -> None:
    """Into a graph that is empty."""
    store = graph.store
    slots, ids = [each.slot for each in state.objects], {each.id for each in state.objects}
    _require(sorted(slots + state.free) == list(range(1, len(slots) + len(state.free) + 1)), "its slots do not add up")
    _require(len(ids) == len(slots) and all(0 < each < state.next_id for each in ids), "its objects' ids are wrong")
    _require(len(state.transforms) == 10 * _DOUBLES.itemsize * len(slots), "it lacks transforms")
    transforms = np.frombuffer(state.transforms, _DOUBLES).reshape(-1, 10)
    _require(bool(np.isfinite(transforms).all()), "a transform is not finite")
    turns = np.clip(transforms[:, 3:7], -2, 2)
    _require(bool((abs((turns * turns).sum(axis=1) - 1) < 1e-3).all()), "a rotation is none")

    store.offer(state.free + slots[::-1])
    hidden = set(state.hidden)
    for each in state.objects:
        _restore_object(graph, each, each.slot in hidden, warn)
    graph.next_id = state.next_id
    accounts = {mod.lower(): number for number, mod in enumerate(mods)}
    for mod, owned in state.owners.items():
        for node in graph.saved_nodes(owned):
            graph.set_owner(node, accounts.get(mod.lower(), 0))
    store.position[slots], store.rotation[slots], store.scale[slots] = np.hsplit(transforms, (3, 7))
    _put_in_order(graph, state)
    graph.resolve_links()
    for mark, column in store.marks.items():
        column[_slots(graph.saved_nodes(getattr(state, mark)))] = True
    store.stamp[:] = 0
    graph.moves_reported = store.advance()
    moved = graph.saved_nodes(state.moved)
    store.stamp[_slots(moved) + [0] * any(node.ui for node in moved)] = graph.moves_reported
    store.advance()


def _capture_object(graph: Graph, node: Node) -> ObjectState:
    components: dict[str, Any] = {}
    for each in node.components:
        values = _saved(each.kind.fields, graph.get_fields(each))
        components[each.kind.name] = [*components.get(each.kind.name, ()), values] if each.kind.repeatable else values
    parent, keys = node.parent.slot if node.parent else 0, _saved(UI_KEYS, node.keys.snapshot()) if node.ui else {}
    return ObjectState(
        node.slot, node.id, node.name, parent, node.ui, node.active, node.kept, node.tags, components, keys
    )


def _restore_object(graph: Graph, state: ObjectState, hidden: bool, warn: Callable[[str], None]) -> None:
    (parent,) = graph.saved_nodes([state.parent]) if state.parent else (graph.trees[state.ui].top,)
    _require(parent.ui == state.ui and (state.ui or not state.keys), "it mixes 3D and UI objects")
    graph.next_id = state.id
    node = graph.create(state.name, parent, state.active)
    node.kept = state.kept
    for tag in state.tags:
        graph.add_tag(node, tag)
    for key, value in _loaded(UI_KEYS, state.keys, "a UI object", warn).items():
        graph.set_key(node, key, value)
    if node.ui and node.keys["shown_in"]:
        graph.set_hidden({node: hidden})
    for name, saved in state.components.items():
        kind = graph.types.get(name)
        if kind is None:
            raise Refusal(f"{node.path} has a component {quote(name)}, which the host has not registered")
        _require(kind.ui == state.ui, "it mixes 3D and UI components")
        for values in saved if isinstance(saved, list) else (saved,):
            graph.add_component(node, kind, _loaded(kind.fields, values, name, warn))


def _saved(declared: Mapping[str, Field], values: dict[str, Any]) -> dict[str, Any]:
    return {name: declared[name].type.save(value) for name, value in values.items()}


def _loaded(
    declared: Mapping[str, Field], saved: dict[str, Any], owner: str, warn: Callable[[str], None]
) -> dict[str, Any]:
    values = {}
    for name, value in saved.items():
        if name in declared:
            values[name] = declared[name].type.load(value, f"the {name} of {owner}")
        else:
            warn(f"{owner} no longer has a field {quote(name)}, so its value is left out")
    return values


def _put_in_order(graph: Graph, state: GraphState) -> None:
    for group in state.namesakes:
        for node in graph.saved_nodes(group):
            graph.trees[node.ui].names.put_last(node.name, node)
    for tag, group in state.tagged:
        for node in graph.saved_nodes(group):
            _require(tag in node.tags, "an object lacks its tag")
            graph.trees[node.ui].tags.put_last(tag, node)
    for name, group in state.holders.items():
        for node in graph.saved_nodes(group):
            _require(name in graph.types and bool(node.component(graph.types[name])), "an object lacks its component")
            graph.put_last(node, graph.types[name])


def _slots(nodes: Iterable[Node]) -> list[int]:
    return [node.slot for node in nodes]


def _require(condition: bool, damage: str) -> None:
    if not condition:
        raise Refusal(f"it is damaged: {damage}")
