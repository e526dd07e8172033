"""The type of field that holds voxels, which files and scripts write as boxes."""

from math import prod
from typing import Any

from pyglm import glm

from venus._base.document import Node
from venus._base.errors import Refusal
from venus._base.reader import Reader
from venus._features.physics.voxels import SIDE, Cell, Voxels, chunk_ranges, merged, within_reach
from venus._scene.fields import FieldType, Schema, Vector, Whole
from venus._scene.fields.field import closed_map

_MOST_SPANNED = 1 << 17


def _cell(value: object, subject: str) -> Cell:
    x, y, z = (Whole().check(part, subject) for part in Vector().check(value, subject))
    return within_reach((x, y, z), subject)


class Boxes(FieldType, frozen=True):
    CORNERS = ("from", "to")
    noun = "a list of boxes, each with from and to"
    lua_types = ("table[]",)

    def schema(self) -> Schema:
        corners = dict.fromkeys(self.CORNERS, Vector(Whole()).schema())
        return {"type": ["array", "null"], "items": {**closed_map(corners), "required": list(corners)}}

    def parse(self, reader: Reader, node: Node, subject: str) -> object:
        return [box for item in reader.items(node, subject) if (box := self._parse_box(reader, item))]

    def corners(self, box: object) -> tuple[Cell, Cell]:
        if not isinstance(box, dict) or box.keys() != set(self.CORNERS):
            raise Refusal("a box needs just two corners, named from and to")
        (ax, ay, az), (bx, by, bz) = (_cell(box[name], name) for name in self.CORNERS)
        return (min(ax, bx), min(ay, by), min(az, bz)), (max(ax, bx), max(ay, by), max(az, bz))

    def check(self, value: object, subject: str) -> Voxels:
        if not isinstance(value, list):
            raise self._wrong(value, subject)
        boxes = [self.corners(box) for box in value[: _MOST_SPANNED + 1]]
        if sum(prod(map(len, chunk_ranges(*box))) for box in boxes) > _MOST_SPANNED:
            raise Refusal(f"the boxes are past the limit of {_MOST_SPANNED:,} chunks of {SIDE} voxels a side")
        voxels = Voxels()
        for box in boxes:
            voxels.fill(*box)
        return voxels

    def export(self, value: Voxels) -> list[dict[str, Any]]:
        return [
            {"from": low, "to": low + glm.dvec3(*size) - 1}
            for chunk, bits in value.chunks.items()
            for corner, size in merged(bits)
            for low in [glm.dvec3(*chunk) * SIDE + glm.dvec3(*corner)]
        ]

    def as_written(self, value: Voxels) -> list[dict[str, Any]]:
        """Joined again where chunks have cut them."""
        boxes = [[*box["from"], *box["to"]] for box in self.export(value)]
        for axis in (0, 2, 1):
            ends: dict[tuple[float, ...], list[float]] = {}
            joined = []
            for box in sorted(boxes, key=lambda box: box[axis]):
                face = [part for index, part in enumerate(box) if index % 3 != axis]
                if before := ends.pop((*face, box[axis] - 1), None):
                    before[axis + 3] = box[axis + 3]
                else:
                    joined.append(box)
                ends[*face, box[axis + 3]] = before or box
            boxes = joined
        return [{"from": box[:3], "to": box[3:]} for box in sorted(boxes)]

    def copy(self, value: Voxels) -> Voxels:
        return value.copy()

    def show(self, value: Voxels) -> str:
        return "none"

    def save(self, value: Voxels) -> Any:
        return value.rows()

    def load(self, saved: Any, subject: str) -> Voxels:
        return Voxels.from_rows(saved)

    def _parse_box(self, reader: Reader, node: Node) -> dict[str, Any] | None:
        corners = reader.keys(node, self.CORNERS, "a box")
        if len(corners) < len(self.CORNERS):
            reader.problem(node, "a box needs both corners, as in {from: [0, 0, 0], to: [3, 0, 3]}")
            return None
        box = {name: list(reader.vector(corner, name, "xyz", (0, 0, 0))) for name, corner in corners.items()}
        try:
            self.corners(box)
        except Refusal as refusal:
            reader.problem(node, str(refusal))
            return None
        return box
