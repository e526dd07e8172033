"""The inside of a `World`: what outlasts a restored save, and the game that is running now."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from venus._base.errors import GAME, Refusal, ScriptError
from venus._base.journal import Journal
from venus._base.outside import Outside
from venus._base.save_file import seal, unseal
from venus._features.feature import Step
from venus._mods.mod import Mod
from venus._vm.options import Options
from venus._world.frame import perform
from venus._world.game import Game
from venus._world.handles import HandleMaker, Home
from venus._world.ledger import Ledger
from venus._world.overdrafts import settle_overdrafts
from venus._yaml.settings import Settings

if TYPE_CHECKING:
    from venus._world.saving.state import SaveState


class Passenger(Protocol):
    """A tool whose Lua goes on in the game that a restore brings. `lua/saving/passenger.lua` carries its values."""

    def board(self) -> None:
        """The new game is the running one, and its scripts are not back yet."""

    def alight(self) -> None:
        """Now they are."""


class Follower(Protocol):
    """A tool that sets itself up again in the game that a restore brings."""

    def leave(self) -> object:
        """The old game is still the running one. Gives what `enter` is to get."""

    def enter(self, carried: object) -> None:
        """The new game is the running one, and its scripts are not back yet."""


class Checkpoint(NamedTuple):
    """A save, and what the game needs beside it to go on exactly as it did."""

    save: bytes
    features: dict[str, Any]
    accounts: Any
    screen_size: tuple[float, float]


class Engine:
    """A restore replaces `game`, so read that afresh after each frame. A world that saves nothing loads no saving."""

    def __init__(self, options: Options, settings: Settings, mods: list[Mod], journal: Journal) -> None:
        self.options, self.settings, self.mods, self.journal = options, settings, mods, journal
        self.outside = Outside()
        self.ledger, self._has_mods = Ledger(options, journal), len(options.accounts.mods) > 1
        self.passenger: Passenger | None = None
        self.follower: Follower | None = None
        self.home = Home(options.edit, journal)
        self.handles = HandleMaker(self.home)
        self.home.handle_of = self.handles.of
        limits = options.limits
        self.largest_save = 2 * (limits.memory + limits.host_memory) + limits.objects / 1000
        """In megabytes. No save of a game within the limits is larger."""
        self._adopt(self._new_game())
        self.game.start()

    def step(self, dt: float) -> None:
        if self.game.runtime.profiling:
            self.game.runtime.stopwatch.time("all else", self._step, dt)
        else:
            self._step(dt)

    def _step(self, dt: float) -> None:
        self.options.accounts.frames += 1
        began = self.ledger.begin_frame(self.game) if self._has_mods else None
        if not (reloader := self.game.reloader).is_manual:
            reloader.poll()
        if reloader.mended:
            self.take_mended()
        game = self.game
        game.step(dt)
        now = game.clock.now
        perform(game.frame.at[Step.SAVES], now)
        perform(self.game.frame.at[Step.END], now)
        if began:
            self.ledger.end_frame(self.game, began)

    def take_mended(self) -> bool:
        """Saves and restores the game, which gives mended scripts the data that is carried for them."""
        files, self.game.reloader.mended = self.game.reloader.mended, []
        if not files:
            return False
        try:
            for feature in self.game.features.values():
                feature.require_replaceable()
            perform(self.game.frame.at[Step.SAVES], self.game.clock.now)  # A restore would drop what is asked for.
            self.load(self.dump(), exact=True)
        except Refusal as refusal:
            message = f"the edit waits for a restore, which has to bring back the script's saved data: {refusal}"
            self.journal.error(ScriptError(files[0], None, None, None, message))
            return False
        back = sorted(set(files) - set(self.game.runtime.comebacks()[0]))
        for file in back:
            self.announce("venus:reloaded", file)
        return bool(back)

    def announce(self, event: str, *arguments: object) -> None:
        self.game.runtime.announce(event, *arguments)

    def load_scene(self, path: Path) -> None:
        self.game.loader.load(path)

    def dump(self) -> bytes:
        return seal(bytes(self.capture()[0]))

    def capture(self) -> tuple[bytearray, int]:
        from venus._world.saving import container, snapshot

        settle_overdrafts(self.game.context)  # A save that is past a limit would not open.
        body, size = container.pack(snapshot.capture(self.game, self.mods))
        self.home.eras.note_save(body)
        return body, size

    def digest(self) -> str:
        from venus._world.saving import snapshot

        return snapshot.digest(self.game)

    def load(self, data: bytes, exact: bool) -> None:
        """After a Refusal the world is as it was. With `exact`, keys and pointers are as the save had them."""
        from venus._world.saving import container

        state = container.unpack(body := unseal(data).body, self.largest_save)
        before, serial, left_out = self.game, None, list[bytes]()
        while serial is None:
            serial = self._try_to_restore(state, left_out)
        game = self.game
        self.home.eras.begin(body, (state.graph.next_id, serial + 1), lambda: _alike(before, game))
        game.succeed(before, exact)
        before.close()
        self.journal.start_afresh()
        loaded = {mod.id.lower() for mod in self.mods if mod.loaded}
        for mod, version in state.mods.items():
            if mod.lower() not in loaded:
                self._warn_of_save(f"it was made with the mod {mod} {version}, which is not loaded")
        game.loader.start_mods()
        request = game.context.stage.request
        if request and request.mod == GAME and request[:3] != state.next_scene:
            game.loader.serve_request()  # A migration's, so that no frame runs the new code on the old objects.
        self.announce("venus:save_loaded")

    def checkpoint(self) -> Checkpoint | None:
        """None while something is under way that a save would cancel."""
        game = self.game
        if not all(each.is_at_rest() for each in game.features.values()):
            return None
        mementos = {name: each.memento() for name, each in game.features.items()}
        return Checkpoint(self.dump(), mementos, self.options.accounts.memento(), game.scenery.screen_size)

    def rewind(self, checkpoint: Checkpoint) -> None:
        """Unlike after `load`, no script can tell, and a handle of what is yet to be made again stays good."""
        from venus._world.saving import container

        before = self.game
        before.scenery.resize(checkpoint.screen_size)
        # As in a second attempt, the files run again without printing or calling the host.
        state = container.unpack(unseal(checkpoint.save).body, self.largest_save)
        if self._try_to_restore(state, [b""], checkpoint) is None:
            raise Refusal("a script no longer loads as it did")
        self.options.accounts.rewind(checkpoint.accounts)
        before.runtime.quit_requests = 0
        self.game.succeed(before, exact=True)
        before.close()

    def _try_to_restore(self, state: "SaveState", left_out: list[bytes], past: Checkpoint | None = None) -> int | None:
        """Gives its behaviors' last serial number, or else adds to the scripts that have to be left out."""
        from venus._world.saving import snapshot

        before, game = self.game, self._new_game()
        has_other_mods = state.mods != snapshot.versions_of(self.mods)
        game.start()
        carried = self.follower.leave() if self.follower and not past else None
        try:
            # From here on, since a chunk or a migration may call an exposed function that uses the world.
            self._adopt(game)
            game.inherit(before)
            for name, memento in past.features.items() if past else ():
                game.features[name].rewind(memento, before.features[name])
            if self.follower:
                self.follower.enter(carried)
            lists, carrier = snapshot.restore(game, state, self._warn_of_save), None
            if self.passenger:
                self.passenger.board()
                carrier = snapshot.lua_lists(before)
            serial, failed = game.runtime.restore(lists, left_out, has_other_mods, carrier)
            if not failed:
                if self.passenger:
                    self.passenger.alight()
                return serial
            left_out += failed
        except BaseException:
            self._go_back(before)
            raise
        self._go_back(before)
        return None

    def _go_back(self, before: Game) -> None:
        game = self.game
        self._adopt(before)
        game.close()

    def close(self) -> None:
        """An empty game is left to be read, with the time at which this one ended."""
        game = self.game
        try:
            try:
                try:
                    for feature in game.features.values():
                        feature.wind_down()
                finally:
                    game.loader.clear(spare_kept=False)
            finally:
                for feature in game.features.values():
                    feature.finish()
        finally:
            self.home.closed = True
            game.close()
            self.options.project.files.close()
            self.journal.flush()
            self._adopt(self._new_game())
            self.game.clock.put_back(*game.clock.state())
            self.game.runtime.quit_requests = game.runtime.quit_requests

    def _new_game(self) -> Game:
        return Game(self.options, self.settings, self.journal, self.handles, self)

    def _adopt(self, game: Game) -> None:
        self.game = game
        self.home.graph, self.home.runtime, self.home.editor = game.graph, game.runtime, lambda: game.editor
        if self.options.edit:
            self.home.editor()  # It follows the objects from the first.

    def _warn_of_save(self, message: str) -> None:
        self.journal.warning("the save", message)


def _alike(old: Game, new: Game) -> tuple[set[int], list[int]]:
    """The ids and serials that are of namesakes in both, as they are after the same scene has loaded."""
    nodes, ids = new.graph.nodes, set()
    for slot, node in old.graph.nodes.items():
        if (twin := nodes.get(slot)) and (twin.id, twin.ui, twin.name) == (node.id, node.ui, node.name):
            ids.add(node.id)
    lines = set(old.runtime.ask("inspect.identities").splitlines()) if ids else set()
    lines &= set(new.runtime.ask("inspect.identities").splitlines()) if lines else set()
    rows = (map(int, line.split(" ", 2)[:2]) for line in lines)
    return ids, [serial for serial, slot in rows if nodes[slot].id in ids]
