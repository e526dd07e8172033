"""What `venus check` asks about keys and languages."""

from collections.abc import Iterator

from venus._base.errors import GAME, Problem, Refusal
from venus._base.project import Project
from venus._base.wording import choose_from, count, did_you_mean, quote
from venus._features.locale.catalog import Catalog
from venus._features.locale.files import FOLDER
from venus._features.locale.languages import A_LANGUAGE, language_named, lineage

_MOST_LISTED = 5


def require_key(catalog: Catalog, key: str) -> None:
    """It has to be in the language that all others fall back on."""
    if key and not any(catalog.has(key, each) for each in lineage(catalog.default)):
        other = next((each for each in catalog.files if catalog.has(key, each)), None)
        advice = f", though {other} has one" if other else catalog.suggest(key)
        raise Refusal(f"{FOLDER}/{catalog.default}.yaml has no message {quote(key)}{advice}")


def require_group(catalog: Catalog, group: str) -> None:
    groups = {key[:at] for key in catalog.keys(*lineage(catalog.default)) for at, each in enumerate(key) if each == "."}
    if group and group not in groups:
        advice = did_you_mean(group, groups)
        raise Refusal(f"{FOLDER}/{catalog.default}.yaml has no messages under {quote(group)}{advice}")


def require_language(catalog: Catalog, name: str) -> None:
    if not (language := language_named(name)):
        raise Refusal(f"argument 1 must be {A_LANGUAGE}, got {quote(name)}")
    if not catalog.speaks(language):
        raise Refusal(f"{FOLDER}/ has no file for {quote(name)}{choose_from(name, catalog.languages())}")


def gaps(catalog: Catalog, project: Project) -> Iterator[Problem]:
    """A warning for each language that lacks keys. It need not have those of a mod that it leaves alone altogether."""
    defaults = lineage(catalog.default)
    originals = [file for each in defaults for file in catalog.files.get(each, ())]
    for language, files in catalog.files.items():
        if language in defaults or any(each in catalog.files for each in lineage(language)[1:]):
            continue
        own, lacking, place = catalog.keys(language).keys(), dict[str, None](), None
        for original in originals:
            keys = catalog.messages(original)
            beside = next((file for file in files if file.mod == original.mod), None)
            if beside or (original.mod == GAME and not own.isdisjoint(keys)):
                lacking |= dict.fromkeys(key for key in keys if key not in own)
                place = place or ((beside or files[0]) if lacking else None)
        if place and own:
            listed = ", ".join(map(quote, list(lacking)[:_MOST_LISTED])) + ", ..." * (len(lacking) > _MOST_LISTED)
            message = f"warning: {language} lacks {count(len(lacking), 'message')} of {catalog.default}: {listed}"
            yield Problem(project.label(place.path), 1, 1, message)
