"""All that has reached the game from outside, turn by turn, so that any turn can be played again."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, cast

from venus._base.outside import Answer, Outside
from venus._features.hosting.jobs import LAUNCH
from venus._tools.replay import records

_ARRIVALS = "arrivals"
_TURN_BYTES, _ANSWER_BYTES = 400, 150

Answers = dict[Hashable, list[tuple[Any, Exception | None]]]


@dataclass(frozen=True, slots=True)
class Position:
    """The `count`th statement that a file ran in a turn, or the `offset`th of any file after that."""

    turn: int
    file: str
    count: int
    offset: int
    serial: int = field(compare=False)
    """Orders those of one playing of the turn."""


@dataclass(slots=True)
class Detour:
    """What the editor asked at a stop, up to the last question that may have changed the game."""

    position: Position
    questions: list[tuple[str, tuple[object, ...]]] = field(default_factory=list)
    answers: Answers = field(default_factory=dict)


@dataclass(slots=True)
class Turn:
    """The load, a frame or the teardown."""

    work: records.Frame | Callable[[], None]
    answers: Answers = field(default_factory=dict)
    detours: list[Detour] = field(default_factory=list)
    size: int = _TURN_BYTES


class Tape(Outside):
    def __init__(self, changes: Callable[[], int]) -> None:
        """`changes` counts those that the host makes to the world."""
        self.source = Outside()
        self.turns: dict[int, Turn] = {}
        self.size = 0
        """About how many bytes it takes."""
        self.is_past = False
        """Whether what runs has run before. Then nothing leaves the game."""
        self.is_spoilt = False
        """Set when the host has changed the world from inside a turn, which no replay would do again."""
        self._changes, self._turn = changes, Turn(lambda: None)
        self._answers: Answers = {}
        self._used: Counter[Hashable] = Counter()
        self._fed: list[records.Fed] = []
        self._arrived: dict[int, bytes] = {}
        self._is_inside = self._in_host = False

    def take_input(self) -> list[records.Fed]:
        fed, self._fed = self._fed, []
        return fed

    def add(self, number: int, work: records.Frame | Callable[[], None]) -> None:
        turn = self.turns[number] = Turn(work)
        turn.size += _ANSWER_BYTES * len(work.input) if isinstance(work, records.Frame) else 0
        self.size += turn.size

    def begin(self, number: int) -> Turn:
        turn = self._turn = self.turns[number]
        self._answers, self._is_inside = turn.answers, True
        self._used.clear()
        return turn

    def end(self) -> None:
        self._answers, self._is_inside = {}, False

    @contextmanager
    def detour(self, answers: Answers, is_past: bool) -> Iterator[None]:
        outer = self._answers, self._used, self.is_past
        self._answers, self._used, self.is_past = answers, Counter(), is_past
        try:
            yield
        finally:
            self._answers, self._used, self.is_past = outer

    def drop_before(self, number: int) -> None:
        for each in [each for each in self.turns if each < number]:
            self.size -= self.turns.pop(each).size

    def branch(self, number: int) -> None:
        """Drops all that lies ahead, from the middle of that turn. A job that had ended there still arrives."""
        unused = [{key: listed[self._used[key] :] for key, listed in self._answers.items()}] * self.is_past
        for key, listed in self._answers.items() if self.is_past else ():
            del listed[self._used[key] :]
        for each in [each for each in self.turns if each > number]:
            unused.append(self.turns[each].answers)
            self.size -= self.turns.pop(each).size
        for answers in unused:
            for arrived, _ in answers.get(_ARRIVALS, ()):
                self._arrived |= arrived
        self.is_past = False

    def fed(self, call: str, *arguments: object) -> None:
        if self._in_host:
            self.is_spoilt = True
        elif not (self._is_inside or self.is_past):
            self._fed.append(records.FED[call](*arguments))

    def ask(self, topic: str, fetch: Callable[..., Answer], subject: str, *more: object) -> Answer:
        if topic == LAUNCH and not self.is_past:
            self._arrived.pop(cast(int, more[0]), None)  # One of a future that was dropped had that number.
        return cast(Answer, self._answer((topic, subject), lambda: self.source.ask(topic, fetch, subject, *more)))

    def arrivals(self, live: dict[int, bytes]) -> dict[int, bytes]:
        self._arrived |= live
        return self._answer(_ARRIVALS, self._take_arrived) or {}

    def hosted(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: object) -> Any:
            return self._answer(call, lambda: self._call_host(function, arguments))

        return call

    def _take_arrived(self) -> dict[int, bytes]:
        arrived, self._arrived = self._arrived, {}
        return self.source.arrivals(arrived)

    def _call_host(self, function: Callable[..., Any], arguments: tuple[object, ...]) -> Any:
        changes, outer, self._in_host = self._changes(), self._in_host, True
        try:
            return function(*arguments)
        finally:
            self._in_host = outer
            self.is_spoilt |= self._changes() != changes

    def _answer(self, key: Hashable, fetch: Callable[[], Any]) -> Any:
        if self.is_past:
            listed, at = self._answers.get(key, ()), self._used[key]
            answer, error = listed[at] if at < len(listed) else (None, None)
            self._used[key] += 1
        else:
            answer, error, listed = None, None, self._answers.setdefault(key, [])
            try:
                answer = fetch()
            except Exception as raised:
                error = raised
            kept, size = _kept(answer)
            listed.append((kept, error))
            self._turn.size += size
            self.size += size
        if error:
            raise error
        return answer


def _kept(value: Any) -> tuple[Any, int]:
    """A copy that the host cannot change afterwards, and about how many bytes it takes."""
    if value is None or isinstance(value, int | float | bytes | str):
        return value, _ANSWER_BYTES + (len(value) if isinstance(value, bytes | str) else 0)
    copies: dict[int, Any] = {}
    try:
        return deepcopy(value, copies), _ANSWER_BYTES * (1 + len(copies))
    except Exception:  # Then it cannot cross into Lua either.
        return value, _ANSWER_BYTES
