from venus._audio.system import Audio
from venus._scene.graph import Graph


class AudioRequests:
    def __init__(self, graph: Graph, audio: Audio) -> None: ...
