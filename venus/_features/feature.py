"""The seam that every feature plugs into. `lua/base/hooks.lua` is its Lua half."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from enum import IntEnum, auto
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol, Self, TypeVar

from msgspec import Struct

from venus._base.callbacks import Callback
from venus._base.clock import Clock, Now
from venus._base.errors import Problem
from venus._base.journal import Journal
from venus._base.outside import Outside
from venus._scene.component_type import ComponentType
from venus._scene.graph import Graph
from venus._scene.observers import ComponentObserver
from venus._scene.stage import Stage
from venus._vm.options import Options
from venus._vm.runtime import Runtime
from venus._yaml.entry import Entry
from venus._yaml.library import Library
from venus._yaml.settings import ModSettingReader, SettingReader, Settings


class Step(IntEnum):
    """The places in a frame at which a feature can run. `_world/frame.py` has the phases that lie between them."""

    INPUT = 0
    RESULTS = auto()
    """Of work that has gone on in the background."""
    POINTERS = auto()
    FIXED_BEGIN = auto()
    FIXED = auto()
    PHYSICS = auto()
    """These three come in each fixed step: the first before `FixedUpdate`, and the others after it."""
    FIXED_END = auto()
    """Once, after any fixed steps."""
    TIMERS = auto()
    ANIMATION = auto()
    LAYOUT = auto()
    SAVES = auto()
    """After the frame, when the game can be saved or replaced."""
    END = auto()
    """On whichever game is running after that."""


class When(NamedTuple):
    """Work that is skipped, without a call, while a collection of the feature's is empty."""

    wanted: Sized
    run: Callable[[Now], object]


Steps = dict[Step, Callable[[Now], object] | When]


class Services(Protocol):
    """What outlasts a restored save, and always acts on the game that is running."""

    outside: Outside

    def capture(self) -> tuple[bytearray, int]:
        """The body of a save, and its size before it was compressed."""

    def load(self, data: bytes, exact: bool) -> None: ...

    def load_scene(self, path: Path) -> None:
        """At once, from outside any script. It may raise SceneError."""

    def announce(self, event: str, *arguments: object) -> None:
        """A first argument that is a dict has what each mod is to hear, and under "" what the rest are."""


class Preferences(Protocol):
    """The player's settings, for a feature that keeps something among them. `_world/wiring.py` hands them over."""

    pref_observers: list[Callable[[str], None]]
    """Each is told the key of a setting that has changed."""

    def get_pref(self, mod: str, key: str) -> Any: ...

    def set_pref(self, mod: str, key: str, value: Any, caller: str, place: tuple[str, int]) -> None:
        """None removes it. `caller` is the mod that pays, and `place` the file and line that a failure is logged at."""


def engine_prefs(mod: str) -> str:
    """What to give `Preferences` for the settings that the engine keeps about a mod. No id is like it."""
    return f"@{mod}"


class Context(Struct, frozen=True):
    """The parts of one game that belong to no feature."""

    options: Options
    settings: Settings
    journal: Journal
    clock: Clock
    graph: Graph
    stage: Stage
    library: Library
    runtime: Runtime
    engine: Services


class NameType(NamedTuple):
    """A kind of name that scripts pass as text. Annotate a parameter with it, and `venus check` looks each one up."""

    doc: str
    check: Callable[[str, str], object]
    """Takes a name and the mod that wrote it. Raises a Refusal if it names nothing."""
    choices: Sequence[str] = ()
    """What an editor offers."""
    needs_settings: bool = False
    """Whether it cannot be checked while `venus.yaml` is invalid."""


