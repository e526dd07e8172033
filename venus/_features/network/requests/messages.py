"""A request and its answer, as they travel. Both go on the reliable stream."""

import struct
from typing import NamedTuple

from venus._features.network.protocol import Malformed

WINDOW = 32
"""The most requests that a client has on their way. So many receipts are enough for any that it may repeat."""
_REQUEST, _NUMBER = struct.Struct("<IQB"), struct.Struct("<I")


class Request(NamedTuple):
    number: int
    """From 1, in each visit."""
    target: int
    name: bytes
    arguments: bytes

    def pack(self) -> bytes:
        return _REQUEST.pack(self.number, self.target, len(self.name)) + self.name + self.arguments

    @classmethod
    def unpack(cls, body: bytes) -> "Request":
        if len(body) < _REQUEST.size or len(body) < (end := _REQUEST.size + body[_REQUEST.size - 1]):
            raise Malformed("a request is cut short")
        number, target, _ = _REQUEST.unpack_from(body)
        return cls(number, target, body[_REQUEST.size : end], body[end:])


class Answer(NamedTuple):
    number: int
    outcome: bytes

    def pack(self) -> bytes:
        return _NUMBER.pack(self.number) + self.outcome

    @classmethod
    def unpack(cls, body: bytes) -> "Answer":
        if len(body) <= _NUMBER.size:
            raise Malformed("an answer is cut short")
        return cls(_NUMBER.unpack_from(body)[0], body[_NUMBER.size :])
