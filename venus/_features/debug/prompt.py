"""Typed code. `lua/tools/console.lua` is the other side, and is loaded on first use."""

from typing import Any, NamedTuple

from venus._base.wording import shorten
from venus._features.feature import Context
from venus._vm.requests.output import TYPED


class BehaviorText(NamedTuple):
    script: str
    status: str | None
    """"halted", "parked" or "disabled", if it is not running."""
    state: str | None
    """Its machine's."""
    fields: list[str]
    """Those of its `self`, in order, each as `name = value`."""


class Prompt:
    def __init__(self, context: Context) -> None:
        self._runtime, self._journal = context.runtime, context.journal
        self._has_globals = False

    def evaluate(self, code: str) -> Any:
        values = tuple(each[0] if each else None for each in self._run("console.evaluate", code)["values"])
        return values if len(values) > 1 else next(iter(values), None)

    def show(self, code: str) -> str:
        return str(self._run("console.show", code)["text"])

    def complete(self, text: str) -> tuple[int, list[str]]:
        names, begun = self._runtime.ask("console.complete", _checked(text))
        return len(text) - len(begun), list(names)

    def select(self, slot: int) -> None:
        self._runtime.ask("console.select", slot)

    def behaviors(self, slot: int, fields: bool) -> list[BehaviorText]:
        found = self._runtime.ask("console.behaviors", slot, fields)
        return [BehaviorText(each["script"], each.get("status"), each.get("state"), each["fields"]) for each in found]

    def succeed(self, before: "Prompt") -> None:
        if not before._has_globals:
            return
        kept, lost = before._runtime.ask("console.take_globals") or ([], [])
        self._has_globals = True
        self._runtime.ask("console.put_globals", kept)
        if lost:
            names = shorten(", ".join(lost), 200)
            self._journal.warning(TYPED, f"these globals were of the game before the restore, and are nil: {names}")

    def _run(self, question: str, code: str) -> Any:
        self._has_globals = True
        outcome = self._runtime.ask(question, _checked(code).removeprefix("\ufeff"))
        if not outcome:
            raise ValueError("the code ran, but its values are too large or too deep to be passed to the host")
        if "failure" in outcome:
            raise ValueError(outcome["failure"])
        return outcome


def _checked(code: object) -> str:
    if not isinstance(code, str):
        raise TypeError(f"Lua code must be a str, got {code!r}")
    return code
