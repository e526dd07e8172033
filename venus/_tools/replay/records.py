"""What a recording holds. A field that is added needs a default, and any other change a new format version."""

from typing import Annotated, get_args

from msgspec import Meta, Struct

from venus._base.limits import LONGEST_FRAME
from venus._scene.ui_keys import LARGEST
from venus._tools.replay.values import Value

HASH_VERSION = 5
"""Goes up whenever `World.hash` comes to give another digest for the same game."""
HASH_BYTES = 8

Place = Annotated[str, Meta(pattern=r"^[^\x00]{1,4096}$")]
"""A path with forward slashes."""
Side = Annotated[float, Meta(ge=0, le=LARGEST)]
Point = tuple[float, float]


class Restored(Struct):
    save: bytes
    exact_input: bool
    """Whether the keys that were held in it stayed down."""


class Header(Struct, kw_only=True):
    hash_version: int
    platform: str
    root: Place
    """From the folder of the recording. Every other path is from the root."""
    seed: Annotated[str, Meta(pattern=r"^-?[0-9]{1,4300}$")]
    """In decimal, since it may have any size."""
    limits: dict[str, int | float]
    mods: list[Place] | None
    """None for those in `mods/`."""
    host: str | None
    screen: tuple[Side, Side]
    start: Place | Restored
    """The scene, or the save that the run went on from."""
    files: dict[Place, bytes]
    has_models: bool = False
    """Whether `files` covers them."""
    shared_slots: bool = True
    """Whether every mod used the game's save slots, as a trusted one does."""


class _Row(Struct, array_like=True, omit_defaults=True):
    pass


class Key(_Row, tag="key"):
    name: str
    down: bool


class Text(_Row, tag="text"):
    text: str


class Paste(_Row, tag="paste"):
    text: str


class Axis(_Row, tag="axis"):
    name: str
    value: float


class Pointer(_Row, tag="pointer"):
    source: str
    at: Point | None
    delta: Point | None
    down: bool | None


Fed = Key | Text | Paste | Axis | Pointer
"""A call of the method of `world.input` that its tag names."""
FED = {kind.__struct_config__.tag: kind for kind in get_args(Fed)}


class Frame(_Row, tag="frame"):
    """Written before the frame runs, so the one in which a process dies is there too."""

    dt: Annotated[float, Meta(ge=0, le=LONGEST_FRAME)]
    input: list[Fed] = []
    screen: tuple[Side, Side] | None = None


class Finished(_Row, tag="job"):
    number: Annotated[int, Meta(ge=1, lt=2**31)]
    result: Value
    error: str | None


class Unstarted(_Row, tag="unstarted"):
    """The host had no thread for a job."""

    attempt: int
    """Of all the run's, from 1."""
    why: str


class Stored(_Row, tag="stored"):
    """One answer of `Outside.ask`, such as a use of the save folder."""

    topic: str
    name: bytes
    answer: bytes | bool | None
    refusal: bytes | None = None


class Hash(_Row, tag="hash"):
    digest: bytes


class End(_Row, tag="end"):
    """What follows it belongs to the teardown."""


Record = Frame | Finished | Unstarted | Stored | Hash | End


def short_hash(digest: str) -> bytes:
    """What a recording keeps of `World.hash`."""
    return bytes.fromhex(digest)[:HASH_BYTES]
