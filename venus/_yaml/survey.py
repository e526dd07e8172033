"""Tells whether a large file has too many values or objects, before gigabytes go into building its tree."""

import io
import re
import time
from itertools import islice

from yaml import MappingEndEvent, MappingStartEvent, ScalarEvent, SequenceEndEvent, SequenceStartEvent, YAMLError
from yaml.cyaml import CParser

from venus._base.limits import Limits

# A block takes the parser about a millisecond, unless it is nested thousands deep.
_SLOWEST_BLOCK = 0.25
_BOTTOMLESS = b"- " * 10_000
_TOP_LIST = re.compile(rb"^objects: *(?P<item>\r?\n *- )", re.MULTILINE)
_TOP_KEY = re.compile(rb"\n[^-#\s]|\n---")
_MAP_IN_A_LIST = re.compile(rb"""-\s+["']?\w+["']?:|[-\[,]\s*\{""")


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
    # Lists nested on one line are quick to parse but cost it gigabytes, and proper reading stops at their depth.
    if len(data) <= most_values or _BOTTOMLESS in data:
        return False
    try:
        events = CParser(_Impatient(data)).raw_parse() - 4  # Those that frame the stream and the document.
    except (YAMLError, TimeoutError):
        return False
    # A list or map is one value and two events, and takes one of these characters.
    collections = min(events // 2, sum(map(data.count, b"[{:-?")))
    return bool(events - collections > most_values)


def line_of_excess_object(data: bytes, limits: Limits) -> int | None:
    """A line to blame if a scene is over the limit on objects. Aliases are left to the proper reading."""
    if len(data) <= limits.objects or data.count(b"-") + data.count(b"{") <= limits.objects:
        return None
    # A generated scene is mostly one flat list, and YAML lets only its items start a line at that indentation.
    if top := _TOP_LIST.search(data):
        end = _TOP_KEY.search(data, top.end())
        if data.count(top["item"], top.start(), end.start() if end else None) > limits.objects:
            return data.count(b"\n", 0, top.start())
    return _walk_objects(data, limits) if _looks_crowded(data, limits.objects) else None


def _walk_objects(data: bytes, limits: Limits) -> int | None:
    # Levels 1 to `wanted` are the root, a list of objects, an object, its children, and so on.
    count = depth = wanted = 0
    key = None
    try:
        for event in islice(iter(CParser(data).get_event, None), 2 * limits.scene_values):
            kind = type(event)
            if kind is ScalarEvent:
                key = event
                continue
            if kind is MappingStartEvent or kind is SequenceStartEvent:
                if depth == wanted and kind is (SequenceStartEvent if depth % 2 else MappingStartEvent):
                    if depth % 2 == 0:
                        wanted, count = wanted + 1, count + (depth > 0)
                    elif key and key.value.lower() in (("children",) if depth > 1 else ("objects", "ui")):
                        wanted += 1
                depth += 1
                if count > limits.objects:
                    return int(event.start_mark.line)
                if depth > limits.scene_depth:
                    break
            elif kind is MappingEndEvent or kind is SequenceEndEvent:
                depth -= 1
                wanted = min(wanted, depth)
            key = None
    except (YAMLError, UnicodeDecodeError):
        pass
    return None


def _looks_crowded(data: bytes, most_objects: int) -> bool:
    """A guess that spares ordinary scenes a second parse. If it is wrong, that costs only time."""
    components = data.count(b"type:") + data.count(b'type":')
    return sum(1 for _ in _MAP_IN_A_LIST.finditer(data)) - components > most_objects
