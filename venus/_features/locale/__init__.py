"""Languages: the messages in `locale/`, and the player's choice among them."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

from venus._base.errors import GAME, Problem, SceneError
from venus._features.feature import Context, Feature, NameType, Preferences, Step, Steps, When, engine_prefs
from venus._features.locale import checks
from venus._features.locale.catalog import Catalog
from venus._features.locale.files import FOLDER
from venus._features.locale.labels import Labels
from venus._features.locale.languages import DEFAULT, language_named, lineage, read_language
from venus._features.locale.messages import LONGEST_MESSAGE
from venus._features.locale.requests import LocaleRequests
from venus._features.locale.translator import Translator
from venus._scene.fields import MessageGroup, MessageKey

_CHANGED, _LANGUAGE = "venus:language_changed", "language"


class Locales(Feature):
    events = (_CHANGED,)
    settings = MappingProxyType({_LANGUAGE: read_language})
    own_files = (f"{FOLDER}/",)
    preferences: Preferences

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.observers: list[Callable[[], None]] = []
        """Called when any translation may have changed, once the components that have keys are up to date."""
        self.catalog = Catalog(context, context.settings.others.get(_LANGUAGE, DEFAULT))
        self._language: str | None = None
        self._warned: set[str] = set()
        self._restored: list[str] = []
        """The language of a save, until scripts have heard that the player's is another."""
        self._labels = context.graph.translator = Labels(context, self._label)

    @property
    def language(self) -> str:
        """The player's settings are read as late as this, so that a tool can stand in for them."""
        if self._language is None:
            has_a_choice = self.catalog.files and not self.context.options.edit
            kept = language_named(self.preferences.get_pref(engine_prefs(GAME), _LANGUAGE)) if has_a_choice else None
            self._language = kept if kept and self.catalog.speaks(kept) else self.catalog.default
        return self._language

    @cached_property
    def translator(self) -> Translator:
        return Translator(self.catalog, self.language, self._warned)

    def translate(self, key: str) -> str | None:
        """None if it is missing, with no warning."""
        return next((str(message.blank) for message, _ in self.translator.candidates(key)), None)

    def choose(self, language: str, caller: str, place: tuple[str, int]) -> None:
        before, sheet = self.language, engine_prefs(GAME)
        if language != self.preferences.get_pref(sheet, _LANGUAGE):
            self.preferences.set_pref(sheet, _LANGUAGE, language, caller, place)
        if language != before:
            self._language = language
            self._translate_again()

    def requests(self) -> Sequence[object]:
        return (LocaleRequests(self, self.context.runtime.wire),)

    def lua_config(self) -> dict[str, Any]:
        return {"changed": _CHANGED, "longest_key": MessageKey().longest, "longest_message": LONGEST_MESSAGE}

    def name_types(self) -> dict[str, NameType]:
        catalog = self.catalog
        keys = sorted(catalog.keys(*lineage(catalog.default)))
        return {
            MessageKey.name_type: NameType(
                "The key of a message in `locale/`.",
                lambda key, _: checks.require_key(catalog, key),
                keys,
                needs_settings=True,
            ),
            MessageGroup.name_type: NameType(
                "What the keys of some messages in `locale/` start with.",
                lambda group, _: checks.require_group(catalog, group),
                needs_settings=True,
            ),
            "LanguageName": NameType(
                "A language's code, such as `de` or `pt-BR`.",
                lambda name, _: checks.require_language(catalog, name),
                needs_settings=True,
            ),
        }

    def steps(self) -> Steps:
        return {Step.RESULTS: When(self._restored, lambda _: self._announce())}

    def reload_files(self, saved: list[Path]) -> None:
        fatal = self.catalog.refresh(saved)
        self._warned.clear()
        self._translate_again()
        self._announce()
        if fatal:
            raise SceneError(fatal)

    def check_files(self) -> Iterable[Problem]:
        self.catalog.review()
        return checks.gaps(self.catalog, self.context.options.project)

    @staticmethod
    def state_type() -> Any:
        return str

    def capture(self) -> str | None:
        return self._restored[0] if self._restored else self._language

    def digest(self) -> None:
        """The language is the player's, and no part of the game."""

    def inherit(self, before: Self) -> None:
        self.catalog.inherit(before.catalog)
        self._language, self._warned = before._language, before._warned

    def memento(self) -> str | None:
        return self._language

    def rewind(self, memento: str | None, before: Self) -> None:
        self._language = memento

    def restore(self, state: str | None, warn: Callable[[str], None]) -> None:
        if state and state != self.language:
            self._restored.append(state)

    def _label(self, key: str) -> tuple[str, str | None]:
        text, warning = self.translator.text(key, {})
        return text, None if self.context.journal.divert else warning  # A check finds each key at its line.

    def _translate_again(self) -> None:
        self.__dict__.pop("translator", None)
        self.context.runtime.call(b"locale.forget", phase=False)
        self._labels.refresh()
        for observer in self.observers:
            observer()

    def _announce(self) -> None:
        self._restored.clear()
        self.context.runtime.announce(_CHANGED, self.language)


FEATURE = Locales
