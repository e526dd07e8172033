"""What passes between the host and scripts."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from venus._features.debug import Debug
from venus._features.events import Events
from venus._features.events.subscriptions import Subscription
from venus._features.hosting import Hosting
from venus._world.handles import GameObject, UIObject
from venus._world.members.base import Members

if TYPE_CHECKING:
    from venus._world.console import Console
    from venus._world.records import Caller


_Function = TypeVar("_Function", bound=Callable[..., Any])


class ScriptingMembers(Members):
    @property
    def caller(self) -> Caller | None:
        """Inside an exposed function or a job, whose call it is."""
        from venus._world.records import Caller

        return Caller(*whose) if (whose := self._feature(Hosting).caller()) else None

    @property
    def console(self) -> Console:
        """What a prompt needs beside `eval`."""
        from venus._world.console import Console

        return Console(self._debug)

    def register_component(self, name: str, fields: type, *, ui: bool = False, repeatable: bool = False) -> None:
        """Declare a component, from a dataclass whose fields all have defaults. With `repeatable`, several fit."""
        self._require_open()
        self._feature(Hosting).register(name, fields, bool(ui), bool(repeatable))

    def expose(self, name: str, *, job: bool = False, timeout: float | None = None) -> Callable[[_Function], _Function]:
        """A decorator that lets scripts call a function as `name`, such as "Shop.Buy", or request it as a job."""
        if not isinstance(name, str):
            raise TypeError('expose takes the name that scripts call, as in @world.expose("Shop.Buy")')

        def register(function: _Function) -> _Function:
            self._require_open()
            self._feature(Hosting).expose(name, function, job, timeout)
            return function

        return register

    def emit(self, name: str, *arguments: object) -> None:
        """Run every listener of an event, with copies of the arguments."""
        self._engine.home.changes += 1
        self._require_open()
        self._feature(Events).emit(name, arguments)

    def send(self, obj: GameObject | UIObject, name: str, *arguments: object) -> None:
        """As `emit`, but only for the listeners of one object's behaviors."""
        self._engine.home.changes += 1
        self._require_open()
        if not isinstance(obj, GameObject | UIObject):
            raise TypeError(f"send takes a GameObject or a UIObject first, got {obj!r}")
        if obj._home is not self._engine.home:
            raise ValueError(f"{obj!r} belongs to another world")
        self._feature(Events).send_from_host(obj._node, name, arguments)

    def subscribe(self, name: str, listener: Callable[..., object]) -> Subscription:
        """Have `listener` called with each such event's arguments, until the subscription is cancelled."""
        self._engine.home.changes += 1
        self._require_open()
        number = self._feature(Events).subscribe(name, listener)
        return Subscription(lambda: self._feature(Events).cancel(number))

    def eval(self, code: str) -> Any:
        """Run Lua as "game", in a sandbox that keeps its globals. Gives an expression's value, or what is returned.

        Several values come as a tuple. Raises ValueError if the code fails or runs past a limit.
        """
        self._engine.home.changes += 1
        return self._debug().prompt.evaluate(code)

    def _debug(self) -> Debug:
        self._require_open()
        if self._engine.options.edit:
            raise RuntimeError("a world in edit mode runs no Lua")
        return self._feature(Debug)
