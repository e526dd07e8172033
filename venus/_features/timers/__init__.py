"""Timers and tasks. All but their place in the frame is Lua."""

from venus._base.clock import Now
from venus._features.feature import Feature, Step, Steps, When
from venus._vm.runtime import SCENE, UI


class Timers(Feature):
    def steps(self) -> Steps:
        return {Step.TIMERS: When(self.context.runtime.listeners(b"timers", SCENE | UI), self._tick)}

    def _tick(self, now: Now) -> None:
        runtime, kinds = self.context.runtime, SCENE * self.context.clock.running | UI
        if runtime.listeners(b"timers", kinds):
            runtime.tick(b"timers", now, kinds)


FEATURE = Timers
