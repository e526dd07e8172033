"""`venus play`."""

import math
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from venus._cli import output
from venus._cli.session import SceneCommand
from venus._errors import Refusal

_FIXED_DT = 1 / 60
_LONGEST_DT = 0.1
"""After a stall the game goes on from where it was, and does not leap."""
_PICTURES = {".jpg": "JPEG", ".jpeg": "JPEG", ".bmp": "BMP", ".webp": "WEBP"}


@dataclass
class Play(SceneCommand):
    size: tuple[int, int] | None
    screenshot: Path | None

    def _run(self) -> int:
        if self.screenshot:
            output.check("--screenshot", self.screenshot)
        try:
            from venus._play.window import opened
        except ImportError as error:
            raise Refusal(f'venus play needs the extra "play" ({error}): pip install "venus[play]"') from None

        live = self.frames is None
        with self._session() as session:
            width, height = self.size or map(round, session.world.screen_size)
            with opened(session.world, f"{self.scene.stem} - Venus", (width, height), paced=live) as window:
                session.start(watch=True)
                last = time.perf_counter()
                while session.goes_on(math.inf if self.frames is None else self.frames) and window.listen():
                    before, last = last, time.perf_counter()
                    session.step(min(last - before, _LONGEST_DT) if live else _FIXED_DT)
                    sys.stdout.flush()
                    window.draw()
                    window.show()
                if self.screenshot:
                    picture = window.screenshot(_PICTURES.get(self.screenshot.suffix.lower(), "PNG"))
                    output.write("--screenshot", self.screenshot, picture)
        return session.report()
