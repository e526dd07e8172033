"""Shows a machine's UI in one of its states, though no script runs."""

from collections import defaultdict

from venus._scene.node import Node
from venus._world.editing.edits import Bench

_KEY = "shown_in"


class Previews:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._states: dict[Node, str] = {}

    def machines(self) -> dict[Node, list[str]]:
        """Each with the state that it starts in, and then those that the objects below it are shown in."""
        found: dict[Node, dict[str, None]] = defaultdict(dict)
        for node in list(self._bench.graph.trees[True].top.subtree())[1:]:
            if names := node.keys[_KEY]:
                found[self._machine_of(node)].update(dict.fromkeys(map(str, names)))
        return {node: list(dict.fromkeys([*self._starts(node), *names])) for node, names in found.items()}

    def show(self, machine: Node, state: str | None) -> None:
        if state is None:
            self._states.pop(machine, None)
        else:
            self._states[machine] = state
        self._apply(machine)

    def changed(self, node: Node) -> None:
        if self._states and node.ui:
            self._apply(node)

    def _apply(self, root: Node) -> None:
        wanted = {}
        for node in root.subtree():
            state = self._states.get(self._machine_of(node)) if (names := node.keys[_KEY]) else None
            wanted[node] = state is not None and state not in names
        self._bench.runtime.refresh(self._bench.graph.set_hidden(wanted))

    def _machine_of(self, node: Node) -> Node:
        """With no script to ask, it is the nearest object that has an `fsm`, or else a script, or else the root."""
        lineage = list(node.lineage())
        scripted = [each for each in lineage[1:] if self._bench.sheet.scripts(each)]
        return next(filter(self._starts, lineage), None) or next(iter(scripted), lineage[-1])

    def _starts(self, node: Node) -> list[str]:
        return [each["fsm"] for each in self._bench.sheet.scripts(node) if each["fsm"]]
