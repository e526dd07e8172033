"""Shares the time of frames out among the scripts and the parts of the engine, while a profile is taken."""

from collections import defaultdict
from collections.abc import Callable
from time import perf_counter
from typing import TypeVar

_Argument = TypeVar("_Argument")


class Stopwatch:
    def __init__(self) -> None:
        self.parts = defaultdict[str, float](float)
        """Each one's seconds, without those of scripts and of other parts that ran inside it."""
        self.frames, self.seconds = 0, 0.0
        """Of the frames in all."""
        self._depth, self._shared_out = 0, 0.0

    def reset(self) -> None:
        self.parts.clear()
        self.frames, self.seconds = 0, 0.0

    def read(self, began: float | None = None, part: bytes | None = None) -> float:
        """For Lua. The time since `began` was that part's, or else the scripts'."""
        now = perf_counter()
        if began and self._depth:
            self._shared_out += now - began
            if part:
                self.parts[part.decode()] += now - began
        return now

    def time(self, part: str, run: Callable[[_Argument], object], argument: _Argument) -> None:
        """The outermost call is a frame."""
        before, began = self._shared_out, perf_counter()
        self._depth += 1
        try:
            run(argument)
        finally:
            self._depth -= 1
            seconds = perf_counter() - began
            self.parts[part] += seconds - (self._shared_out - before)
            self._shared_out = before + seconds
            if not self._depth:
                self.frames, self.seconds = self.frames + 1, self.seconds + seconds
