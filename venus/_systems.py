"""The parts of a world that hold its state, built together."""

from collections.abc import Mapping

from venus._audio.system import Audio
from venus._clock import Clock
from venus._input.controls import Controls
from venus._input.pointers import Pointers
from venus._journal import Journal
from venus._layout.library import Library
from venus._layout.settings import Settings
from venus._limits import Limits
from venus._physics.system import Physics
from venus._picking import ScenePicker
from venus._project import Project
from venus._scene.component_type import ComponentType
from venus._scene.graph import Graph
from venus._scene.stage import Stage
from venus._ui.layout import Layout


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
