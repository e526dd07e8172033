"""Hands each feature what it needs of another, since none imports another."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from venus._features.animation import Animation
from venus._features.audio import Audio
from venus._features.events import Events
from venus._features.feature import FeatureLookup
from venus._features.input import Devices
from venus._features.joints import Joints
from venus._features.locale import Locales
from venus._features.navigation import Navigation
from venus._features.network import Network
from venus._features.particles import Particles
from venus._features.physics import Physics
from venus._features.rendering import Rendering
from venus._features.rendering.components import MESH
from venus._features.storage import SaveFolder
from venus._features.ui import UI
from venus._features.ui.followers import Projector
from venus._features.ui.text import Style
from venus._features.widgets import Widgets
from venus._scene.bulk import Rows, Slots
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._world.picking import ScenePicker

if TYPE_CHECKING:
    from venus._features.network.prediction.surroundings import Surroundings
    from venus._features.physics.scenery import Scenery
    from venus._features.widgets.system import WidgetSystem


def connect(graph: Graph, feature: FeatureLookup) -> None:
    feature(Devices).bindings.preferences = feature(Locales).preferences = feature(SaveFolder)
    layout = feature(UI).layout
    layout.followers.project = lambda *wanted: _projector(graph, feature)(*wanted)
    feature(Particles).riders = lambda among: _riders(graph, feature, among)
    feature(Rendering).screen = lambda: layout.screen
    feature(Devices).pointers.picker = ScenePicker(graph, layout, feature(Physics).system)
    feature(Joints).mounts = feature(Physics).system.mounts
    feature(Animation).mesh = MESH
    feature(Navigation).survey = lambda walks: _scenery(graph, feature, walks)
    feature(SaveFolder).slots.require_loadable = feature(Network).require_replaceable
    feature(SaveFolder).slots.require_whole = feature(Network).require_authority
    feature(Network).borrow = lambda: _lend_to_prediction(graph, feature)
    feature(Widgets).start = lambda: _start_widgets(feature)


def _projector(graph: Graph, feature: FeatureLookup) -> Projector:
    from venus._world.drawing import projector

    ui = feature(UI)
    return projector.Projector(graph, ui.context.clock, ui.layout, feature(Physics).system.trail)


def _riders(graph: Graph, feature: FeatureLookup, among: Callable[[], Slots]) -> tuple[Slots, Rows] | None:
    from venus._world.drawing.riders import riders

    physics = feature(Physics)
    return riders(graph.store, physics.context.clock, physics.system, among)


def _scenery(graph: Graph, feature: FeatureLookup, walks: Callable[[Node], bool]) -> "Scenery":
    from venus._features.physics.scenery import Scenery

    return Scenery(graph, feature(Physics).system, walks)


def _lend_to_prediction(graph: Graph, feature: FeatureLookup) -> "Surroundings":
    from venus._features.input.seats import Seats
    from venus._features.network.prediction.surroundings import Surroundings
    from venus._features.physics.rerun import Rerun

    return Surroundings(Seats(feature(Devices)), Rerun(graph, feature(Physics).system))


def _start_widgets(feature: FeatureLookup) -> "WidgetSystem":
    from venus._features.widgets.surroundings import Surroundings
    from venus._features.widgets.system import WidgetSystem

    ui, devices, locales = feature(UI), feature(Devices), feature(Locales)
    around = Surroundings(
        ui.layout,
        ui.typesetter,
        Style,
        devices,
        feature(SaveFolder),
        locales.translate,
        feature(Events).bubble,
        feature(Audio).player.play_one_shot,
    )
    system = WidgetSystem(ui.context, around)
    ui.layout.solid.update(Widgets.components)
    ui.layout.measurers.update(dict.fromkeys(system.looks.faces, system.looks.measure))
    ui.layout.decorator = system
    devices.pointers.observer = system.pointing.point
    locales.observers.append(system.refresh)
    ui.texts.font_observers.append(system.refresh)
    return system
