"""An executor for work that may never end."""

import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from typing import Any, TypeVar

_Result = TypeVar("_Result")


class Workers(Executor):
    """`ThreadPoolExecutor` joins its threads when Python exits, so one job that hangs would hold the process.

    These threads are daemons, and each ends when it finds nothing waiting.
    """

    def __init__(self, most: int) -> None:
        self._idle = most
        self._waiting: dict[Future[Any], Callable[[], Any]] = {}
        self._lock = threading.Lock()

    def submit(self, fn: Callable[..., _Result], /, *args: Any, **kwargs: Any) -> Future[_Result]:
        future: Future[_Result] = Future()
        future.add_done_callback(self._forget)
        with self._lock:
            if self._idle:
                threading.Thread(target=self._work, name="venus-job", daemon=True).start()
                self._idle -= 1
            self._waiting[future] = partial(fn, *args, **kwargs)
        return future

    def _forget(self, future: Future[Any]) -> None:
        with self._lock:
            self._waiting.pop(future, None)

    def _work(self) -> None:
        while True:
            with self._lock:
                if not self._waiting:
                    self._idle += 1
                    return
                future = next(iter(self._waiting))
                work = self._waiting.pop(future)
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work())
                except BaseException as error:
                    future.set_exception(error)
