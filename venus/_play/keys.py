"""GLFW's codes for keys and buttons, which are physical positions as Venus's names are."""

from string import ascii_lowercase, digits


def _from(first: int, names: str, prefix: str = "") -> dict[int, str]:
    return {code: prefix + name for code, name in enumerate(names.split(), first)}


KEYS = {
    **{ord(name.upper()): name for name in ascii_lowercase + digits},
    **{ord(" "): "space", ord("'"): "apostrophe", ord(";"): "semicolon", ord("="): "equals", ord("`"): "grave"},
    **_from(ord(","), "comma minus period slash"),
    **_from(ord("["), "left_bracket backslash right_bracket"),
    **_from(161, "iso_backslash iso_backslash"),  # Which of the two it is depends on the system.
    **_from(256, "escape enter tab backspace insert delete right left down up page_up page_down home end"),
    **_from(280, "caps_lock scroll_lock num_lock print_screen pause_break"),
    **{289 + number: f"f{number}" for number in range(1, 25)},
    **_from(320, "0 1 2 3 4 5 6 7 8 9 period divide multiply minus plus enter equals", "keypad_"),
    **_from(340, "shift ctrl alt super", "left_"),
    **_from(344, "shift ctrl alt super", "right_"),
    348: "context_menu",
}
MOUSE_BUTTONS = _from(0, "left right middle back forward", "mouse_")
GAMEPAD_BUTTONS = _from(
    0, "a b x y left_shoulder right_shoulder back start guide left_stick right_stick up right down left", "gamepad_"
)
