"""Tells quickly whether a large file has too many values, before gigabytes go into building its tree."""

import io
import time

from _ruamel_yaml import CParser
from ruamel.yaml.error import YAMLError

# A block takes the parser about a millisecond, unless it is nested thousands deep.
_SLOWEST_BLOCK = 0.25


class _Impatient(io.BytesIO):
    """The parser's time grows with the square of the depth, so a slow block ends the survey."""

    _read_at = float("inf")

    def read(self, size: int | None = -1) -> bytes:
        if time.thread_time() - self._read_at > _SLOWEST_BLOCK:
            raise TimeoutError
        self._read_at = time.thread_time()
        return super().read(size)


def surely_exceeds(data: bytes, most_values: int) -> bool:
    """False also if the file is malformed; reading it properly then says where."""
    if len(data) <= most_values:
        return False
    try:
        events = CParser(_Impatient(data)).raw_parse() - 4  # Those that frame the stream and the document.
    except (YAMLError, TimeoutError):
        return False
    # A list or map is one value and two events, and takes one of these characters.
    collections = min(events // 2, sum(map(data.count, b"[{:-?")))
    return bool(events - collections > most_values)
