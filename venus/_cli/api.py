"""`venus api`."""

import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from venus._base.wording import printable
from venus._cli import output
from venus._cli.command import CLEAN, Command
from venus._tools.api import FILE, definitions
from venus._world.inspector import Inspector


@dataclass
class Api(Command):
    output: Path | None

    def _run(self) -> int:
        # What a host prints as it sets up must not end up in the definitions.
        with redirect_stdout(sys.stderr), self._world() as world:
            data, root = definitions(world).encode(), Inspector(world).project.root
        if str(self.output) == "-":
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        elif self.output:
            output.write_with_folders("--output", self.output, data)
        else:
            output.write_with_folders("venus api", root / FILE, data)
            print(printable(f"wrote {root / FILE}"), file=sys.stderr)
        return CLEAN
