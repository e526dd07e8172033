"""The protocol's messages on a pair of pipes."""

import io
import itertools
import json
import os
import queue
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO, TypeVar

import msgspec

from venus._base.errors import Refusal

_LARGEST, _LONGEST_HEADER = 16 << 20, 1024
_GRACE = 5.0
"""Seconds that the game has to end in once the editor has gone. A host's function may never return."""
_Arguments = TypeVar("_Arguments")


class Request(msgspec.Struct):
    seq: int
    command: str
    arguments: Any = None

    def read(self, kind: type[_Arguments]) -> _Arguments:
        """Some editors write a missing argument as null, or no arguments as an empty list."""
        given = self.arguments or {}
        if isinstance(given, dict):
            given = {name: value for name, value in given.items() if value is not None}
        try:
            return msgspec.convert(given, kind)
        except msgspec.ValidationError as error:
            raise Refusal(f"the arguments of {self.command} are wrong: {error}") from None


class Ended(BaseException):
    """The editor has gone, or asked for the end. Nothing that a script or a host catches."""


class Connection:
    """A thread reads, so that a running game only has to look at a queue."""

    def __init__(self, source: BinaryIO, sink: BinaryIO) -> None:
        self._source, self._sink = source, sink
        self._inbox: queue.SimpleQueue[Request | None] = queue.SimpleQueue()
        self._numbers, self._lock = itertools.count(1), threading.RLock()
        self.is_ending = False
        """Whether the editor has gone or asked to, though that request may not have had its turn."""
        threading.Thread(target=self._read, name="venus-debug", daemon=True).start()

    def take(self, seconds: float | None) -> Request | None:
        """Waits that long for one. Raises Ended once there will be no more."""
        if seconds == 0 and self._inbox.empty():
            return None
        try:
            request = self._inbox.get(timeout=seconds)
        except queue.Empty:
            return None
        if request is None:
            self._inbox.put(None)
            raise Ended
        return request

    def respond(self, request: Request, body: object = None) -> None:
        self._respond(request, success=True, **({} if body is None else {"body": body}))

    def refuse(self, request: Request, why: str, is_shown: bool = False) -> None:
        body = {"error": {"id": 1, "format": "{why}", "variables": {"why": why}, "showUser": True}} if is_shown else {}
        self._respond(request, success=False, message=why, body=body)

    def announce(self, event: str, **body: object) -> None:
        self._send(type="event", event=event, body=body)

    def say(self, text: str) -> None:
        """In the debugger's own name."""
        self.announce("output", category="console", output=text + "\n")

    def _respond(self, request: Request, **fields: object) -> None:
        self._send(type="response", request_seq=request.seq, command=request.command, **fields)

    def _send(self, **message: object) -> None:
        with self._lock, suppress(OSError):  # The reader finds out that the editor has gone.
            body = msgspec.json.encode({"seq": next(self._numbers), **message})
            data = memoryview(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
            while data:
                data = data[self._sink.write(data) :]

    def _read(self) -> None:
        try:
            while (body := self._next_body()) is not None:
                try:
                    request = msgspec.json.decode(body, type=Request)
                except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError) as error:
                    self._reject(body, str(error))
                    continue
                self._inbox.put(request)
                if request.command == "disconnect":
                    break
        except Refusal as refusal:
            self.say(f"the debugger ends: {refusal}")
        except OSError:
            pass
        self.is_ending = True
        self._inbox.put(None)
        time.sleep(_GRACE)
        os._exit(0)

    def _reject(self, body: bytes, why: str) -> None:
        """An editor waits for an answer to whatever has a number."""
        with suppress(ValueError, RecursionError):
            match json.loads(body.decode(errors="replace")):
                case {"seq": int(seq), **rest} if rest.get("type", "request") == "request":
                    command = rest.get("command")
                    name = command if isinstance(command, str) and command.isascii() else ""
                    self.refuse(Request(seq, name), f"the request is malformed: {why}")
                    return
        self.say(f"a message that is no request is ignored: {why}")

    def _next_body(self) -> bytes | None:
        length = None
        while line := self._source.readline(_LONGEST_HEADER):
            name, _, value = line.partition(b":")
            # After a wrong length, the next header begins in the middle of a line.
            if name.lower().endswith(b"content-length"):
                length = int(value) if value.strip().isdigit() else None
                if length is None:
                    self.say("a message whose Content-Length is no number is ignored")
                elif length > _LARGEST:
                    raise Refusal(f"a message is past the limit of {_LARGEST >> 20} MB")
            elif not line.strip() and length is not None:
                body = self._source.read(length)
                return body if len(body) == length else None
        return None


class Output(io.TextIOBase):
    """Stands for stdout or stderr, and sends whole lines."""

    encoding = "utf-8"

    def __init__(self, connection: Connection, category: str, descriptor: int) -> None:
        self._connection, self._category, self._descriptor, self._begun = connection, category, descriptor, ""
        self.is_muted: Callable[[], bool] = lambda: False

    def write(self, text: str) -> int:
        if not self.is_muted():
            self._begun += text
            if "\n" in text:
                self.flush()
        return len(text)

    def flush(self) -> None:
        text, self._begun = self._begun, ""
        if text:
            self._connection.announce("output", category=self._category, output=text.encode(errors="replace").decode())

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    @property
    def buffer(self) -> BinaryIO:
        return open(self._descriptor, "wb", buffering=0, closefd=False)


def take_over_stdio() -> tuple[Connection, list[Output]]:
    """Leaves the pipes to the protocol alone. What a library or a child writes to stdout goes to stderr instead."""
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    connection = Connection(source, sink)
    outputs = [Output(connection, "stdout", 1), Output(connection, "stderr", 2)]
    sys.stdout, sys.stderr = outputs
    return connection, outputs
