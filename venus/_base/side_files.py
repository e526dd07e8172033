"""Which files a model refers to, closely enough to bring them along with it."""

import json
import re
from contextlib import suppress
from urllib.parse import unquote

from venus._base.files import fold, name_text

REFERRING = (".gltf", ".glb", ".obj", ".mtl")
"""The suffixes of files that may name others."""
LARGEST_MODEL = 256
"""In megabytes."""
_URI = re.compile(rb'"uri"\s*:\s*("(?!data:)[^"]{1,4096}")')
_LIBRARY = re.compile(rb"mtllib[^\r\n]{1,4096}")
_MAP = re.compile(rb"(?:map_|bump|norm|disp|decal|refl)[^\r\n]{1,4096}", re.IGNORECASE)
_WORD = re.compile(r"[^\s/\\\"']+")


def last_word(name: str) -> str:
    """What `mentions` knows a file by. OBJ does not say where a name with spaces begins."""
    return "".join(_WORD.findall(fold(name_text(name)))[-1:])


def mentions(suffix: str, data: bytes) -> set[str]:
    """It may have words that are no file's."""
    texts = []
    if pattern := {".obj": _LIBRARY, ".mtl": _MAP}.get(suffix.lower()):
        texts = [each.decode(errors="replace") for each in set(pattern.findall(data))]
    for uri in () if pattern else set(_URI.findall(data)):
        with suppress(ValueError):
            texts += [text := json.loads(uri), unquote(text)]
    return {word for text in texts for word in _WORD.findall(fold(text))}
