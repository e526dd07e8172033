"""Hosting: the functions, jobs and components that a host adds for its scripts."""

import inspect
import re
from collections.abc import Callable, Sequence
from typing import Any, Self

from venus._base.clock import Now
from venus._base.errors import Refusal
from venus._base.wording import quote
from venus._features.feature import Context, Feature, Step, Steps, When
from venus._features.hosting import reserved
from venus._features.hosting.components import declare
from venus._features.hosting.exposed import Exposed
from venus._features.hosting.jobs import Job, Jobs, Whose
from venus._features.hosting.requests import HostRequests
from venus._scene.component_type import ComponentType
from venus._scene.script_component import OBJECT
from venus._vm.lexer import KEYWORDS
from venus._vm.wire import to_bytes

_NAME = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)?", re.ASCII)


class Hosting(Feature):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.functions: dict[str, Exposed | Job] = {}
        self.kinds: list[ComponentType] = []
        """The host's components."""
        self.hidden: set[str] = set()
        """The names that the host has taken in Lua, and the classes of the engine's components that it has replaced."""
        self._runtime = context.runtime
        self._jobs = Jobs(context.runtime.wire, context.engine)

    def requests(self) -> Sequence[object]:
        return (HostRequests(self.functions, self._jobs, self.caller),)

    def steps(self) -> Steps:
        return {Step.RESULTS: When(self._jobs.unanswered, self._deliver_jobs)}

    def expose(self, name: str, function: Callable[..., Any], job: bool, timeout: float | None) -> None:
        self._require_early(f"{name} must be exposed")
        if not callable(function):
            raise TypeError(f"only a function can be exposed, got {function!r}")
        if inspect.iscoroutinefunction(function) and not job:
            raise TypeError(f"{name} is an async def, which a script cannot wait for; expose it with job=True")
        if timeout is not None and not (job and timeout > 0):
            raise Refusal(f"a timeout is a positive number of seconds, and needs job=True; got {timeout!r}")
        if not _NAME.fullmatch(name) or KEYWORDS.intersection(to_bytes(name).split(b".")):
            raise Refusal(f'{name!r} is not a Lua name such as "Shop.Buy"')
        owner = name.partition(".")[0]
        if owner in reserved.GLOBALS:
            raise Refusal(f"{name} cannot be exposed: {owner} is the engine's")
        if owner in (kind.lua_class for kind in self.kinds):
            raise Refusal(f"{name} cannot be exposed: {owner} is the class of a component")
        for other in self.functions:
            if other in (name, owner) or other.startswith(name + "."):
                raise Refusal(f"{name} cannot be exposed: {other} already is")
        exposed = Exposed(function, self._runtime.wire)
        if not job:
            exposed.function = self.context.engine.outside.hosted(function)
        self._add(name, Job(exposed, timeout) if job else exposed)

    def register(self, name: str, fields: type, ui: bool, repeatable: bool) -> None:
        self._require_early(f"the component {name} must be registered")
        kind, types = declare(name, fields, ui, repeatable), self.context.options.types
        if kind.name in (*reserved.COMPONENTS, *(each.name for each in self.kinds)):
            raise Refusal(f"there is already a component {quote(kind.name)}")
        if kind.name == OBJECT:
            raise Refusal(f"a component cannot be named {quote(OBJECT)}: get and patch keep an object's own keys there")
        own = (*(each.lua_class for each in self.kinds), *(each.partition(".")[0] for each in self.functions))
        if kind.lua_class in reserved.GLOBALS or kind.lua_class in own:
            raise Refusal(f"scripts already have a {kind.lua_class}; give the dataclass another name")
        if kind.name in types and self.context.graph.with_component(types[kind.name]):
            raise RuntimeError(f"the component {name} must be registered before any object has the engine's")
        self._add_component(kind)
        types[kind.name] = kind
        self.context.library.forget()

    def caller(self) -> Whose | None:
        if caller := self._jobs.caller:
            return caller
        found = self._runtime.ask("hosting.caller") if self._runtime.running else None
        return (found["mod"], found["script"], found.get("object")) if found else None

    def inherit(self, before: Self) -> None:
        for kind in before.kinds:
            self._add_component(kind)
        for name, function in before.functions.items():
            self._add(name, function)

    def is_at_rest(self) -> bool:
        return not self._jobs.unanswered

    def memento(self) -> int:
        return self._jobs.count

    def rewind(self, memento: int, before: Self) -> None:
        self._jobs.take_over(before._jobs, memento)

    def close(self) -> None:
        self._jobs.drop_all()
        self.functions.clear()

    def _add(self, name: str, function: Exposed | Job) -> None:
        self._hide(name.partition(".")[0])
        self.functions[name] = function
        quick = function.quick() if isinstance(function, Exposed) else None
        self._runtime.call(b"hosting.expose", to_bytes(name), quick)

    def _add_component(self, kind: ComponentType) -> None:
        for other in list(self.context.graph.observers):
            if other.name == kind.name:
                self._hide(other.lua_class)
        self._hide(kind.lua_class)
        self._runtime.ask("hosting.add_component", self.context.graph.columns(kind).for_lua())
        self.kinds.append(kind)

    def _hide(self, name: str) -> None:
        """Only once, since from then on what has the name is the host's."""
        if name not in self.hidden:
            self.hidden.add(name)
            self._runtime.ask("hosting.hide", name)

    def _deliver_jobs(self, now: Now) -> None:
        if outcomes := self._jobs.finished():
            self._runtime.tick(b"hosting", now, outcomes)

    def _require_early(self, what: str) -> None:
        if self._runtime.scripts:
            raise RuntimeError(f"{what} before the first script loads")


FEATURE = Hosting
