"""`--profile`: what each callback cost, as a table."""

import sys
from collections.abc import Sequence

from venus._base.errors import mod_note
from venus._base.wording import printable
from venus._world.records import ProfileRow

_HEADER = ("ms", "share", "calls", "us/call", "callback")


def show(rows: Sequence[ProfileRow]) -> None:
    total = sum(row.seconds for row in rows) or 1
    table = [_HEADER, *(_cells(row, total) for row in rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)][:-1]
    sys.stdout.flush()
    for (*numbers, name), row in zip(table, (None, *rows), strict=True):
        print(printable("  ".join([*map(str.rjust, numbers, widths), name])), file=sys.stderr)
        if row and row.uncompiled:
            print(printable(" " * (sum(widths) + 2 * len(widths) + 2) + row.uncompiled), file=sys.stderr)


def _cells(row: ProfileRow, total: float) -> tuple[str, str, str, str, str]:
    each = row.seconds / max(row.calls, 1)
    name = f"{row.script} {row.callback}{mod_note(row.mod)}"
    return f"{row.seconds * 1e3:,.2f}", f"{row.seconds / total:.0%}", f"{row.calls:,}", f"{each * 1e6:,.2f}", name
