"""A mod's `mod.yaml`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from venus._base.document import List, Map, Node, Scalar
from venus._base.errors import GAME, Problem, Refusal, SceneError
from venus._base.limits import Limits
from venus._base.project import MANIFEST, YAML_SUFFIXES, Project
from venus._base.reader import Reader
from venus._yaml.entry import Place
from venus._yaml.files import open_document
from venus._yaml.parser import parse
from venus._yaml.versions import A_VERSION, read_range, version_in

if TYPE_CHECKING:
    from packaging.specifiers import SpecifierSet

_KEYS = ("id", "version", "depends")
# For people and launchers to read.
_DESCRIPTIVE = ("name", "title", "description", "author", "authors", "license", "homepage", "url", "tags", "icon")
_ID = re.compile(r"\w[\w.-]{0,63}", re.ASCII)
_AN_ID = "up to 64 of a-z, A-Z, 0-9, _, - and ., as in big_towers"
_LISTED = re.compile(r"([^\s<>=!~]*)(.*)", re.DOTALL)
_LIMITS = Limits(scene_size=1)


class Need(NamedTuple):
    id: str
    versions: "SpecifierSet"
    place: Place


@dataclass(eq=False)
class Manifest:
    folder: Path
    id: str
    place: Place
    version: str | None = None
    needs: list[Need] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    """Any one has the mod skipped."""
    warnings: list[Problem] = field(default_factory=list)

    @property
    def key(self) -> str:
        """Letter case makes no difference between ids."""
        return self.id.lower()


def read_manifest(project: Project, folder: Path) -> Manifest:
    """`folder` is a real path. What could be read is kept, so that even a broken mod can be named."""
    file = project.label(folder / (MANIFEST + YAML_SUFFIXES[0]))
    manifest = Manifest(folder, project.label(Path(folder.name)), (file, 0, 0))
    try:
        if folder == project.root:
            raise Refusal("the project cannot be its own mod")
        document = open_document(project, project.search(folder, MANIFEST, YAML_SUFFIXES), _LIMITS)
        with document.reading():
            _fill(manifest, Reader(document), parse(document, _LIMITS))
        manifest.warnings = document.warnings
    except Refusal as refusal:
        manifest.problems.append(Problem(*manifest.place, str(refusal)))
    except SceneError as error:
        manifest.problems += error.problems
    return manifest


def _fill(manifest: Manifest, reader: Reader, root: Node) -> None:
    if not isinstance(root, Map):
        reader.wrong(root, "a manifest", "a map, as in {id: big_towers, version: 1.0}")
        return
    found = reader.keys_among_others(root, _KEYS + _DESCRIPTIVE, "a manifest", "key")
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
    for written, versions in _dependencies(reader, found["depends"]) if "depends" in found else ():
        if name := _id(reader, written, "a dependency's id"):
            wanted = read_range(reader, versions, f"the version of {name}")
            manifest.needs.append(Need(name, wanted, reader.document.place(written)))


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
