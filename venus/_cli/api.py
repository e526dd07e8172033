"""`venus api`."""

import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from venus._base.errors import Refusal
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
            _write("--output", self.output, data)
        else:
            _write("venus api", root / FILE, data)
            print(printable(f"wrote {root / FILE}"), file=sys.stderr)
        return CLEAN


def _write(subject: str, path: Path, data: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"{subject}: cannot make the folder {path.parent}: {error.strerror}") from None
    output.write(subject, path, data)
