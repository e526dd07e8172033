"""Navigation: paths over the static colliders, and agents that walk them. It is the only importer of shapely."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Self

from venus._base.accounts import Allowance
from venus._base.clock import Now
from venus._base.files import MB
from venus._features.feature import Context, Feature, Step, Steps, When
from venus._features.navigation.components import NAV_AGENT
from venus._features.navigation.measures import USUAL, Rect
from venus._features.navigation.requests import NavigationRequests
from venus._scene.columns import Component
from venus._scene.node import Node
from venus._scene.sites import warn_of_object
from venus._scene.stage import StageObserver

if TYPE_CHECKING:
    from venus._features.navigation.crowd import Crowd
    from venus._features.navigation.navmesh import NavMesh
    from venus._features.navigation.surroundings import Scenery

# The part of the `host_memory` limit that the map may keep, beside what that limit counts.
_CACHE_SHARE = 0.25
# Seconds of mapping that are not held against the time limit: the game's, each mod's, and what comes back in a frame.
_GRACE, _GRACE_OF_A_MOD, _GRACE_PER_FRAME = 8.0, 1.5, 0.005


class Navigation(Feature, StageObserver):
    events = ("venus:arrived", "venus:no_path")
    components = (NAV_AGENT,)
    survey: Callable[[Callable[[Node], bool]], "Scenery"]
    """Takes a test of whether an object walks, so that its colliders are no scenery."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._agents: set[Component] = set()
        self._started: tuple[Scenery, NavMesh, Crowd] | None = None
        self._mapped: set[tuple[int, Rect | None]] = set()
        """The parts of the map that each account has had made in `_frame`."""
        self._frame = 0
        context.stage.observers.append(self)

    def requests(self) -> Sequence[object]:
        return (
            NavigationRequests(self.context.graph, lambda: self._start()[1], lambda: self._start()[2], self._charge),
        )

    def lua_config(self) -> dict[str, Any]:
        return {"radius": USUAL.radius, "height": USUAL.height}

    def steps(self) -> Steps:
        return {Step.FIXED: When(self._agents, self._step)}

    def attached(self, component: Component) -> None:
        self._agents.add(component)
        if self._started:
            self._started[0].note(component.node.subtree())
        self.toggled(component)

    def toggled(self, component: Component) -> None:
        if self._started:
            self._started[2].is_stale = True

    handed_over = toggled

    def removed(self, component: Component) -> None:
        self._agents.discard(component)
        if self._started:
            scenery, _, crowd = self._started
            crowd.forget(component)
            if not component.node.doomed:
                scenery.note(component.node.subtree())

    def take_stock(self) -> None:
        accounts, held = self.context.options.accounts, self._started[1].held if self._started else {}
        for number, mod in enumerate(accounts.mods):
            accounts[mod].cached = held.get(number, 0)

    @staticmethod
    def state_type() -> Any:
        from venus._features.navigation.state import NavigationState

        return NavigationState

    def capture(self) -> Any:
        if not (self._agents or self._started):
            return None
        planner = self._start()[2].planner
        from venus._features.navigation import saving

        return saving.capture(self.context.graph, planner)

    def restore(self, state: Any, warn: Callable[[str], None]) -> None:
        if state:
            planner = self._start()[2].planner
            from venus._features.navigation import saving

            saving.restore(self.context.graph, planner, state)

    def scene_started(self) -> None:
        if self._agents:
            self._start()[2].prepare(None)

    def succeed(self, before: Self, exact: bool) -> None:
        if self._agents:
            self._start()[2].prepare(before._started and before._started[1])

    def _start(self) -> tuple["Scenery", "NavMesh", "Crowd"]:
        if self._started is None:
            graph, options = self.context.graph, self.context.options
            with self.context.runtime.watchdog.pause():  # The imports are no script's doing.
                from venus._features.navigation.crowd import Crowd
                from venus._features.navigation.navmesh import NavMesh

                scenery = self.survey(lambda node: node.component(NAV_AGENT) is not None)
            mesh = NavMesh(scenery, options.limits.host_memory * MB * _CACHE_SHARE, self._grace, self._charge)
            self._started = scenery, mesh, Crowd(graph, scenery, mesh, options.accounts, self._warn)
        return self._started

    @contextmanager
    def _grace(self, account: int, part: Rect | None) -> Iterator[None]:
        """What is cached must not decide whether a script is halted, so its clock stops, while its allowance lasts.

        A mod that has the same part made twice in a frame has brought that on itself, and gets no grace for it. The
        game needs its allowance only for that: to map its level once is work that only grows with the level.
        """
        accounts, watchdog = self.context.options.accounts, self.context.runtime.watchdog
        mod, allowance = accounts.mods[account], self._allowance(account)
        if self._frame != accounts.frames:
            self._frame, self._mapped = accounts.frames, set()
        is_again = (account, part) in self._mapped
        self._mapped.add((account, part))
        began, was_paused = time.thread_time(), watchdog.paused
        is_free, may_draw = not (account or is_again), not (account and is_again)
        watchdog.paused = is_excused = was_paused or is_free or (may_draw and allowance.left(mod) > 0)
        try:
            yield
        finally:
            watchdog.paused, seconds = was_paused, time.thread_time() - began
            if is_excused and not is_free:
                allowance.spend(mod, seconds)
                if watchdog.asker():
                    accounts[mod].lately += seconds

    def _charge(self, seconds: dict[int, float]) -> None:
        """What a script has waited for other mods' colliders to be mapped is on their accounts, not on its own."""
        accounts, asker = self.context.options.accounts, self.context.graph.asker()
        for owner in seconds.keys() - {0, asker}:
            accounts[accounts.mods[owner]].spend(seconds[owner])
            self._allowance(asker).spend(accounts.mods[asker], -seconds[owner])

    def _allowance(self, account: int) -> Allowance:
        name, most = ("mods' mapping", _GRACE_OF_A_MOD) if account else ("mapping", _GRACE)
        return self.context.options.accounts.allowance(name, most, _GRACE_PER_FRAME)

    def _step(self, now: Now) -> None:
        events = self._start()[2].step()
        if events:
            self.context.runtime.publish(now)
        for node, event in events:
            if not node.doomed:
                self.context.runtime.send(node, event)

    def _warn(self, node: Node, message: str) -> None:
        warn_of_object(self.context.journal, self.components, "from navigation", node, message)


FEATURE = Navigation
