"""Keeps each widget's value valid, and in step with its setting."""

import math
from collections import defaultdict
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple

from venus._base.errors import GAME, Refusal
from venus._features.widgets.components import DROPDOWN, SLIDER, TEXT_FIELD
from venus._features.widgets.editing import cut_to, one_line
from venus._features.widgets.kit import Kit
from venus._scene.columns import Component
from venus._scene.fields import PrefKey
from venus._scene.sites import warn_of

_OF_GAME = GAME + ":"
_BOUNDS = ("options", "min", "max", "step", "max_length")


def span_of(slider: Component) -> tuple[float, float]:
    """A script may raise `min` past `max` on its way to another range."""
    return slider["min"], max(slider["min"], slider["max"])


def snapped(slider: Component, value: float) -> float:
    (least, most), step = span_of(slider), slider["step"]
    value = min(max(value, least), most)
    if step and math.isfinite(steps := (value - least) / step):
        # In decimal, so that three steps of 0.1 are 0.3.
        stepped = float(Decimal(repr(least)) + math.floor(steps + 0.5) * Decimal(repr(step)))
        return most if most - value < abs(stepped - value) else min(stepped, most)
    return value


class _Write(NamedTuple):
    widget: Component
    value: Any
    replaces: Any
    """What the setting was. If it is something else by now, that is the newer."""


class Values:
    """Its methods may be called in a quick request, so a setting is written only by `flush`."""

    def __init__(self, kit: Kit) -> None:
        self._kit, self._graph, self._prefs = kit, kit.graph, kit.around.prefs
        self._bound: dict[str, dict[Component, None]] = defaultdict(dict)
        """By the setting's bare key."""
        self._keys: dict[Component, str] = {}
        self._unwritten: dict[str, _Write] = {}
        """By `pref`."""
        self._is_following = False
        self._prefs.pref_observers.append(self._pref_changed)

    def attached(self, widget: Component) -> None:
        self._mend_quietly(widget)
        if "pref" in widget:
            self._bind(widget)

    def changed(self, widget: Component, field: str) -> None:
        if field == "pref":
            self._bind(widget)
        elif field in _BOUNDS:
            # A script may give the options or the range late, and the player's setting has to outlast that.
            self._mend_quietly(widget)
            if widget in self._keys:
                self._follow(widget)
        elif field == "value" and not self._mend(widget) and widget in self._keys and not self._is_following:
            if self._graph.reversals is not None:
                self._graph.reversals.append(partial(setattr, self, "_unwritten", dict(self._unwritten)))
            self._unwritten[widget["pref"]] = _Write(widget, widget["value"], self._stored(widget["pref"]))

    def removed(self, widget: Component) -> None:
        if (key := self._keys.pop(widget, None)) is not None:
            del self._bound[key][widget]
            if not self._bound[key]:
                del self._bound[key]

    def flush(self) -> None:
        while self._unwritten and self._graph.reversals is None:
            widget, value, replaces = self._unwritten.pop(pref := next(iter(self._unwritten)))
            mod, key = PrefKey.split(pref)
            place = self._kit.context.options.project.label(self._kit.context.options.save_dir), 0
            try:
                if self._stored(pref) == replaces:
                    self._prefs.set_pref(mod, key, int(value) if _is_whole(value) else value, mod, place)
            except Refusal as refusal:
                warn_of(self._kit.context.journal, widget, f"{key} is not written: {refusal}")

    def _mend_quietly(self, widget: Component) -> None:
        """The setting is not written by a value that no one chose."""
        self._is_following = True
        try:
            self._mend(widget)
        finally:
            self._is_following = False

    def _mend(self, widget: Component) -> bool:
        """Gives whether its value had to change."""
        if widget.kind is SLIDER:
            valid: Any = snapped(widget, widget["value"])
        elif widget.kind is DROPDOWN:
            valid = widget["value"] if widget["value"] in widget["options"] else next(iter(widget["options"]), "")
        elif widget.kind is TEXT_FIELD:
            valid = cut_to(self._kit.typesetter, one_line(widget["value"]), widget["max_length"])
        else:
            return False
        is_wrong: bool = valid != widget["value"]
        if is_wrong:
            self._graph.set_field(widget, "value", valid)
        return is_wrong

    def _bind(self, widget: Component) -> None:
        self.removed(widget)
        if key := PrefKey.split(widget["pref"])[1].removeprefix(_OF_GAME):
            self._keys[widget], self._bound[key][widget] = key, None
            self._follow(widget)

    def _pref_changed(self, key: str) -> None:
        for widget in list(self._bound.get(key.removeprefix(_OF_GAME), ())):
            self._follow(widget)

    def _stored(self, pref: str) -> Any:
        mod, key = PrefKey.split(pref)
        stored = self._prefs.get_pref(mod, key)
        if stored is None and key.startswith(_OF_GAME):
            return self._prefs.get_pref(GAME, key.removeprefix(_OF_GAME))
        return stored

    def _follow(self, widget: Component) -> None:
        stored, write = self._stored(widget["pref"]), self._unwritten.get(widget["pref"])
        if write and write.replaces == stored:
            stored = write.value
        try:
            self._is_following = True
            value, _ = widget.kind.fields["value"].accept(stored, "value")
            if widget.kind is not DROPDOWN or value in widget["options"]:
                self._graph.set_field(widget, "value", value)
        except Refusal:
            pass  # It is unset, or was written for another kind of widget.
        finally:
            self._is_following = False


def _is_whole(value: object) -> bool:
    return isinstance(value, float) and value.is_integer()
