"""Collision layers, their names in `venus.yaml`, and the types of field that hold them."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from venus._base import scalars
from venus._base.document import List, Node, Scalar
from venus._base.errors import Refusal
from venus._base.reader import Reader
from venus._base.wording import choose_from, quote
from venus._scene.fields import FieldType, Schema, Whole

LAYERS = range(32)
EVERY_LAYER = (1 << len(LAYERS)) - 1
SETTING = "layers"


def bits_of(layers: tuple[int, ...]) -> int:
    return EVERY_LAYER if len(layers) == len(LAYERS) else sum([1 << layer for layer in layers])


def read_names(reader: Reader, node: Node) -> tuple[str, ...]:
    names: list[str] = []
    for item in reader.items(node, SETTING):
        name = reader.text(item, "a layer", "a name")
        if len(names) == len(LAYERS):
            reader.problem(item, f"there can be no more than {len(LAYERS)} layers")
            break
        if name is not None and not _is_name(name):
            reader.wrong(item, "a layer", "a name", "; its number is its place in the list")
        elif name and name.strip().lower() in map(str.lower, names):
            reader.problem(item, f"there is already a layer {quote(name)}")
        names.append((name or "").strip())
    return tuple(names)


def number_of(layer: Any, settings: Mapping[str, Any]) -> Any:
    """A name's. Anything else is given back as it is."""
    if not isinstance(layer, str) or not _is_name(layer):
        return layer
    names: Sequence[str] = settings.get(SETTING, ())
    for number, name in enumerate(names):
        if name.lower() == layer.strip().lower():
            return number
    advice = choose_from(layer, names) if names else f"; name layers in venus.yaml, as in {SETTING}: [default, enemy]"
    raise Refusal(f"there is no layer {quote(layer)}{advice}")


def renumbering(before: Sequence[str], after: Sequence[str]) -> dict[int, int]:
    """The new number of each layer that has one. Those with no name, or a lost one, stay apart from all others."""
    places = {name.lower(): number for number, name in enumerate(after)}
    moves = {old: places[name.lower()] for old, name in enumerate(before) if name.lower() in places}
    ousted, vacant = sorted({*moves.values()} - moves.keys()), sorted(moves.keys() - {*moves.values()})
    return {old: new for old, new in (*moves.items(), *zip(ousted, vacant, strict=True)) if old != new}


def _is_name(text: str) -> bool:
    return bool(text.strip()) and type(scalars.resolve(text.strip())) not in (int, float)


def _parse(reader: Reader, node: Node, subject: str) -> object:
    if not (isinstance(node, Scalar) and not node.null and _is_name(node.text)):
        return reader.number(node, subject)
    try:
        return number_of(node.text, reader.settings)
    except Refusal as refusal:
        reader.problem(node, str(refusal))
        return None


class Layer(Whole, frozen=True):
    least: float = LAYERS[0]
    most: float = LAYERS[-1]
    name_type: ClassVar[str] = "LayerName"
    noun = "a whole number or a layer's name"
    lua_types = ("integer", name_type)  # type: ignore[assignment]

    def schema(self) -> Schema:
        return {"anyOf": [super().schema(), {"type": "string"}]}

    def parse(self, reader: Reader, node: Node, subject: str) -> object:
        return _parse(reader, node, subject)

    def look_up(self, value: object, settings: Mapping[str, Any]) -> object:
        return number_of(value, settings)


class Layers(FieldType, frozen=True):
    noun = "a list of layers"
    name_type: ClassVar[str] = f"{Layer.name_type}[]"
    lua_types = ("integer[]", f"(integer|{Layer.name_type})[]")

    def schema(self) -> Schema:
        layer = Layer().schema()
        return {"anyOf": [layer, {"type": "array", "items": layer}]}

    def parse(self, reader: Reader, node: Node, subject: str) -> object:
        layers = [_parse(reader, item, subject) for item in (node.items if isinstance(node, List) else [node])]
        return None if None in layers else layers

    def look_up(self, value: object, settings: Mapping[str, Any]) -> object:
        return [number_of(layer, settings) for layer in value] if isinstance(value, list) else value

    def check(self, value: object, subject: str) -> tuple[int, ...]:
        if not isinstance(value, list):
            raise self._wrong(value, subject)
        for layer in value:
            if Layer().check(layer, f"a layer in {subject}") not in LAYERS:
                raise Refusal(f"a layer in {subject} must be from {LAYERS[0]} to {LAYERS[-1]}, got {layer}")
        return tuple(sorted(set(map(int, value))))

    def show(self, value: Any) -> str:
        return "all" if len(value) == len(LAYERS) else super().show(list(value))
