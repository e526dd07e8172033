"""The line that is being typed, with its history and its completions."""

import os
import re
from collections.abc import Callable

_LONGEST, _MOST_REMEMBERED = 64 << 10, 500
_WORD_AHEAD = re.compile(r"\W*\w*")


class Line:
    def __init__(self, complete: Callable[[str], tuple[int, list[str]]]) -> None:
        self.text, self.caret = "", 0
        self.offered: list[str] = []
        self.chosen: int | None = None
        """Which of those Tab has put in."""
        self._complete, self.begun = complete, 0
        self._history: list[str] = []
        self._recalled, self._draft = 0, ""

    def insert(self, text: str) -> None:
        self._replace(self.caret, self.caret, text.replace("\r\n", "\n")[: max(_LONGEST - len(self.text), 0)])
        self._offer()

    def take(self) -> str:
        text = self.text
        if text.strip() and self._history[-1:] != [text]:
            self._history = [*self._history[1 - _MOST_REMEMBERED :], text]
        self._recalled = len(self._history)
        self._replace(0, len(text), "")
        return text

    def key(self, chord: str) -> None:
        text, caret = self.text, self.caret
        word_back, word_ahead = caret - _word(text[:caret][::-1]), caret + _word(text[caret:])
        moves = {"left": caret - 1, "right": caret + 1, "ctrl+left": word_back, "ctrl+right": word_ahead}
        moves |= {"home": 0, "ctrl+a": 0, "end": len(text), "ctrl+e": len(text)}
        cuts = {"backspace": caret - 1, "shift+backspace": caret - 1, "delete": caret + 1, "ctrl+delete": word_ahead}
        cuts |= {"ctrl+backspace": word_back, "ctrl+w": word_back, "ctrl+u": 0, "ctrl+k": len(text)}
        if chord in moves:
            place = min(max(moves[chord], 0), len(text))
            self._replace(place, place, "")
        elif chord in cuts:
            start, end = sorted((caret, max(cuts[chord], 0)))
            self._replace(start, end, "")
            self._offer()
        elif chord in ("up", "down"):
            self._recall(self._recalled + (1 if chord == "down" else -1))
        elif chord in ("tab", "shift+tab"):
            self._take_offer(1 if chord == "tab" else -1)
        elif chord == "shift+enter":
            self.insert("\n")

    def _replace(self, start: int, end: int, text: str) -> None:
        self.text, self.caret = self.text[:start] + text + self.text[end:], start + len(text)
        self.offered, self.chosen = [], None

    def _offer(self) -> None:
        if re.fullmatch(r"[\w.:]", self.text[: self.caret][-1:]):
            self.begun, self.offered = self._complete(self.text[: self.caret])

    def _take_offer(self, step: int) -> None:
        """First as much as all the names share, and then each in turn."""
        if not self.offered:
            self.begun, self.offered = self._complete(self.text[: self.caret])
        if not (names := self.offered):
            return
        shared, chosen = os.path.commonprefix(names), None  # noqa: RUF071
        if self.chosen is not None:
            chosen = (self.chosen + step) % len(names)
        elif len(names) > 1 and len(shared) <= self.caret - self.begun:
            chosen = min(step, 0) % len(names)
        self._replace(self.begun, self.caret, shared if chosen is None else names[chosen])
        self.offered, self.chosen = names if len(names) > 1 else [], chosen

    def _recall(self, index: int) -> None:
        if 0 <= index <= len(self._history):
            if self._recalled == len(self._history):
                self._draft = self.text
            self._recalled = index
            self._replace(0, len(self.text), [*self._history, self._draft][index])


def _word(text: str) -> int:
    found = _WORD_AHEAD.match(text)
    return found.end() if found else 0
