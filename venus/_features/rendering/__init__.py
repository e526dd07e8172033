"""Rendering: meshes, lights and cameras. A host does the drawing."""

from collections.abc import Callable, Sequence

from venus._features.feature import Feature
from venus._features.rendering.cameras import Pixels
from venus._features.rendering.components import CAMERA, LIGHT, MESH
from venus._features.rendering.requests import CameraRequests
from venus._scene.columns import Component


class Rendering(Feature):
    components = (MESH, CAMERA, LIGHT)
    screen: Callable[[], Pixels]
    """The world supplies it."""

    def requests(self) -> Sequence[object]:
        return (CameraRequests(self.context.graph, self.screen),)

    def changed(self, component: Component, field: str) -> None:
        if field == "primary":
            self.toggled(component)

    def toggled(self, component: Component) -> None:
        if component.kind is CAMERA:  # Lua remembers which is the main one.
            self.context.graph.store.revise()


FEATURE = Rendering
