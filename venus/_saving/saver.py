"""Saves a world, and swaps a restored game in for its own."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from venus._errors import Refusal, SaveError
from venus._files import read_bytes, write_whole
from venus._saving import container, devices, snapshot

if TYPE_CHECKING:
    from venus._world import World


class Saver:
    def __init__(self, world: World) -> None:
        self._world = world
        limits = world._options.limits
        self.megabytes = 2 * (limits.memory + limits.host_memory) + limits.objects / 1000
        """No save of a game within these limits is larger."""

    def save(self, path: Path) -> None:
        try:
            write_whole(path, self.dump())
        except (Refusal, OSError) as error:
            raise SaveError(f"{path}: cannot save: {getattr(error, 'strerror', error)}") from None

    def restore(self, path: Path) -> None:
        try:
            self.load(read_bytes(path, self.megabytes), exact_input=self._world._options.deterministic)
        except Refusal as refusal:
            raise SaveError(f"{path}: cannot restore: {refusal}") from None

    def dump(self) -> bytes:
        return container.pack(snapshot.capture(self._world._core, self._world._mods))

    def digest(self) -> str:
        return snapshot.digest(self._world._core)

    def load(self, data: bytes, exact_input: bool) -> None:
        """After a Refusal the world is as it was. With `exact_input`, keys and pointers are as the save had them."""
        world, state = self._world, container.unpack(data, self.megabytes)
        before, core = world._core, world._new_core()
        try:
            core.systems.layout.screen = before.systems.layout.screen
            core.runtime.extensions.inherit(before.runtime.extensions)
            # From here on, since a chunk or a migration may call an exposed function that uses the world.
            world._adopt(core)
            serial = snapshot.restore(core, state, lambda message: world._journal.warning("the save", message))
        except BaseException:
            world._adopt(before)
            core.close()
            raise
        world._handles.cut(state.graph.next_id, serial + 1)
        if not exact_input:
            devices.follow(core.systems, before.systems)
        core.succeed(before)
        before.close()
        world._journal.start_afresh()
        loaded = {mod.id.lower() for mod in world._mods if mod.loaded}
        for mod, version in state.mods.items():
            if mod.lower() not in loaded:
                world._journal.warning("the save", f"it was made with the mod {mod} {version}, which is not loaded")
        core.director.start_mods()
        core.runtime.events.announce("venus:save_loaded")
