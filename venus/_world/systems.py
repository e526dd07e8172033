"""The parts of a world that hold its state, built together."""

from collections.abc import Mapping

from venus._base.clock import Clock
from venus._base.journal import Journal
from venus._base.limits import Limits
from venus._base.project import Project
from venus._features.audio.system import Audio
from venus._features.input.controls import Controls
from venus._features.input.pointers import Pointers
from venus._features.physics.system import Physics
from venus._features.ui.layout import Layout
from venus._scene.component_type import ComponentType
from venus._scene.graph import Graph
from venus._scene.stage import Stage
from venus._world.picking import ScenePicker
from venus._yaml.library import Library
from venus._yaml.settings import Settings


class Systems:
    def __init__(
        self, project: Project, settings: Settings, limits: Limits, types: Mapping[str, ComponentType], journal: Journal
    ) -> None:
        self.clock = Clock()
        self.stage = Stage()
        self.library = Library(project, types, limits)
        self.graph = Graph(limits, types)
        self.moves_reported = self.graph.store.advance()
        """The stamp from which a move is still due its `OnTransformChanged`."""
        self.audio = Audio(self.graph, project)
        self.physics = Physics(self.graph, lambda node, message: journal.warning(node.path, message, "from physics"))
        self.layout = Layout(self.graph, settings.screen)
        self.controls = Controls(settings.actions)
        self.pointers = Pointers(ScenePicker(self.graph, self.layout, self.physics))
