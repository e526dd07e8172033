"""The inside of a `World`: what outlasts a restored save, and the game that is running now."""

from venus._base.journal import Journal
from venus._base.outside import Outside
from venus._features.feature import Step
from venus._mods.mod import Mod
from venus._vm.options import Options
from venus._world.frame import perform
from venus._world.game import Game
from venus._world.handles import HandleMaker, Home
from venus._yaml.settings import Settings


class Engine:
    """A restore replaces `game`, so read that afresh after each frame. A world that saves nothing loads no saving."""

    def __init__(self, options: Options, settings: Settings, mods: list[Mod], journal: Journal) -> None:
        self.options, self.settings, self.mods, self.journal = options, settings, mods, journal
        self.outside = Outside()
        self.home = Home()
        self.handles = HandleMaker(self.home)
        limits = options.limits
        self.largest_save = 2 * (limits.memory + limits.host_memory) + limits.objects / 1000
        """In megabytes. No save of a game within the limits is larger."""
        self._adopt(self._new_game())
        self.game.start()

    def step(self, dt: float) -> None:
        game = self.game
        game.step(dt)
        now = game.clock.now
        perform(game.frame.at[Step.SAVES], now)
        perform(self.game.frame.at[Step.END], now)

    def announce(self, event: str, *arguments: object) -> None:
        self.game.runtime.announce(event, *arguments)

    def dump(self) -> bytes:
        from venus._world.saving import container, snapshot

        return container.pack(snapshot.capture(self.game, self.mods))

    def digest(self) -> str:
        from venus._world.saving import snapshot

        return snapshot.digest(self.game)

    def load(self, data: bytes, exact: bool) -> None:
        """After a Refusal the world is as it was. With `exact`, keys and pointers are as the save had them."""
        from venus._world.saving import container, snapshot

        state = container.unpack(data, self.largest_save)
        before, game = self.game, self._new_game()
        game.start()
        try:
            game.inherit(before)
            # From here on, since a chunk or a migration may call an exposed function that uses the world.
            self._adopt(game)
            serial = snapshot.restore(game, state, self._warn_of_save)
        except BaseException:
            self._adopt(before)
            game.close()
            raise
        self.home.cuts.append((state.graph.next_id, serial + 1))
        game.succeed(before, exact)
        before.close()
        self.journal.start_afresh()
        loaded = {mod.id.lower() for mod in self.mods if mod.loaded}
        for mod, version in state.mods.items():
            if mod.lower() not in loaded:
                self._warn_of_save(f"it was made with the mod {mod} {version}, which is not loaded")
        game.loader.start_mods()
        self.announce("venus:save_loaded")

    def close(self) -> None:
        """An empty game is left to be read, with the time at which this one ended."""
        game = self.game
        try:
            try:
                game.loader.clear(spare_kept=False)
            finally:
                for feature in game.features.values():
                    feature.finish()
        finally:
            self.home.closed = True
            game.close()
            self.journal.flush()
            self._adopt(self._new_game())
            self.game.clock.put_back(*game.clock.state())
            self.game.runtime.quit_requests = game.runtime.quit_requests

    def _new_game(self) -> Game:
        return Game(self.options, self.settings, self.journal, self.handles, self)

    def _adopt(self, game: Game) -> None:
        self.game = game
        self.home.graph, self.home.runtime, self.home.editor = game.graph, game.runtime, game.editor

    def _warn_of_save(self, message: str) -> None:
        self.journal.warning("the save", message)
