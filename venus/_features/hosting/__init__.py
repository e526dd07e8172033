"""Hosting: the functions, jobs and components that a host adds for its scripts."""

import re
from collections.abc import Callable, Sequence
from typing import Any, Self

from venus._base.clock import Now
from venus._base.errors import Refusal
from venus._base.wording import quote
from venus._features.feature import Context, Feature, Step, Steps, When
from venus._features.hosting.components import declare
from venus._features.hosting.exposed import Exposed
from venus._features.hosting.jobs import Job, Jobs, Whose
from venus._features.hosting.requests import HostRequests
from venus._scene.script_component import OBJECT, SCRIPT
from venus._vm.lexer import KEYWORDS
from venus._vm.wire import to_bytes

_NAME = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)?", re.ASCII)


class Hosting(Feature):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.functions: dict[str, Exposed | Job] = {}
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
        if timeout is not None and not (job and timeout > 0):
            raise Refusal(f"a timeout is a positive number of seconds, and needs job=True; got {timeout!r}")
        if not _NAME.fullmatch(name) or KEYWORDS.intersection(to_bytes(name).split(b".")):
            raise Refusal(f'{name!r} is not a Lua name such as "Shop.Buy"')
        owner = name.partition(".")[0]
        if owner in self._reserved():
            raise Refusal(f"{name} cannot be exposed: {owner} is the engine's")
        for other in self.functions:
            if other in (name, owner) or other.startswith(name + "."):
                raise Refusal(f"{name} cannot be exposed: {other} already is")
        exposed = Exposed(function, self._runtime.wire)
        self._add(name, Job(exposed, timeout) if job else exposed)

    def register(self, name: str, fields: type, ui: bool, repeatable: bool) -> None:
        self._require_early(f"the component {name} must be registered")
        kind, types = declare(name, fields, ui, repeatable), self.context.options.types
        if kind.name in (SCRIPT.name, *types):
            raise Refusal(f"there is already a component {quote(kind.name)}")
        if kind.name == OBJECT:
            raise Refusal(f"a component cannot be named {quote(OBJECT)}: get and patch keep an object's own keys there")
        if kind.lua_class in (*self._reserved(), *(each.partition(".")[0] for each in self.functions)):
            raise Refusal(f"scripts already have a {kind.lua_class}; give the dataclass another name")
        self._runtime.ask("hosting.add_component", self.context.graph.columns(kind).for_lua())
        types[kind.name] = kind
        self.context.library.forget()

    def caller(self) -> Whose | None:
        if caller := self._jobs.caller:
            return caller
        found = self._runtime.ask("hosting.caller") if self._runtime.running else None
        return (found["mod"], found["script"], found.get("object")) if found else None

    def inherit(self, before: Self) -> None:
        for name, function in before.functions.items():
            self._add(name, function)

    def close(self) -> None:
        self._jobs.drop_all()
        self.functions.clear()

    def _add(self, name: str, function: Exposed | Job) -> None:
        self.functions[name] = function
        quick = function.quick() if isinstance(function, Exposed) else None
        self._runtime.call(b"hosting.expose", to_bytes(name), quick)

    def _deliver_jobs(self, now: Now) -> None:
        if outcomes := self._jobs.finished():
            self._runtime.tick(b"hosting", now, outcomes)

    def _require_early(self, what: str) -> None:
        if self._runtime.scripts:
            raise RuntimeError(f"{what} before the first script loads")

    def _reserved(self) -> list[str]:
        return [*self._runtime.ask("engine_globals"), *self._runtime.ask("hosting.engine_types")]


FEATURE = Hosting
