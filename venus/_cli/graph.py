"""`venus graph`."""

import os
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from venus._base.errors import Refusal
from venus._base.files import real_path
from venus._base.mounts import zip_around
from venus._base.project import root_for
from venus._base.wording import printable
from venus._cli.command import CLEAN, SCRIPT_FAILED, Command
from venus._tools.graph.machine import read_machine
from venus._tools.graph.mermaid import diagram
from venus._world.inspector import Inspector


@dataclass
class Graph(Command):
    script: str

    def _run(self) -> int:
        path = self._locate(Path(self.script))
        is_file = os.path.isfile(path) or zip_around(path)
        root = root_for((zip_around(path) or path).parent) if is_file else None
        with redirect_stdout(None), self._world(root) as world:
            project = Inspector(world).project
            path = real_path(path) if is_file else project.script(self.script.removeprefix("scripts/"))
            machine = read_machine(world, path)
        for problem in machine.problems:
            print(printable(str(problem)), file=sys.stderr)
        if not machine.states:
            advice = "a state is a table in the script's table, with an enter, update, exit or can_transition function"
            raise Refusal(f"{project.label(path)} has no states; {advice}")
        print(diagram(machine))
        return SCRIPT_FAILED if machine.problems else CLEAN
