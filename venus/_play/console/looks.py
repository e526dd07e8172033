"""The console's sizes and colors."""

import re

from venus._play.canvas import Canvas

SIZE, ROW, PADDING = 13, 17, 8
LETTER = 0.6 * SIZE
"""The width of one in the monospaced font."""

Color = tuple[float, float, float, float]
BACK, SIDE, FIELD = (0.055, 0.065, 0.09, 0.95), (0.085, 0.1, 0.135, 0.97), (0.13, 0.15, 0.2, 1)
EDGE, CHOSEN = (0.25, 0.29, 0.38, 1), (0.14, 0.23, 0.4, 1)
PLAIN, FAINT, ACCENT = (0.86, 0.88, 0.92, 1), (0.58, 0.62, 0.7, 1), (0.5, 0.74, 1, 1)
VALUE, WARNING, ERROR = (0.6, 0.92, 0.64, 1), (1, 0.82, 0.45, 1), (1, 0.5, 0.48, 1)

_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def visible(text: str) -> str:
    """On one line, with a letter for each that it had."""
    return _UNSEEN.sub("\ufffd", text.replace("\n", "¶").replace("\t", " "))


def write(canvas: Canvas, x: float, y: float, right: float, *pieces: tuple[Color, str]) -> None:
    for color, text in pieces:
        shown = visible(text[: max(int((right - x) / LETTER) + 1, 0)])
        if shown.strip():
            canvas.code((x, y, right - x, ROW), color, shown, SIZE)
        x += len(text) * LETTER


def scrollbar(canvas: Canvas, right: float, top: float, rows: int, first: int, total: int) -> None:
    if total > rows > 0:
        length = max(rows * ROW * rows / total, ROW)
        canvas.panel((right - 5, top + (rows * ROW - length) * first / (total - rows), 3, length), EDGE, 1.5)
