"""What trusted Lua may ask of audio."""

from venus._base.errors import Refusal
from venus._features.audio.system import Audio
from venus._scene.graph import Graph
from venus._vm.wire import to_bytes, to_text


class AudioRequests:
    def __init__(self, graph: Graph, audio: Audio) -> None:
        self._nodes = graph.nodes
        self._audio = audio

    def play_one_shot(self, clip: bytes, volume: float) -> None:
        self._audio.play_one_shot(to_text(clip), volume)

    def play_source(self, slot: int) -> bytes | None:
        """Gives a warning, not an error, if it cannot play: silence is no reason to cut a callback short."""
        node = self._nodes[slot]
        try:
            self._audio.play(node)
        except Refusal as refusal:
            return to_bytes(f"the audio source of {node.path} cannot play: {refusal}")
        return None

    def stop_source(self, slot: int) -> None:
        self._audio.stop(self._nodes[slot])
