"""The types that a field can have. Each reads, checks, stores, saves and describes its own values."""

from venus._scene.fields.field import Field, FieldType, Schema, noun_of
from venus._scene.fields.lists import ListOf
from venus._scene.fields.numbers import LARGEST_WHOLE, Boolean, Number, Whole
from venus._scene.fields.optional import OrNothing
from venus._scene.fields.references import Link, ObjectReference, Unresolved
from venus._scene.fields.states import StateName, StateNames
from venus._scene.fields.texts import (
    NAME,
    TAG,
    Asset,
    Caption,
    Choice,
    MessageGroup,
    MessageKey,
    Placed,
    PlacedText,
    PrefKey,
    Text,
    placed,
)
from venus._scene.fields.vectors import Color, Pair, Vector, shortened

__all__ = [
    "LARGEST_WHOLE",
    "NAME",
    "TAG",
    "Asset",
    "Boolean",
    "Caption",
    "Choice",
    "Color",
    "Field",
    "FieldType",
    "Link",
    "ListOf",
    "MessageGroup",
    "MessageKey",
    "Number",
    "ObjectReference",
    "OrNothing",
    "Pair",
    "Placed",
    "PlacedText",
    "PrefKey",
    "Schema",
    "StateName",
    "StateNames",
    "Text",
    "Unresolved",
    "Vector",
    "Whole",
    "noun_of",
    "placed",
    "shortened",
]
