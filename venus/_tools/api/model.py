"""What is known about a class and its members. Types are written as lua-language-server reads them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Value:
    """A parameter, a result, a field or a constant. A result's name may be empty."""

    name: str
    type: str
    doc: str = ""

    def given(self, types: Mapping[str, str]) -> "Value":
        return replace(self, type=re.sub(r"\w+", lambda word: types.get(word[0], word[0]), self.type))


@dataclass(frozen=True)
class Function:
    name: str
    doc: str
    params: tuple[Value, ...] = ()
    results: tuple[Value, ...] = ()
    overloads: tuple[str, ...] = ()

    def given(self, types: Mapping[str, str]) -> "Function":
        """With real types in place of a template's."""
        params, results = (tuple(each.given(types) for each in group) for group in (self.params, self.results))
        return replace(self, params=params, results=results)


@dataclass
class Class:
    """A global table, a type of value, or both under one name."""

    name: str
    doc: str = ""
    parents: tuple[str, ...] = ()
    is_global: bool = False
    statics: list[Function] = field(default_factory=list)
    constants: list[Value] = field(default_factory=list)
    methods: list[Function] = field(default_factory=list)
    fields: list[Value] = field(default_factory=list)
    operators: list[str] = field(default_factory=list)
    prefix: str = ""
    """Keeps the name of a host's type apart from one of the engine's."""

    @property
    def type(self) -> str:
        return self.prefix + self.name


@dataclass(frozen=True)
class Alias:
    name: str
    doc: str
    choices: tuple[Value, ...]


@dataclass
class Catalogue:
    classes: list[Class]
    libraries: list[Class]
    """What is added to LuaJIT's own. The one named `_G` holds plain globals."""
    aliases: list[Alias]
