"""Writes and loads the slots that scripts have asked for."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING

from venus._errors import Refusal, ScriptError
from venus._scripting.host_slots import Order
from venus._wording import quote

if TYPE_CHECKING:
    from venus._world import World


def serve_slots(world: World) -> None:
    """Between frames, since a load replaces the core. What a listener asks for meanwhile waits for the next frame."""
    slots = world._runtime.slots
    orders, slots.orders = slots.orders, []
    for loads, run in groupby(orders, key=lambda order: order.loads):
        (_load if loads else _write)(world, run)


def _write(world: World, orders: Iterable[Order]) -> None:
    """No listener runs until all are written, so one capture of the game serves them all."""
    data = None
    outcomes: list[tuple[Order, str | None]] = []
    for order in orders:
        try:
            data = data or world._saver.dump()
            world._storage.write(order.name, data)
            outcomes.append((order, None))
        except Refusal as refusal:
            outcomes.append((order, str(refusal)))
    for order, reason in outcomes:
        if reason is None:
            world._events.announce("venus:save_written", order.slot)
        else:
            _fail(world, order, reason)


def _load(world: World, orders: Iterable[Order]) -> None:
    for order in orders:
        try:
            if (data := world._storage.read(order.name)) is None:
                raise Refusal("there is no such save")
            world._saver.load(data, exact_input=False)
        except Refusal as refusal:
            _fail(world, order, str(refusal))


def _fail(world: World, order: Order, reason: str) -> None:
    member, outcome = ("Load", "loaded") if order.loads else ("Write", "written")
    message = f"Save.{member}: the slot {quote(order.slot)} is not {outcome}: {reason}"
    world._journal.error(ScriptError(order.script, order.line, None, None, message))
    world._events.announce("venus:save_failed", order.slot, reason)
