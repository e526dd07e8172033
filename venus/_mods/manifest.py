"""A mod's `mod.yaml`."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct, field

from venus._base.document import Document, List, Map, Node, Scalar
from venus._base.errors import GAME, Place, Problem, Refusal, SceneError
from venus._base.files import is_litter, name_text, real_path
from venus._base.limits import Limits
from venus._base.mounts import is_zip
from venus._base.project import MANIFEST, YAML_SUFFIXES, Missing, Project, has_yaml
from venus._base.reader import Reader
from venus._yaml.files import open_document
from venus._yaml.parser import parse
from venus._yaml.versions import A_VERSION, read_range, version_in

if TYPE_CHECKING:
    from packaging.specifiers import SpecifierSet

_KEYS = ("id", "version", "depends", "optional")
# For people and launchers to read.
_DESCRIPTIVE = ("name", "title", "description", "author", "authors", "license", "homepage", "url", "tags", "icon")
_ID = re.compile(r"\w[\w.-]{0,63}", re.ASCII)
_AN_ID = "up to 64 of a-z, A-Z, 0-9, _, - and ., as in big_towers"
_LISTED = re.compile(r"([^\s<>=!~]*)(.*)", re.DOTALL)
_LIMITS = Limits(scene_size=1)
_MOST_SEARCHED = 50


class Need(Struct, eq=False):
    id: str
    versions: "SpecifierSet"
    place: Place
    optional: bool

    @property
    def key(self) -> str:
        return self.id.lower()

    def __str__(self) -> str:
        return f"{self.id} {self.versions}".strip()


class Manifest(Struct, eq=False):
    folder: Path
    id: str
    place: Place
    version: str | None = None
    needs: list[Need] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    """Any one has the mod skipped."""
    warnings: list[Problem] = field(default_factory=list)
    others: dict[str, tuple[Document, Node]] = field(default_factory=dict)
    """The keys that features have declared. They are read once the order of the mods is known."""

    @property
    def key(self) -> str:
        """Letter case makes no difference between ids."""
        return self.id.lower()


def read_manifest(project: Project, folder: Path, limits: Limits, others: Collection[str] = ()) -> Manifest:
    """`folder` is a real path, and may be a zip. What could be read is kept, so that even a broken mod can be named."""
    zipped = os.path.isfile(folder)
    file = project.label(folder if zipped else folder / (MANIFEST + YAML_SUFFIXES[0]))
    manifest = Manifest(folder, name_text(folder.stem if zipped else folder.name), (file, 0, 0))
    try:
        if folder == project.root:
            raise Refusal("the project cannot be its own mod")
        if zipped:
            project.files.mount(folder, limits)
        document = open_document(project, _find(project, folder), _LIMITS)
        with document.reading():
            _fill(manifest, Reader(document), parse(document, _LIMITS), others)
        manifest.warnings = document.warnings
    except Refusal as refusal:
        manifest.problems.append(Problem(*manifest.place, str(refusal)))
    except SceneError as error:
        manifest.problems += error.problems
    return manifest


def _find(project: Project, folder: Path) -> Path:
    try:
        return project.search(folder, MANIFEST, YAML_SUFFIXES)
    except Missing:
        if not (inner := _mod_below(folder)):
            raise
    is_installed = project.mods_folder and folder.parent == real_path(project.mods_folder)
    cure = f"move that up into {project.label(folder.parent)}/" if is_installed else "give that path instead"
    raise Refusal(f"it is a folder too deep, in {project.label(inner)}; {cure}")


def _mod_below(folder: Path) -> Path | None:
    """Unpacking a zip often makes one folder more than was meant, and sometimes two."""
    level = [folder]
    for _ in range(2):
        above, level = level[:_MOST_SEARCHED], []
        for each in above:
            with suppress(OSError):
                level += sorted(inner for inner in each.iterdir() if not is_litter(inner.name))
        if found := next((each for each in level if has_yaml(each, MANIFEST)), None):
            return found
    with suppress(OSError):
        return min((each for each in folder.iterdir() if is_zip(each) and not is_litter(each.name)), default=None)
    return None


def _fill(manifest: Manifest, reader: Reader, root: Node, others: Collection[str]) -> None:
    if not isinstance(root, Map):
        reader.wrong(root, "a manifest", "a map, as in {id: big_towers, version: 1.0}")
        return
    found = reader.keys_among_others(root, (*_KEYS, *others, *_DESCRIPTIVE), "a manifest", "key")
    manifest.others = {key: (reader.document, found[key]) for key in others if key in found}
    for key in ("id", "version"):
        if key not in found:
            reader.problem(root, f'a manifest needs "{key}"')
    if (node := found.get("id")) and (name := _id(reader, node, "id")):
        if name.lower() == GAME:
            reader.problem(node, f'the id "{GAME}" is the project\'s; choose another')
        manifest.id, manifest.place = name, reader.document.place(node)
    if node := found.get("version"):
        manifest.version = version_in(node)
        if manifest.version is None:
            reader.wrong(node, "version", A_VERSION)
    for key in filter(found.__contains__, ("depends", "optional")):
        for written, versions in _dependencies(reader, found[key]):
            if name := _id(reader, written, "a dependency's id"):
                wanted = read_range(reader, versions, f"the version of {name}")
                manifest.needs.append(Need(name, wanted, reader.document.place(written), key == "optional"))


def _id(reader: Reader, node: Node, subject: str) -> str | None:
    if isinstance(node, Scalar) and _ID.fullmatch(node.text):
        return node.text
    reader.wrong(node, subject, _AN_ID)
    return None


def _dependencies(reader: Reader, node: Node) -> Iterator[tuple[Scalar, Node]]:
    """Each id with its range, from a map, or from a list of such maps and of texts like `base >=1.2`."""
    for item in node.items if isinstance(node, List) else [node]:
        if isinstance(item, Map):
            yield from item.pairs
        elif isinstance(item, Scalar) and (parts := _LISTED.fullmatch(item.text)):
            yield Scalar(parts[1], False, item.line, item.column), Scalar(parts[2], False, item.line, item.column)
        else:
            reader.wrong(item, "a dependency", 'an id, or a map such as {base: ">=1.2"}')
