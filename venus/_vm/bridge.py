"""Calls between Python and a LuaJIT state. `lua/boot.lua` and `lua/base/python.lua` are the other side."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NoReturn

from venus._base.errors import Refusal
from venus._vm import luajit, trusted
from venus._vm.heap import Heap
from venus._vm.quick import QuickRequests
from venus._vm.text_batch import TextBatch
from venus._vm.watchdog import Watchdog
from venus._vm.wire import to_bytes, to_text

Request = Callable[..., Any]
Argument = bytes | float | bool | Request | None

# In times the memory limit.
SAVE_ROOM, _EDIT_ROOM = 6, 40


def requests_of(*providers: object, prefix: str = "") -> list[tuple[str, Request]]:
    """The public methods of each provider, with their names."""
    return [
        (prefix + name, getattr(provider, name))
        for provider in providers
        for name, member in vars(type(provider)).items()
        if callable(member) and not name.startswith("_")
    ]


class Bridge:
    def __init__(
        self, config: Mapping[str, Any], requests: Iterable[tuple[str, Request]], watchdog: Watchdog, texts: TextBatch
    ) -> None:
        self.nesting = 0
        """Above 0 while Lua is running, further up the stack."""
        self._watchdog, self._texts = watchdog, texts
        self._escaping: BaseException | None = None
        lua = luajit.new_runtime(
            attribute_filter=_deny,
            register_eval=False,
            register_builtins=False,
            unpack_returned_tuples=True,
            max_memory=0,
        )
        self._to_table = lua.table_from
        self._heap = Heap(lua, config["limits"]["memory"])
        self._quick = QuickRequests(texts)
        own: dict[str, Request] = {
            "open_quick": lambda name: self._quick.open(self._requests[name]),
            "fail_quick": self._quick.fail,
            "set_text": texts.begin,
            "close_texts": texts.close,
            "module": trusted.modules().__getitem__,
            "poll": self._poll,
            "carried_out": self._carried_out,
            "raise_alarm": watchdog.raise_alarm,
            "arm_heap": self._heap.arm,
            "lend_heap": self._heap.lend,
            "begin_audit": self._begin_audit,
            "end_audit": self._end_audit,
        }
        self._requests: dict[bytes, Request] = {}
        self.serve([*requests, *own.items()])
        boot = trusted.source("boot")
        config = {**config, "quick": self._quick.lua_config(), "text_batch": texts.lua_config()}
        self._enter, alarm = lua.execute(boot, self._serve, _to_lua(lua, config), name=b"=[venus] boot")
        watchdog.connect(alarm, self._heap)

    def call(self, entry: bytes, *arguments: Argument, now: tuple[float, ...] = (), phase: bool = True) -> Any:
        """Run a function of `lua/entries.lua`, on `now` and the arguments. An outermost call is a phase, by default.

        A Python callable may be passed only once, for Lua to keep for good: passed again, it can arrive as another.
        """
        if self.nesting and self._quick.is_under_way():
            raise RuntimeError("a world cannot be used from a log or signal handler while a script is running")
        outermost = phase and not self.nesting
        try:
            self.nesting += 1
            if outermost:
                self._watchdog.start()
            size = 0
            for each in arguments:
                if type(each) is bytes:
                    size += len(each)
            outcome, result = self._enter(entry, outermost, self._heap.lift_for(size), *now, *arguments)
        finally:
            self.nesting -= 1
            if outermost:
                self._watchdog.stop()
            if self._texts.is_open:
                self._texts.close()
        if outcome == b"done" and not (outermost and self._escaping):
            return result
        self._watchdog.paused = False
        if outcome == b"aborted" or (outermost and self._escaping):
            # Only a signal can slip past `_serve`, by landing outside its `try`.
            escaping, self._escaping = self._escaping or KeyboardInterrupt(), None
            raise escaping
        if outcome == b"refused":
            raise Refusal(to_text(result))
        raise RuntimeError(f"a bug in Venus's own Lua: {to_text(result)}")

    def serve(self, requests: Iterable[tuple[str, Request]]) -> None:
        for name, request in requests:
            if (key := to_bytes(name)) in self._requests:
                raise RuntimeError(f"the request {name} is declared twice")
            self._requests[key] = request

    @contextmanager
    def more_room(self, limits: float = _EDIT_ROOM) -> Iterator[None]:
        """A save or an edit can take several times the memory of the data, which is no script's to answer for."""
        try:
            self.call(b"lend", limits, phase=False)
            yield
        finally:
            self.call(b"lend", 0, phase=False)

    def table(self, items: list[Any]) -> Any:
        """A flat list of numbers, booleans and bytes as a Lua table, to pass to `call`."""
        self._heap.lift()
        try:
            return self._to_table(items)
        finally:
            self._heap.arm()

    def abort(self, reason: BaseException) -> None:
        """Make the running call raise `reason` at a script's next guard. Safe in a signal handler."""
        if self._watchdog.loading:
            raise reason  # The next guard may be far off, and `_serve` is there to catch this.
        self._unwind(reason)

    def close(self) -> None:
        self._watchdog.close()
        self._requests.clear()
        self._quick.close()
        del self._enter, self._heap, self._to_table

    def _serve(self, request: bytes, *arguments: Any) -> tuple[bool, Any, bool] | bool:
        """Lua gets true and a result or false and a message, then whether the heap's cap was lifted for it.

        It gets just false when it is to unwind.
        """
        try:
            if self._texts.is_open:
                self._texts.close()
            try:
                ok, result = True, self._requests[request](*arguments)
            except Refusal as refusal:
                ok, result = False, to_bytes(str(refusal))
            return ok, result, type(result) is bytes and self._heap.lift_for(len(result))
        except BaseException as error:
            self._unwind(error)
            return False

    def _unwind(self, reason: BaseException) -> None:
        self._escaping = reason
        self._watchdog.loading = False
        self._watchdog.raise_alarm()

    def _begin_audit(self, off_the_clock: bool) -> None:
        self._heap.lift()
        self._watchdog.paused = off_the_clock

    def _end_audit(self, threshold: float, exempt: float) -> None:
        self._heap.set_threshold(threshold, exempt)
        self._watchdog.paused = False

    def _carried_out(self) -> None:
        self._watchdog.carried_out()
        if self._escaping:
            raise self._escaping

    def _poll(self, payer: int, typed: int) -> bytes | None:
        verdict = self._watchdog.collect(payer, typed)
        if self._escaping:
            raise self._escaping
        return to_bytes(f"{verdict.script} {verdict.reason}") if verdict else None


def _deny(*_: object) -> NoReturn:
    raise AttributeError("Lua has no access to Python objects")


def _to_lua(lua: Any, value: Any) -> Any:
    if isinstance(value, str):
        return to_bytes(value)
    if isinstance(value, dict):
        return lua.table_from({to_bytes(key): _to_lua(lua, item) for key, item in value.items()})
    if isinstance(value, list | tuple):
        return lua.table_from([_to_lua(lua, item) for item in value])
    return value
