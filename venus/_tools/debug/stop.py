"""One stop of the game: its stack, and the questions that the editor asks about it."""

import re
from dataclasses import dataclass
from typing import Any

from venus._base.errors import Refusal
from venus._tools.debug import arguments
from venus._tools.debug.tape import Detour, Position
from venus._tools.debug.timeline import Timeline

_SCOPES = ("Locals", "Upvalues", "Globals")
_MAY_CALL = re.compile(r"""[\w)\]]\s*[("'{]|\[=*\[""")


def position_of(told: dict[str, Any] | None) -> Position | None:
    """Of one that Lua has told, if it can be found again."""
    return Position(**told) if told and "file" in told else None


@dataclass
class StackFrame:
    name: str
    file: str
    line: int


class Stop:
    def __init__(self, timeline: Timeline, position: Position | None, is_in_script: bool, error: str | None) -> None:
        self._timeline, self.error = timeline, error
        self.position = None if timeline.is_reloading else position
        found = timeline.ask("control.stop", is_in_script)
        timeline.has_stopped()
        self.frames = [StackFrame(**each) for each in found["frames"] or ()]
        self.before = position_of(found.get("before"))
        """Where a step back leads, unless a replay has yet to watch what is `unseen`: the "stack" or "all"."""
        self.unseen: str | None = found.get("unseen", None if self.before else "all")
        callback, owner = found.get("callback"), found.get("object")
        self.title = f"Frame {timeline.world.frame}" + (f", {callback} of {owner}" if callback and owner else "")
        self.has_changed = False
        self._detour = Detour(self.position or Position(0, "", 0, 0, 0))
        self._asked: list[tuple[str, tuple[object, ...]]] = []

    def scopes(self, asked: arguments.Scopes) -> object:
        references = self._ask("scopes", asked.frame_id)["references"]
        scopes = [
            {"name": name, "variablesReference": reference, "expensive": False}
            for name, reference in zip(_SCOPES, references, strict=True)
        ]
        scopes[0]["presentationHint"] = "locals"
        return {"scopes": scopes}

    def variables(self, asked: arguments.Variables) -> object:
        span = {"filter": asked.filter, "start": asked.start, "count": asked.count}
        return {"variables": self._ask("list", asked.variables_reference, span)["variables"] or []}

    def set_variable(self, asked: arguments.SetVariable) -> object:
        result = self._ask("set", asked.variables_reference, asked.name, asked.value)
        self._keep(is_change=True)
        return result

    def evaluate(self, asked: arguments.Evaluate) -> object:
        result = self._try("evaluate", asked.expression, asked.frame_id, asked.context == "clipboard")
        is_statement = result.pop("is_statement", False)
        if not result.get("is_halted") and (is_statement or _MAY_CALL.search(asked.expression)):
            self._keep(is_change=is_statement and not asked.expression.lstrip().startswith("return"))
        if "failure" in result:
            raise Refusal(result["failure"])
        return {"result": result.pop("value"), **result}

    def completions(self, text: str, frame: int) -> tuple[list[str], str]:
        """The names that may finish the text, and the part of one that it ends in."""
        found = self._ask("complete", text, frame)
        return found["names"] or [], found["begun"]

    def _keep(self, is_change: bool) -> None:
        """What may have changed the game is done again in each replay. A plain change also ends the past here."""
        if is_change:
            self.has_changed = True
            self._timeline.branch(self.position)
        if self.position:
            if not self._detour.questions:
                self._timeline.add_detour(self._detour)
            self._detour.questions = list(self._asked)

    def _ask(self, question: str, *given: object) -> dict[str, Any]:
        result = self._try(question, *given)
        if "failure" in result:
            raise Refusal(result["failure"])
        return result

    def _try(self, question: str, *given: object) -> dict[str, Any]:
        tape = self._timeline.tape
        with tape.detour(self._detour.answers, is_past=False):
            result: dict[str, Any] = self._timeline.ask(f"variables.{question}", *given)
        if not result.get("is_halted"):
            self._asked.append((f"variables.{question}", given))
        return result
