"""The `network` setting of `venus.yaml`."""

from typing import NamedTuple

from venus._base.document import Node
from venus._base.errors import Place
from venus._base.reader import Reader, describe

_RANGES = {"max_players": (1, 1000), "send_rate": (1, 60), "grace": (0, 86_400)}


class NetworkSettings(NamedTuple):
    player: str | None = None
    """The prefab of which each player owns an instance."""
    max_players: int = 16
    send_rate: float = 20
    grace: float = 30
    """How many seconds a player who has lost its connection is waited for."""
    player_at: Place = ("", 0, 0)
    """The file, line and column that name the prefab."""


def read_network(reader: Reader, node: Node) -> NetworkSettings:
    found, settings = reader.keys(node, ("player", *_RANGES), "network"), NetworkSettings()
    if player := found.pop("player", None):
        place = reader.document.place(player)
        settings = settings._replace(player=reader.text(player, "player", "a prefab's name"), player_at=place)
    for key, written in found.items():
        value, (least, most), is_count = reader.number(written, key), _RANGES[key], key == "max_players"
        if value is None:
            continue
        if least <= value <= most and not (is_count and value % 1):
            settings = settings._replace(**{key: int(value) if is_count else value})  # type: ignore[arg-type]
        else:
            expected = f"{'a whole number ' * is_count}from {least} to {most:,}"
            reader.problem(written, f"{key} must be {expected}, got {describe(written)}")
    return settings
