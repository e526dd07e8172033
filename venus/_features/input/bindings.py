"""The keys that the player has given each action, among the settings of whoever declared it."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from venus._base.errors import GAME, Refusal
from venus._base.wording import choose_from, did_you_mean, quote
from venus._features.feature import Preferences, engine_prefs
from venus._features.input.controls import Controls
from venus._features.input.names import BUILT_IN, Binding, source_named
from venus._features.input.settings import Action
from venus._scene.fields.field import noun_of

# What another mod has bound lies over the player's own choice, which is still there when that mod resets it.
_OWN, _OVER = "keys.", "keys_by_mod."
_MOST_KEYS = 32

Place = tuple[str, int]


class Bindings:
    preferences: Preferences

    def __init__(self, actions: Mapping[str, Action], controls: Controls) -> None:
        self._actions, self._controls = actions, controls
        self._current: dict[str, Binding] = {}
        self.unread = list(actions)
        """The settings are read as late as can be, so that a tool can stand in for them."""

    def read(self) -> None:
        for name in self.unread:
            self._apply(name)
        self.unread.clear()

    def get(self, name: str) -> Binding:
        self.require(name)
        self.read()
        return self._current[name]

    def require(self, name: str) -> None:
        if name not in self._actions:
            advice = did_you_mean(name, self._actions) or '; actions are declared under "actions:" in venus.yaml'
            what = f"{quote(name)} is a key or an axis, not an action" if name in BUILT_IN else None
            raise Refusal(what or f"there is no action {quote(name)}{advice}")

    def bind(self, name: str, binding: Binding, mod: str, place: Place) -> None:
        self.get(name)
        if mod in (GAME, self._actions[name].mod):
            self._keep(name, _OWN, as_data(binding), mod, place)
            self._keep(name, _OVER, None, mod, place)
        else:
            self._keep(name, _OVER, {"mod": mod.lower(), "keys": as_data(binding)}, mod, place)
        self._apply(name)

    def reset(self, mod: str, place: Place) -> None:
        """The game resets all. A mod resets its own actions, and what it has bound."""
        self.read()
        for name, action in self._actions.items():
            if mod in (GAME, action.mod):
                self._keep(name, _OWN, None, mod, place)
            elif self._overlay(name).get("mod") != mod.lower():
                continue
            self._keep(name, _OVER, None, mod, place)
            self._apply(name)

    def _kept(self, name: str, layer: str) -> Any:
        return self.preferences.get_pref(engine_prefs(self._actions[name].mod), layer + name)

    def _overlay(self, name: str) -> dict[str, Any]:
        return kept if isinstance(kept := self._kept(name, _OVER), dict) else {}

    def _keep(self, name: str, layer: str, value: Any, mod: str, place: Place) -> None:
        if value != self._kept(name, layer):
            self.preferences.set_pref(engine_prefs(self._actions[name].mod), layer + name, value, mod, place)

    def _apply(self, name: str) -> None:
        binding = self._actions[name].keys
        for kept in (self._kept(name, _OWN), self._overlay(name).get("keys")):
            with suppress(Refusal):  # It is not set, or was edited by hand into what is no binding.
                binding = from_data(kept)
        if binding != self._current.get(name, self._actions[name].keys):
            self._controls.rebind(name, binding.expanded())
        self._current[name] = binding


def as_data(binding: Binding) -> Any:
    """As `venus.yaml` has it."""
    positive, negative = map(list, binding)
    return {"positive": positive, "negative": negative} if negative else positive


def from_data(given: Any) -> Binding:
    if not isinstance(given, dict):
        return Binding(_side(given))
    sides = {str(side).lower(): keys for side, keys in given.items()}
    for side in sides:
        if side.isdigit():
            raise Refusal("the keys must be a list with no gaps, or else lists under positive and negative")
        if side not in Binding._fields:
            raise Refusal(f"a binding has no side {quote(side)}{choose_from(side, Binding._fields)}")
    return Binding(*(_side(sides.get(side, [])) for side in Binding._fields))


def _side(given: Any) -> tuple[str, ...]:
    names = given if isinstance(given, list) else [] if given == {} else [given]
    if len(names) > _MOST_KEYS:
        raise Refusal(f"a binding is limited to {_MOST_KEYS} keys each way")
    for name in names:
        if not isinstance(name, str):
            raise Refusal(f"the name of a key must be a string, got {noun_of(name)}")
    return tuple(dict.fromkeys(map(source_named, names)))
