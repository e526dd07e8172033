"""Collision layers, and the type of field that holds a set of them."""

from typing import Any

from venus._base.document import List, Node
from venus._base.errors import Refusal
from venus._base.reader import Reader
from venus._scene.fields import FieldType, Schema, Whole

LAYERS = range(32)
EVERY_LAYER = (1 << len(LAYERS)) - 1


def bits_of(layers: tuple[int, ...]) -> int:
    return EVERY_LAYER if len(layers) == len(LAYERS) else sum([1 << layer for layer in layers])


class Layers(FieldType):
    noun = "a list of layers"
    lua_types = ("integer[]",)

    def schema(self) -> Schema:
        layer = Whole(LAYERS[0], LAYERS[-1]).schema()
        return {"anyOf": [layer, {"type": "array", "items": layer}]}

    def parse(self, reader: Reader, node: Node, subject: str) -> object:
        layers = [reader.number(item, subject) for item in (node.items if isinstance(node, List) else [node])]
        return None if None in layers else layers

    def check(self, value: object, subject: str) -> tuple[int, ...]:
        if not isinstance(value, list):
            raise self._wrong(value, subject)
        for layer in value:
            if Whole().check(layer, f"a layer in {subject}") not in LAYERS:
                raise Refusal(f"a layer in {subject} must be from {LAYERS[0]} to {LAYERS[-1]}, got {layer}")
        return tuple(sorted(set(map(int, value))))

    def show(self, value: Any) -> str:
        return "all" if len(value) == len(LAYERS) else super().show(list(value))
