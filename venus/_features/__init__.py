"""The engine's features, a folder each. None imports another."""

from importlib import import_module

from venus._base.callbacks import CORE_CALLBACKS, Callback
from venus._base.project import Project
from venus._features.feature import Feature
from venus._scene.component_type import ComponentType
from venus._yaml import settings

# Components and callbacks are listed in this order, and features that share a step of the frame run in it.
FEATURES = (
    "rendering",
    "particles",
    "input",
    "audio",
    "physics",
    "joints",
    "navigation",
    "ui",
    "widgets",
    "machines",
    "tweens",
    "animation",
    "timers",
    "events",
    "storage",
    "locale",
    "network",
    "debug",
    "hosting",
)


def feature_classes() -> dict[str, type[Feature]]:
    return {name: import_module(f"{__name__}.{name}").FEATURE for name in FEATURES}


def built_in_components() -> dict[str, ComponentType]:
    kinds = [kind for feature in feature_classes().values() for kind in feature.components]
    _require_distinct("component", [kind.name for kind in kinds])
    return {kind.name: kind for kind in kinds}


def all_callbacks() -> dict[str, Callback]:
    callbacks = [*CORE_CALLBACKS, *(each for feature in feature_classes().values() for each in feature.callbacks)]
    _require_distinct("callback", [each.name for each in callbacks])
    return {each.name: each for each in callbacks}


def read_settings(project: Project) -> settings.Settings:
    readers = {key: read for feature in feature_classes().values() for key, read in feature.settings.items()}
    return settings.read_settings(project, readers)


def mod_setting_readers() -> dict[str, settings.ModSettingReader]:
    return {key: read for feature in feature_classes().values() for key, read in feature.mod_settings.items()}


def engine_events() -> list[str]:
    return [each for feature in feature_classes().values() for each in feature.events]


def own_files() -> list[str]:
    return [each for feature in feature_classes().values() for each in feature.own_files]


def _require_distinct(noun: str, names: list[str]) -> None:
    if repeated := {name for name in names if names.count(name) > 1}:
        raise RuntimeError(f"the {noun} {min(repeated)} is declared twice")
