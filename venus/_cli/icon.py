"""The `icon` of `venus.yaml`, for the window and for an exported program."""

from typing import TYPE_CHECKING

from venus._base.errors import Problem, Refusal, SceneError
from venus._world.inspector import Inspector
from venus._world.world import World

if TYPE_CHECKING:
    from PIL.Image import Image


def icon_of(world: World) -> "Image | None":
    """One that cannot be used is only a warning."""
    inspector = Inspector(world)
    project, presentation = inspector.project, inspector.settings.presentation
    if not presentation.icon:
        return None
    from venus._models.icons import LARGEST_MB, read_icon

    try:
        path = presentation.find_icon(project)
        return read_icon(project.files.read(path, LARGEST_MB)) if path else None
    except SceneError as error:
        cause = error.problems[0].message
    except Refusal as refusal:
        cause = f"icon: {refusal}"
    inspector.journal.warnings([Problem(*presentation.icon.place, f"warning: {cause}")])
    return None
