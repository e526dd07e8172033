"""The names that a script can use, from the running sandbox and the API's annotations."""

import math
import re
from dataclasses import dataclass
from typing import Any

from venus._tools.api import catalogue
from venus._tools.api.model import Class, Function
from venus._world.world import World

# Not even trusted Lua has these as globals.
_UNLOADED = ("ffi", "io", "os", "python")
OBJECT = "AnyObject"
"""The class of `self.object`, which is a GameObject or a UIObject."""


@dataclass(frozen=True)
class Api:
    globals: frozenset[str]
    outside: frozenset[str]
    """The globals of LuaJIT that the sandbox lacks."""
    libraries: frozenset[str]
    members: dict[str, frozenset[str]]
    """Of each class and library."""
    value_members: dict[str, frozenset[str]]
    """The methods and fields of each class's values."""
    constants: dict[str, frozenset[str]]
    results: dict[tuple[str, str], str]
    """By class and function, the class of what it gives."""
    options: dict[tuple[str, str], tuple[int, dict[str, str]]]
    """By class and function: which argument is a table of options or of a component's fields, and each key's type."""
    parameters: dict[tuple[str, str], list[tuple[int, str]]]
    """By class and function, the index and the type of each parameter."""
    most_arguments: dict[tuple[str, str, bool], int]
    """By class, function and whether the call has a colon. One that takes any number is left out."""
    state_functions: tuple[str, ...]


def read_api(found: Any, world: World) -> Api:
    """`found` is what `begin_check` in `lua/tools/checking.lua` gives."""
    values = found["values"]
    value_members = {
        name: frozenset([*each["methods"], *re.findall(r"\b\w\b", each.get("fields", ""))])
        for name, each in values.items()
    }
    value_members[OBJECT] = value_members["GameObject"] | value_members["UIObject"]
    classes = catalogue(world).classes
    tables = {each.name: each.fields for each in classes if each.name.endswith(("Options", ".fields"))}
    options = {
        (each.name, function.name): (index, {field.name: field.type.removesuffix("?") for field in tables[kind]})
        for each in classes
        for function in (*each.statics, *each.methods)
        for index, param in enumerate(function.params)
        if (kind := param.type.removesuffix("?")) in tables
    }
    results = {
        (each.name, function.name): result
        for each in classes
        for function in (*each.statics, *each.methods)
        if function.results and (result := function.results[0].type.removesuffix("?")) in value_members
    }
    for name in value_members[OBJECT]:
        kinds = {results.get((each, name)) for each in ("GameObject", "UIObject") if name in value_members[each]}
        if len(kinds) == 1 and (only := kinds.pop()):
            results[OBJECT, name] = only
    return Api(
        globals=frozenset(found["globals"]),
        outside=frozenset({*found["luajit"], *_UNLOADED}).difference(found["globals"]),
        libraries=frozenset(found["libraries"]),
        members={name: frozenset(members) for name, members in found["members"].items()},
        value_members=value_members,
        results=results,
        options=options,
        parameters={
            (each.name, function.name): list(enumerate(param.type.removesuffix("?") for param in function.params))
            for each in classes
            for function in (*each.methods, *each.statics)
        },
        most_arguments=_most_arguments(classes),
        constants={name: frozenset(each["constants"]) for name, each in values.items()},
        state_functions=tuple(found["state_functions"]),
    )


def _most_arguments(classes: list[Class]) -> dict[tuple[str, str, bool], int]:
    counts: dict[tuple[str, str, bool], float] = {}
    for each in classes:
        for colon, functions in ((False, each.statics), (True, each.methods)):
            for function in functions:
                for name in (each.name, OBJECT) if colon and each.name in ("GameObject", "UIObject") else (each.name,):
                    key = name, function.name, colon
                    counts[key] = max(counts.get(key, 0), _arity(function))
    return {key: int(most) for key, most in counts.items() if most < math.inf}


def _arity(function: Function) -> float:
    if any(each.name == "..." for each in function.params) or any("..." in each for each in function.overloads):
        return math.inf
    return max([len(function.params), *(each.partition(")")[0].count(":") for each in function.overloads)])
