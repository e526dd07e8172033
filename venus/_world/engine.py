"""The inside of a world: what outlasts a restored save, and the core that is running now."""

from venus._base.journal import Journal
from venus._features.events.subscriptions import HostEvents
from venus._features.input.feed import Wiring
from venus._features.storage.folder import Storage
from venus._features.storage.prefs import Prefs
from venus._features.storage.slots import SlotRequests
from venus._mods.mod import Mod
from venus._vm.runtime import Options
from venus._vm.wire import Wire
from venus._world.drawing.scenery import Scenery
from venus._world.editing.editor import Editor
from venus._world.game import Core
from venus._world.handles import HandleMaker, Home
from venus._world.systems import Systems
from venus._yaml.settings import Settings


class Hub:
    """A restore replaces `core` and all that comes from it, so read those afresh after each frame."""

    def __init__(
        self, options: Options, settings: Settings, mods: list[Mod], journal: Journal, storage: Storage
    ) -> None:
        self.options, self.settings, self.mods, self.journal = options, settings, mods, journal
        self.storage = storage
        """A recording, a replay or a Lua test puts its own in place of the save folder."""
        self.home, self.wiring = Home(), Wiring()
        self.handles = HandleMaker(self.home)
        self.events = HostEvents(Wire(self.handles), journal)
        self.adopt(self._core_with(Prefs(lambda: self.storage, journal, Wire(self.handles))))

    def new_core(self) -> Core:
        """An empty one for a save to go into."""
        return self._core_with(self.runtime.prefs.copy())

    def adopt(self, core: Core) -> None:
        self.core, self.runtime = core, core.runtime
        self.events.connect(core.runtime.ask)
        self._show(core.systems, core.scenery)

    def close(self) -> None:
        """Runs no script. An empty world is left to be read, with the time at which this one ended."""
        self.home.closed = True
        self.core.close()
        self.events.clear()
        self.journal.flush()
        del self.core
        options = self.options
        empty = Systems(options.project, self.settings, options.limits, options.types, self.journal)
        empty.clock = self.systems.clock
        self._show(empty, Scenery(options, empty, self.handles))

    def _core_with(self, prefs: Prefs) -> Core:
        slots = SlotRequests(lambda: self.storage)
        return Core(self.options, self.settings, self.journal, self.handles, self.events, slots, prefs)

    def _show(self, systems: Systems, scenery: Scenery) -> None:
        self.systems, self.graph, self.scenery = systems, systems.graph, scenery
        self.editor = Editor(self.options, systems, self.runtime, self.journal)
        self.home.graph, self.home.runtime, self.home.editor = systems.graph, self.runtime, self.editor
        self.wiring.controls, self.wiring.pointers = systems.controls, systems.pointers
