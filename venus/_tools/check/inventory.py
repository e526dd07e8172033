"""Lists the files of a project and of its loaded mods."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from venus._base.errors import Problem, Refusal
from venus._base.project import Project
from venus._tools.check.findings import Findings


class File(NamedTuple):
    name: str
    """Qualified, as the engine would be given it."""
    path: Path


def files_in(project: Project, folder: str, endings: tuple[str, ...], findings: Findings) -> list[File]:
    """Each real file once. One that the engine would refuse to open is a finding."""
    found: dict[Path, File] = {}
    for mod, top in project.folders.items():
        start = project.files.subfolder(top, folder)
        for path in _walk(start, endings, findings, project) if start else ():
            name = f"{mod}:{os.fsencode(path.relative_to(start or top).as_posix()).decode(errors='replace')}"
            try:
                real = project.find(folder, name, (path.suffix.lower(),))
                found.setdefault(real, File(name, real))
            except Refusal as refusal:
                findings.add(Problem(project.label(path), 1, 1, str(refusal)), True)
    return list(found.values())


def _walk(start: Path, endings: tuple[str, ...], findings: Findings, project: Project) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        findings.add(Problem(project.label(Path(error.filename)), 1, 1, f"cannot list it: {error.strerror}"), True)

    for above, folders, names in project.files.walk(start, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        yield from (Path(above, name) for name in sorted(names) if name.lower().endswith(endings) and name[0] != ".")
