"""Text: its size, its lines and its glyphs. HarfBuzz and ICU are imported on first use."""

from venus._features.ui.text.fields import TextFields
from venus._features.ui.text.style import Style
from venus._features.ui.text.typesetter import Typesetter

__all__ = ["Style", "TextFields", "Typesetter"]
