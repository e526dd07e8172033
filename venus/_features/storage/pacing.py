"""How often a mod may have the engine save, load and write settings. The game is not held to any of it."""

from venus._base.accounts import Accounts, Allowance
from venus._base.errors import GAME, Refusal
from venus._base.outside import Outside

# Each cost is in frames: how many have to run to make up for it. They come to about 2 ms of work in a frame.
WRITE, DELETE = 6, 1
_BURST = 240
_CAPTURED_IN_A_FRAME, _SETTINGS_IN_A_FRAME = 20 << 10, 4 << 10
_BETWEEN_LOADS = 60


class Pacing:
    def __init__(self, accounts: Accounts) -> None:
        self._slots = accounts.allowance("slots", _BURST, 1)
        self._loads = accounts.allowance("save loads", _BETWEEN_LOADS, 1)
        self._settings = accounts.allowance("settings", _BURST / 2, 1)

    def admit(self, party: str, cost: int, outside: Outside) -> None:
        """Charges for a use of the folder, or refuses it."""
        if party != GAME:
            # A save holds more of a waiting function that was never compiled, so a replay goes by the recording.
            outside.ask("pace", self._require, party, cost)
            self._slots.spend(party, cost)

    def captured(self, party: str, size: int) -> None:
        """The size of a save is known only afterwards, so this may leave a debt."""
        _spend(self._slots, party, size // _CAPTURED_IN_A_FRAME)

    def admit_load(self, party: str) -> None:
        if self._loads.left(party) < _BETWEEN_LOADS:
            raise Refusal(f"a mod may load once in {_BETWEEN_LOADS} frames")

    def loaded(self, party: str) -> None:
        _spend(self._loads, party, _BETWEEN_LOADS)

    def admits_settings(self, party: str, size: int) -> bool:
        """If so, it is charged."""
        if admitted := self._settings.left(party) > 0:
            _spend(self._settings, party, WRITE + size // _SETTINGS_IN_A_FRAME)
        return admitted

    def _require(self, mod: str, cost: int) -> None:
        if (short := cost - self._slots.left(mod)) > 0:
            wait = "the next frame" if short <= 1 else f"{short:,.0f} frames"
            raise Refusal(f"the mod {mod} uses its slots too often for a game of this size; it may again in {wait}")


def _spend(allowance: Allowance, party: str, cost: int) -> None:
    if party != GAME:
        allowance.spend(party, cost)
