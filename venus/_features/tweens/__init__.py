"""Tweens. All is Lua, but for setting the fields that a feature has to hear of."""

from collections.abc import Sequence
from typing import Any

from venus._base.clock import Now
from venus._base.errors import Refusal
from venus._base.wording import choose_from, quote
from venus._features.feature import Feature, NameType, Step, Steps, When
from venus._features.tweens.requests import KEYS, TweenRequests
from venus._vm.runtime import SCENE, UI

_CURVES = ("quad", "cubic", "sine", "expo", "back", "elastic", "bounce")
EASES = ("linear", *(f"{side}_{curve}" for curve in _CURVES for side in ("in", "out", "in_out")))


class Tweens(Feature):
    def requests(self) -> Sequence[object]:
        return (TweenRequests(self.context.graph, self.context.journal),)

    def lua_config(self) -> dict[str, Any]:
        return {"eases": EASES, "keys": [key.for_lua() | key.type.column_for_lua() for key in KEYS]}

    def name_types(self) -> dict[str, NameType]:
        return {"EaseName": NameType("The curve that a tween follows.", _check_ease, EASES)}

    def steps(self) -> Steps:
        return {Step.TIMERS: When(self.context.runtime.listeners(b"tweens", SCENE | UI), self._tick)}

    def _tick(self, now: Now) -> None:
        self.context.runtime.tick(b"tweens", now, self.context.clock.running)


def _check_ease(name: str, _mod: str) -> None:
    if name not in EASES:
        raise Refusal(f"there is no ease {quote(name)}{choose_from(name, EASES)}")


FEATURE = Tweens
