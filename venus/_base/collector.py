"""Holds Python's garbage collector off."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_MOST_IN_A_FRAME = 50_000
# Fewer objects than this are walked in about a millisecond.
_FEW = 4000


def seldom_collected(frame: Callable[[float], None], dt: float) -> None:
    """Runs a frame, which mostly frees as many objects as it makes.

    A collection in its middle would age them all, and so lead to one of the whole heap every second or so. Past a bound
    there is one all the same, since scripts and hosts can make cyclic garbage.
    """
    usual = gc.get_threshold()[0]
    if not 0 < usual < _MOST_IN_A_FRAME:  # The host has seen to it, or a frame that is under way has.
        frame(dt)
        return
    try:
        gc.set_threshold(_MOST_IN_A_FRAME)
        frame(dt)
    finally:
        gc.set_threshold(usual)


@contextmanager
def uncollected() -> Iterator[None]:
    """For making millions of objects and no cyclic garbage. The collector would walk them again and again."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@contextmanager
def lasting() -> Iterator[None]:
    """As `uncollected`, for objects that are there to stay.

    The collection that is due at the end makes them old at once. Otherwise a second one would, in some frame of play.
    """
    collecting = gc.isenabled()
    with uncollected():
        yield
        if collecting and (usual := gc.get_threshold()[0]) > 0 and gc.get_count()[0] > max(usual, _FEW):
            gc.collect(1)
