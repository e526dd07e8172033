"""The parts that a session runs at each end."""

from venus._features.network import Network
from venus._features.network.parts import ClientPart, ServerPart
from venus._features.network.prediction.client import ClientPrediction
from venus._features.network.prediction.server import ServerPrediction
from venus._features.network.requests.inbox import Inbox
from venus._features.network.requests.outbox import Outbox
from venus._features.network.requests.receipts import Receipts
from venus._features.network.requests.room import Room
from venus._features.network.requests.room_file import RoomFile
from venus._features.network.sessions.client import Client
from venus._features.network.sessions.server import Server
from venus._features.network.sharing.client import SharingClient
from venus._features.network.sharing.server import SharingServer


def server_parts(
    network: Network, server: Server, room: RoomFile | None, receipts: dict[int, Receipts]
) -> list[ServerPart]:
    """Before the scene is loaded, or after the room has been restored."""
    sharing = SharingServer(network.sharing, server)
    inbox = Inbox(network, server, sharing, receipts)
    parts: list[ServerPart] = [sharing, ServerPrediction(network, sharing.sees), inbox]
    return [*parts, Room(network, server, inbox, room)] if room else parts


def client_parts(network: Network, client: Client) -> list[ClientPart]:
    sharing = SharingClient(network.sharing, client, network.leave_server)
    return [sharing, ClientPrediction(network, client), Outbox(network, client)]
