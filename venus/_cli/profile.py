"""`--profile`: what each callback and each part of the engine cost, and each mod's account, as tables."""

import sys
from collections.abc import Sequence

from venus._base.errors import mod_note
from venus._base.files import MB
from venus._base.wording import count, printable
from venus._world.inspector import Inspector
from venus._world.records import Usage
from venus._world.world import World

_HEADER = ("ms", "share", "calls", "us/call", "callback")
_ACCOUNT_HEADER = ("ms", "Lua MB", "host MB", "printed MB", "objects", "pairs", "particles", "saves", "loads", "mod")


def show(world: World) -> None:
    rows, stopwatch = world.profile(), Inspector(world).stopwatch
    parts = sorted({"garbage": 0.0, **stopwatch.parts}.items(), key=lambda each: -each[1])
    total = sum(row.seconds for row in rows) + sum(seconds for _, seconds in parts)
    table: list[tuple[str, ...]] = [_HEADER]
    for row in rows:
        table.append(_cells(f"{row.script} {row.callback}{mod_note(row.mod)}", row.seconds, row.calls, total))
        if row.uncompiled:
            table.append(("", "", "", "", "  " + row.uncompiled))
    table += [_cells(f"engine: {part}", seconds, stopwatch.frames, total) for part, seconds in parts]
    sys.stdout.flush()
    _print(table)
    framed, loading = stopwatch.seconds * 1e3, max(total - stopwatch.seconds, 0) * 1e3
    frames = f"{framed:,.2f} ms in {count(stopwatch.frames, 'frame')}, at {framed / max(stopwatch.frames, 1):,.3f} each"
    print(f"in all: {frames}, and {loading:,.2f} ms of scripts before the first", file=sys.stderr)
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


def _cells(name: str, seconds: float, calls: int, total: float) -> tuple[str, ...]:
    each = seconds / max(calls, 1)
    return f"{seconds * 1e3:,.2f}", f"{seconds / (total or 1):.0%}", f"{calls:,}", f"{each * 1e6:,.2f}", name
