"""Timers and tasks. All but their place in the frame is Lua."""

from venus._base.clock import Now
from venus._features.feature import Feature, Step, Steps
from venus._vm.runtime import SCENE, UI


class Timers(Feature):
    def steps(self) -> Steps:
        return {Step.TIMERS: self._tick}

    def _tick(self, now: Now) -> None:
        runtime = self.context.runtime
        if (waiting := runtime.listens(b"timers")) and waiting & (kinds := SCENE * self.context.clock.running | UI):
            runtime.tick(b"timers", now, kinds)


FEATURE = Timers
