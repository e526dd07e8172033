"""The latest of what is printed and logged. It all still reaches the terminal."""

import logging
import sys
import textwrap
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any, TextIO, cast

from venus._play.canvas import Canvas
from venus._play.console import looks
from venus._play.console.looks import LETTER, PADDING, ROW, Color
from venus._play.lettering import Rect

_MOST_LINES, _LONGEST_LINE = 2000, 2000


class Log:
    def __init__(self) -> None:
        self._lines: deque[tuple[Color, str]] = deque(maxlen=_MOST_LINES)
        self._unfinished = ""
        self._back = 0
        """How many lines lie below the last that is shown."""

    def add(self, color: Color, text: str) -> None:
        lines = text.rsplit("\n", _MOST_LINES)[-_MOST_LINES:]
        self._lines.extend([(color, each[:_LONGEST_LINE]) for each in lines])
        if self._back:
            self.scroll(len(lines))

    def write(self, text: str) -> None:
        finished, newline, unfinished = (self._unfinished + text).rpartition("\n")
        self._unfinished = unfinished[:_LONGEST_LINE]
        if newline:
            self.add(looks.PLAIN, finished)

    def note(self, record: logging.LogRecord) -> bool:
        self.add(looks.ERROR if record.levelno >= logging.ERROR else looks.WARNING, record.getMessage())
        return True

    def clear(self) -> None:
        self._lines.clear()
        self._back = 0

    def scroll(self, lines: int) -> None:
        self._back = max(min(self._back + lines, len(self._lines) - 1), 0)

    def follow(self) -> None:
        self._back = 0

    def draw(self, canvas: Canvas, rect: Rect) -> None:
        """From the bottom up."""
        x, y, width, height = rect
        columns, count = max(int((width - 2 * PADDING) / LETTER), 1), max(int(height / ROW), 0)
        rows: list[tuple[Color, str]] = []
        for index in range(len(self._lines) - 1 - self._back, -1, -1):
            color, line = self._lines[index]
            rows += [(color, row) for row in reversed(_wrapped(line.removesuffix("\r").expandtabs(4), columns))]
            if len(rows) >= count:
                break
        for number, row in enumerate(rows[:count], 1):
            looks.write(canvas, x + PADDING, y + height - number * ROW, x + width, row)
        first = max(len(self._lines) - count - self._back, 0)
        looks.scrollbar(canvas, x + width, y + height - count * ROW, count, first, len(self._lines))


def _wrapped(line: str, columns: int) -> list[str]:
    return [line] if len(line) <= columns else textwrap.wrap(line, columns, break_on_hyphens=False) or [""]


class _Tee:
    def __init__(self, stream: TextIO, log: Log) -> None:
        self._stream, self._log = stream, log
        self.isatty, self.flush, self.encoding = stream.isatty, stream.flush, stream.encoding

    def write(self, text: str) -> int:
        self._log.write(text)
        return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def captured(log: Log) -> Iterator[None]:
    # A filter, since a handler would switch off the one that Python falls back on.
    logger = logging.getLogger("venus")
    logger.addFilter(log.note)
    try:
        with redirect_stdout(cast(TextIO, _Tee(sys.stdout, log))):
            yield
    finally:
        logger.removeFilter(log.note)
