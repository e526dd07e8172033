"""What `api.lua` asks. It keeps each answer until the language or a file changes."""

from typing import Protocol

from venus._base.errors import Refusal
from venus._features.locale.catalog import Catalog
from venus._features.locale.checks import require_language
from venus._features.locale.languages import language_named
from venus._features.locale.messages import Arguments
from venus._features.locale.translator import Translator
from venus._vm.quick import quick
from venus._vm.wire import Wire, to_bytes, to_text


class Speaker(Protocol):
    catalog: Catalog

    @property
    def language(self) -> str: ...

    @property
    def translator(self) -> Translator: ...

    def choose(self, language: str, caller: str, place: tuple[str, int]) -> None: ...


class LocaleRequests:
    def __init__(self, speaker: Speaker, wire: Wire) -> None:
        self._speaker, self._wire = speaker, wire
        self._warning: str | None = None

    def language(self) -> bytes:
        return to_bytes(self._speaker.language)

    def languages(self) -> bytes:
        return self._wire.encode(self._speaker.catalog.languages())

    def choose(self, name: bytes, caller: bytes, file: bytes, line: int) -> bytes | None:
        """Gives a warning if it has no file, since the mod that brought one may be gone."""
        language, warning = language_named(to_text(name)), None
        try:
            require_language(self._speaker.catalog, to_text(name))
        except Refusal as refusal:
            if not language:
                raise
            warning = to_bytes(str(refusal))
        self._speaker.choose(str(language), to_text(caller), (to_text(file), line))
        return warning

    def argument_names(self, key: bytes) -> bytes:
        return self._wire.encode(self._speaker.translator.argument_names(to_text(key)))

    @quick
    def format(self, text: bytes) -> bytes:
        """`text` is as `_unpack` takes it. The first byte of the result tells whether a `warning` is waiting."""
        result, self._warning = self._speaker.translator.text(*_unpack(text))
        return (b"!" if self._warning else b" ") + to_bytes(result)

    def format_long(self, text: bytes) -> bytes:
        return self.format(text)

    def warning(self) -> bytes:
        return to_bytes(self._warning or "")


def _unpack(packed: bytes) -> tuple[str, Arguments]:
    """The key, then each name and value. A byte that UTF-8 never has parts them. A value starts with its type."""
    key, *parts = packed.split(b"\xff")
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return to_text(key), {to_text(k): float(v[1:]) if v[:1] == b"n" else to_text(v[1:]) for k, v in pairs}
