"""Exposed functions that run on worker threads. `jobs.lua` knows who waits for each."""

import inspect
import math
import threading
import time
from collections.abc import Awaitable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from venus._base.errors import Refusal
from venus._base.files import MB
from venus._features.feature import Services
from venus._features.hosting.exposed import Exposed, describe
from venus._vm.wire import LARGEST, Wire, pack_slots

if TYPE_CHECKING:
    from concurrent.futures import Future

# Twice what a script may have outstanding. Python cannot stop a thread, so those that no one waits for count too.
_MOST_THREADS = 64
LAUNCH = "launch"
"""What `Outside` is asked for a job's thread."""
Whose = tuple[str, str, Any]
"""The mod, the script and the object behind a call."""


class Job:
    def __init__(self, exposed: Exposed, timeout: float | None) -> None:
        self.exposed = exposed
        self.timeout = math.inf if timeout is None else timeout


class _Running(NamedTuple):
    job: Job
    future: "Future[Any]"
    deadline: float


class Jobs:
    def __init__(self, wire: Wire, engine: Services) -> None:
        self.unanswered: set[int] = set()
        self._wire, self._engine = wire, engine
        self._running: dict[int, _Running] = {}
        self._outcomes: dict[int, bytes] = {}
        self._busy: dict[str, list[Future[Any]]] = {}
        self.count = 0
        self._worker = threading.local()

    @property
    def caller(self) -> Whose | None:
        """On a worker thread, whose job it is."""
        return getattr(self._worker, "caller", None)

    def start(self, job: Job, arguments: bytes, script: str, caller: Whose | None) -> int:
        values = job.exposed.signature.check(self._wire.decode(arguments))
        self._engine.outside.ask(LAUNCH, self._launch, script, self.count + 1, job, values, caller)
        return self._next_number()

    def cancelled(self) -> int:
        """The number of a job that is to be answered with the error "cancelled"."""
        number = self._next_number()
        self._outcomes[number] = self._wire.encode([None, "cancelled"])
        return number

    def _next_number(self) -> int:
        self.count += 1
        self.unanswered.add(self.count)
        return self.count

    def _launch(self, script: str, number: int, job: Job, values: Sequence[Any], caller: Whose | None) -> None:
        busy = self._busy[script] = [each for each in self._busy.get(script, ()) if not each.done()]
        if len(busy) >= _MOST_THREADS:
            raise Refusal(
                f"{script} has {len(busy)} jobs running, with those cancelled or timed out, which is the limit"
            )
        from concurrent.futures import Future

        future: Future[Any] = Future()
        deadline, worker = time.monotonic() + job.timeout, self._worker

        def work() -> None:
            worker.caller = caller
            try:
                result = job.exposed.function(*values)
                if inspect.isawaitable(result):
                    result = _awaited(result, job, deadline)
                if time.monotonic() > deadline:  # The host may not have stepped since.
                    raise _overdue(job)
                future.set_result(result)
            except BaseException as error:
                future.set_exception(error)

        # A ThreadPoolExecutor joins its threads when Python exits, so one job that hangs would hold the process.
        try:
            threading.Thread(target=work, name="venus-job", daemon=True).start()
        except RuntimeError as error:
            raise Refusal(f"the job cannot start: {error}") from None
        busy.append(future)
        self._running[number] = _Running(job, future, deadline)

    def finished(self) -> bytes | None:
        """The numbers of those whose outcomes wait to be taken, oldest first."""
        arrived = {}
        if self._running:
            now = time.monotonic()
            for number, running in list(self._running.items()):
                if running.future.done() or now > running.deadline:
                    arrived[number] = self._outcome(self._running.pop(number))
        self._outcomes |= self._engine.outside.arrivals(arrived)
        return pack_slots(sorted(self._outcomes)) if self._outcomes else None

    def take(self, number: int) -> bytes:
        """A list of the result and the error."""
        self.unanswered.discard(number)
        return self._outcomes.pop(number)

    def drop(self, number: int) -> None:
        """It runs on to its end, unheard."""
        self.unanswered.discard(number)
        self._outcomes.pop(number, None)
        self._running.pop(number, None)

    def take_over(self, other: "Jobs", count: int) -> None:
        """For a game that will ask again for those after the first `count`, some of which are still running."""
        self.count, self._worker = count, other._worker
        self._running, self._busy = dict(other._running), dict(other._busy)

    def drop_all(self) -> None:
        for held in (self.unanswered, self._running, self._outcomes, self._busy):
            held.clear()

    def _outcome(self, running: _Running) -> bytes:
        job, future, _ = running
        error = future.exception() if future.done() else _overdue(job)
        if error is None:
            try:
                if len(outcome := self._wire.encode([future.result()])) > LARGEST:
                    raise Refusal(f"the result is over the limit of {LARGEST // MB} MB")
                return outcome
            except Exception as refusal:
                error = refusal
        return self._wire.encode([None, str(error) if isinstance(error, Refusal) else describe(error)])


def _awaited(work: Awaitable[Any], job: Job, deadline: float) -> Any:
    """On an event loop of its own. Unlike a thread, it can be stopped at its deadline."""
    import asyncio

    async def run() -> Any:
        limit = asyncio.timeout(None if deadline == math.inf else deadline - time.monotonic())
        try:
            async with limit:
                return await work
        except TimeoutError:
            if limit.expired():
                raise _overdue(job) from None
            raise

    return asyncio.run(run())


def _overdue(job: Job) -> TimeoutError:
    return TimeoutError(f"the job timed out after {job.timeout:g} s")
