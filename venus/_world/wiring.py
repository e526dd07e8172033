"""Hands each feature what it needs of another, since none imports another."""

from typing import Protocol, TypeVar

from venus._features.feature import Feature
from venus._features.input import Devices
from venus._features.locale import Locales
from venus._features.physics import Physics
from venus._features.rendering import Rendering
from venus._features.storage import SaveFolder
from venus._features.ui import UI
from venus._scene.graph import Graph
from venus._world.picking import ScenePicker

_Feature = TypeVar("_Feature", bound=Feature)


class FeatureLookup(Protocol):
    def __call__(self, kind: type[_Feature]) -> _Feature: ...


def connect(graph: Graph, feature: FeatureLookup) -> None:
    feature(Devices).bindings.preferences = feature(Locales).preferences = feature(SaveFolder)
    layout = feature(UI).layout
    feature(Rendering).screen = lambda: layout.screen
    feature(Devices).pointers.picker = ScenePicker(graph, layout, feature(Physics).system)
