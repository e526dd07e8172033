"""Between the world and the screen, as a camera sees it. `api.lua` does the same for scripts."""

import math
from typing import NamedTuple

from pyglm import glm

from venus._features.rendering.components import CAMERA
from venus._scene import space
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._scene.store import Store

Pixels = tuple[float, float]

_FORWARD = glm.dvec3(0, 0, -1)
_LOWEST = 1e-6


class Lens(NamedTuple):
    scale: float
    """Pixels to the metre, one metre ahead."""
    is_orthographic: bool

    def scale_at(self, depth: float) -> float:
        return self.scale if self.is_orthographic else self.scale / depth


def primary(graph: Graph) -> Node | None:
    """The active primary camera that was attached first."""
    for node in graph.with_component(CAMERA):
        if graph.is_live(node) and node[CAMERA]["primary"] and node not in graph.foreign:
            return node
    return None


def ray(store: Store, camera: Node, point: Pixels, screen: Pixels) -> tuple[glm.dvec3, glm.dvec3]:
    """Where it starts, and the direction, of length 1, in which the camera sees a point of the screen."""
    eye, rotation = space.position(store, camera.slot), space.rotation(store, camera.slot)
    (scale, is_orthographic), x, y = lens(camera, screen), point[0] - screen[0] / 2, screen[1] / 2 - point[1]
    if is_orthographic:
        return eye + rotation * glm.dvec3(x / scale, y / scale, 0), rotation * _FORWARD + 0.0
    aim = glm.dvec3(x, y, -scale)
    return eye, rotation * glm.normalize(aim / max(map(abs, aim))) + 0.0


def reach(store: Store, camera: Node, direction: glm.dvec3) -> float:
    """How far along one of its rays the far plane is."""
    far: float = camera[CAMERA]["far"]
    return far / glm.dot(direction, space.rotation(store, camera.slot) * _FORWARD)


def project(store: Store, camera: Node, point: glm.dvec3, screen: Pixels) -> glm.dvec2 | None:
    """None behind the camera, or so nearly beside it that the answer is no number."""
    seen = glm.conjugate(space.rotation(store, camera.slot)) * (point - space.position(store, camera.slot))
    if not seen.z < 0:
        return None
    scale = lens(camera, screen).scale_at(-seen.z)
    x, y = screen[0] / 2 + seen.x * scale, screen[1] / 2 - seen.y * scale
    return glm.dvec2(x, y) if math.isfinite(x) and math.isfinite(y) else None


def height_seen(camera: Node) -> float:
    """By an orthographic camera, in metres. 0 for one with perspective."""
    height: float = camera[CAMERA]["orthographic"]
    return height and max(height, _LOWEST)


def lens(camera: Node, screen: Pixels) -> Lens:
    """A minimised window has no height, and rays must still have a direction."""
    height = height_seen(camera)
    return Lens(max(screen[1], 1) / (height or 2 * math.tan(math.radians(camera[CAMERA]["fov"]) / 2)), height > 0)
