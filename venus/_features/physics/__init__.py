"""Physics: bodies, characters, voxels and queries."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar

from venus._base.clock import Now
from venus._base.errors import Problem
from venus._features.feature import Context, Feature, NameType, Step, Steps
from venus._features.physics.callbacks import CALLBACKS
from venus._features.physics.components import FASTEST, PHYSICAL, PHYSICAL_MARK, STAYS_MARK
from venus._features.physics.events import Kind
from venus._features.physics.fitting import vet_body
from venus._features.physics.layers import LAYERS, SETTING, Layer, number_of, read_names, renumbering
from venus._features.physics.requests import PhysicsRequests
from venus._features.physics.system import PhysicsSystem
from venus._scene.columns import Component
from venus._scene.component_type import ComponentType
from venus._scene.node import Node
from venus._scene.sites import warn_of_object
from venus._yaml.entry import Entry
from venus._yaml.settings import SettingReader


class Physics(Feature):
    components = PHYSICAL
    callbacks = CALLBACKS
    settings: ClassVar[Mapping[str, SettingReader]] = {SETTING: read_names}
    marks = (PHYSICAL_MARK, STAYS_MARK)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        options, pause = context.options, context.runtime.watchdog.pause
        self.system = PhysicsSystem(
            context.graph, self._warn, pause, options.limits.pairs, options.accounts, options.project
        )

    def requests(self) -> Sequence[object]:
        return (
            PhysicsRequests(self.context.graph, self.system, self.context.runtime.wire, self.context.settings.others),
        )

    def lua_config(self) -> dict[str, Any]:
        return {
            "events": {kind.name: kind.value for kind in Kind},
            "fastest": FASTEST,
            "layers": len(LAYERS),
            "layer_names": list(self.context.settings.others.get(SETTING, ())),
            "extents": self.system.extents.address,
        }

    def name_types(self) -> dict[str, NameType]:
        settings = self.context.settings.others
        doc, names = "A layer that `venus.yaml` names.", settings.get(SETTING, ())
        return {Layer.name_type: NameType(doc, lambda name, _: number_of(name, settings), names, needs_settings=True)}

    def reload_assets(self) -> Iterable[str]:
        return self.system.modelled.reload()

    def check_entry(self, entry: Entry) -> Iterable[Problem]:
        return self.system.modelled.problems(entry)

    def vet(self, node: Node, kind: ComponentType, given: Mapping[str, Any]) -> None:
        vet_body(node, kind, given)

    def steps(self) -> Steps:
        return {Step.PHYSICS: self._step}

    def attached(self, component: Component) -> None:
        self.system.reshaped(component.node)

    def handed_over(self, component: Component) -> None:
        self.system.reshaped(component.node)

    def changed(self, component: Component, field: str) -> None:
        self.system.field_changed(component, field)

    def removed(self, component: Component) -> None:
        if not component.node.doomed:
            self.system.reshaped(component.node)

    def fetch(self, component: Component, field: str) -> None:
        graph = self.context.graph
        if graph.motion_of and component.node in graph.remote:
            motion = graph.motion_of(component.node)[field != "velocity"]
            component.put(field, component.kind.fields[field].type.clamp(motion))
        elif simulation := self.system.simulation:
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
        state = self.system.capture()
        state.layers = list(self.context.settings.others.get(SETTING, ()))
        return state

    def digest(self) -> Any:
        return self.system.essence()

    def restore(self, state: Any, warn: Callable[[str], None]) -> None:
        if state and not self.system.restore(state):
            warn(
                "its physics is from another version of Rapier or of a model, or is damaged, "
                "so it is made anew from the components"
            )
        if state and (moves := renumbering(state.layers, self.context.settings.others.get(SETTING, ()))):
            self._renumber(moves)

    def _renumber(self, moves: Mapping[int, int]) -> None:
        """A saved object stays on the layer of the same name."""
        graph = self.context.graph
        for kind in (kind for kind in self.components if "layer" in kind.fields):
            for component in [node[kind] for node in graph.with_component(kind)]:
                graph.set_field(component, "layer", moves.get(component["layer"], component["layer"]))
                graph.set_field(component, "mask", tuple(sorted(moves.get(each, each) for each in component["mask"])))

    def _step(self, now: Now) -> None:
        if self.system.simulation and (events := self.system.step()) is not None:
            self.context.runtime.tick(b"physics", now, events)

    def _warn(self, node: Node, message: str) -> None:
        warn_of_object(self.context.journal, self.components, "from physics", node, message)


FEATURE = Physics
