"""What the rest of the engine asks about text."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from venus._base.files import MB
from venus._features.feature import Context
from venus._features.ui.components import TEXT
from venus._features.ui.markup import Markup, parse
from venus._features.ui.text.cache import Cache
from venus._features.ui.text.fields import TextFields
from venus._features.ui.text.style import Style, style_of

if TYPE_CHECKING:
    from venus._features.ui.text.block import Block
    from venus._features.ui.text.font_files import FontFiles

# About the bytes that each takes.
_ENTRY, _LETTER, _PARAGRAPH, _SPAN = 400, 32, 1000, 200


class Typesetter:
    def __init__(self, context: Context | None = None, monospaced: bool = False) -> None:
        """Without a game, it has only the built-in fonts."""
        self._context, self._monospaced = context, monospaced
        self.fonts_named: dict[str, Path | None] = {}
        """Those that have been asked for."""
        self._markups = Cache[Markup](2 * MB)
        self._blocks: Cache[Block] = Cache(24 * MB)
        self._sizes = Cache[tuple[float, float]](8 * MB)
        self._carets: dict[tuple[str, Style], list[tuple[int, float]]] = {}
        """Of the last text, which is asked about in every frame while it is edited."""

    def measure(self, text: str, style: Style, width: float | None = None) -> tuple[float, float]:
        """`width` is where it wraps. Given the width that this returns, it has the same lines."""
        key = text, style, width
        return self._sizes.get(key) or self._sizes.put(
            key, self.block(text, style).measure(style.size, width), _ENTRY + len(text)
        )

    def measure_component(self, component: Mapping[str, Any], width: float | None = None) -> tuple[float, float]:
        """It wraps only if its `wrap` is on."""
        return self.measure(component["text"], style_of(component), width if component["wrap"] else None)

    def carets(self, text: str, style: Style) -> list[tuple[int, float]]:
        """For one line of plain text: each boundary of a grapheme, and how far that is from the line's left end."""
        from venus._features.ui.text.typeface import EM

        if (text, style) not in self._carets:
            one_line = text.translate(dict.fromkeys(map(ord, "\r\n\x85\u2028\u2029"), "\0"))
            (paragraph,) = self.block(one_line, style._replace(rich=False)).paragraphs
            self._carets = {(text, style): [(index, x * style.size / EM) for index, x in paragraph.carets()]}
        return self._carets[text, style]

    def graphemes(self, text: str) -> list[int]:
        """Their boundaries, from 0 to its length."""
        from venus._features.ui.text import boundaries

        return boundaries.graphemes(text)

    def words(self, text: str) -> list[int]:
        """The boundaries of words and of what lies between them, from 0 to its length."""
        from venus._features.ui.text import boundaries

        return boundaries.words(text)

    def fields(self, **values: Any) -> TextFields:
        """For a text's `UIItem` that has no component. Values are as a component holds them; the rest are defaults."""
        cells, held, _ = TEXT.pack(values)
        return TextFields(self, cells, held)

    def markup(self, text: str) -> Markup:
        if "[" not in text:
            return Markup(text)
        if known := self._markups.get(text):
            return known
        markup = parse(text)
        return self._markups.put(text, markup, _ENTRY + 2 * len(text) + _SPAN * len(markup.spans))

    def shown(self, text: str) -> str:
        """A rich text without its tags."""
        return self.markup(text).text

    def block(self, text: str, style: Style) -> Block:
        key = text, style.font, style.bold, style.rich
        if known := self._blocks.get(key):
            return known
        markup = self.markup(text) if style.rich else Markup(text)
        block = self._shape(markup, style)
        weight = _ENTRY + _LETTER * len(text) + _PARAGRAPH * len(block.paragraphs) + _SPAN * len(markup.spans)
        return self._blocks.put(key, block, weight)

    def refresh(self) -> bool:
        """Takes in edits to the fonts' files. Says whether there were any."""
        if not (self.fonts_named and self._fonts.refresh()):
            return False
        self._forget()
        return True

    def close(self) -> None:
        if "_fonts" in vars(self):
            self._fonts.close()
        self._forget()

    def _forget(self) -> None:
        self._blocks.clear()
        self._sizes.clear()
        self._carets.clear()

    @cached_property
    def _fonts(self) -> FontFiles:
        from venus._features.ui.text.font_files import FontFiles

        assert self._context
        return FontFiles(self._context, self.fonts_named)

    def _shape(self, markup: Markup, style: Style) -> Block:
        from venus._features.ui.text.block import Block
        from venus._features.ui.text.paragraph import Overgrown
        from venus._features.ui.text.typeface import monospace

        if style.font and self._context and (own := self._fonts.get(style.font)):
            try:
                return Block(markup, own, style.bold)
            except Overgrown:
                self._fonts.reject(style.font, "it makes too many glyphs of a letter")
                self._forget()
        return Block(markup, monospace() if self._monospaced else None, style.bold)
