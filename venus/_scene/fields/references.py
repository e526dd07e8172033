"""References from a component to another object."""

from typing import Any, ClassVar

from msgspec import Struct

from venus._base.document import Node as Written
from venus._base.errors import Place, Problem, Refusal
from venus._base.reader import Reader
from venus._base.wording import quote
from venus._scene.budget import Measured, cost
from venus._scene.fields.field import FieldType, Schema
from venus._scene.fields.texts import Text
from venus._scene.node import Handle, Node

_PATH = Text(longest=1 << 18)


class Link(Struct, Measured, frozen=True):
    path: str
    """As it was written; empty if the object was given by its handle."""
    node: Node | None

    @property
    def target(self) -> Node | None:
        return None if self.node is None or self.node.doomed else self.node

    def objection(self, start: Node) -> str | None:
        """Why its object cannot be the partner of that one."""
        if self.node is start:
            return "its own object, and it needs another"
        return f"{'a UI' if self.node.ui else 'a 3D'} object" if self.node and self.node.ui != start.ui else None

    def bytes_held(self) -> int:
        return cost([self.path])


class Unresolved(Link, frozen=True):
    """One whose object may not exist until the whole scene, prefab or save is built. See `Graph.resolve_links`."""

    place: Place = ("", 0, 0)
    slot: int | None = None
    """From a save, in place of the path. 0 is no object."""

    def warning(self, field: str, objection: str | None = None) -> Problem:
        why = f"{quote(self.path)} is {objection}" if objection else f"there is no object {quote(self.path)}"
        return Problem(*self.place, f"warning: {field} is nil, since {why}")


class ObjectReference(FieldType, frozen=True):
    """Another object, or nothing. It is nothing from when that is destroyed."""

    noun = "an object or its path"
    lua_types = ("AnyObject?", "Object", "string")
    is_partner: ClassVar[bool] = False
    """Whether it has to be another object of the same tree. Its path is then tried from each ancestor in turn."""

    def schema(self) -> Schema:
        return {"type": ["string", "number", "null"]}

    def parse(self, reader: Reader, node: Written, subject: str) -> object:
        path = _PATH.read(reader, node, subject)
        return Unresolved(path, None, reader.document.place(node)) if path else path

    def check(self, value: object, subject: str) -> Link | None:
        if value is None or isinstance(value, Link):
            return value
        if isinstance(value, Handle):
            return Link("", node) if (node := value._node) else None
        if not isinstance(value, str):
            raise self._wrong(value, subject)
        return Unresolved(_PATH.check(value, subject), None) if value else None

    def export(self, value: Link | Handle | None) -> Node | Handle | None:
        """A query's record has the handle already."""
        return value.target if isinstance(value, Link) else value

    def as_written(self, value: Link | None) -> str | None:
        return value.path or None if value else None

    def save(self, value: Link | None) -> Any:
        if value is None or (value.node and not value.target):
            return None
        return value.path, value.node.slot if value.node else 0

    def load(self, saved: Any, subject: str) -> Link | None:
        match saved:
            case None:
                return None
            case [str(path), int(slot)]:
                return Unresolved(_PATH.check(path, subject), None, slot=slot)
        raise Refusal(f"{subject} is damaged")
