"""Loading a scene, beside the C parser's events alone."""

from collections.abc import Iterator
from pathlib import Path

from harness import Row, best_seconds, project
from yaml.cyaml import CParser

import venus

ENTRY = """\
  - name: Cube{0}
    position: [{0}, 0, 1.5]
    components:
      - type: script
        script: spin
        params: {{speed: {0}}}
"""


def write_scene(root: Path, count: int) -> Path:
    path = root / f"{count}.yaml"
    path.write_text("objects:\n" + "".join(map(ENTRY.format, range(count))))
    return path


def measure() -> Iterator[Row]:
    with project() as root:
        small, large = write_scene(root, 10_000), write_scene(root, 100_000)
        worlds = []

        def events() -> None:
            parser = CParser(small.read_bytes())
            while parser.get_event() is not None:
                pass

        def load(scene: Path) -> None:
            worlds.append(venus.World(root))
            worlds[-1].load_scene(scene)

        def close() -> None:
            world = worlds.pop()
            assert world.find("/Cube9999").behavior("spin").state["speed"] == 9999
            world.close()

        bare, ours, _, tenfold, _ = best_seconds(
            events, lambda: load(small), close, lambda: load(large), close, rounds=2
        )
        yield Row(
            "Loading 10,000 scripted objects", ours / bare, 5, "x", f"{ours:.2f} s against {bare:.2f} s of events"
        )
        yield Row("Loading 100,000", tenfold / ours, 15, "x", f"{tenfold:.2f} s against 10,000")
