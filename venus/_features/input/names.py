"""Every key and axis, by the name that scripts, hosts and files use."""

from collections.abc import Collection, Mapping
from string import ascii_lowercase, digits
from typing import NamedTuple

from venus._base.errors import Refusal
from venus._base.wording import did_you_mean, quote
from venus._scene.fields import Number


def _words(text: str, prefix: str = "") -> tuple[str, ...]:
    return tuple(prefix + word for word in text.split())


KEY_GROUPS: Mapping[str, tuple[str, ...]] = {
    "Letters": tuple(ascii_lowercase),
    "Digits": tuple(digits),
    "Punctuation": _words("grave minus equals left_bracket right_bracket backslash semicolon apostrophe")
    + _words("comma period slash iso_backslash"),
    "Editing": _words("space enter tab backspace escape insert delete"),
    "Moving": _words("left right up down home end page_up page_down"),
    "Modifiers": _words("left_shift right_shift left_ctrl right_ctrl left_alt right_alt left_super right_super"),
    "Function keys": tuple(f"f{number}" for number in range(1, 25)),
    "System": _words("caps_lock num_lock scroll_lock print_screen pause_break context_menu"),
    "Keypad": _words("0 1 2 3 4 5 6 7 8 9 period plus minus multiply divide equals enter", "keypad_"),
    "Mouse": _words("left right middle back forward", "mouse_"),
    "Gamepad": _words("a b x y left right up down start back guide", "gamepad_")
    + _words("left_shoulder right_shoulder left_stick right_stick", "gamepad_"),
}
KEYS = tuple(key for group in KEY_GROUPS.values() for key in group)
EITHER_SIDE = {name: (f"left_{name}", f"right_{name}") for name in ("shift", "ctrl", "alt", "super")}


class Axis(NamedTuple):
    values: Number
    doc: str
    holds: bool = True
    """If not, it is a movement: values add up, and last for one frame or step."""


_STICK, _TRIGGER, _WHEEL = Number(-1, 1), Number(0, 1), Number(-1e6, 1e6)
AXES = {
    "wheel": Axis(_WHEEL, "Notches turned; away from the player is positive", holds=False),
    "wheel_x": Axis(_WHEEL, "Notches turned sideways; right is positive", holds=False),
    "left_stick_x": Axis(_STICK, "Right is positive"),
    "left_stick_y": Axis(_STICK, "Up is positive"),
    "right_stick_x": Axis(_STICK, "Right is positive"),
    "right_stick_y": Axis(_STICK, "Up is positive"),
    "left_trigger": Axis(_TRIGGER, "0 at rest"),
    "right_trigger": Axis(_TRIGGER, "0 at rest"),
}


class Binding(NamedTuple):
    """The keys and axes behind a name."""

    positive: tuple[str, ...]
    negative: tuple[str, ...] = ()

    def expanded(self) -> "Binding":
        """With both keys in place of a modifier that has no side."""
        return Binding(*(tuple(key for name in side for key in EITHER_SIDE.get(name, (name,))) for side in self))


BUILT_IN = {name: Binding(EITHER_SIDE.get(name, (name,))) for name in (*KEYS, *EITHER_SIDE, *AXES)}


def source_named(name: str) -> str:
    """The key or axis that a binding means."""
    if name.lower() not in BUILT_IN:
        raise Refusal(f"there is no key or axis {quote(name)}{did_you_mean(name, BUILT_IN)}")
    return name.lower()


def key_named(name: object, actions: Collection[str] = ()) -> str:
    """The key that a host or a file means. A modifier with no side is the left one."""
    word = _lowered(name, "a key")
    if word in AXES:
        raise Refusal(f"{quote(word)} is an axis, not a key")
    if word not in BUILT_IN and name in actions:
        raise Refusal(f"{quote(str(name))} is an action; give one of its keys")
    if word not in BUILT_IN:
        raise Refusal(f"there is no key {quote(str(name))}{did_you_mean(word, (*KEYS, *EITHER_SIDE))}")
    return BUILT_IN[word].positive[0]


def axis_named(name: object) -> str:
    word = _lowered(name, "an axis")
    if word in AXES:
        return word
    if word in BUILT_IN:
        raise Refusal(f"{quote(word)} is a key, not an axis")
    raise Refusal(f"there is no axis {quote(str(name))}{did_you_mean(word, AXES)}")


def _lowered(name: object, noun: str) -> str:
    if not isinstance(name, str):
        raise Refusal(f"the name of {noun} must be a string, got {name!r}")
    return name.lower()
