"""A .gltf or .glb file: its document, and the bytes that the document refers to."""

import base64
import codecs
import struct
from urllib.parse import unquote, unquote_to_bytes

import msgspec

from venus._models.gltf.schema import Document, Header, item
from venus._models.source import Source

_HEADER, _CHUNK = struct.Struct("<4sII"), struct.Struct("<I4s")
_VALUE_SIZE = 100
"""Bytes for one value of JSON, once it is parsed."""


class Container:
    def __init__(self, data: bytes, source: Source) -> None:
        text, self._binary = _parts(data)
        self.document, self.source = _document(text), source
        self._files: dict[str, bytes] = {}

    def view(self, index: int) -> memoryview:
        """The bytes of a buffer view."""
        view = item(self.document.buffer_views, index, "buffer view")
        if (uri := item(self.document.buffers, view.buffer, "buffer").uri) is not None:
            if uri not in self._files:
                self._files[uri] = self.fetch(uri)
            buffer = memoryview(self._files[uri])
        elif view.buffer == 0 and self._binary is not None:
            buffer = self._binary
        else:
            raise ValueError(f"buffer {view.buffer} has no data")
        if view.byte_offset + view.byte_length > len(buffer):
            raise ValueError(f"buffer view {index} runs past the end of its buffer")
        return buffer[view.byte_offset : view.byte_offset + view.byte_length]

    def fetch(self, uri: str) -> bytes:
        if not uri.startswith("data:"):
            return self.source.read(unquote(uri))
        kind, _, text = uri.partition(",")
        data = unquote_to_bytes(text)
        # Some exporters leave the padding off, and more of it does no harm.
        return base64.b64decode(data + b"==") if kind.endswith(";base64") else data


def parsed_size(data: bytes) -> int:
    """About how many bytes it takes to read a file's JSON."""
    text = _parts(data)[0]
    return 2 * len(text) + _VALUE_SIZE * sum(map(text.count, (b",", b"[", b"{")))


def _parts(data: bytes) -> tuple[bytes, memoryview | None]:
    return _chunks(memoryview(data)) if data.startswith(b"glTF") else (data, None)


def _chunks(data: memoryview) -> tuple[bytes, memoryview | None]:
    """The JSON of a binary file, and its buffer."""
    if len(data) < _HEADER.size:
        raise ValueError("it is cut short")
    _, version, length = _HEADER.unpack_from(data)
    if version != 2:
        raise ValueError(f"it is glTF {version}, and only 2.0 is read")
    chunks: list[tuple[bytes, memoryview]] = []
    start = _HEADER.size
    # Any chunk after the second belongs to an extension.
    while len(chunks) < 2 and start + _CHUNK.size <= min(length, len(data)):
        size, kind = _CHUNK.unpack_from(data, start)
        start += _CHUNK.size + size
        if start > len(data):
            raise ValueError("it is cut short")
        chunks.append((kind, data[start - size : start]))
    if not chunks or chunks[0][0] != b"JSON":
        raise ValueError("it does not begin with a JSON chunk")
    return bytes(chunks[0][1]).rstrip(b"\0"), dict(chunks).get(b"BIN\0")


def _document(text: bytes) -> Document:
    if text.startswith(b"version https://git-lfs"):
        raise ValueError("it is only a Git LFS pointer; run `git lfs pull`")
    try:
        tree = msgspec.json.decode(text.removeprefix(codecs.BOM_UTF8).decode(errors="replace"))
        asset = msgspec.convert(tree, Header, strict=False).asset
        if not asset.version.startswith("2") or asset.min_version != "2.0":
            version = asset.version if asset.min_version == "2.0" else asset.min_version
            raise ValueError(f"it is glTF {version}, and only 2.0 is read")
        # The format lets a whole number be written as 1.0, which strict conversion refuses.
        return msgspec.convert(tree, Document, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(f"it is not valid glTF ({error})") from None
