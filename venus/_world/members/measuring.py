"""What scripts and mods cost."""

from __future__ import annotations

from typing import TYPE_CHECKING

from venus._world.members.base import Members

if TYPE_CHECKING:
    from venus._world.records import ProfileRow, Usage


class MeasuringMembers(Members):
    @property
    def profiling(self) -> bool:
        """Whether callbacks are being timed. Turning it on starts a new profile."""
        return self._engine.game.runtime.profiling

    @profiling.setter
    def profiling(self, on: bool) -> None:
        self._require_idle("start or stop profiling")
        if on and not self.profiling:
            self._engine.ledger.start_a_profile()
        self._engine.game.set_profiling(bool(on))

    def profile(self) -> list[ProfileRow]:
        """What was timed since `profiling` was last turned on, costliest first."""
        self._require_open()
        from venus._world.records import ProfileRow

        rows = [ProfileRow(**row) for row in self._engine.game.runtime.ask("profile")]
        return sorted(rows, key=lambda row: (-row.seconds, row.script, row.callback))

    def usage(self) -> dict[str, Usage]:
        """The account of "game" and of each loaded mod, by id. It walks the Lua heap, so do not ask in every frame."""
        self._require_idle("read the accounts")
        return self._engine.ledger.usage(self._engine.game)
