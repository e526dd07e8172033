"""What the layout keeps for one UI object."""

from venus._features.ui.components import UI_KEYS
from venus._features.ui.geometry import Placement, Rect

_DEFAULTS = {name: field.default for name, field in UI_KEYS.items()}


class Box:
    __slots__ = ("keys", "placement", "reported")

    def __init__(self, placement: Placement) -> None:
        self.keys = _DEFAULTS.copy()
        self.placement = placement
        """As last laid out."""
        self.reported: Rect | None = None
        """What `OnTransformChanged` compares with. None until the first placement."""
