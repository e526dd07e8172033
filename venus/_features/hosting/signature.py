"""What an exposed function's annotations ask of a script's arguments."""

import inspect
import sys
import types
import typing
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from venus._base.errors import Refusal
from venus._base.wording import count
from venus._scene.fields import noun_of

# Each annotation that is checked, with its name in a message and the types that pass. Whole numbers come as `int`.
_CHECKED: dict[object, tuple[str, tuple[type, ...]]] = {
    int: ("a whole number", (int,)),
    float: ("a number", (int, float)),
    str: ("a string", (str,)),
    bool: ("true or false", (bool,)),
    types.NoneType: ("nil", (types.NoneType,)),
}
_EMPTY = inspect.Parameter.empty


class Parameter(NamedTuple):
    name: str
    annotation: Any
    """`Any` if there is none."""
    default: Any
    variadic: bool

    @property
    def optional(self) -> bool:
        return self.default is not _EMPTY


class Signature:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.doc = inspect.getdoc(function) or ""
        self.parameters = [Parameter("values", Any, _EMPTY, variadic=True)]
        self.result: Any = Any
        with suppress(ValueError):  # Some builtins do not say what they take.
            self._read(function)

    def check(self, given: Sequence[Any]) -> list[Any]:
        """The arguments to call it with, or a Refusal. As in Lua, nil is the same as leaving one out."""
        named = [each for each in self.parameters if not each.variadic]
        values = [*given, *[None] * (len(named) - len(given))]
        if len(named) == len(self.parameters):
            if any(value is not None for value in values[len(named) :]):
                raise Refusal(f"it takes {count(len(named), 'argument')}, and got {len(given)}")
            del values[len(named) :]
        for index, value in enumerate(values):
            parameter = self.parameters[min(index, len(self.parameters) - 1)]
            if value is None and parameter.optional:
                values[index] = parameter.default
            else:
                values[index] = _check(parameter, index + 1, value)
        return values

    def _read(self, function: Callable[..., Any]) -> None:
        signature = inspect.signature(function)
        module = sys.modules.get(getattr(function, "__module__", ""))
        names = getattr(inspect.unwrap(function), "__globals__", vars(module) if module else {})
        self.result, self.parameters = _resolve(signature.return_annotation, names), []
        for name, each in signature.parameters.items():
            if each.kind is each.KEYWORD_ONLY and each.default is _EMPTY:
                raise TypeError(f"a script cannot pass the keyword-only argument {name!r}; give it a default")
            if each.kind not in (each.KEYWORD_ONLY, each.VAR_KEYWORD):
                variadic = each.kind is each.VAR_POSITIONAL
                self.parameters.append(Parameter(name, _resolve(each.annotation, names), each.default, variadic))


def choices_of(annotation: Any) -> tuple[Any, ...]:
    """The members of a union, or else the annotation alone."""
    is_union = typing.get_origin(annotation) in (typing.Union, types.UnionType)
    return typing.get_args(annotation) if is_union else (annotation,)


def _resolve(annotation: Any, names: dict[str, Any]) -> Any:
    """One at a time, so that a name which only a type checker knows costs no other its check."""
    if annotation is not _EMPTY:
        with suppress(Exception):
            holder = types.SimpleNamespace(__annotations__={"it": annotation})
            return typing.get_type_hints(holder, names)["it"]
    return Any


def _check(parameter: Parameter, position: int, value: Any) -> Any:
    choices = choices_of(parameter.annotation)
    if not all(isinstance(each, type) and each in _CHECKED for each in choices):
        return value
    if not any(type(value) in _CHECKED[each][1] for each in choices):
        expected = " or ".join(_CHECKED[each][0] for each in choices)
        got = f"{value:.14g}" if type(value) is float and int in choices else noun_of(value)
        raise Refusal(f"argument {position} ({parameter.name}) must be {expected}, got {got}")
    return float(value) if type(value) is int and int not in choices else value
