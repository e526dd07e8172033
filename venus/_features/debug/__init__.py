"""The class `Debug`, and typed code. They are in neither a save nor the hash."""

from collections.abc import Sequence
from typing import Self

from venus._features.debug.prompt import Prompt
from venus._features.debug.shapes import Drawing, DrawRequests
from venus._features.feature import Context, Feature, Step, Steps, When


class Debug(Feature):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.prompt, self.drawing = Prompt(context), Drawing(context.clock)
        context.stage.on_clear.append(self.drawing.clear)

    def requests(self) -> Sequence[object]:
        return (DrawRequests(self.drawing),)

    def steps(self) -> Steps:
        drawing = self.drawing
        return {Step.INPUT: When(drawing.busy, drawing.expire), Step.END: When(drawing.busy, drawing.end_frame)}

    def succeed(self, before: Self, exact: bool) -> None:
        self.prompt.succeed(before.prompt)


FEATURE = Debug
