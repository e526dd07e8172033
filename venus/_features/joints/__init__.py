"""Joints between bodies. Rapier solves them, in the world that physics hands over."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from venus._base.clock import Now
from venus._base.errors import Refusal
from venus._features.feature import Context, Feature, Step, Steps, When
from venus._features.joints.components import JOINT
from venus._features.joints.records import value_of
from venus._features.joints.surroundings import Mounts
from venus._scene.columns import Component
from venus._scene.component_type import ComponentType
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._scene.sites import warn_of_object
from venus._vm.quick import quick

if TYPE_CHECKING:
    from venus._features.joints.system import JointSystem


class Joints(Feature):
    events = ("venus:joint_broke",)
    components = (JOINT,)
    mounts: Mounts

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.system: JointSystem | None = None
        self._broken: list[Component] = []

    def requests(self) -> Sequence[object]:
        return (JointRequests(self.context.graph, self),)

    def steps(self) -> Steps:
        return {Step.PHYSICS: When(self._broken, self._report)}

    def vet(self, node: Node, kind: ComponentType, given: Mapping[str, Any]) -> None:
        if (link := given.get("to")) and link.node and (why := link.objection(node)):
            raise Refusal(f"to is {why}")

    def attached(self, component: Component) -> None:
        if not self.system:
            with self.context.runtime.watchdog.pause():
                from venus._features.joints.system import JointSystem

            self.system = JointSystem(self.context.graph, self.mounts, self._broken, self._warn)
        self.system.add(component)

    def changed(self, component: Component, field: str) -> None:
        assert self.system
        self.system.change(component, field)

    def removed(self, component: Component) -> None:
        assert self.system
        self.system.remove(component)

    def doing(self, component: Component) -> list[Any] | None:
        assert self.system
        return self.system.origin_of(component)

    def imitate(self, component: Component, doing: list[Any], before: list[Any] | None, age: float) -> None:
        assert self.system
        self.system.put_origin(component, doing)

    @staticmethod
    def state_type() -> Any:
        from venus._features.joints.state import JointState

        return list[JointState]

    def capture(self) -> Any:
        return self.system.capture() if self.system and self.system.joints else None

    def restore(self, state: Any, warn: Callable[[str], None]) -> None:
        if self.system:
            self.system.restore(state or [])

    def _report(self, now: Now) -> None:
        runtime, broken = self.context.runtime, self._broken.copy()
        self._broken.clear()
        runtime.publish(now)
        for component in broken:
            if component.row and not (node := component.node).doomed:
                self.context.graph.remove_component(component)
                runtime.ask("joints.removed", node.slot)
                runtime.send(node, "venus:joint_broke")

    def _warn(self, node: Node, message: str) -> None:
        warn_of_object(self.context.journal, self.components, "from joints", node, message)


class JointRequests:
    def __init__(self, graph: Graph, feature: Joints) -> None:
        self._graph, self._feature = graph, feature

    @quick
    def value(self, row: float) -> tuple[float]:
        component, system = self._graph.columns(JOINT).components[int(row)], self._feature.system
        assert component and system
        return (value_of(self._graph.store, system.joints[component]) + 0.0,)


FEATURE = Joints
