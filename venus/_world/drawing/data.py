"""What a host is handed. Each is a read-only record of the moment when it was asked for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from pyglm import glm

from venus._base.wording import choose_from, quote
from venus._features.physics.voxels import unpack
from venus._features.ui.text import TextFields
from venus._world.drawing.table import Table, frozen

if TYPE_CHECKING:
    from venus._world.handles import GameObject, UIObject


class Query:
    """The active objects that have a component, oldest first. Each sequence and array has a row for each."""

    __slots__ = ("_derived", "_matrices", "_table")

    def __init__(self, table: Table, matrices: NDArray[np.float64], derived: Mapping[str, NDArray[Any]] | None) -> None:
        """Queries come from `World.query`; do not make them yourself."""
        self._table, self._matrices, self._derived = table, matrices, derived

    def __len__(self) -> int:
        return len(self._matrices)

    def __repr__(self) -> str:
        return f"<Query of {len(self)} with {self._table.kind.name}>"

    @property
    def objects(self) -> Sequence[GameObject | UIObject]:
        return self._table.objects

    @property
    def fields(self) -> Sequence[Mapping[str, Any]]:
        return self._table.fields

    @property
    def matrices(self) -> NDArray[np.float64]:
        """(N, 4, 4), translation in `[:, :3, 3]`. For a UI object, from the unit square to its rectangle."""
        return self._matrices

    @property
    def version(self) -> int:
        """Changes when the objects or their fields do, but not when they move."""
        return self._table.version

    def column(self, field: str) -> NDArray[Any]:
        """One field of every object. It is the same array for as long as the objects and that field are."""
        if self._derived and isinstance(field, str):
            if field in self._derived:
                return self._derived[field]
            if field not in (fields := self._table.kind.fields):
                choices = choose_from(field, [*fields, *self._derived])
                raise ValueError(f"{self._table.kind.name} has no column {quote(field)}{choices}")
        return self._table.column(field)

    def groups(self, *fields: str) -> Mapping[tuple[Any, ...], NDArray[np.intp]]:
        """The rows that have each combination of those fields' values, as for instanced drawing."""
        return self._table.groups(fields)


@dataclass(frozen=True, slots=True)
class CameraView:
    """The matrices follow OpenGL: the camera looks along -Z, and depth runs from -1 to 1."""

    object: GameObject
    view: glm.mat4
    projection: glm.mat4
    position: glm.vec3
    fov: float
    """Vertical, in degrees."""
    near: float
    far: float
    background: glm.dvec4
    orthographic: float = 0.0
    """The height seen, in metres, or 0 with perspective."""
    _blended: CameraView | None = field(default=None, repr=False, compare=False)

    @property
    def interpolated(self) -> CameraView:
        """The view that goes with `query(..., interpolate=True)`. It differs if the camera rides on a body."""
        return self._blended or self


class UIItem(Struct, frozen=True):
    """One panel, image or text to draw."""

    kind: Literal["panel", "image", "text"]
    object: UIObject
    rect: tuple[float, float, float, float]
    """x, y, width and height, in the window's pixels."""
    clip: tuple[float, float, float, float] | None
    """The rectangle outside which nothing of it is drawn."""
    opacity: float
    """With those of its ancestors. It multiplies the color's alpha."""
    scale: float
    """With its ancestors' and `ui_scale`. It multiplies the lengths in `fields`; `rect` has it already."""
    fields: Mapping[str, Any]
    rotation: float = 0.0
    """Degrees clockwise, with those of its ancestors. Turn `rect` about its own centre; `clip` stays upright."""
    turned_clips: tuple[tuple[tuple[float, float, float, float], float], ...] = ()
    """More rectangles to cut it to, innermost first, each with the degrees that it is turned about its centre."""

    @property
    def text(self) -> str:
        """What a text shows, which is without its tags if it is rich. Empty for a panel or an image."""
        return str(self.fields["text"]) if self.kind == "text" else ""

    @property
    def lines(self) -> tuple[str, ...]:
        """A text's lines, as they break in `rect`. A panel or an image has none."""
        return self.fields.lines(self.rect[2] / self.scale) if isinstance(self.fields, TextFields) else ()


@dataclass(frozen=True, slots=True, eq=False)
class VoxelChunk:
    """A cube of a terrain, 16 voxels a side, with at least one that is solid."""

    object: GameObject
    coordinates: tuple[int, int, int]
    """Its first voxel is the terrain's at 16 times these."""
    version: int
    """Changes when one of its voxels does, or one that touches it. No other chunk of the world ever has it."""
    matrix: NDArray[np.float64]
    """(4, 4), from indices of `solid` to the world. A voxel spans from its index to 1 more on each axis."""
    fields: Mapping[str, Any]
    """The terrain's, without `boxes`."""
    _bits: bytes = field(repr=False)

    @property
    def solid(self) -> NDArray[np.bool_]:
        """Indexed by `[x, y, z]`. It is unpacked on each read."""
        return frozen(unpack(self._bits))
