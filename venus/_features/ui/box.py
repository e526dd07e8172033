"""What the layout keeps for one UI object."""

from venus._features.ui.geometry import Placement, Rect


class Box:
    __slots__ = ("placement", "reported")

    def __init__(self, placement: Placement) -> None:
        self.placement = placement
        """As last laid out."""
        self.reported: Rect | None = None
        """What `OnTransformChanged` compares with. None until the first placement."""
