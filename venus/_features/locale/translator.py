"""Turns keys into text, in the player's language."""

from venus._base.errors import Refusal
from venus._base.wording import quote
from venus._features.locale.catalog import Catalog
from venus._features.locale.messages import Arguments, Formatter, Message

_MOST_WARNED = 5000


class Translator:
    """For one language, and the files as they are now."""

    def __init__(self, catalog: Catalog, language: str, warned: set[str]) -> None:
        """`warned` has the keys that have had their one warning."""
        self._catalog, self._language, self._warned = catalog, language, warned
        self._formatter = Formatter()
        self._found: dict[str, list[tuple[Message, str]]] = {}

    def candidates(self, key: str) -> list[tuple[Message, str]]:
        if key not in self._found and (found := list(self._catalog.candidates(key, self._language))):
            self._found[key] = found
        return self._found.get(key, [])

    def argument_names(self, key: str) -> list[str]:
        return list(dict.fromkeys(name for message, _ in self.candidates(key) for name in message.arguments))

    def text(self, key: str, arguments: Arguments) -> tuple[str, str | None]:
        """With a warning, if one is due. A translation is never worth an error in the script that shows it."""
        may_warn, warning = key not in self._warned and len(self._warned) < _MOST_WARNED, None
        for message, language in self.candidates(key):
            try:
                text = self._formatter.format(message, language, arguments)
            except Refusal as refusal:
                warning = warning or f"{_title(message)} does not fit its arguments: {refusal}"
                continue
            if may_warn and "{" in text and (name := self._formatter.lacking(message, language, arguments, text)):
                warning = warning or f"{_title(message)} needs a string, a number or a boolean as {quote(name)}"
            break
        else:
            text = key
            if may_warn and not warning:
                warning = f"there is no message {quote(key)} for {self._language}{self._catalog.suggest(key)}"
        if not (may_warn and warning):
            return text, None
        self._warned.add(key)
        return text, warning


def _title(message: Message) -> str:
    return f"the message {quote(message.key)} at {message.place[0]}:{message.place[1]}"
