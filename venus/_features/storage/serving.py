"""Writes and loads the slots that scripts have asked for."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING

from venus._base.errors import Refusal, ScriptError
from venus._base.wording import quote
from venus._features.storage.slots import Order
from venus._world.engine import Hub

if TYPE_CHECKING:
    from venus._world.saving.saver import Saver


def serve_slots(hub: Hub, saver: Saver) -> None:
    """Between frames, since a load replaces the core. What a listener asks for meanwhile waits for the next frame."""
    slots = hub.runtime.slots
    orders, slots.orders = slots.orders, []
    for loads, run in groupby(orders, key=lambda order: order.loads):
        (_load if loads else _write)(hub, saver, run)


def _write(hub: Hub, saver: Saver, orders: Iterable[Order]) -> None:
    """No listener runs until all are written, so one capture of the game serves them all."""
    data = None
    outcomes: list[tuple[Order, str | None]] = []
    for order in orders:
        try:
            data = data or saver.dump()
            hub.storage.write(order.name, data)
            outcomes.append((order, None))
        except Refusal as refusal:
            outcomes.append((order, str(refusal)))
    for order, reason in outcomes:
        if reason is None:
            hub.events.announce("venus:save_written", order.slot)
        else:
            _fail(hub, order, reason)


def _load(hub: Hub, saver: Saver, orders: Iterable[Order]) -> None:
    for order in orders:
        try:
            if (data := hub.storage.read(order.name)) is None:
                raise Refusal("there is no such save")
            saver.load(data, exact_input=False)
        except Refusal as refusal:
            _fail(hub, order, str(refusal))


def _fail(hub: Hub, order: Order, reason: str) -> None:
    member, outcome = ("Load", "loaded") if order.loads else ("Write", "written")
    message = f"Save.{member}: the slot {quote(order.slot)} is not {outcome}: {reason}"
    hub.journal.error(ScriptError(order.script, order.line, None, None, message))
    hub.events.announce("venus:save_failed", order.slot, reason)
