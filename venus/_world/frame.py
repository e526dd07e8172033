"""The order of a frame: the features' steps, and the phases between them."""

from collections.abc import Mapping
from functools import partial

from venus._base.clock import Now
from venus._features.feature import Context, Feature, Step, When
from venus._vm.runtime import SCENE, UI

_ALWAYS, _DISPATCH = (True,), "calling scripts"


class Frame:
    def __init__(self, context: Context, features: Mapping[str, Feature]) -> None:
        self._clock, self._graph, self._runtime = context.clock, context.graph, context.runtime
        self._steps = [
            (step, feature.title or name, work if isinstance(work, When) else When(_ALWAYS, work))
            for name, feature in features.items()
            for step, work in feature.steps().items()
        ]
        self.arrange()

    def arrange(self) -> None:
        """Again when profiling starts or stops, so that a frame pays for the stopwatch only in between."""
        self.at: list[list[When]] = [[] for _ in Step]
        at, phase = self.at, self._phase
        for step, part, work in self._steps:
            at[step].append(self._timed(part, work))
        self._opening = [*at[Step.INPUT], *at[Step.RESULTS], *at[Step.POINTERS]]
        self._fixed = [*at[Step.FIXED_BEGIN], phase(b"FixedUpdate", SCENE), *at[Step.FIXED], *at[Step.PHYSICS]]
        self._closing = [
            *at[Step.FIXED_END],
            phase(b"Update", SCENE, pauses=True),
            *at[Step.TIMERS],
            phase(b"Update", UI),
            *at[Step.ANIMATION],
            phase(b"LateUpdate", SCENE | UI, pauses=True),
            *at[Step.LAYOUT],
            self._timed(_DISPATCH, When(_ALWAYS, self._report_moves)),
            phase(b"OnPreCull", SCENE | UI),
        ]

    def run(self, dt: float) -> None:
        self._clock.advance(dt)
        now = self._clock.now
        perform(self._opening, now)
        for fixed in self._clock.fixed_steps():
            perform(self._fixed, fixed)
        perform(self._closing, now)
        self._runtime.publish(now)

    def _phase(self, callback: bytes, kinds: int, pauses: bool = False) -> When:
        clock, phase = self._clock, self._runtime.phase

        def run(now: Now) -> None:
            phase(callback, kinds & UI if pauses and not clock.running else kinds, now)

        return self._timed(_DISPATCH, When(self._runtime.listeners(callback, kinds), run))

    def _timed(self, part: str, work: When) -> When:
        runtime = self._runtime
        return When(work.wanted, partial(runtime.stopwatch.time, part, work.run)) if runtime.profiling else work

    def _report_moves(self, now: Now) -> None:
        graph = self._graph
        moved_since, graph.moves_reported = graph.moves_reported, graph.store.advance()
        self._runtime.phase(b"OnTransformChanged", SCENE | UI, now, moved_since)


def perform(work: list[When], now: Now) -> None:
    for wanted, run in work:
        if wanted:
            run(now)
