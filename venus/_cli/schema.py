"""`venus schema`."""

import json
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from venus._base.errors import Refusal
from venus._base.wording import choose_from, quote
from venus._cli import output
from venus._cli.command import CLEAN, Command
from venus._scene.script_component import SCRIPT
from venus._tools.schema import component_schema, prefab_schema, scene_schema
from venus._world.inspector import Inspector


@dataclass
class Schema(Command):
    type: str | None
    prefab: bool
    output: Path | None

    def _run(self) -> int:
        # What a host prints as it sets up must not end up in the JSON.
        with redirect_stdout(sys.stderr), self._world() as world:
            types = Inspector(world).options.types
        known = {SCRIPT.name: SCRIPT, **types}
        if self.type is None:
            schema = prefab_schema(types) if self.prefab else scene_schema(types)
        elif self.prefab:
            raise Refusal("give a component's type or --prefab, not both")
        elif self.type.lower() in known:
            schema = component_schema(known[self.type.lower()])
        else:
            raise Refusal(f"there is no component type {quote(self.type)}{choose_from(self.type, known)}")
        text = json.dumps(schema, indent=2)
        if self.output and str(self.output) != "-":
            output.write_with_folders("--output", self.output, f"{text}\n".encode())
        else:
            print(text)
        return CLEAN
