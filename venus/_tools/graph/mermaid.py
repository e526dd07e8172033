"""Writes a machine in Mermaid's `stateDiagram-v2`."""

import re
from itertools import count

from venus._tools.graph.machine import Machine

_PLAIN = re.compile(r"[A-Za-z](\w*[A-Za-z0-9])?", re.ASCII)
# Its lexer ignores case, and finds "direction" even inside another word.
_RESERVED = re.compile(
    r"acctitle|accdescr|as|class|classdef|click|default|end|hide|href|note|root|root_end|root_start|scale|state"
    r"|statediagram|style|.*direction",
    re.IGNORECASE,
)


def diagram(machine: Machine) -> str:
    ids: dict[str | None, str] = {None: "[*]"}
    spare = (f"s{number}" for number in count(1) if f"s{number}" not in machine.states)
    joined = {name for each in machine.arrows for name in (each.source, each.target)}
    lines = []
    for name in machine.states:
        ids[name] = name if _PLAIN.fullmatch(name) and not _RESERVED.fullmatch(name) else next(spare)
        if ids[name] != name:
            lines.append(f'state "{_as_text(name)}" as {ids[name]}')
        elif name not in joined:
            lines.append(name)
    for source, target, verb in machine.arrows:
        lines.append(f"{ids[source]} --> {ids[target]}" + (f" : {verb}" if verb in ("Push", "Reset") else ""))
    return "\n    ".join(["stateDiagram-v2", *lines])


def _as_text(name: str) -> str:
    """Whatever could be syntax, Markdown or HTML goes by its number."""
    spared = "" if "direction" in name.lower() or name != name.strip() else " "
    return "".join(each if each.isalnum() or each in spared else f"#{ord(each)};" for each in name) or "#32;"
