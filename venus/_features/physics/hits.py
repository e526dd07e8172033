"""What a query is given, and what it gives."""

from venus._features.physics.layers import EVERY_LAYER

Xyz = tuple[float, float, float]
Hit = tuple[int, float, float, float, float]
"""An object's slot, the distance, and the normal."""
Touch = tuple[int, float, float, float, float, float, float, float]
"""The same, and then the point."""
Filter = tuple[int, int, bool]
"""A bit for each layer, the slot of an object to ignore or 0, and whether triggers count."""
SOLIDS: Filter = EVERY_LAYER, 0, False
