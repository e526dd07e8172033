"""`--profile`: what each callback cost, and each mod's account, as tables."""

import sys
from collections.abc import Sequence

from venus._base.errors import mod_note
from venus._base.files import MB
from venus._base.wording import printable
from venus._world.records import ProfileRow, Usage
from venus._world.world import World

_HEADER = ("ms", "share", "calls", "us/call", "callback")
_ACCOUNT_HEADER = ("ms", "Lua MB", "host MB", "printed MB", "objects", "pairs", "particles", "saves", "loads", "mod")


def show(world: World) -> None:
    rows = world.profile()
    total = sum(row.seconds for row in rows) or 1
    table: list[tuple[str, ...]] = [_HEADER]
    for row in rows:
        table.append(_cells(row, total))
        if row.uncompiled:
            table.append(("", "", "", "", "  " + row.uncompiled))
    sys.stdout.flush()
    _print(table)
    if any(mod.loaded for mod in world.mods):
        usage = sorted(world.usage().items(), key=lambda each: -each[1].seconds)
        print(file=sys.stderr)
        _print([_ACCOUNT_HEADER, *(_account_cells(*each) for each in usage)])


def _print(table: Sequence[tuple[str, ...]]) -> None:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)][:-1]
    for *numbers, name in table:
        print(printable("  ".join([*map(str.rjust, numbers, widths), name])), file=sys.stderr)


def _account_cells(mod: str, usage: Usage) -> tuple[str, ...]:
    sizes = [f"{size / MB:,.2f}" for size in (usage.memory, usage.host_memory, usage.output)]
    counts = [f"{count:,}" for count in (usage.objects, usage.pairs, usage.particles, usage.saves, usage.loads)]
    return f"{usage.seconds * 1e3:,.2f}", *sizes, *counts, mod


def _cells(row: ProfileRow, total: float) -> tuple[str, ...]:
    each = row.seconds / max(row.calls, 1)
    name = f"{row.script} {row.callback}{mod_note(row.mod)}"
    return f"{row.seconds * 1e3:,.2f}", f"{row.seconds / total:.0%}", f"{row.calls:,}", f"{each * 1e6:,.2f}", name
