"""What trusted Lua may ask about the host's functions and jobs."""

from collections.abc import Callable, Mapping
from typing import cast

from venus._base.errors import Refusal
from venus._base.wording import did_you_mean, quote
from venus._features.hosting.exposed import Exposed
from venus._features.hosting.jobs import Job, Jobs, Whose
from venus._vm.wire import to_text


class HostRequests:
    def __init__(self, functions: Mapping[str, Exposed | Job], jobs: Jobs, caller: Callable[[], Whose | None]) -> None:
        self._functions, self._jobs, self._caller = functions, jobs, caller

    def call(self, name: bytes, arguments: bytes) -> bytes:
        return self._exposed(name).call(arguments)

    def takes(self, name: bytes, *given: float) -> bool:
        return self._exposed(name).takes(*given)

    def fetch(self, name: bytes) -> bytes:
        return self._exposed(name).fetch()

    def start_job(self, written: bytes, arguments: bytes, script: bytes) -> int:
        name = to_text(written)
        job = self._functions.get(name)
        if isinstance(job, Job):
            return self._jobs.start(job, arguments, to_text(script), self._caller())
        if job:
            raise Refusal(f"{name} is not a job; call it as {name}(...)")
        jobs = [other for other, each in self._functions.items() if isinstance(each, Job)]
        raise Refusal(f"the host has no job {quote(name)}{did_you_mean(name, jobs)}")

    def cancelled_job(self) -> int:
        return self._jobs.cancelled()

    def take_job(self, number: int) -> bytes:
        return self._jobs.take(number)

    def drop_job(self, number: int) -> None:
        self._jobs.drop(number)

    def _exposed(self, name: bytes) -> Exposed:
        return cast(Exposed, self._functions[name.decode()])
