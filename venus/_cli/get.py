"""`venus get`."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from venus._base.errors import Refusal
from venus._base.wording import did_you_mean, printable, quote
from venus._cli.command import CLEAN, Command
from venus._world.handles import GameObject, UIObject
from venus._world.inspector import Inspector
from venus._world.world import World


@dataclass
class ObjectCommand(Command):
    scene: Path
    path: str

    @contextmanager
    def _object(self) -> Iterator[tuple[World, GameObject | UIObject]]:
        """In a world that runs no script. What the host prints is kept out of the JSON."""
        scene, root = self._locate_scene(self.scene)
        with redirect_stdout(sys.stderr), self._world(root, mode="edit") as world:
            world.load_scene(scene)
            found = world.find(self.path)
            if found is None:
                known = (node.path if "/" in self.path else node.name for node in Inspector(world).graph.nodes.values())
                raise Refusal(f"{self.scene}: there is no object {quote(self.path)}{did_you_mean(self.path, known)}")
            yield world, found


@dataclass
class Get(ObjectCommand):
    def _run(self) -> int:
        with self._object() as (_, found):
            parts = (found.get() or {}).items()
        print("{", ",\n".join(f"  {_json(name)}: {_json(part)}" for name, part in parts), "}", sep="\n")
        return CLEAN


def _json(value: object) -> str:
    """What a terminal would act on is escaped."""
    text = json.dumps(value, ensure_ascii=False)
    return text if printable(text) == text else json.dumps(value)