class Feature(ComponentObserver):
    """Its folder's `__init__.py` names it `FEATURE`, and its folder's name is its own. Every member is optional.

    Each game has an instance, so a restore makes a new one. Lua is not running yet when that is made.
    """

    title: ClassVar[str | None] = None
    """What a profile calls its steps, if not by its name."""
    events: ClassVar[tuple[str, ...]] = ()
    """Those that it emits, for `venus check`."""
    components: ClassVar[tuple[ComponentType, ...]] = ()
    """The graph tells it what happens to them, by the methods of `ComponentObserver`."""
    callbacks: ClassVar[tuple[Callback, ...]] = ()
    settings: ClassVar[Mapping[str, SettingReader]] = {}
    """Its keys in `venus.yaml`."""
    mod_settings: ClassVar[Mapping[str, ModSettingReader]] = {}
    """Those of them that a `mod.yaml` may add to."""
    own_files: ClassVar[tuple[str, ...]] = ()
    """Its YAML files at the top of the project and of each mod: "theme" for `theme.yaml`, or "locale/" for a folder."""
    marks: ClassVar[tuple[str, ...]] = ()
    """Its columns of booleans in the store. Lua sees them too, and they are saved."""
    save_key: ClassVar[str | None] = None
    """Where a save has its state, if not under its name."""

    def __init__(self, context: Context) -> None:
        self.context = context

    def requests(self) -> Sequence[object]:
        """Objects whose public methods its Lua may call, as `python.ask("physics.raycast")`."""
        return ()

    def lua_config(self) -> dict[str, Any]:
        """Plain data that its Lua finds in `config.features`, under its name."""
        return {}

    def name_types(self) -> dict[str, NameType]:
        return {}

    def steps(self) -> Steps:
        return {}

    def reload_files(self, saved: list[Path]) -> None:
        """Between frames, with the real paths of `own_files` that were saved or deleted. It may raise SceneError."""

    def reload_assets(self) -> Iterable[str]:
        """Before each frame of a world that watches its files. Gives the names of those that it has found changed."""
        return ()

    def files_edited(self) -> None:
        """A hot reload is taking in files that have been saved, whoever's they are."""

    def check_files(self) -> Iterable[Problem]:
        """What `venus check` is to say of its `own_files`, beside all that it logs meanwhile."""
        return ()

    def check_entry(self, entry: Entry) -> Iterable[Problem]:
        """What `venus check` is to say of an object in a scene or a prefab, with its prefab and patches merged in."""
        return ()

    @staticmethod
    def state_type() -> Any:
        """The type of what `capture` gives, for msgspec to check. Import it here, so that only saving pays for that."""
        return None

    def capture(self) -> Any:
        """Its state for a save, beyond its components' fields, or None if it has none."""
        return None

    def digest(self) -> Any:
        """What the hash covers. Override it only to leave out what is the host's, such as the size of the screen."""
        return self.capture()

    def inherit(self, before: Self) -> None:
        """Takes what the host had set up, before a save goes in. That may yet fail, so it leaves `before` as it is."""

    def restore(self, state: Any, warn: Callable[[str], None]) -> None:
        """Once the objects are back. `state` is None if the save has none. It may raise a Refusal."""

    def succeed(self, before: Self, exact: bool) -> None:
        """Once the restore has worked. With `exact` it goes on just as it was saved, whatever the player holds now."""

    def is_at_rest(self) -> bool:
        """Whether a save that is made now would go on just as the game does."""
        return True

    def memento(self) -> Any:
        """For the debugger, which goes back in time: a copy of what scripts can change and no restore turns back."""

    def rewind(self, memento: Any, before: Self) -> None:
        """After `inherit`, when the debugger goes back."""

    def take_stock(self) -> None:
        """The mods' accounts are about to be read. Brings up to date what it keeps in them."""

    def require_replaceable(self) -> None:
        """Raises a Refusal while no save may replace the game."""

    def wind_down(self) -> None:
        """The world is closing, and its objects are still there."""

    def finish(self) -> None:
        """The world is closing, and its objects have been torn down."""

    def close(self) -> None:
        """Lets go of all that it holds, at the world's end or when a restore replaces it or fails."""


_Feature = TypeVar("_Feature", bound=Feature)


class FeatureLookup(Protocol):
    def __call__(self, kind: type[_Feature]) -> _Feature: ...
