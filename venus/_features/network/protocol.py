"""What the two ends say to each other: the kinds of message, and their limits."""

from enum import IntEnum, auto

LARGEST_MESSAGE = 16 << 10
"""From a client, with the byte that gives its kind."""
LARGEST_POST = 1100
"""Without that byte. qh3 takes a datagram that fits no packet, and then can send nothing more."""
BACKLOG = 4 << 20
"""What may wait on one connection, either way. So it is also the limit on a message from the server."""
QUIT = "the game has quit"
"""The reason that has a client quit, as if its own script had asked."""
SILENCE = 5.0
"""After this many seconds without a packet, a connection counts as lost."""


class Malformed(Exception):
    """The other end has sent what none of ours would. It ends that connection, with this text in one warning."""


class Kind(IntEnum):
    """The first byte of a message."""

    # Sessions
    HELLO = 1
    WELCOME = auto()
    DIFFERENT = auto()

    # Sharing
    UPDATE = auto()
    POSES = auto()
    EVENT = auto()
    GONE = auto()

    # Prediction
    INPUT = auto()
    HEARD = auto()
    REBOUND = auto()
    OUTCOME = auto()
    FIELD_VALUE = auto()

    # Requests
    ASK = auto()
    ANSWER = auto()
