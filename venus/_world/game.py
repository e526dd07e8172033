"""All of a world that a restored save replaces, and the order of a frame."""

from venus._base.journal import Journal
from venus._features.events.subscriptions import HostEvents
from venus._features.storage.prefs import Prefs
from venus._features.storage.slots import SlotRequests
from venus._vm.runtime import SCENE, UI, Options, Runtime
from venus._world.drawing.scenery import Scenery
from venus._world.handles import HandleMaker
from venus._world.reloader import Reloader
from venus._world.scene_loader import Director
from venus._world.systems import Systems
from venus._yaml.settings import Settings


class Core:
    def __init__(
        self,
        options: Options,
        settings: Settings,
        journal: Journal,
        handles: HandleMaker,
        events: HostEvents,
        slots: SlotRequests,
        prefs: Prefs,
    ) -> None:
        self.options = options
        self.systems = Systems(options.project, settings, options.limits, options.types, journal)
        self.scenery = Scenery(options, self.systems, handles)
        self.runtime = Runtime(options, self.systems, journal, handles, events, slots, prefs)
        self.director = Director(options, self.systems, self.runtime, journal)
        self.reloader = Reloader(options.project, self.systems, self.runtime, self.director, journal)

    def frame(self, dt: float) -> None:
        systems, runtime, phase = self.systems, self.runtime, self.runtime.phase
        clock = systems.clock
        self.reloader.poll()
        clock.advance(dt)
        now, paused = clock.now, not clock.running
        systems.controls.begin_frame(paused)
        runtime.deliver_jobs(now)
        for source, gesture, node in systems.pointers.advance(paused):
            runtime.point(source, gesture, node, now)
        for step in clock.fixed_steps():
            systems.controls.begin_step()
            systems.pointers.begin_step()
            phase(b"FixedUpdate", SCENE, step)
            runtime.tick_machines(SCENE, step)
            if (events := systems.physics.step()) is not None:
                runtime.contacts(events, step)
        systems.controls.end_steps()
        systems.pointers.end_steps()
        phase(b"Update", SCENE * clock.running, now)
        runtime.tick_timers(SCENE * clock.running | UI, now)
        phase(b"Update", UI, now)
        runtime.tick_machines(UI, now)
        phase(b"LateUpdate", SCENE * clock.running | UI, now)
        systems.layout.update()
        moved_since, systems.moves_reported = systems.moves_reported, systems.graph.store.advance()
        phase(b"OnTransformChanged", SCENE | UI, now, moved_since)
        phase(b"OnPreCull", SCENE | UI, now)
        runtime.publish(now)
        self.director.serve_request()

    def succeed(self, before: "Core") -> None:
        """Takes over what the host had set going in the core that this one replaces."""
        self.runtime.quit_requests += before.runtime.quit_requests
        self.runtime.extensions.set_profiling(before.runtime.extensions.profiling)
        self.reloader.take_watcher(before.reloader)
        self.scenery.follow(before.scenery)
        self.systems.audio.succeed(before.systems.audio)

    def close(self) -> None:
        """Runs no script."""
        self.reloader.close()
        self.runtime.close()
