"""What trusted Lua hands over to be shown: prints, errors and the trace."""

import re
import sys
from collections.abc import Collection

from venus._base.errors import ScriptError
from venus._base.journal import Journal
from venus._base.wording import did_you_mean, printable, printable_lines, shorten
from venus._scene.graph import Graph
from venus._vm.wire import Wire, to_bytes, to_text

_LONGEST_MESSAGE = 2000
_PLACE = re.compile(r"(?P<file>.{1,1100}?):(?P<line>\d{1,10}): ")
# As `lua/scripts/generated.lua` names a chunk.
_GENERATED = re.compile(r"(.{1,1100}?):(\d{1,10}): generated code")


class OutputRequests:
    def __init__(self, graph: Graph, journal: Journal, wire: Wire, scripts: Collection[str]) -> None:
        self._graph = graph
        self._journal = journal
        self._wire = wire
        self._scripts = scripts

    def print(self, line: bytes) -> None:
        out = sys.stdout
        if out is not None:
            text = printable_lines(to_text(line)) if out.isatty() else to_text(line)
            encoding = getattr(out, "encoding", None) or "utf-8"
            out.write(text.encode(encoding, "replace").decode(encoding) + "\n")

    def trace(self, frame: int, callback: bytes, slot: int, script: bytes) -> None:
        line = f"frame {frame}: {to_text(callback)} of {self._graph.nodes[slot].path} ({to_text(script)})"
        print(printable(line), file=sys.stderr)

    def suggest(self, word: bytes, known: bytes) -> bytes:
        return to_bytes(did_you_mean(to_text(word), to_text(known).split()))

    def report(
        self, fault: bytes, label: bytes | None, callback: bytes | None, slot: int | None, owner: bytes | None
    ) -> None:
        """`fault` holds a message and frames. `label` is the reason for a rejection, such as "Load error".

        `owner` is the script of the behavior that was running, which a tail call may have left out of the frames.
        """
        found = self._wire.decode(fault)
        frames, message = found["frames"], found["message"]
        for frame in frames:
            if generated := _GENERATED.match(frame["file"]):
                frame["file"], frame["line"] = generated[1], int(generated[2])
        file, line = frames[0]["file"], frames[0].get("line")
        # A message that was raised again has gained a place each time. The innermost is the cause.
        while (place := _PLACE.match(message)) and (script := self._script(place["file"], file)):
            file, line, message = script, int(place["line"]), message[place.end() :]
        if label:
            message = f"{to_text(label)}: {message}"
        traceback = tuple(f"at {each['file']}:{each['line']} in {each['name']}" for each in frames if "name" in each)
        self._journal.error(
            ScriptError(
                script=file,
                line=line,
                callback=to_text(callback) if callback else None,
                object=self._graph.nodes[slot].path if slot in self._graph.nodes and slot else None,
                message=shorten(message, _LONGEST_MESSAGE),
                traceback=traceback,
                column=frames[0].get("column"),
            ),
            callers=[to_text(owner or b""), *(each["file"] for each in reversed(frames))],
        )

    def warn(self, file: bytes, line: int, message: bytes) -> None:
        self._journal.warning(f"{to_text(file)}:{line}", to_text(message))

    def parked(self, script: bytes, slot: int, faults: int, frames: int) -> None:
        self._journal.parked(to_text(script), self._graph.nodes[slot].path, faults, frames)

    def _script(self, shown: str, likely: str) -> str | None:
        """The script that LuaJIT means. It keeps only the end of a long path."""
        if not shown.startswith("..."):
            return shown if shown in self._scripts else None
        tail = shown[3:].lstrip("\ufffd")
        return next((label for label in (likely, *self._scripts) if label.endswith(tail)), None)
