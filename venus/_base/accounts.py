"""What each mod has used beyond its objects and its memory. It outlasts a restored save."""

from msgspec import Struct, field
from msgspec.structs import asdict

RESERVE = 0.25
"""The part of each limit that is the game's alone."""


class Allowance:
    """A token bucket. It fills by frames and never by time, so that a replay comes out the same."""

    def __init__(self, accounts: "Accounts", most: float, per_frame: float) -> None:
        self._accounts, self._most, self._per_frame = accounts, most, per_frame
        self._spent: dict[str, tuple[float, int]] = {}

    def left(self, mod: str) -> float:
        """Below 0 while it is in debt."""
        spent, frame = self._spent.get(mod, (0, 0))
        return self._most - max(spent - (self._accounts.frames - frame) * self._per_frame, 0)

    def spend(self, mod: str, amount: float) -> None:
        self._spent[mod] = self._most - self.left(mod) + amount, self._accounts.frames


class Account(Struct):
    output: int = 0
    """Bytes printed."""
    saves: int = 0
    loads: int = 0
    """Of saves and of scenes."""
    pairs: int = 0
    """Of overlapping colliders, in the last physics step."""
    particles: int = 0
    assets: int = 0
    """Bytes that the host's renderer holds for its files."""
    lately: float = 0
    """Its seconds in the present run of slow frames. Add to it what the engine does for a mod outside any script."""
    served: float = 0
    """Its seconds of `spend` since profiling began."""
    untimed: float = 0
    """Its seconds in this frame that were on no script's clock."""
    cached: int = 0
    """Bytes that the engine keeps because it asked, and can drop at any time."""

    def spend(self, seconds: float) -> None:
        """For work that the engine does for it outside any script."""
        self.lately += seconds
        self.served += seconds
        self.untimed += seconds

    def counts(self) -> dict[str, int]:
        hidden = "lately", "served", "untimed", "cached"
        return {name: value for name, value in asdict(self).items() if name not in hidden}


class Accounts(Struct):
    mods: list[str]
    """"game", then each loaded mod in starting order. An account's number is its place here."""
    frames: int = 0
    """How many have run. A restore does not turn it back."""
    _accounts: dict[str, Account] = field(default_factory=dict)
    _allowances: dict[str, Allowance] = field(default_factory=dict)

    def __getitem__(self, mod: str) -> Account:
        return self._accounts.get(mod) or self._accounts.setdefault(mod, Account())

    def memento(self) -> tuple[int, dict[str, dict[str, tuple[float, int]]]]:
        """All that decides what a mod may do next."""
        return self.frames, {name: dict(each._spent) for name, each in self._allowances.items()}

    def rewind(self, memento: tuple[int, dict[str, dict[str, tuple[float, int]]]]) -> None:
        self.frames, spent = memento
        for name, each in self._allowances.items():
            each._spent = dict(spent.get(name, {}))

    def allowance(self, name: str, most: float, per_frame: float) -> Allowance:
        """The one of that name, which the first call makes."""
        return self._allowances.setdefault(name, Allowance(self, most, per_frame))
