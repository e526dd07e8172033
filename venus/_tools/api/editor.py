"""The definitions and the settings that lua-language-server reads."""

import re
from collections.abc import Iterator
from importlib.resources import files
from pathlib import PurePosixPath
from typing import Any

from venus._base.wording import printable
from venus._tools.api.catalogue import catalogue
from venus._tools.api.model import Alias, Class, Function, Value
from venus._world.world import World

FILE = PurePosixPath("types/venus.lua")
"""Where the definitions go, in a project."""

_HEADER = "---@meta _\n-- The Lua API of Venus, for editors. `venus api` writes this file anew."
# The sandbox has only a part of `basic` and `string`, which `standard.lua` declares.
_WITHHELD = "basic bit32 debug ffi io jit jit.profile jit.util os package string string.buffer table.clear table.new"


def editor_settings() -> dict[str, Any]:
    """The content of a project's `.luarc.json`."""
    return {
        "runtime.version": "LuaJIT",
        "runtime.builtin": dict.fromkeys(_WITHHELD.split(), "disable"),
        "runtime.path": ["scripts/?.lua"],
        "workspace.library": [str(FILE.parent)],
        "workspace.checkThirdParty": False,
    }


def definitions(world: World) -> str:
    """All that the world's scripts can reach, the host's additions included."""
    api = catalogue(world)
    blocks = [_HEADER, (files(__package__) / "standard.lua").read_text("utf-8").strip(), *map(_alias, api.aliases)]
    for library in api.libraries:
        blocks += _library(library)
    for entry in api.classes:
        if entry.is_global:
            blocks += _global(entry)
        if entry.methods or entry.fields or not entry.is_global:
            blocks += _type(entry)
    # A docstring may hold a lone surrogate, which no file can.
    return ("\n\n".join(blocks) + "\n").encode(errors="replace").decode()


def _comment(doc: str) -> list[str]:
    """A line that starts with one of these signs would be read as an annotation."""
    return ["---" + re.sub(r"^([\s-]*)([@|])", r"\1\\\2", printable(line)) for line in doc.splitlines()]


def _remark(doc: str) -> str:
    return " # " + printable(" ".join(doc.split())) if doc.strip() else ""


def _alias(alias: Alias) -> str:
    choices = (f"---| {each.type}{_remark(each.doc)}" for each in alias.choices)
    return "\n".join([*_comment(alias.doc), f"---@alias {alias.name}", *choices])


def _function(owner: str, function: Function) -> str:
    lines = _comment(function.doc)
    lines += (f"---@param {each.name} {each.type}{_remark(each.doc)}" for each in function.params)
    lines += (f"---@return {each.type} {each.name}".rstrip() + _remark(each.doc) for each in function.results)
    lines += (f"---@overload {each}" for each in function.overloads)
    return "\n".join([*lines, f"function {owner}{function.name}({', '.join(p.name for p in function.params)}) end"])


def _fields(values: list[Value]) -> Iterator[str]:
    for each in values:
        # With no scope before it, a field named "private" would be taken for one.
        yield f"---@field public {each.name} {each.type}{_remark(each.doc)}"


def _library(library: Class) -> Iterator[str]:
    owner = "" if library.name == "_G" else f"{library.name}."
    if library.name == "utf8":  # The one that LuaJIT lacks altogether.
        yield "---@class utf8lib\nutf8 = {}"
    for each in (*library.fields, *library.constants):
        yield "\n".join([*_comment(each.doc), f"---@type {each.type}", f"{owner}{each.name} = nil"])
    yield from (_function(owner, each) for each in library.statics)


def _global(entry: Class) -> Iterator[str]:
    """It has a type apart from its values', since `GameObject.Find` and `object:Find` are different functions."""
    head = [*_comment(entry.doc), f"---@class {entry.name}.statics", *_fields(entry.constants)]
    yield "\n".join([*head, f"{entry.name} = {{}}"])
    yield from (_function(f"{entry.name}.", each) for each in entry.statics)


def _type(entry: Class) -> Iterator[str]:
    # A script's table is partial: it need not have the fields that it inherits for the sake of `self`.
    title = f"(partial) {entry.type} : {', '.join(entry.parents)}" if entry.parents else entry.type
    head = [*_comment(entry.doc), f"---@class {title}", *_fields(entry.fields)]
    head += (f"---@operator {each}" for each in entry.operators)
    if not entry.methods:
        yield "\n".join(head)
        return
    # The block keeps the local from hiding the global, and the file within Lua's limit on locals.
    yield "\n".join(["do", *head, f"local {entry.name} = {{}}"])
    yield from (_function(f"{entry.name}:", each) for each in entry.methods)
    yield "end"
