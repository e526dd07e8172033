"""The widgets."""

from collections.abc import Mapping
from typing import Any

from venus._base.errors import Refusal
from venus._base.wording import choose_from, quote
from venus._scene.component_type import ComponentType
from venus._scene.fields import (
    Boolean,
    Caption,
    Choice,
    Field,
    ListOf,
    MessageGroup,
    MessageKey,
    Number,
    PrefKey,
    StateName,
    Text,
    Whole,
)

LONGEST_TEXT = 16_384

_ACTIONS = ("request", "push", "pop")
_AMOUNT = Number(-1e15, 1e15)
_WORDS = Caption(LONGEST_TEXT)
_ENABLED = Field("enabled", Boolean(), True, "If false, it is greyed out and the player cannot use it")
_STYLE = Field("style", Text(1024), "", "One of the theme's `styles`")
_PREF = Field("pref", PrefKey(), "", "A setting that `value` starts from, follows and writes")
_GROUP = Field("group", Text(1024), "", "A drop needs both to have the same")


def _key(target: str) -> Field:
    return Field("key", MessageKey(target=target), "", f"A message in `locale/` that `{target}` follows")


def _widget(name: str, doc: str, *fields: Field, **more: Any) -> ComponentType:
    lua_class = name.title().replace("_", "")
    usual: dict[str, Any] = {"ui": True, "group": "widget", "dependent": ("value",)}
    return ComponentType(name, lua_class, doc, (*fields, _STYLE, _ENABLED), **{**usual, **more})


def _one_action(given: Mapping[str, Any], current: Mapping[str, Any]) -> None:
    actions = [name for name in _ACTIONS if given.get(name, current.get(name))]
    if len(actions) > 1 and any(map(given.get, _ACTIONS)):
        raise Refusal(f"a button takes one of request, push and pop, and this has {' and '.join(actions)}")


def _a_range(given: Mapping[str, Any], current: Mapping[str, Any]) -> None:
    least, most = (given.get(name, current.get(name)) for name in ("min", "max"))
    if ("min" in given or "max" in given) and least is not None and most is not None and least > most:
        raise Refusal(f"a slider's min of {least:g} is over its max of {most:g}")


def _an_option(given: Mapping[str, Any], current: Mapping[str, Any]) -> None:
    value, options = given.get("value"), given.get("options", current.get("options"))
    if value and options is not None and value not in options:
        raise Refusal(f"the dropdown has no option {quote(value)}{choose_from(value, options)}")


BUTTON = _widget(
    "button",
    "Sends `venus:pressed`, and can move a state machine on or above it.",
    Field("label", _WORDS, "", "What it says"),
    _key("label"),
    Field("request", StateName(), "", "A state to request"),
    Field("push", StateName(), "", "A state to push"),
    Field("pop", Boolean(), False, "Whether it goes back to the state that was last pushed from"),
    validate=_one_action,
)
TOGGLE = _widget(
    "toggle",
    "A switch with a label.",
    Field("label", _WORDS, "", "What it says"),
    _key("label"),
    Field("value", Boolean(), False, "Whether it is on"),
    _PREF,
)
SLIDER = _widget(
    "slider",
    "A number within a range.",
    Field("value", _AMOUNT, 0, "It is kept within the range, and on a step"),
    Field("min", _AMOUNT, 0, "The value at the left end"),
    Field("max", _AMOUNT, 1, "The value at the right end"),
    Field("step", Number(0, 1e15), 0, "With 0 it is smooth, and a key moves it by a twentieth"),
    _PREF,
    validate=_a_range,
)
DROPDOWN = _widget(
    "dropdown",
    "One of several options, picked from a list.",
    Field("options", ListOf(Caption(1024)), ListOf(_WORDS).check([], ""), "What can be picked"),
    Field("value", Caption(1024), "", "One of them; by default the first"),
    Field("key", MessageGroup(), "", "Each option is shown as the message `<key>.<option>`, if `locale/` has that"),
    _PREF,
    validate=_an_option,
)
TEXT_FIELD = _widget(
    "text_field",
    "A line to type in.",
    Field("value", _WORDS, "", "What it holds"),
    Field("placeholder", _WORDS, "", "Shown while it is empty"),
    _key("placeholder"),
    Field(
        "max_length", Whole(0, LONGEST_TEXT), 0, f"In whole characters. With 0, it holds {LONGEST_TEXT:,} code points."
    ),
    _PREF,
)
SCROLL = _widget(
    "scroll",
    "Clips its children, and moves them under the wheel, a drag or its bar.",
    Field("direction", Choice(("vertical", "horizontal")), "vertical", "The way that it moves"),
    Field("value", Number(0, 1e15), 0, "Pixels, up to its children's extent less its own size"),
)
PROGRESS = _widget("progress", "A bar that fills.", Field("value", Number(0, 1), 0, "How full it is"))
TOOLTIP = _widget(
    "tooltip",
    "Words that appear while its object is pointed at, held or selected by a key.",
    Field("text", _WORDS, "", "What it says"),
    _key("text"),
    Field("delay", Number(0, 1e6), 0.5, "Real seconds before it appears"),
    group=None,
)
DRAGGABLE = _widget("draggable", "A copy of its object can be carried to a drop target.", _GROUP, group=None)
DROP_TARGET = _widget("drop_target", "Sends `venus:dropped` when a draggable is let go on it.", _GROUP, group=None)

CONTROLS = (BUTTON, TOGGLE, SLIDER, DROPDOWN, TEXT_FIELD)
"""Those that a click selects and works."""
WIDGETS = (*CONTROLS, SCROLL, PROGRESS, TOOLTIP, DRAGGABLE, DROP_TARGET)
