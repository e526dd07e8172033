"""The names in an .obj or .mtl file. Only materials have any that matter.

A name or two is too little to be sure of a code page. So a name has several readings, of which the right one is that
which names something.
"""

from contextlib import suppress
from urllib.parse import unquote

import chardet

from venus._models.source import Source

_LONGEST_NAME = 1024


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
