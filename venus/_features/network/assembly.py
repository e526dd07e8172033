"""The parts that a session runs at each end."""

from venus._features.network import Network
from venus._features.network.parts import ClientPart, ServerPart
from venus._features.network.sessions.client import Client
from venus._features.network.sessions.server import Server
from venus._features.network.sharing.client import SharingClient
from venus._features.network.sharing.server import SharingServer


def server_parts(network: Network, server: Server) -> list[ServerPart]:
    """Before the scene is loaded, or after the room has been restored."""
    sharing = SharingServer(network.sharing, server.players, server.kick)
    parts: list[ServerPart] = [
        sharing,
    ]
    return parts


def client_parts(network: Network, client: Client) -> list[ClientPart]:
    sharing = SharingClient(network.sharing, client)
    parts: list[ClientPart] = [
        sharing,
    ]
    return parts
