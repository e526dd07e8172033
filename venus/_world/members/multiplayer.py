"""Serving a game, and joining one."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from venus._world.members.base import Members
from venus._world.net import Net

if TYPE_CHECKING:
    from venus._world.simulated_network import SimulatedNetwork


class MultiplayerMembers(Members):
    _net: Net

    @property
    def net(self) -> Net:
        return self._net

    def serve(
        self,
        scene: str | os.PathLike[str],
        *,
        room: str | os.PathLike[str] | None = None,
        network: SimulatedNetwork | None = None,
        bind: str = "127.0.0.1",
        port: int | None = None,
    ) -> str:
        """Load a scene, or restore `room`, as a server. Gives the invite. The port is the room's, or else 7777."""
        from venus._world import online

        self._require_game("serve")
        server = online.serve(self._engine, Path(scene), None if room is None else Path(room), network, bind, port)
        self._go_online(server, network)
        return server.invite

    def join(
        self, invite: str | os.PathLike[str], *, name: str | None = None, network: SimulatedNetwork | None = None
    ) -> None:
        """Begin to join a server, by its invite or a file that holds it. `step` goes on, and `net` says how far."""
        from venus._world import online

        self._require_game("join")
        self._go_online(online.join(self._engine, invite, name, network), network)

    def _go_online(self, session: Any, network: SimulatedNetwork | None) -> None:
        self._engine.home.changes += 1
        self._net._session = session
        if network:
            network._add(cast(Any, self))
