"""The settings that present a project as a game: `title`, `icon` and `main_scene`."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from venus._base.document import Document, Node, Scalar
from venus._base.errors import GAME, Place, Problem, Refusal, SceneError
from venus._base.project import ASSETS, SCENES, YAML_SUFFIXES, Missing, Project, split_name, tidy_name
from venus._base.reader import describe

KEYS = {"title": "the game's name", "icon": "a picture's name or path", "main_scene": "a scene's name or path"}


class Written(NamedTuple):
    text: str
    place: Place


class Presentation(Struct, frozen=True):
    title: str | None = None
    icon: Written | None = None
    main_scene: Written | None = None

    def find_icon(self, project: Project) -> Path | None:
        """Raises SceneError if it names no file."""
        return self.icon and _find(project, "icon", self.icon, ASSETS, ())

    def find_main_scene(self, project: Project) -> Path | None:
        """Raises SceneError if it names no file. A mod's scene is found only once the project has its mods."""
        return self.main_scene and _find(project, "main_scene", self.main_scene, SCENES, YAML_SUFFIXES)

    def scene_to_load(self, project: Project) -> Path | None:
        """As `load_scene` takes it, for a project whose mods are not known yet."""
        if self.main_scene and (split_name(self.main_scene.text)[0] or GAME).lower() != GAME:
            return Path(self.main_scene.text)
        return self.find_main_scene(project)


def read_presentation(document: Document, found: Mapping[str, Node]) -> Presentation:
    """A mistake only warns, since a scene runs without any of them."""
    written = {}
    for key in filter(found.__contains__, KEYS):
        node = found[key]
        if isinstance(node, Scalar) and not node.null and node.text.strip():
            written[key] = Written(node.text.strip(), document.place(node))
        else:
            document.warn(node, f"{key} must be {KEYS[key]}, got {describe(node)}")
    title = written.pop("title", None)
    return Presentation(" ".join(title.text.replace("\0", "").split()) if title else None, **written)


def _find(project: Project, key: str, name: Written, folder: str, suffixes: tuple[str, ...]) -> Path:
    """A name in its usual folder, or else a path from the top of the project."""
    try:
        try:
            return project.find(folder, name.text, suffixes)
        except Missing as missing:
            try:
                return project.find("", name.text, suffixes)
            except Missing:
                if tidy_name(name.text).lower().startswith(f"{folder}/"):
                    raise
                raise missing from None
    except Refusal as refusal:
        raise SceneError([Problem(*name.place, f"{key}: {refusal}")]) from None
