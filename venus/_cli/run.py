"""`venus run`."""

import math
import sys
from dataclasses import dataclass
from pathlib import Path

from venus._cli import dump, terminal
from venus._cli.progress import progress
from venus._cli.session import SceneCommand

_FRAMES = 300
_CHEAP_HASH = 0.008


@dataclass
class Run(SceneCommand):
    dt: float
    dump: Path | None
    watch: bool
    profile: bool

    def _run(self) -> int:
        self._check({"--dump": self.dump})
        if self.watch and self.record:
            print("--record turns hot reload off, so --watch only runs in real time", file=sys.stderr)
        frames = self.frames if self.frames is not None else math.inf if self.watch else _FRAMES
        with self._session(_CHEAP_HASH) as session:
            session.world.profiling = self.profile
            session.start(self.watch, exact_input=True)
            is_live = self.watch or self.join is not None
            with terminal.pace(self.dt) if is_live else progress(frames, not self.tracing) as advance:
                try:
                    while session.goes_on(frames):
                        session.step(self.dt)
                        advance()
                finally:  # Ctrl-C is how a run with --watch ends.
                    if self.profile:
                        from venus._cli import profile

                        profile.show(session.world)
            if self.dump:
                dump.write(session.world, self.dump)
        return session.report()
