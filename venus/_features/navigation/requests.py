"""What trusted Lua may ask of navigation. Points come as three finite numbers."""

from array import array
from collections.abc import Callable
from itertools import chain
from typing import TYPE_CHECKING

from venus._base.errors import Refusal
from venus._base.limits import FARTHEST
from venus._features.navigation.measures import LARGEST, SMALLEST, Meter, Profile, Xyz
from venus._scene.graph import Graph
from venus._vm.wire import to_bytes

if TYPE_CHECKING:
    from venus._features.navigation.crowd import Crowd
    from venus._features.navigation.navmesh import NavMesh


class NavigationRequests:
    def __init__(
        self,
        graph: Graph,
        mesh: Callable[[], "NavMesh"],
        crowd: Callable[[], "Crowd"],
        charge: Callable[[dict[int, float]], None],
    ) -> None:
        self._graph, self._mesh, self._crowd, self._charge = graph, mesh, crowd, charge

    def find_path(
        self, x: float, y: float, z: float, to_x: float, to_y: float, to_z: float, radius: float, height: float
    ) -> bytes:
        """A 1 and the points as doubles, or a 0 and why there are none."""
        profile, mesh = _profile(radius, height), self._current()
        from venus._features.navigation.search import find_path

        path = find_path(mesh, _point(x, y, z), _point(to_x, to_y, to_z), profile, Meter())
        return b"0" + to_bytes(path) if isinstance(path, str) else b"1" + array("d", chain(*path.points())).tobytes()

    def nearest(self, x: float, y: float, z: float, radius: float, height: float) -> bytes | None:
        profile = _profile(radius, height)
        found = self._current().nearest(_point(x, y, z), profile, Meter())
        return b"1" + array("d", found[1]).tobytes() if found else None

    def go_to(self, slot: int, x: float, y: float, z: float) -> None:
        self._crowd().send(self._graph.nodes[slot], _point(x, y, z), None)

    def follow(self, slot: int, target: int) -> None:
        self._crowd().send(self._graph.nodes[slot], (0.0, 0.0, 0.0), self._graph.nodes[target])

    def stop(self, slot: int) -> None:
        self._crowd().stop(self._graph.nodes[slot])

    def _current(self) -> "NavMesh":
        mesh = self._mesh()
        mesh.payer = self._graph.asker()
        self._charge(mesh.update())
        return mesh


def _point(*numbers: float) -> Xyz:
    x, y, z = (min(max(float(each), -FARTHEST), FARTHEST) for each in numbers)
    return x, y, z


def _profile(radius: float, height: float) -> Profile:
    for name, size in ("radius", radius), ("height", height):
        if not SMALLEST <= size <= LARGEST:
            raise Refusal(f"{name} must be from {SMALLEST:g} to {LARGEST:g}, got {size:g}")
    return Profile(float(radius), float(height))
