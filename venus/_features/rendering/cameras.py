"""Between the world and the screen, as a camera sees it. `api.lua` does the same for scripts."""

import math

from pyglm import glm

from venus._features.rendering.components import CAMERA
from venus._scene import space
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._scene.store import Store

Pixels = tuple[float, float]

_FORWARD = glm.dvec3(0, 0, -1)


def primary(graph: Graph) -> Node | None:
    """The active primary camera that was attached first."""
    for node in graph.with_component(CAMERA):
        if graph.is_live(node) and node[CAMERA]["primary"]:
            return node
    return None


def ray(store: Store, camera: Node, point: Pixels, screen: Pixels) -> tuple[glm.dvec3, glm.dvec3]:
    """The camera's position, and the direction, of length 1, in which it sees a point of the screen."""
    aim = glm.dvec3(point[0] - screen[0] / 2, screen[1] / 2 - point[1], -focal_length(camera, screen))
    aim = glm.normalize(aim / max(map(abs, aim)))
    return space.position(store, camera.slot), space.rotation(store, camera.slot) * aim + 0.0


def reach(store: Store, camera: Node, direction: glm.dvec3) -> float:
    """How far along one of its rays the far plane is."""
    far: float = camera[CAMERA]["far"]
    return far / glm.dot(direction, space.rotation(store, camera.slot) * _FORWARD)


def project(store: Store, camera: Node, point: glm.dvec3, screen: Pixels) -> glm.dvec2 | None:
    """None behind the camera, or so nearly beside it that the answer is no number."""
    seen = glm.conjugate(space.rotation(store, camera.slot)) * (point - space.position(store, camera.slot))
    if not seen.z < 0:
        return None
    scale = focal_length(camera, screen) / -seen.z
    x, y = screen[0] / 2 + seen.x * scale, screen[1] / 2 - seen.y * scale
    return glm.dvec2(x, y) if math.isfinite(x) and math.isfinite(y) else None


def focal_length(camera: Node, screen: Pixels) -> float:
    """In pixels. A minimised window has no height, and rays must still have a direction."""
    return max(screen[1], 1) / 2 / math.tan(math.radians(camera[CAMERA]["fov"]) / 2)
