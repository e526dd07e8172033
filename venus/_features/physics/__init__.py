"""Physics: bodies, characters, voxels and queries. It is the only importer of Rapier."""

from collections.abc import Callable, Sequence
from typing import Any

from venus._base.clock import Now
from venus._features.feature import Context, Feature, Step, Steps
from venus._features.physics.callbacks import CALLBACKS
from venus._features.physics.components import FASTEST, PHYSICAL, PHYSICAL_MARK, STAYS_MARK
from venus._features.physics.events import Kind
from venus._features.physics.layers import LAYERS
from venus._features.physics.requests import PhysicsRequests
from venus._features.physics.system import PhysicsSystem
from venus._scene.columns import Component
from venus._scene.node import Node


class Physics(Feature):
    components = PHYSICAL
    callbacks = CALLBACKS
    marks = (PHYSICAL_MARK, STAYS_MARK)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        options, pause = context.options, context.runtime.watchdog.pause
        self.system = PhysicsSystem(context.graph, self._warn, pause, options.limits.pairs, options.accounts)

    def requests(self) -> Sequence[object]:
        return (PhysicsRequests(self.context.graph, self.system, self.context.runtime.wire),)

    def lua_config(self) -> dict[str, Any]:
        return {
            "events": {kind.name: kind.value for kind in Kind},
            "fastest": FASTEST,
            "layers": len(LAYERS),
            "extents": self.system.extents.address,
        }

    def steps(self) -> Steps:
        return {Step.PHYSICS: self._step}

    def attached(self, component: Component) -> None:
        self.system.reshaped(component.node)

    def changed(self, component: Component, field: str) -> None:
        self.system.field_changed(component, field)

    def removed(self, component: Component) -> None:
        if not component.node.doomed:
            self.system.reshaped(component.node)

    def fetch(self, component: Component, field: str) -> None:
        if simulation := self.system.simulation:
            simulation.mirror.fetch(component, field)

    def take_stock(self) -> None:
        accounts, simulation = self.context.options.accounts, self.system.simulation
        counts = simulation.budget.pairs() if simulation else {}
        for mod in accounts.mods:
            accounts[mod].pairs = counts.get(mod, 0)

    @staticmethod
    def state_type() -> Any:
        from venus._features.physics.state import PhysicsState

        return PhysicsState

    def capture(self) -> Any:
        return self.system.capture()

    def digest(self) -> Any:
        return self.system.essence()

    def restore(self, state: Any, warn: Callable[[str], None]) -> None:
        if state and not self.system.restore(state):
            warn("its physics is from another version of Rapier or is damaged, so it is made anew from the components")

    def _step(self, now: Now) -> None:
        if self.system.simulation and (events := self.system.step()) is not None:
            self.context.runtime.tick(b"physics", now, events)

    def _warn(self, node: Node, message: str) -> None:
        self.context.journal.warning(node.path, message, "from physics")


FEATURE = Physics
