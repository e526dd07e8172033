"""State machines. All but their place in the frame, and what `shown_in` needs of the graph, is Lua."""

from collections.abc import Sequence
from typing import Any

from venus._features.feature import Context, Feature, Step, Steps, When
from venus._features.machines.gates import GateRequests, Gates
from venus._vm.runtime import SCENE, UI


class Machines(Feature):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._gates = Gates(context)

    def requests(self) -> Sequence[object]:
        return (GateRequests(self.context, self._gates),)

    def lua_config(self) -> dict[str, Any]:
        return {"undecided": self.context.graph.undecided.address}

    def steps(self) -> Steps:
        runtime = self.context.runtime

        def tick(kind: int) -> When:
            return When(runtime.listeners(b"machines", kind), lambda now: runtime.tick(b"machines", now, kind == UI))

        warn = When(self._gates.doubts, lambda _: self._gates.warn())
        return {Step.FIXED: tick(SCENE), Step.ANIMATION: tick(UI), Step.LAYOUT: warn}


FEATURE = Machines
