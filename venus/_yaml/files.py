"""Opens a YAML file as a document."""

from pathlib import Path

from venus._base.document import Document
from venus._base.errors import GAME, Problem, Refusal, SceneError
from venus._base.files import real_path
from venus._base.limits import Limits
from venus._base.project import YAML_SUFFIXES, Project, relative_name


def open_document(project: Project, name: Path, limits: Limits) -> Document:
    """`name` is the host's choice, so it may lie outside the project. A relative one starts at its root."""
    path = project.root / name
    try:
        if not project.files.exists(path):
            inside = path.is_relative_to(project.root)
            top = project.root if inside else real_path(path.parent)
            path = project.search(top, relative_name(project.label(path) if inside else path.name), YAML_SUFFIXES)
        # The label tells whose names the file holds, by whichever way the host came to it.
        if len(project.folders) > 1 and project.mod_of(project.label(real := real_path(path))) != GAME:
            path = real
        return Document(project.label(path), project.files.read(path, limits.scene_size))
    except (Refusal, OSError) as error:
        raise SceneError([Problem(project.label(path), 0, 0, str(error))]) from None
