"""Editing a line of text: the caret, the selection and undo. It knows nothing of widgets."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from venus._features.widgets.components import LONGEST_TEXT
from venus._features.widgets.state import Draft, Editor
from venus._features.widgets.surroundings import Typesetter

_MOST_UNDOS = 100
_BREAKS = re.compile(r"\r\n|[\t\n\r\x0b\x0c\x85\u2028\u2029]")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def one_line(text: str) -> str:
    return _CONTROLS.sub("", _BREAKS.sub(" ", text))


def cut_to(typesetter: Typesetter, text: str, most: int) -> str:
    """To that many whole characters, unless it is 0."""
    if not most or len(text) <= most:
        return text
    stops = typesetter.graphemes(text)
    return text[: stops[min(most, len(stops) - 1)]]


def start(value: str) -> Editor:
    return Editor(Draft(value, len(value), len(value)))


class Editing:
    """The caret is only ever between whole characters."""

    def __init__(self, editor: Editor, typesetter: Typesetter, most: int) -> None:
        self._editor, self._typesetter, self._most = editor, typesetter, most

    @property
    def span(self) -> tuple[int, int]:
        now = self._editor.now
        return min(now.caret, now.anchor), max(now.caret, now.anchor)

    @property
    def marked(self) -> str:
        return self._editor.now.value[slice(*self.span)]

    def put_caret(self, index: int, extend: bool = False) -> None:
        editor = self._editor
        editor.now = Draft(editor.now.value, index, editor.now.anchor if extend else index)
        editor.last_edit, editor.idle = "", 0

    def mark(self, first: int, last: int) -> None:
        self.put_caret(first)
        self.put_caret(last, extend=True)

    def mark_word(self, index: int) -> None:
        stops = self._typesetter.words(self._editor.now.value)
        at = min(bisect_right(stops, index), len(stops) - 1)
        self.mark(stops[max(at - 1, 0)], stops[at])

    def step(self, forwards: bool, by_word: bool, extend: bool) -> None:
        if self.marked and not (extend or by_word):
            self.put_caret(self.span[forwards])
        else:
            self.put_caret(self._next_stop(forwards, by_word), extend)

    def erase(self, forwards: bool, by_word: bool) -> None:
        caret = self._editor.now.caret
        first, last = self.span if self.marked else sorted((caret, self._next_stop(forwards, by_word)))
        self._replace(first, last, "", "erase")

    def insert(self, text: str, kind: str) -> None:
        """What does not fit is left out. Each word that is typed is undone by itself, as is each paste."""
        (first, last), value = self.span, self._editor.now.value
        head, tail = value[:first], value[last:]
        text = one_line(text[: 2 * LONGEST_TEXT])
        # The head is counted with it, since an accent joins the letter before it.
        stops = self._typesetter.graphemes(head + text)
        count = self._most - (len(self._typesetter.graphemes(tail)) - 1) if self._most else len(stops)
        fits = min(max(count, 0), bisect_right(stops, LONGEST_TEXT - len(tail)) - 1)
        self._replace(first, last, (head + text)[first : stops[fits]], kind)
        if kind != "type" or text.endswith(" "):
            self._editor.last_edit = ""

    def travel(self, back: bool) -> None:
        """Undo or redo."""
        editor = self._editor
        source, sink = (editor.undo, editor.redo) if back else (editor.redo, editor.undo)
        if source:
            sink.append(editor.now)
            editor.now, editor.last_edit, editor.idle = source.pop(), "", 0

    def _replace(self, first: int, last: int, text: str, kind: str) -> None:
        editor, old = self._editor, self._editor.now
        if first == last and not text:
            return
        if kind != editor.last_edit:
            editor.undo = [*editor.undo[1 - _MOST_UNDOS :], old]
        value = old.value[:first] + text + old.value[last:]
        stops = self._typesetter.graphemes(value)
        caret = stops[bisect_left(stops, first + len(text))]
        editor.now, editor.redo, editor.last_edit, editor.idle = Draft(value, caret, caret), [], kind, 0

    def _next_stop(self, forwards: bool, by_word: bool) -> int:
        value, caret = self._editor.now.value, self._editor.now.caret
        stops: Sequence[int] = self._typesetter.graphemes(value)
        if by_word:
            stops = [at for at in self._typesetter.words(value) if at in (0, len(value)) or not value[at].isspace()]
        at = bisect_right(stops, caret) if forwards else bisect_left(stops, caret) - 1
        return stops[min(max(at, 0), len(stops) - 1)]
