"""State machines. All but their place in the frame is Lua."""

from venus._features.feature import Feature, Step, Steps, When
from venus._vm.runtime import SCENE, UI


class Machines(Feature):
    def steps(self) -> Steps:
        runtime = self.context.runtime

        def tick(kind: int) -> When:
            return When(runtime.listeners(b"machines", kind), lambda now: runtime.tick(b"machines", now, kind == UI))

        return {Step.FIXED: tick(SCENE), Step.ANIMATION: tick(UI)}


FEATURE = Machines
