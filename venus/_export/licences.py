"""The file of third-party licences, from what each library has installed."""

import platform
import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

import msgspec

from venus._export.names import INTERNAL

_NOTICE = re.compile(r"licen[cs]e|copying|notice|^ofl|^authors", re.IGNORECASE)
_IDENTIFIER = re.compile(r"[A-Za-z]+-\d\.\d")
_CODE = (".py", ".pyc", ".pyi", ".so", ".pyd", ".dll", ".dylib")
_RULE = "=" * 100
_OPENING = f"""\
This game is built with the software below, each part of which is under its own licence.

None of it has been changed. The source code of each part is at the address given with it, under the version given.
A part that names a licence and brings no text shares the text of another part.

These are under the LGPL. Each is a separate file in {INTERNAL}, which you may replace with a build of your own:
libsndfile (https://github.com/libsndfile/libsndfile), GEOS (https://libgeos.org), and where it is present
libquadmath (https://gcc.gnu.org).

raylib's Python binding (EPL-2.0) holds raylib and GLFW, which are under the zlib licence.
PyInstaller's launcher is under the GPL with an exception, by which this game is not.
"""


class _Terms(msgspec.Struct):
    expression: str = ""
    license: dict[str, object] = {}

    def __str__(self) -> str:
        return str(self.expression or self.license.get("id") or self.license.get("name", ""))


class _Component(msgspec.Struct):
    name: str
    version: str = ""
    author: str = ""
    scope: str = "required"
    licenses: list[_Terms] = []

    def __str__(self) -> str:
        credit = f", by {self.author}" if self.author else ""
        return f"{self.name} {self.version}: {' AND '.join(map(str, self.licenses))}{credit}\n"


class _Bill(msgspec.Struct):
    """A CycloneDX bill of materials, as a wheel may have in its `sboms` folder (PEP 770)."""

    components: list[_Component] = []


def licence_of(library: metadata.Distribution) -> str:
    """As its metadata names it, or else as the first line of its text does."""
    fields = library.metadata
    classified = [each.rpartition(" :: ")[2] for each in fields.get_all("Classifier", []) if each.startswith("License")]
    free = fields.get_all("License", [])
    # A classifier may leave out the version, which an identifier such as Apache-2.0 has.
    exact = (*fields.get_all("License-Expression", []), *filter(_IDENTIFIER.fullmatch, free))
    named = (*exact, " OR ".join(classified), *free)
    texts = (*named, *(text for _, text in _texts(library)))
    return next((each.strip().splitlines()[0] for each in texts if each.strip()), "unknown")


def notices(libraries: Iterable[metadata.Distribution], system_libraries: Iterable[Path]) -> str:
    parts = [_OPENING, _part(f"Python {platform.python_version()}: PSF-2.0", ["https://www.python.org"], _pythons())]
    for each in libraries:
        addresses = [*each.metadata.get_all("Home-page", []), *each.metadata.get_all("Project-URL", [])]
        texts = *_texts(each), *_held_by(each)
        parts.append(_part(f"{each.name} {each.version}: {licence_of(each)}", addresses, texts))
    for file in system_libraries:
        parts.append(_part(f"{file.name}: a library that Python uses", [], _copyright_of(file)))
    return "\n".join(parts)


def _part(heading: str, addresses: list[str], texts: Iterable[tuple[str, str]]) -> str:
    return "\n".join([_RULE, heading, *addresses, _RULE, *(f"\n--- {name} ---\n\n{text}" for name, text in texts)])


def _texts(library: metadata.Distribution) -> Iterator[tuple[str, str]]:
    for file in library.files or ():
        is_declared = file.parts[0].endswith(".dist-info") and "licenses" in file.parts
        path = Path(str(file.locate()))
        if (is_declared or _NOTICE.search(file.name)) and file.suffix not in _CODE and path.is_file():
            yield file.name, _read(path)


def _held_by(library: metadata.Distribution) -> Iterator[tuple[str, str]]:
    """What is compiled into it, such as Rust's crates, which install no notices of their own."""
    for file in library.files or ():
        if file.match("*.dist-info/sboms/*.json"):
            try:
                listed = msgspec.json.decode(file.read_binary(), type=_Bill).components
            except (msgspec.DecodeError, OSError):  # A bill may be in any format.
                continue
            if held := [each for each in listed if each.scope == "required" and each.licenses]:
                yield f"Within {library.name}", "".join(map(str, held))


def _pythons() -> Iterator[tuple[str, str]]:
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        yield from ((each.name, _read(each)) for each in sorted(Path(folder).glob("LICENSE*.txt")))


def _copyright_of(file: Path) -> Iterator[tuple[str, str]]:
    """Where Linux distributions keep it, in a folder that is named after the library's package."""
    stem = file.name.partition(".")[0]
    package = {"libcrypto": "libssl", "libz": "zlib"}.get(stem, stem)
    for pattern in (f"doc/{package}[0-9-]*/copyright", f"licenses/{package}*/*"):
        if found := min(filter(Path.is_file, Path("/usr/share").glob(pattern)), default=None):
            yield found.name, _read(found)


def _read(path: Path) -> str:
    return path.read_text("utf-8", errors="replace")
