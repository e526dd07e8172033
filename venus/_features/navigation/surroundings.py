"""What navigation is handed of physics. `physics/scenery.py` says what each member does."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from venus._scene.bulk import Rows
from venus._scene.node import Node

Boxes = Callable[[bytes], Iterable[tuple[tuple[int, int, int], tuple[int, int, int]]]]


class Static(Protocol):
    @property
    def shape(self) -> str: ...
    @property
    def matrix(self) -> tuple[float, ...]: ...
    @property
    def data(self) -> Any: ...


class Walkers(Protocol):
    is_character: NDArray[np.bool_]
    is_dynamic: NDArray[np.bool_]

    def measure(self, sizes: Rows) -> Rows: ...
    def drive(self, velocity: Rows, falls: Rows, steered: NDArray[np.bool_]) -> None: ...
    def lift(self, index: int, metres: float) -> None: ...
    def halt(self) -> None: ...
    def place(self, which: NDArray[np.intp], feet: Rows) -> None: ...


class Scenery(Protocol):
    @property
    def boxes(self) -> Boxes: ...
    def note(self, nodes: Iterable[Node]) -> None: ...
    def changes(self) -> Sequence[tuple[Hashable, Static | None]]: ...
    def walkers(self, nodes: list[Node]) -> Walkers: ...
