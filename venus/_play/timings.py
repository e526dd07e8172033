"""F1: what a frame costs, which scripts cost the most, and each mod's account."""

import time

from venus import World
from venus._play.budget import MB
from venus._play.canvas import Canvas

_PERIOD, _MOST_SCRIPTS = 0.5, 8
# Reading the accounts walks the Lua heap, which gets only a small share of the time.
_ACCOUNTS_PERIOD, _ACCOUNTS_SHARE, _MOST_ACCOUNTS = 2, 0.02, 8
_ACCOUNTS, _COLUMN = ("Account", "Objects", "Lua MB", "Asset MB", "ms"), 68
_WIDTH, _ROW, _MARGIN, _FIGURES, _SIZE = 420, 20, 10, 80, 14
_BACK, _WORDS, _NUMBERS = (0.04, 0.05, 0.08, 0.85), (0.9, 0.92, 0.96, 1), (0.55, 0.95, 0.6, 1)


class Timings:
    def __init__(self, world: World) -> None:
        self._world = world
        self.shown = self._was_profiling = False
        self._rows: list[tuple[str, str]] = []
        self._spent: dict[str, float] = {}
        self._since, self._frame = 0.0, 0
        self._accounts: list[tuple[str, ...]] = []
        self._billed: dict[str, float] = {}
        self._billed_at, self._accounts_due = 0, 0.0

    def toggle(self) -> None:
        self.shown = not self.shown
        if self.shown:
            self._was_profiling, self._rows, self._accounts_due = self._world.profiling, [], 0
        # A host's own profile goes on undisturbed.
        if not self._was_profiling:
            self._world.profiling = self.shown
        if self.shown:
            self._begin()
            self._begin_accounts()

    def draw(self, canvas: Canvas, width: float, draw_calls: int) -> None:
        if self._world.frame < self._frame:  # A script has loaded an earlier save.
            self._begin()
            self._begin_accounts()
        if self._world.frame > self._frame and (not self._rows or time.perf_counter() - self._since > _PERIOD):
            self._measure(draw_calls)
        if self._world.frame > self._billed_at and time.perf_counter() > self._accounts_due:
            self._read_accounts()
        across, rows = min(_WIDTH, width - 2 * _MARGIN), [*self._rows, *self._accounts]
        left = width - _MARGIN - across
        canvas.panel((left, _MARGIN, across, len(rows) * _ROW + 2 * _MARGIN), _BACK, 6)
        for index, (words, *figures) in enumerate(rows):
            x, y, room = left + _MARGIN, 2 * _MARGIN + index * _ROW, across - 2 * _MARGIN
            clip = x, y, max(room - max(_FIGURES, len(figures) * _COLUMN), 0), _ROW
            canvas.text((x, y, room, _ROW), _WORDS, words, _SIZE, clip=clip)
            for column, figure in enumerate(reversed(figures)):
                color = _WORDS if rows[index] is _ACCOUNTS else _NUMBERS
                canvas.text((x, y, room - column * _COLUMN, _ROW), color, figure, _SIZE, "right")

    def _begin_accounts(self) -> None:
        self._billed, self._billed_at = {}, self._world.frame
        if self._was_profiling:
            self._billed = {mod: each.seconds for mod, each in self._world.usage().items()}

    def _read_accounts(self) -> None:
        began, usage = time.perf_counter(), self._world.usage()
        self._accounts_due = began + max(_ACCOUNTS_PERIOD, (time.perf_counter() - began) / _ACCOUNTS_SHARE)
        frames = self._world.frame - self._billed_at
        costs = {mod: max(each.seconds - self._billed.get(mod, 0), 0) / frames for mod, each in usage.items()}
        self._billed, self._billed_at = {mod: each.seconds for mod, each in usage.items()}, self._world.frame
        # A millisecond of each frame ranks with 10 MB.
        ranked = sorted(usage, key=lambda mod: -costs[mod] * 1e4 * MB - usage[mod].memory - usage[mod].assets)
        self._accounts = [_ACCOUNTS]
        for mod in ranked[:_MOST_ACCOUNTS]:
            sizes = (f"{size / MB:,.1f}" for size in (usage[mod].memory, usage[mod].assets))
            self._accounts.append((f"   {mod}", f"{usage[mod].objects:,}", *sizes, f"{costs[mod] * 1000:.3f}"))

    def _begin(self) -> None:
        self._since, self._frame = time.perf_counter(), self._world.frame
        self._spent = {f"{row.script}  {row.callback}": row.seconds for row in self._world.profile()}

    def _measure(self, draw_calls: int) -> None:
        frames, seconds, before = self._world.frame - self._frame, time.perf_counter() - self._since, self._spent
        self._begin()
        costs = sorted(((total - before.get(name, 0), name) for name, total in self._spent.items()), reverse=True)
        self._rows = [
            (f"Frame, at {frames / seconds:.0f} a second", f"{seconds / frames * 1000:.1f} ms"),
            ("Draw calls", f"{draw_calls:,}"),
            ("All scripts", f"{sum(cost for cost, _ in costs) / frames * 1000:.3f} ms"),
            *((f"   {name}", f"{cost / frames * 1000:.3f} ms") for cost, name in costs[:_MOST_SCRIPTS] if cost > 0),
        ]
