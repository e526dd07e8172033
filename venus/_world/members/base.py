"""What every part of a `World` builds on."""

from __future__ import annotations

from numbers import Real
from typing import TypeVar, cast

from venus._base.closed import Closed
from venus._features.feature import Feature
from venus._world.engine import Engine

_Feature = TypeVar("_Feature", bound=Feature)


class Members(Closed):
    _engine: Engine

    def _feature(self, kind: type[_Feature]) -> _Feature:
        return self._engine.game.feature(kind)

    def _require_open(self) -> None:
        if self._engine.home.closed:
            raise RuntimeError("the world is closed")

    def _require_idle(self, action: str) -> None:
        self._require_open()
        if self._engine.game.runtime.running:
            raise RuntimeError(f"a function that a script calls cannot {action}")

    def _require_game(self, action: str) -> None:
        self._require_idle(action)
        if self._engine.options.edit:
            raise RuntimeError(f"a world in edit mode cannot {action}; use save_scene")

    def _require_edit(self, name: str) -> None:
        self._require_open()
        if not self._engine.options.edit:
            raise RuntimeError(f'{name} needs World(mode="edit")')


def checked_number(given: float, name: str) -> float:
    if not isinstance(cast(object, given), Real) or isinstance(given, bool):
        raise TypeError(f"{name} must be a number, got {given!r}")
    return given
