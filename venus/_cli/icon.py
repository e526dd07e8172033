"""The `icon` of `venus.yaml`, for the window and for an exported program."""

from dataclasses import replace
from typing import TYPE_CHECKING

from venus._base.errors import SceneError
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
    from venus._models.icons import load_icon

    try:
        return load_icon(project, presentation)
    except SceneError as error:
        inspector.journal.warnings([replace(each, message=f"warning: {each.message}") for each in error.problems])
        return None
