"""Rewrites the generated regions of the pages: `python docs/generate.py`.

A region lies between the lines `<!-- generated: NAME -->` and `<!-- end -->`. To add a kind, write a
function that gives its Markdown and name it in REGIONS.
"""

import re
from dataclasses import fields
from pathlib import Path

from pyglm import glm

from venus import Limits
from venus._callbacks import CALLBACKS
from venus._input.names import AXES, EITHER_SIDE, KEY_GROUPS
from venus._scene.components import SCRIPT, built_in
from venus._scene.voxels import Voxels

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
_REGION = re.compile(r"^(<!-- generated: (\S+) -->\n).*?^(<!-- end -->)", re.DOTALL | re.MULTILINE)


def table(header, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))


def callbacks():
    rows = (
        (f"`{each.name}({', '.join(('self', *each.arguments))})`", each.family, "yes" if each.ui else "no", each.when)
        for each in CALLBACKS
    )
    return table(("Callback", "Family", "On UI", "When"), rows)


def components():
    return "\n".join(map(_component, (SCRIPT, *built_in().values())))


def _component(kind):
    header = ["Field", "Value", "Default", "Meaning"]
    rows = [[f"`{each.name}`", _value(each.type), _default(each.default), each.doc] for each in kind.declared]
    if kind is SCRIPT:
        return f"## {kind.name}\n\n{kind.doc}\n\n{table(header, rows)}"
    for row, each in zip(rows, kind.declared, strict=True):
        row.append(f"`Get{each.accessor}`, `Set{each.accessor}`")
    statics = ", ".join(f"`{kind.lua_class}.{name}`" for name in ("Attach", "Get", "Detach"))
    return f"## {kind.name} (`{kind.lua_class}`)\n\n{kind.doc} In Lua: {statics}.\n\n{table([*header, 'Lua'], rows)}"


def _value(kind):
    return f"{kind.noun} {kind.range}".strip()


def _default(value):
    if isinstance(value, glm.dvec4):
        return f'`"#{bytes(round(channel * 255) for channel in value).hex()}"`'
    if isinstance(value, glm.dvec3):
        return f"`[{', '.join(f'{axis:g}' for axis in value)}]`"
    if isinstance(value, tuple):
        return "all"
    if value in (None, "") or isinstance(value, Voxels):
        return "none"
    return f"`{str(value).lower() if isinstance(value, bool) else value}`"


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


REGIONS = {"callbacks": callbacks, "components": components, "limits": limits, "keys": keys, "axes": axes}


def regenerate(text):
    return _REGION.sub(lambda found: f"{found[1]}\n{REGIONS[found[2]]()}\n{found[3]}", text)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(regenerate(page.read_text("utf-8")), "utf-8")
