"""The clients of a Lua test that serves. `lua/tools/test_client_api.lua` is how the test sees one."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import Any

from venus._base.errors import Refusal
from venus._base.wording import choose_from, quote
from venus._tools.testing.scratch import Scratch
from venus._vm.wire import to_text
from venus._world.handles import Behavior, GameObject, UIObject
from venus._world.inspector import Inspector
from venus._world.simulated_network import SimulatedNetwork
from venus._world.world import World

Worlds = Callable[[], AbstractContextManager[World]]
_OPTIONS = ("latency", "jitter", "loss", "duplicate", "seed")


class Clients:
    """A client goes by its place in `worlds`, counted from 1."""

    def __init__(self, server: World, make: Worlds, closing: ExitStack) -> None:
        self._server, self._make, self._closing = server, make, closing
        self.network: SimulatedNetwork | None = None
        self.worlds: list[World] = []
        self._invite = ""

    def serve(self, scene: Path, options: Mapping[str, Any]) -> None:
        if self.network:
            raise Refusal("the test is serving already")
        for key, value in options.items():
            if key not in _OPTIONS:
                raise Refusal(f"there is no option {quote(key)}{choose_from(key, _OPTIONS)}")
            if key == "seed" and not isinstance(value, int):
                raise Refusal("seed must be a whole number")
        try:
            network = SimulatedNetwork(**options)
            self._invite = self._server.serve(scene, network=network)
        except (TypeError, ValueError, ImportError) as error:
            raise Refusal(str(error)) from None
        self.network = network

    def add(self) -> World:
        """It has only begun to join."""
        if not self.network:
            raise Refusal("there is no server to join; call t:Serve first")
        world = self._closing.enter_context(self._make())
        Inspector(world).route_outside(Scratch())
        world.join(self._invite, network=self.network)
        self.worlds.append(world)
        return world


class ClientRequests:
    def __init__(self, server: World, worlds: list[World], admit: Callable[[bytes], str]) -> None:
        self._server, self._worlds, self._admit = server, worlds, admit

    def count_clients(self) -> int:
        return len(self._worlds)

    def client_player(self, client: int) -> int | None:
        return self._worlds[int(client) - 1].net.player

    def client_key(self, client: int, name: bytes, down: bool) -> None:
        self._open(client).input.key(self._admit(name), down)

    def client_axis(self, client: int, name: bytes, value: float) -> None:
        self._open(client).input.axis(self._admit(name), value)

    def client_position(self, client: int, path: bytes) -> bytes:
        found = self._open(client).find(to_text(path))
        return Inspector(self._server).encode(found.position if isinstance(found, GameObject) else None)

    def client_state(self, client: int, path: bytes, script: bytes) -> bytes:
        found = self._open(client).find(to_text(path))
        behavior = found.behavior(to_text(script)) if found else None
        state = {key: value for key, value in behavior.state.items() if key != "object"} if behavior else None
        return Inspector(self._server).encode(self._carried(state))

    def _open(self, client: int) -> World:
        world = self._worlds[int(client) - 1]
        if world.net.status == "closed":
            raise Refusal(f"the client is closed: {world.net.reason}")
        return world

    def _carried(self, value: Any) -> Any:
        """A handle means nothing in another world, so an object becomes the server's at the same path."""
        if isinstance(value, dict):
            pairs = (map(self._carried, pair) for pair in value.items())
            return {key: item for key, item in pairs if key is not None and item is not None}
        if isinstance(value, list):
            return list(map(self._carried, value))
        if isinstance(value, GameObject | UIObject):
            return self._server.find(value.path) if value.path else None
        return None if isinstance(value, Behavior) else value
