"""What decides a text's size, apart from its words."""

from collections.abc import Mapping
from typing import Any, NamedTuple

LINE = 1.25
"""From one baseline to the next, as a share of the size."""
BASELINE = LINE / 2 + 0.35
"""From the top of a line, so that capitals sit in its middle."""


class Style(NamedTuple):
    font: str | None = None
    size: float = 16
    bold: bool = False
    rich: bool = False


def style_of(fields: Mapping[str, Any]) -> Style:
    """From those of a text component."""
    return Style(fields["font"], fields["font_size"], fields["bold"], fields["rich"])
