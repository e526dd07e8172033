"""What a saved game holds of physics. Decoding checks each range; restoring checks what refers to what.

An object is named by its slot, which is 0 for one that has been destroyed. A body or a part is named by the index of
its handle in Rapier.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from venus._base.limits import FARTHEST
from venus._features.physics.components import FASTEST
from venus._features.physics.voxels import Cell

Slot = Annotated[int, Meta(ge=0, lt=2**32)]
Index = Annotated[int, Meta(ge=0, lt=2**32)]
PairId = Annotated[int, Meta(ge=0, lt=2**52)]

_Unit = Annotated[float, Meta(ge=-2, le=2)]
_Speed = Annotated[float, Meta(ge=-2 * FASTEST, le=2 * FASTEST)]
_Gravity = Annotated[float, Meta(ge=-20 * FASTEST, le=20 * FASTEST)]
_Length = Annotated[float, Meta(ge=-10 * FARTHEST, le=10 * FARTHEST)]
_Large = Annotated[float, Meta(ge=-1e14, le=1e14)]
_Vector = tuple[_Large, _Large, _Large]
Placement = tuple[_Length, _Length, _Length, _Unit, _Unit, _Unit, _Unit]
"""A position, then a rotation's w, x, y and z."""
FieldValue = bool | float | str | tuple[float, ...] | None


class OrdersState(Struct, array_like=True, gc=False):
    slot: Slot
    move: tuple[_Speed, _Speed, _Speed]
    jump: _Speed | None
    landed: bool


class ForceState(Struct, array_like=True, gc=False):
    slot: Slot
    force: _Vector
    torque: _Vector


class BodyState(Struct, array_like=True, gc=False):
    slot: Slot
    index: Index
    generation: Index
    kind: Literal["dynamic", "kinematic", "static", "kinematic_controller", "dynamic_character"]
    attached: bool
    """Whether its object still has the component that it was made from."""
    reports: bool
    pose: Placement
    rank: Index


class EntityState(Struct, array_like=True, gc=False):
    slot: Slot
    anchor: Index | None
    scale: Annotated[tuple[_Large, ...], Meta(max_length=3)]
    frame: Placement | None
    """None for the identity."""
    outdated: dict[str, dict[str, FieldValue]]
    """The fields that its parts were made from, for each component that has changed since."""
    edited: list[Cell]
    """The chunks of its terrain that are to be remade."""
    extent: Annotated[float, Meta(ge=0, le=1e14)] = 0


class PartState(Struct, array_like=True, gc=False):
    slot: Slot
    key: str | tuple[Cell, Literal[0, 1]]
    index: Index
    generation: Index
    body: Index | None
    offset: tuple[_Length, _Length, _Length]
    layer: int
    trigger: bool
    reports: bool
    hollow: bool
    alone: bool = True
    pace: Literal[0, 1, 2] = 0
    standing: Literal[0, 1, 2, 3] = 0


class MirrorState(Struct):
    """Every list is in the order in which the simulation goes through it."""

    bodies: list[BodyState]
    entities: list[EntityState]
    parts: list[PartState]
    characters: list[Index]
    driven: list[Index]
    nested: list[Index]
    unweighed: list[Index]
    sweeps: list[tuple[Index, Placement]]
    shown_ahead: list[tuple[Index, Placement]]
    changed: list[Slot]
    moved: list[Slot]
    queries_are_stale: bool
    displaced: list[Index] | None = None
    """The parts that queries test apart from a stale tree, unless it is to be refreshed."""
    unstepped: list[Index] = []
    any_seams: bool | None = None
    """None in a save from before colliders were watched for seams."""
    any_terrain: bool = False
    stirred: list[Index | None] = []
    """None for a part that has been removed."""
    any_changed: bool = False
    were_awake: list[Index] | None = None
    census_is_due: bool = True
    any_faces: bool = False
    ground: tuple[Index, Index] | None = None
    """The handle of the body that stands for the world, once a joint has needed it."""


class PairState(Struct, array_like=True, gc=False):
    id: PairId
    receiver: Slot
    other: Slot
    trigger: bool
    terrain: bool
    begun: bool
    links: list[tuple[Index, Index]]


class ContactsState(Struct):
    last_id: PairId
    pairs: list[PairState]
    unsettled: list[PairId]


class GroundState(Struct, array_like=True, gc=False):
    part: Index | None
    """None if it has been removed."""
    owner: Slot
    normal: tuple[_Unit, Annotated[float, Meta(ge=0.05, le=2)], _Unit]
    gap: _Large | None


class CharacterState(Struct, array_like=True, gc=False):
    slot: Slot
    ground: GroundState | None
    surfaces: Annotated[list[tuple[_Unit, _Unit, _Unit]], Meta(max_length=256)]
    steering: tuple[_Vector, _Vector, _Vector, bool] | None
    """A dynamic character's."""


class CutState(Struct, array_like=True, gc=False):
    """A shape that is made from a model, and so is left out of the snapshot."""

    slot: Slot
    model: str
    shape: Literal["convex", "mesh"]
    scale: _Vector
    after: Annotated[int, Meta(ge=0)]
    """How many bytes of the snapshot lie between the last one and this."""
    checksum: int


class SimulationState(Struct):
    rapier: str
    """The version that wrote the snapshot. No other reads it."""
    snapshot: bytes
    mirror: MirrorState
    contacts: ContactsState
    characters: list[CharacterState]
    cuts: list[CutState] = []


class PhysicsState(Struct):
    gravity: tuple[_Gravity, _Gravity, _Gravity]
    orders: list[OrdersState]
    forces: list[ForceState]
    simulation: SimulationState | None
    layers: list[str] = []
    """Their names."""
