"""The console as a whole: its keys, its layout and its prompt."""

from venus import World
from venus._play.canvas import Canvas
from venus._play.console import looks
from venus._play.console.line import Line
from venus._play.console.log import Log
from venus._play.console.looks import LETTER, PADDING, ROW, SIZE
from venus._play.console.tree import Tree

_TOGGLE = "f3"
_HEIGHT, _LEAST_HEIGHT, _TREE, _WIDEST_TREE = 0.58, 220, 0.36, 440
_PROMPT, _ROWS_A_NOTCH, _MOST_OFFERED = ROW + PADDING, 3, 8
_HINT = "Lua. Tab completes, Up recalls, F3 closes"


class Console:
    def __init__(self, world: World, log: Log, recording: bool) -> None:
        """A recording could not repeat what is typed, so there is no prompt then."""
        self._world, self._log, self._has_prompt = world, log, not recording
        self._line, self._tree = Line(self._complete), Tree(world)
        self.shown = False
        self._height = self._split = self._notches = 0.0
        self._first_shown = 0
        """Of the line's letters."""

    def key(self, name: str, held: str = "", is_new: bool = True) -> bool:
        """Says whether it is the console's. `held` is "ctrl+", "alt+", "shift+" or empty."""
        chord = held + name.replace("keypad_enter", "enter")
        if name == _TOGGLE or (self.shown and name == "escape"):
            self.shown ^= is_new
            self._tree.stale()
        elif not self.shown:
            return False
        elif name in ("page_up", "page_down"):
            page = max(int(self._height / ROW) - 3, 1)
            self._log.scroll(page if name == "page_up" else -page)
        elif chord == "ctrl+l":
            self._log.clear()
        elif held == "alt+":
            self._tree.key(name)
        elif chord == "enter":
            self._run(self._line.take())
        elif self._has_prompt:
            self._line.key(chord)
        return True

    def type(self, text: str) -> bool:
        """Says whether it is the console's."""
        if self.shown and self._has_prompt:
            self._line.insert(text)
        return self.shown

    def covers(self, y: float) -> bool:
        return y < self._height

    def click(self, x: float, y: float) -> None:
        if x >= self._split:
            self._tree.click(x, y)

    def scroll(self, x: float, y: float, notches: float) -> None:
        self._notches += notches * _ROWS_A_NOTCH  # A touchpad gives small fractions.
        rows = int(self._notches)
        self._notches -= rows
        if x >= self._split:
            self._tree.scroll(y, rows)
        else:
            self._log.scroll(rows)

    def draw(self, canvas: Canvas, width: float, height: float) -> None:
        bottom = self._height = round(min(max(height * _HEIGHT, _LEAST_HEIGHT), height))
        split = self._split = round(width - min(width * _TREE, _WIDEST_TREE))
        canvas.panel((0, 0, split, bottom - _PROMPT), looks.BACK)
        self._log.draw(canvas, (0, 0, split, bottom - _PROMPT - PADDING / 2))
        self._tree.draw(canvas, (split, 0, width - split, bottom))
        canvas.panel((0, bottom - _PROMPT, split, _PROMPT), looks.FIELD)
        canvas.panel((split, 0, 1, bottom), looks.EDGE)
        canvas.panel((0, bottom, width, 1), looks.EDGE)
        top = bottom - _PROMPT + PADDING / 2
        if self._has_prompt:
            self._draw_prompt(canvas, top, height)
        else:
            looks.write(canvas, PADDING, top, split, (looks.FAINT, "The prompt is off while recording"))

    def _draw_prompt(self, canvas: Canvas, top: float, height: float) -> None:
        line, left, right = self._line, PADDING + 2 * LETTER, self._split - PADDING
        columns = max(int((right - left) / LETTER) - 1, 1)
        first = min(self._first_shown, line.caret, max(len(line.text) - columns, 0))
        first = self._first_shown = max(first, line.caret - columns)
        typed = (looks.PLAIN, line.text[first:]) if line.text else (looks.FAINT, _HINT)
        looks.write(canvas, PADDING, top, right, (looks.ACCENT, "> "), typed)
        caret = left + canvas.code_width(looks.visible(line.text[first : line.caret]) + "|", SIZE) - LETTER
        canvas.panel((caret - 1, top, 1.5, ROW), looks.ACCENT)
        if line.offered and not (len(line.offered) == 1 and line.text[: line.caret].endswith(line.offered[0])):
            self._draw_offers(canvas, caret, height)

    def _draw_offers(self, canvas: Canvas, caret: float, height: float) -> None:
        offered, chosen = self._line.offered, self._line.chosen
        start = max((chosen or 0) + 1 - _MOST_OFFERED, 0)
        rows = [(looks.PLAIN, name) for name in offered[start : start + _MOST_OFFERED]]
        if (more := len(offered) - start - _MOST_OFFERED) > 0:
            rows.append((looks.FAINT, f"{more} more"))
        across, down = max(len(name) for _, name in rows) * LETTER + 2 * PADDING, len(rows) * ROW + PADDING
        x = max(min(caret - (self._line.caret - self._line.begun) * LETTER - PADDING, self._split - across), 0)
        y = self._height + 2 if self._height + down < height else self._height - _PROMPT - down
        canvas.panel((x, y, across, down), looks.FIELD, 4)
        for number, row in enumerate(rows):
            top = y + PADDING / 2 + number * ROW
            if start + number == chosen:
                canvas.panel((x, top, across, ROW), looks.CHOSEN)
            looks.write(canvas, x + PADDING, top, x + across, row)

    def _select(self) -> None:
        if self._tree.selected:
            self._world.console.select(self._tree.selected)

    def _complete(self, text: str) -> tuple[int, list[str]]:
        self._select()
        return self._world.console.complete(text)

    def _run(self, code: str) -> None:
        if not code.strip():
            return
        self._log.follow()
        self._log.add(looks.ACCENT, "> " + code.replace("\n", "\n  "))
        self._select()
        try:
            if result := self._world.console.run(code):
                self._log.add(looks.VALUE, result)
        except ValueError as failure:
            self._log.add(looks.ERROR, str(failure))
        self._tree.stale()
