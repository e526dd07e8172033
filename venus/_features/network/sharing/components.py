"""The `networked` component."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from venus._base.errors import Refusal
from venus._scene.component_type import ComponentType, Lineage
from venus._scene.fields import Boolean, Field, ListOf, Number, Text, Whole
from venus._yaml.entry import Entry

_DYNAMIC = ("rigid_body", "dynamic_character")


class SelfField(Text, frozen=True):
    longest: int = 100

    def read(self, reader: Any, node: Any, subject: str) -> Any:
        return super(Text, self).read(reader, node, subject)

    def check(self, value: object, subject: str) -> str:
        name = super().check(value, subject)
        if name in ("object", "behavior"):
            raise Refusal(f'{subject} cannot be "{name}": the engine sets self.{name}')
        if not name or "\0" in name:
            raise Refusal(f"{subject} must be the name of a field of self")
        return name


def dynamic_body(kinds: Iterable[ComponentType]) -> str | None:
    return next((kind.name for kind in kinds if kind.name in _DYNAMIC), None)


def _placement(given: Mapping[str, Any], lineage: Lineage) -> str | None:
    if given.get("predict") and (body := dynamic_body(kind for kind, _ in next(iter(lineage)))):
        return f"predict cannot go with a {body}, whose steps cannot be run again; use a kinematic_controller"
    return None


def _lint(given: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for name in given.get("sync_owner") or ():
        if name in (given.get("sync") or ()):
            yield "sync_owner", f'"{name}" is in sync too; only the owner gets it'


_NAMES = ListOf(SelfField(), longest=64)

NETWORKED = ComponentType(
    "networked",
    "Networked",
    "Shares its object, and the children that its file gives it, with every player; see [Multiplayer](multiplayer.md).",
    (
        Field("sync", _NAMES, (), "The fields of its behaviors' `self` that everyone gets"),
        Field("sync_owner", _NAMES, (), "Those that only its owner gets"),
        Field("owner", Whole(0, 2**31 - 1), 0, "The player whose input it reads; 0 is the server"),
        Field("predict", Boolean(), False, "Whether its owner simulates it too", vetted=True),
        Field("range", Number(0, 1e9), 0, "Metres from what a player owns, past which it is not sent; 0 is no limit"),
    ),
    lint=_lint,
    placement=_placement,
)


def synced(component: Mapping[str, Any]) -> list[str]:
    return list(dict.fromkeys((*component["sync"], *component["sync_owner"])))


def is_head(entry: Entry) -> bool:
    return any(kind is NETWORKED for kind, _ in entry.components)
