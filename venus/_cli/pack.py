"""`venus pack`."""

import os
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from venus._base.errors import Refusal
from venus._base.files import real_path
from venus._base.limits import Limits
from venus._base.mounts import ZIP
from venus._base.project import Project, project_at
from venus._base.wording import count, printable
from venus._cli import output
from venus._cli.check import Check
from venus._cli.command import CLEAN, SCRIPT_FAILED, Command
from venus._features import read_settings
from venus._mods.discovery import installed
from venus._mods.manifest import read_manifest
from venus._mods.packing import contents, pack
from venus._tools.check.findings import Finding
from venus._yaml.patches import IGNORED


@dataclass
class Pack(Command):
    folder: Path
    out: Path | None

    def _run(self) -> int:
        folder = real_path(self._locate(self.folder))
        if not os.path.isdir(folder):
            raise Refusal(f"there is no folder {self.folder}")
        with ExitStack() as cleanup:
            root = self._project_for(folder) or Path(cleanup.enter_context(TemporaryDirectory()))
            project = Project(root)
            limits = read_settings(project).limits
            name = read_manifest(project, folder, limits).id + ZIP
            out = self.out or Path(name)
            output.check("--out", out)
            if out.suffix.lower() != ZIP:
                raise Refusal(f"--out: a zipped mod's name ends in {ZIP}, got {out}")
            findings = self._check(project, folder, limits)
        for finding in findings:
            print(finding)
        if faults := sum(each.severity == "error" or each.message.startswith(IGNORED) for each in findings):
            print(f"nothing is written: the mod has {count(faults, 'mistake')}", file=sys.stderr)
            return SCRIPT_FAILED
        files = contents(folder, without={real_path(out), folder / name})
        output.write("--out", out, pack(files, limits))
        print(printable(f"wrote {out}: {count(len(files), 'file')}"))
        return CLEAN

    def _project_for(self, folder: Path) -> Path | None:
        """A mod's `scripts/` makes its own folder look like a project."""
        here = project_at(Path.cwd())
        return self.root or (here if here and not real_path(here).is_relative_to(folder) else project_at(folder.parent))

    def _check(self, project: Project, folder: Path, limits: Limits) -> list[Finding]:
        """Beside the other mods, which it may need, and in place of any installed copy of itself."""
        key = read_manifest(project, folder, limits).key
        others = map(real_path, self._mod_folders() or installed(project))
        mods = (folder, *(each for each in others if read_manifest(project, each, limits).key != key))
        findings = Check(project.root, mods, self.host, (folder,), json=False).findings()
        return [each for each in findings if project.path_of(each.file).is_relative_to(folder)]
