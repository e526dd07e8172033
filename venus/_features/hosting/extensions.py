"""What a host adds to a world's scripts, and what it asks about them. `lua/extensions.lua` is the other side."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Collection
from typing import Any, Protocol, cast

from venus._base.errors import Refusal
from venus._base.wording import did_you_mean, quote
from venus._features.hosting.components import declare
from venus._features.hosting.exposed import Exposed
from venus._features.hosting.jobs import Job, Jobs, Whose
from venus._scene.component_type import ComponentType
from venus._scene.components import OBJECT, SCRIPT
from venus._vm.lexer import KEYWORDS
from venus._vm.wire import Wire, to_bytes, to_text

_NAME = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)?", re.ASCII)


class _Runtime(Protocol):
    @property
    def running(self) -> bool: ...

    def ask(self, entry: str, *arguments: object) -> Any: ...

    def expose(self, name: str, quick: Callable[..., Any] | None) -> None: ...


class Extensions:
    def __init__(
        self, runtime: _Runtime, wire: Wire, types: dict[str, ComponentType], scripts: Collection[str]
    ) -> None:
        self.functions: dict[str, Exposed | Job] = {}
        self.profiling = False
        self._runtime, self._wire, self._types, self._scripts = runtime, wire, types, scripts
        self.jobs = Jobs(wire)
        self.finished_jobs = self.jobs.finished
        self.requests: dict[str, Callable[..., Any]] = {
            "call_exposed": lambda name, arguments: self._exposed(name).call(arguments),
            "exposed_takes": lambda name, *given: self._exposed(name).takes(*given),
            "fetch_exposed": lambda name: self._exposed(name).fetch(),
            "start_job": self._start_job,
            "take_job": self.jobs.take,
            "drop_job": self.jobs.drop,
            "stopwatch": time.perf_counter,
        }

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
        exposed = Exposed(function, self._wire)
        self.functions[name] = Job(exposed, timeout) if job else exposed
        self._runtime.expose(name, None if job else exposed.quick())

    def inherit(self, before: Extensions) -> None:
        """For a new Lua state, in place of that one."""
        self.functions, self.jobs.tape = dict(before.functions), before.jobs.tape
        for name, each in self.functions.items():
            self._runtime.expose(name, each.quick() if isinstance(each, Exposed) else None)

    def register(self, name: str, fields: type, ui: bool) -> None:
        self._require_early(f"the component {name} must be registered")
        kind = declare(name, fields, ui)
        if kind.name in (SCRIPT.name, *self._types):
            raise Refusal(f"there is already a component {quote(kind.name)}")
        if kind.name == OBJECT:
            raise Refusal(f"a component cannot be named {quote(OBJECT)}: get and patch keep an object's own keys there")
        if kind.lua_class in (*self._reserved(), *(each.partition(".")[0] for each in self.functions)):
            raise Refusal(f"scripts already have a {kind.lua_class}; give the dataclass another name")
        self._runtime.ask("add_component", kind.for_lua())
        self._types[kind.name] = kind

    def caller(self) -> Whose | None:
        if caller := self.jobs.caller:
            return caller
        found = self._runtime.ask("caller") if self._runtime.running else None
        return (found["mod"], found["script"], found.get("object")) if found else None

    def set_profiling(self, on: bool) -> None:
        if on != self.profiling:
            self._runtime.ask("set_profiling", on)
            self.profiling = on

    def profile(self) -> list[dict[str, Any]]:
        """Costliest first."""
        return sorted(self._runtime.ask("profile"), key=lambda row: (-row["seconds"], row["script"], row["callback"]))

    def close(self) -> None:
        """Let go of the functions, and of all that they hold."""
        self.jobs.drop_all()
        self.functions.clear()

    def _require_early(self, what: str) -> None:
        if self._scripts:
            raise RuntimeError(f"{what} before the first script loads")

    def _reserved(self) -> list[str]:
        return [*self._runtime.ask("engine_globals"), *self._runtime.ask("engine_types")]

    def _exposed(self, name: bytes) -> Exposed:
        return cast(Exposed, self.functions[name.decode()])

    def _start_job(self, written: bytes, arguments: bytes, script: bytes) -> int:
        name = to_text(written)
        job = self.functions.get(name)
        if isinstance(job, Job):
            return self.jobs.start(job, arguments, to_text(script), self.caller())
        if job:
            raise Refusal(f"{name} is not a job; call it as {name}(...)")
        jobs = [other for other, each in self.functions.items() if isinstance(each, Job)]
        raise Refusal(f"the host has no job {quote(name)}{did_you_mean(name, jobs)}")
