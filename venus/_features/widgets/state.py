"""What the player is in the middle of. It is saved as it is, so objects go by their ids, and 0 is none."""

from typing import Literal

from msgspec import Struct, field

from venus._base.saved_numbers import Count, Finite, Point


class Grab(Struct):
    """A pointer that is down. `press` turns into `pan` or `carry` once it has moved far enough."""

    mode: Literal["press", "slide", "mark", "bar", "pan", "carry", "list", "list_pan", "spent"]
    start: Point
    at: Point
    control: Count = 0
    draggable: Count = 0
    scroll: Count = 0
    origin: Finite = 0
    """The value of what it scrolls, as it began to."""
    over: Count = 0
    """The control or the drop target that it would work if it were let go."""


class Hover(Struct):
    at: Point
    widget: Count = 0


class Tip(Struct):
    widget: Count
    at: Point | None
    """Where the pointer is, or None if a key selected its object."""
    seconds: Finite = 0
    is_dismissed: bool = False


class OpenList(Struct):
    dropdown: Count
    highlight: Count
    offset: Finite = 0
    """In rows."""


class Draft(Struct):
    value: str
    caret: Count
    anchor: Count


class Editor(Struct):
    """Of the selected text field."""

    now: Draft
    undo: list[Draft] = []
    redo: list[Draft] = []
    last_edit: str = ""
    """Edits of one kind in a row are undone together."""
    offset: Finite = 0
    idle: Finite = 0
    """Seconds since the caret moved."""
    clicks: Count = 0


class Repeat(Struct):
    """A direction that a stick or the d-pad holds."""

    source: str
    direction: str
    wait: Finite


class Selected(Struct, omit_defaults=True):
    """The part that does not go by the host's screen or devices, and so is hashed."""

    widget: Count = 0
    modal: Count = 0
    before: dict[Count, tuple[Count, Count]] = {}
    """By modal: what was selected as it came, and the modal that that was in."""
    carried: Count = 0
    """A draggable that a key has picked up."""


class WidgetState(Struct, omit_defaults=True):
    selected: Selected = field(default_factory=Selected)
    grabs: dict[str, Grab] = {}
    hovers: dict[str, Hover] = {}
    tip: Tip | None = None
    open: OpenList | None = None
    editor: Editor | None = None
    repeat: Repeat | None = None
    stick: Point = (0, 0)
    right_stick: Point = (0, 0)
    keys: list[str] = []
    """Those that are down, of the ones that widgets use."""
    pressed: Count = 0
    """The widget that a key holds down."""
    coasting: dict[Count, Finite] = {}
    """By scroll, the speed that a finger has given it."""
    focus: Count = 0
    """The widget that has been given the input focus."""
