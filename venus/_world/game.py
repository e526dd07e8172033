"""One game: all of a world that a restored save replaces."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, TypeVar, cast

from venus._base.clock import Clock
from venus._base.collector import seldom_collected
from venus._base.journal import Journal
from venus._features import feature_classes
from venus._features.feature import Context, Feature, Services
from venus._scene.graph import Graph
from venus._scene.stage import Stage
from venus._vm.bridge import requests_of
from venus._vm.options import Options
from venus._vm.runtime import Runtime
from venus._world.frame import Frame
from venus._world.handles import HandleMaker
from venus._world.overdrafts import settle_overdrafts
from venus._world.reloader import Reloader
from venus._world.scene_loader import SceneLoader
from venus._world.wiring import connect
from venus._yaml.library import Library
from venus._yaml.settings import Settings

if TYPE_CHECKING:
    from venus._world.drawing.scenery import Scenery
    from venus._world.editing.editor import Editor

_Feature = TypeVar("_Feature", bound=Feature)


class Game:
    def __init__(
        self, options: Options, settings: Settings, journal: Journal, handles: HandleMaker, engine: Services
    ) -> None:
        """It can be read, and has no Lua until `start`."""
        classes = feature_classes()
        self.clock, stage = Clock(), Stage()
        library = Library(options.project, options.types, options.limits, options.edit)
        marks = [mark for each in classes.values() for mark in each.marks]
        self.graph = Graph(options.limits, options.types, marks, len(options.accounts.mods))
        self.runtime = Runtime(options, self.graph, library, stage, journal, handles)
        self.context = Context(options, settings, journal, self.clock, self.graph, stage, library, self.runtime, engine)
        self.features = {name: each(self.context) for name, each in classes.items()}
        self._by_class = {type(each): each for each in self.features.values()}
        for feature in self.features.values():
            self.graph.observers.update(dict.fromkeys(feature.components, feature))
        connect(self.graph, self.feature)
        self.frame = Frame(self.context, self.features)
        self._handles = handles
        self.loader = SceneLoader(self.context)
        self.reloader = Reloader(self.context, self.loader, self.features.values())

    @cached_property
    def scenery(self) -> Scenery:
        from venus._world.drawing.scenery import Scenery

        return Scenery(self.context, self.feature, self._handles)

    @cached_property
    def editor(self) -> Editor:
        from venus._world.editing.editor import Editor

        return Editor(self.context)

    def start(self) -> None:
        features = self.features.items()
        requests = [each for name, feature in features for each in requests_of(*feature.requests(), prefix=f"{name}.")]
        self.runtime.start(self.clock, {name: feature.lua_config() for name, feature in features}, requests)

    def feature(self, kind: type[_Feature]) -> _Feature:
        return cast(_Feature, self._by_class[kind])

    def step(self, dt: float) -> None:
        seldom_collected(self.frame.run, dt)
        self.loader.serve_request()
        settle_overdrafts(self.context)

    def set_profiling(self, on: bool) -> None:
        self.runtime.set_profiling(on)
        self.frame.arrange()

    def inherit(self, before: Game) -> None:
        """Before a save goes in."""
        for name, feature in self.features.items():
            feature.inherit(before.features[name])

    def succeed(self, before: Game, exact: bool) -> None:
        """Takes over what the host had set going in the game that this one replaces."""
        for name, feature in self.features.items():
            feature.succeed(before.features[name], exact)
        self.runtime.quit_requests += before.runtime.quit_requests
        self.set_profiling(before.runtime.profiling)
        self.reloader.take_watcher(before.reloader)
        if "scenery" in vars(before):
            self.scenery.follow(before.scenery)

    def close(self) -> None:
        """Runs no script."""
        self.reloader.close()
        self.runtime.close()
        for feature in self.features.values():
            feature.close()
