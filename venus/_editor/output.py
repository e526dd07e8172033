"""The engine's warnings, and what a game that is being tried has printed."""

import logging
import sys
from collections import deque

from imgui_bundle import ImVec4, imgui

from venus._editor import look

_MOST_LINES, _LONGEST_LINE = 200, 500


class Output(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.lines: deque[tuple[str, ImVec4]] = deque(maxlen=_MOST_LINES)
        self._has_news = False

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)
        self.add(record.getMessage(), look.ERROR if record.levelno > logging.WARNING else look.WARNING)

    def add(self, text: str, color: ImVec4) -> None:
        self.lines.extend((line[:_LONGEST_LINE], color) for line in text.splitlines()[-_MOST_LINES:])
        self._has_news = True

    def draw(self) -> None:
        imgui.begin_child("lines", (-look.em(2), 0))
        for line, color in self.lines:
            look.wrapped(line, color)
        if self._has_news:
            imgui.set_scroll_here_y(1)
        self._has_news = False
        imgui.end_child()
        imgui.same_line()
        if look.switch(look.Icon.REMOVE, False, "Clear"):
            self.lines.clear()
