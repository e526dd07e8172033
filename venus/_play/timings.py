"""F1: what a frame costs, and which scripts cost the most."""

import time

from venus import World
from venus._play.canvas import Canvas

_PERIOD, _MOST_SCRIPTS = 0.5, 8
_WIDTH, _ROW, _MARGIN, _FIGURES, _SIZE = 380, 20, 10, 80, 14
_BACK, _WORDS, _NUMBERS = (0.04, 0.05, 0.08, 0.85), (0.9, 0.92, 0.96, 1), (0.55, 0.95, 0.6, 1)


class Timings:
    def __init__(self, world: World) -> None:
        self._world = world
        self.shown = self._was_profiling = False
        self._rows: list[tuple[str, str]] = []
        self._spent: dict[str, float] = {}
        self._since, self._frame = 0.0, 0

    def toggle(self) -> None:
        self.shown = not self.shown
        if self.shown:
            self._was_profiling, self._rows = self._world.profiling, []
        # A host's own profile goes on undisturbed.
        if not self._was_profiling:
            self._world.profiling = self.shown
        if self.shown:
            self._begin()

    def draw(self, canvas: Canvas, width: float, draw_calls: int) -> None:
        if self._world.frame < self._frame:  # A script has loaded an earlier save.
            self._begin()
        if self._world.frame > self._frame and (not self._rows or time.perf_counter() - self._since > _PERIOD):
            self._measure(draw_calls)
        across = min(_WIDTH, width - 2 * _MARGIN)
        left = width - _MARGIN - across
        canvas.panel((left, _MARGIN, across, len(self._rows) * _ROW + 2 * _MARGIN), _BACK, 6)
        for index, (words, figure) in enumerate(self._rows):
            x, y, room = left + _MARGIN, 2 * _MARGIN + index * _ROW, across - 2 * _MARGIN
            canvas.text((x, y, room, _ROW), _WORDS, words, _SIZE, clip=(x, y, max(room - _FIGURES, 0), _ROW))
            canvas.text((x, y, room, _ROW), _NUMBERS, figure, _SIZE, "right")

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
