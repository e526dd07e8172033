"""The statements of an .obj or .mtl file, and the names in them.

Neither format says what its encoding is, and a name or two is too little to be sure of a code page. So statements stay
bytes, and a name has several readings, of which the right one is that which names something.
"""

import io
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

import chardet

from venus._models.source import Source

_SAMPLE = 4096
_LONGEST_NAME = 1024


def statements(data: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    """The line, the keyword and the rest of each."""
    encoding = (chardet.detect(data[:_SAMPLE])["encoding"] or "").lower()
    if encoding.startswith(("utf-16", "utf-32", "utf-8-sig")):
        data = data.decode(encoding, "replace").encode()
    begun: list[bytes] = []
    # The blank line ends a last statement that asks to go on.
    for number, line in enumerate(io.BytesIO(data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") + b"\n\n"), 1):
        line = line.strip()
        # In Asian code pages, the same byte may be the second half of a letter.
        if line.endswith(b"\\") and line[-2:].isascii() and not line.startswith(b"#"):
            begun.append(line[:-1])
            continue
        if begun:
            line, begun = b" ".join([*begun, line]).strip(), []
        if line and not line.startswith(b"#"):
            keyword, *rest = line.split(None, 1)
            yield number, keyword, rest[0] if rest else b""


def readings(name: bytes) -> list[str]:
    """The likeliest first."""
    name, found = name[:_LONGEST_NAME], []
    # A short name in a code page may happen to be valid UTF-8, at which chardet would look no further.
    guesses = [] if name.isascii() else chardet.detect_all(name, ignore_threshold=True, exclude_encodings=["utf-8"])
    for encoding in ("utf-8", *(guess["encoding"] for guess in guesses)):
        with suppress(UnicodeError, LookupError):
            found.append(name.decode(encoding or "utf-8"))
    return list(dict.fromkeys(found)) or [name.decode(errors="replace")]


def read_named(source: Source, name: bytes, folder: str = "") -> tuple[str, bytes]:
    """The path and the contents of a file, which is looked for in `folder` and then beside the model."""
    names = [each.replace("\\", "/") for each in readings(name.split(b" #")[0].strip().strip(b'"'))]
    names += [readings(name)[0], unquote(names[0])]
    errors = []
    for path in dict.fromkeys(start + each for start in (folder, "") for each in names):
        try:
            return path, source.read(path)
        except (ValueError, OSError) as error:
            errors.append(error)
    raise ValueError(str(errors[0]))
