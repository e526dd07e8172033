"""Script errors, shown over the game until their cause is edited."""

from venus import ScriptError, World
from venus._play.canvas import Canvas

_MOST_KEPT, _MOST_SHOWN, _LONGEST = 200, 4, 400
_MARGIN, _PADDING, _SIZE = 10, 10, 15
_BACK, _PLACE, _WORDS = (0.3, 0.03, 0.05, 0.92), (1, 0.82, 0.45, 1), (1, 1, 1, 1)


class ErrorBoard:
    def __init__(self, world: World) -> None:
        self._world = world
        self._errors: dict[tuple[str, int | None], ScriptError] = {}
        self._last_seen: ScriptError | None = None
        world.subscribe("venus:reloaded", self._forget)

    def collect(self) -> None:
        """Between frames, so that a reload forgets only the errors from before it. The host may want them too."""
        new = []
        for error in reversed(self._world.errors):
            if error is self._last_seen:
                break
            new.append(error)
        if not new:
            return
        self._last_seen = new[0]
        # An edit that does not load supersedes the one before it.
        refused = {error.script for error in new if not error.callback}
        self._errors = {key: old for key, old in self._errors.items() if old.callback or old.script not in refused}
        for error in reversed(new):
            if len(self._errors) < _MOST_KEPT or (error.script, error.line) in self._errors:
                self._errors[error.script, error.line] = error

    def _forget(self, file: object = None, *_: object) -> None:
        if isinstance(file, str):
            self._errors = {key: error for key, error in self._errors.items() if not _may_mend(file, error)}

    def draw(self, canvas: Canvas, width: float, height: float) -> None:
        """From the bottom up, the first error lowest: later ones often follow from it."""
        across = max(min(width - 2 * (_MARGIN + _PADDING), 900), _SIZE)
        left, bottom = _MARGIN + _PADDING, height - _MARGIN
        for number, error in enumerate(self._errors.values(), 1):
            place, _, words = str(error).partition(": ")
            words = words[:_LONGEST] + "…" * (len(words) > _LONGEST)
            head, body = (canvas.height_of(each, _SIZE, across) for each in (place, words))
            top = max(bottom - head - body - 2 * _PADDING, 0)
            canvas.panel((_MARGIN, top, across + 2 * _PADDING, bottom - top), _BACK, 6)
            heading = left, top + _PADDING, across, head
            canvas.text(heading, _PLACE, place, _SIZE, wrap=True)
            canvas.text((left, top + _PADDING + head, across, body), _WORDS, words, _SIZE, wrap=True)
            bottom = top - _MARGIN / 2
            if (more := len(self._errors) - number) and (number == _MOST_SHOWN or bottom < height / 2):
                canvas.text(heading, _PLACE, f"and {more} more", _SIZE, "right")
                break


def _may_mend(file: str, error: ScriptError) -> bool:
    if file == error.script or any(file in each for each in (error.message, *error.traceback)):
        return True
    # A scene or a prefab starts the scene again, so a callback that is still wrong will say so again.
    return not file.lower().endswith(".lua") and bool(error.callback or not error.script.lower().endswith(".lua"))
