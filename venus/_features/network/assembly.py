"""The parts that a session runs at each end."""

from venus._features.network import Network
from venus._features.network.parts import ClientPart, ServerPart
from venus._features.network.sessions.client import Client
from venus._features.network.sessions.server import Server


def server_parts(network: Network, server: Server) -> list[ServerPart]:
    """Before the scene is loaded, or after the room has been restored."""
    parts: list[ServerPart] = []
    return parts


def client_parts(network: Network, client: Client) -> list[ClientPart]:
    parts: list[ClientPart] = []
    return parts
