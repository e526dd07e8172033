"""The `nav_agent` component."""

from venus._scene.component_type import ComponentType
from venus._scene.fields import Field, Number

NAV_AGENT = ComponentType(
    "nav_agent",
    "NavAgent",
    "Walks its object to a destination, round static colliders and other agents.",
    (
        Field("speed", Number(0, 100), 3, "Metres a second, as seen from above"),
        Field("stop_distance", Number(0, 1e6), 0.1, "How far short of the destination it stops, along the ground"),
    ),
    direct=True,
    warns=True,
    # As `steering.py` describes them.
    working=(
        ("velocity", 3),
        ("fall", 1),
        ("stage", 1),
        ("behind", 2),
        ("ahead", 3),
        ("goal", 3),
        ("further", 1),
        ("reach", 1),
        ("least", 1),
        ("stalled", 1),
        ("wasted", 1),
        ("feet", 3),
    ),
)
