"""State machines. All but their place in the frame is Lua."""

from venus._base.clock import Now
from venus._features.feature import Feature, Step, Steps
from venus._vm.runtime import SCENE, UI


class Machines(Feature):
    def steps(self) -> Steps:
        runtime = self.context.runtime

        def tick_scene(now: Now) -> None:
            if runtime.listens(b"machines") & SCENE:
                runtime.tick(b"machines", now, False)

        def tick_ui(now: Now) -> None:
            if runtime.listens(b"machines") & UI:
                runtime.tick(b"machines", now, True)

        return {Step.FIXED: tick_scene, Step.ANIMATION: tick_ui}


FEATURE = Machines
