"""Saves a world, and swaps a restored game in for its own."""

from pathlib import Path

from venus._base.errors import Refusal, SaveError
from venus._base.files import read_bytes, write_whole
from venus._features.input import saving as devices
from venus._world.engine import Hub
from venus._world.saving import container, snapshot


class Saver:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        limits = hub.options.limits
        self.megabytes = 2 * (limits.memory + limits.host_memory) + limits.objects / 1000
        """No save of a game within these limits is larger."""

    def save(self, path: Path) -> None:
        try:
            write_whole(path, self.dump())
        except (Refusal, OSError) as error:
            raise SaveError(f"{path}: cannot save: {getattr(error, 'strerror', error)}") from None

    def restore(self, path: Path) -> None:
        try:
            self.load(read_bytes(path, self.megabytes), exact_input=self._hub.options.deterministic)
        except Refusal as refusal:
            raise SaveError(f"{path}: cannot restore: {refusal}") from None

    def dump(self) -> bytes:
        return container.pack(snapshot.capture(self._hub.core, self._hub.mods))

    def digest(self) -> str:
        return snapshot.digest(self._hub.core)

    def load(self, data: bytes, exact_input: bool) -> None:
        """After a Refusal the world is as it was. With `exact_input`, keys and pointers are as the save had them."""
        hub, state = self._hub, container.unpack(data, self.megabytes)
        before, core = hub.core, hub.new_core()
        try:
            core.systems.layout.screen = before.systems.layout.screen
            core.runtime.extensions.inherit(before.runtime.extensions)
            # From here on, since a chunk or a migration may call an exposed function that uses the world.
            hub.adopt(core)
            serial = snapshot.restore(core, state, lambda message: hub.journal.warning("the save", message))
        except BaseException:
            hub.adopt(before)
            core.close()
            raise
        hub.home.cuts.append((state.graph.next_id, serial + 1))
        if not exact_input:
            devices.follow(core.systems, before.systems)
        core.succeed(before)
        before.close()
        hub.journal.start_afresh()
        loaded = {mod.id.lower() for mod in hub.mods if mod.loaded}
        for mod, version in state.mods.items():
            if mod.lower() not in loaded:
                hub.journal.warning("the save", f"it was made with the mod {mod} {version}, which is not loaded")
        core.director.start_mods()
        core.runtime.events.announce("venus:save_loaded")
