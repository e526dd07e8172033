"""The statements of an .obj or .mtl file. Neither format says what its encoding is, so they stay bytes."""

import io
import json
from collections.abc import Iterator


def statements(data: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    """The line, the keyword and the rest of each."""
    # As in JSON, the first letters are ASCII, so a wide encoding shows with or without a byte order mark.
    if (encoding := json.detect_encoding(data)) != "utf-8":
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
