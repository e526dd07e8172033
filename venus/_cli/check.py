"""`venus check`."""

import json
import os
import shutil
from contextlib import redirect_stdout
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from venus._base.errors import Refusal, SceneError
from venus._base.files import real_path
from venus._base.mounts import zip_around
from venus._base.project import (
    ASSETS,
    LUA,
    MANIFEST,
    MODS,
    PATCHES,
    PREFABS,
    SCENES,
    SCRIPTS,
    SETTINGS,
    TESTS,
    YAML_SUFFIXES,
    Project,
    is_among,
    root_for,
    subfolder,
)
from venus._cli import host, terminal
from venus._cli.command import CLEAN, SCRIPT_FAILED, Command
from venus._features import own_files, read_settings
from venus._tools.check.checker import Checker
from venus._tools.check.findings import Finding, Findings
from venus._tools.check.host_texts import host_texts
from venus._world.inspector import Inspector

_FOLDERS = (SCRIPTS, SCENES, PREFABS, PATCHES, ASSETS, MODS, TESTS)
_SETTINGS_FILES = f"{SETTINGS}.y*ml"


@dataclass
class Check(Command):
    paths: tuple[Path, ...]
    json: bool

    def _run(self) -> int:
        shown = self.findings()
        if self.json:
            print(json.dumps(list(map(asdict, shown)), indent=2))
        else:
            for finding in shown:
                print(finding)
        return SCRIPT_FAILED if shown else CLEAN

    def findings(self) -> list[Finding]:
        paths = [Path(os.path.normpath(self._locate(each))) for each in self.paths]
        for given, path in zip(self.paths, paths, strict=True):
            if not (os.path.lexists(path) or zip_around(path)):
                raise Refusal(f"there is no file or folder {given}")
        first = paths[0] if paths else Path.cwd()
        project = Project(self.root or root_for(first if first.is_dir() else (zip_around(first) or first).parent))
        tops = [project.root, *(real_path(each) for each in self._mod_folders() or ())]
        for given, path in zip(self.paths, paths, strict=True):
            if not any(path.is_relative_to(top) or top.is_relative_to(path) for top in tops) and not _is_scene(path):
                raise Refusal(f"{given} is not in the project {project.root}, nor in a mod given with --mod")

        if not (paths or self.root or self.mod or _is_project(project.root)):
            raise Refusal(f"there is no project in {project.root} or above it; `venus new` makes one")

        findings = Findings()
        # The findings have all that the log would say, and stdout is theirs alone.
        with terminal.log_filter(lambda _: False), redirect_stdout(None):
            checker = self._check(project, findings, paths)
        wanted = {*paths, *(real_path(each) for each in paths)}
        wanted |= {project.path_of(file) for each in wanted for file in checker.loaded_with(project.label(each))}
        if wanted and not checker.settings_known:  # Nothing loads until they are mended.
            wanted.update(project.root.glob(_SETTINGS_FILES))
        return [
            each
            for each in findings.in_order()
            if not wanted or any(map(project.path_of(each.file).is_relative_to, wanted))
        ]

    def _check(self, project: Project, findings: Findings, paths: list[Path]) -> Checker:
        try:
            if project.root.is_dir():
                read_settings(project)
        except SceneError as error:
            for problem in error.problems:
                findings.add(problem, True)
            return self._check_without_settings(project, findings)
        with self._world(project.root) as world:
            for path in paths:
                if Inspector(world).project.files.is_zipped(path) and not Inspector(world).project.files.exists(path):
                    raise Refusal(f"there is no file or folder {project.label(path)}")
            owners = (Inspector(world).project.within_mod(project.label(each))[1] for each in paths)
            scenes = [path for path, file in zip(paths, owners, strict=True) if _is_scene(path, file)]
            scripts = [real_path(each) for each in paths if each.suffix.lower() == LUA and each.is_file()]
            checker = Checker(world, findings, settings_known=True)
            checker.run(scenes, scripts, host_texts(project.root, host.file_of(self.host)))
        return checker

    def _check_without_settings(self, project: Project, findings: Findings) -> Checker:
        """No world opens on invalid settings, so the rest is checked in a copy that has none."""
        with TemporaryDirectory() as copy:
            for name in (*_FOLDERS, *(each.removesuffix("/") for each in own_files() if each.endswith("/"))):
                if folder := subfolder(project.root, name):
                    # Only the names of assets matter.
                    carry = (lambda _, to: Path(to).touch()) if name == ASSETS else shutil.copyfile
                    shutil.copytree(folder, Path(copy, folder.name), symlinks=True, copy_function=carry)
            with replace(self, root=Path(copy), mod=tuple(self._mod_folders() or ()))._world() as world:  # noqa: SLF001
                checker = Checker(world, findings, settings_known=False)
                checker.run((), (), host_texts(project.root, host.file_of(self.host)))
        return checker


def _is_project(root: Path) -> bool:
    return any(subfolder(root, name) for name in _FOLDERS) or any(root.glob(_SETTINGS_FILES))


def _is_scene(path: Path, within_mod: str = "") -> bool:
    """Whether it is a YAML file that has no other place in a project."""
    is_settings = path.stem.lower() in (SETTINGS, MANIFEST)
    in_folder = within_mod.lower().partition("/")[0] in _FOLDERS or is_among(within_mod, own_files())
    return path.suffix.lower() in YAML_SUFFIXES and path.is_file() and not (is_settings or in_folder)
