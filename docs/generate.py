"""Rewrites the generated regions of the pages and of `.luacheckrc`: `python docs/generate.py`.

A region lies between the lines `<!-- generated: NAME -->` and `<!-- end -->`. To add a kind, write a
function that gives its Markdown and name it in REGIONS.
"""

import re
import textwrap
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory

from venus import Limits, World
from venus._features import all_callbacks, built_in_components
from venus._features.input.names import AXES, EITHER_SIDE, KEY_GROUPS
from venus._scene.fields import Color
from venus._scene.script_component import SCRIPT
from venus._tools.api import catalogue
from venus._world.inspector import Inspector

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
GENERATED = [*PAGES, ROOT / ".luacheckrc"]
_LUA_REGION = re.compile(r"^(-- generated: globals\n).*?^(-- end)", re.DOTALL | re.MULTILINE)
_OPERATORS = {"add": "+", "sub": "-", "mul": "*", "div": "/", "unm": "-"}
_REGION = re.compile(r"^(<!-- generated: (\S+) -->\n).*?^(<!-- end -->)", re.DOTALL | re.MULTILINE)


def table(header, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))


def callbacks():
    rows = (
        (
            f"`{each.name}({', '.join(('self', *(arg.name for arg in each.arguments)))})`",
            each.family.title,
            "yes" if each.family.ui else "no",
            each.when,
        )
        for each in all_callbacks().values()
    )
    return table(("Callback", "Family", "On UI", "When"), rows)


def arguments():
    declared = dict.fromkeys(each for callback in all_callbacks().values() for each in callback.arguments)
    rows = ((f"`{each.name}`", f"`{each.lua_type}`", each.doc) for each in declared)
    return table(("Argument", "Type", "Meaning"), rows)


def reference():
    with TemporaryDirectory() as folder, World(folder) as world:
        api = catalogue(world)
    # The callbacks and the components' fields have pages of their own.
    shown = [each for each in api.classes if "." not in each.name and not each.parents]
    header = ("Member", "Gives", "Meaning")
    sections = [f"## `{each.name}`\n\n{each.doc}\n\n{table(header, _members(each))}" for each in shown]
    additions = [row for library in api.libraries for row in _members(library)]
    sections.append(f"## Additions to the standard library\n\n{table(header, additions)}")
    return "\n".join(sections)


def _members(entry):
    owner = "" if entry.name == "_G" else f"{entry.name}."
    for each in entry.fields:
        yield f"`{owner and '.'}{each.name}`", _code(each.type), each.doc
    for each in entry.constants:
        yield f"`{owner}{each.name}`", _code(each.type), each.doc
    methods = {each.name: each for each in entry.methods}
    for each in entry.statics:
        doubles = entry.fields and methods.pop(each.name, None)
        yield _function(owner, each, " Also a method." if doubles else "")
    for each in methods.values():
        yield _function(":", each)
    for each in entry.operators:
        name, operand, result = re.fullmatch(r"(\w+)(?:\((.*)\))?: (.*)", each).groups()
        written = f"{entry.name} {_OPERATORS[name]} {operand}" if operand else _OPERATORS[name] + entry.name
        yield _code(written), _code(result), ""


def _function(owner, function, more=""):
    params = ", ".join(f"{each.name}: {each.type}" for each in function.params)
    gives = ", ".join(_code(f"{each.name}: {each.type}".removeprefix(": ")) for each in function.results)
    notes = [f"`{each.name or 'Result'}`: {each.doc}." for each in (*function.params, *function.results) if each.doc]
    notes += [f"Also {_code(each.replace('fun', function.name, 1))}." for each in function.overloads]
    return _code(f"{owner}{function.name}({params})"), gives, " ".join([function.doc, *notes]) + more


def _code(text):
    return "`" + text.replace("|", r"\|") + "`"


def components():
    return "\n".join(map(_component, (SCRIPT, *built_in_components().values())))


def _component(kind):
    header = ["Field", "Value", "Default", "Meaning"]
    rows = [[f"`{each.name}`", _value(each.type), each.type.show(each.default), each.doc] for each in kind.declared]
    if kind is SCRIPT:
        return f"## {kind.name}\n\n{kind.doc}\n\n{table(header, rows)}"
    for row, each in zip(rows, kind.declared, strict=True):
        row.append(f"`Get{each.accessor}`, `Set{each.accessor}`")
    statics = ", ".join(f"`{kind.lua_class}.{name}`" for name in ("Attach", "Get", "Detach"))
    return f"## {kind.name} (`{kind.lua_class}`)\n\n{kind.doc} In Lua: {statics}.\n\n{table([*header, 'Lua'], rows)}"


def _value(kind):
    if isinstance(kind, Color):
        return f"{kind.noun}, with each channel {kind.range}"
    return f"{kind.noun} {kind.range}".strip()


def limits():
    rows = (
        (f"`{each.name}`", f"{each.default:,}", "{least:g} to {most:g}".format(**each.metadata), each.metadata["doc"])
        for each in fields(Limits)
    )
    return table(("Limit", "Default", "Range", "Meaning"), rows)


def keys():
    groups = {**KEY_GROUPS, "Either side": EITHER_SIDE}
    return table(("Keys", "Names"), ((title, " ".join(f"`{key}`" for key in group)) for title, group in groups.items()))


def axes():
    rows = ((f"`{name}`", axis.values.range if axis.holds else "adds up", axis.doc) for name, axis in AXES.items())
    return table(("Axis", "Value", "Meaning"), rows)


REGIONS = {each.__name__: each for each in (arguments, axes, callbacks, components, keys, limits, reference)}


def lint_globals():
    """The globals that scripts have and LuaJIT has not."""
    with TemporaryDirectory() as folder, World(folder) as world:
        found = Inspector(world).ask("checking.begin_check")
    names = " ".join(f'"{name}",' for name in sorted({*found["globals"]} - {*found["luajit"]}))
    return f"local engine = {{\n{textwrap.fill(names, 120, initial_indent='  ', subsequent_indent='  ')}\n}}\n"


def regenerate(text):
    text = _LUA_REGION.sub(lambda found: f"{found[1]}{lint_globals()}{found[2]}", text)
    return _REGION.sub(lambda found: f"{found[1]}\n{REGIONS[found[2]]()}\n{found[3]}", text)


if __name__ == "__main__":
    for page in GENERATED:
        page.write_text(regenerate(page.read_text("utf-8")), "utf-8")
