"""`venus mods`."""

from collections.abc import Iterator
from dataclasses import dataclass

from venus._base.project import Project
from venus._base.wording import printable
from venus._cli import terminal
from venus._cli.command import CLEAN, Command
from venus._world.inspector import Inspector


@dataclass
class Mods(Command):
    def _run(self) -> int:
        # The list has all that the log would say.
        with terminal.log_filter(lambda _: False), self._world() as world:
            Inspector(world).library.check_patches()
            mods, project = world.mods, Inspector(world).project
        label = project.label
        rows = [(mod.id, mod.version or "-", "loaded" if mod.loaded else "skipped", label(mod.path)) for mod in mods]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for mod, row in zip(mods, rows, strict=True):
            print(printable("  ".join(map(str.ljust, row, widths)).rstrip()))
            for problem in mod.problems:
                print(f"    {problem}")
        for clash in _clashes(project):
            print(printable(clash))
        if not mods:
            print("no mods")
        return CLEAN


def _clashes(project: Project) -> Iterator[str]:
    for asset, files in sorted(project.overlays.assets.items()):
        *losers, winner = dict.fromkeys(project.mod_of(project.label(each)) for each in files)
        if losers:
            yield f"clash: {project.label(asset)} is replaced by {', '.join(losers)} and {winner}; {winner} wins"
