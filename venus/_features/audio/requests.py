"""What trusted Lua may ask of audio."""

from venus._base.errors import Refusal
from venus._features.audio.components import AUDIO_SOURCE, BUS, MASTER, RANGE
from venus._features.audio.player import Player
from venus._scene.graph import Graph
from venus._vm.wire import to_bytes, to_text


class AudioRequests:
    def __init__(self, graph: Graph, player: Player) -> None:
        self._nodes = graph.nodes
        self._player = player

    def play_one_shot(self, clip: bytes, volume: float, bus: bytes | None) -> None:
        self._player.play_one_shot(to_text(clip), volume, _bus(bus))

    def play_at(
        self, clip: bytes, x: float, y: float, z: float, volume: float, bus: bytes | None, reach: float | None
    ) -> None:
        reach = RANGE if reach is None else float(AUDIO_SOURCE.fields["range"].type.clamp(reach))
        self._player.play_one_shot(to_text(clip), volume, _bus(bus), (float(x), float(y), float(z)), reach)

    def set_bus_volume(self, bus: bytes, volume: float, mod: bytes) -> None:
        self._player.set_bus_volume(_bus(bus), volume, to_text(mod))

    def bus_volume(self, bus: bytes) -> float:
        return self._player.buses.volume(_bus(bus))

    def play_source(self, slot: int) -> bytes | None:
        """Gives a warning, not an error, if it cannot play: silence is no reason to cut a callback short."""
        node = self._nodes[slot]
        try:
            self._player.play(node)
        except Refusal as refusal:
            return to_bytes(f"the audio source of {node.path} cannot play: {refusal}")
        return None

    def stop_source(self, slot: int) -> None:
        self._player.stop(self._nodes[slot])


def _bus(name: bytes | None) -> str:
    return MASTER if name is None else BUS.check(to_text(name), "the bus")
