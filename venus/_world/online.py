"""Takes a world online, as a server or as a client. Only they import this, and with it QUIC."""

import operator
import os
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from venus._base.distribution import VERSION, missing_extra
from venus._base.errors import GAME, Refusal, SaveError
from venus._base.files import is_litter, name_text, real_path
from venus._base.project import MANIFEST, SETTINGS
from venus._features.network import Network
from venus._features.network.sharing.system import Role
from venus._world.engine import Engine
from venus._world.simulated_network import SimulatedNetwork
from venus._world.sources import digests, sources_under

try:
    import cryptography  # noqa: F401
    import filelock  # noqa: F401
    import qh3  # noqa: F401
except ImportError as error:
    raise ImportError(missing_extra("multiplayer", "net", error)) from None

from venus._features.network.assembly import client_parts, server_parts
from venus._features.network.requests.room import Room, resume
from venus._features.network.requests.room_file import RoomFile
from venus._features.network.sessions.client import Client
from venus._features.network.sessions.invite import read_invite
from venus._features.network.sessions.keyring import Keyring
from venus._features.network.sessions.records import Edition
from venus._features.network.sessions.server import Server, new_state
from venus._features.network.transport.medium import Medium
from venus._features.network.transport.udp import Sockets

_PORT, _DIGEST = 7777, 12


def serve(
    engine: Engine, scene: Path, room: Path | None, simulated: SimulatedNetwork | None, bind: str, port: int | None
) -> Server:
    """If it raises, the world is still offline."""
    network, carrier = engine.game.feature(Network), _carrier(engine, simulated)
    if port is not None and not 0 <= operator.index(port) < 1 << 16:
        raise ValueError(f"port must be from 0 to 65535, got {port!r}")
    with ExitStack() as undo:
        file = saved = None
        if room:
            with _refusing(room):
                file = RoomFile(room)
                undo.callback(file.close)
                saved = file.read(engine.largest_save, engine.options.project)
        network.sharing.character_builder.prefab()  # Or nobody would hear of a mistake in it until a player came.
        if not saved:
            engine.game.loader.check(scene)  # Becoming a server ends the game that is under way.
        state = saved.server if saved else new_state()
        link = carrier.listen(bind, port or state.port or (_PORT if port is None and not simulated else 0))
        undo.callback(link.close)
        undo.callback(_stand_down, engine, network.role)
        network.role = "server"
        if room and saved:
            with _refusing(room):
                engine.load(saved.save, exact=False)
                network = engine.game.feature(Network)
                resume(network.sharing, room)
        server = network.session = Server(network.context, network.config, link, partial(_survey, engine), state)
        undo.callback(server.abandon)
        server.begin(server_parts(network, server, file, saved.receipts if saved else {}), network.work)
        if not saved:
            engine.game.loader.load(scene)
        server.scene = _label_of_scene(engine)
        server.read_edition()
        if room:  # The invite, and the ids that are skipped, must outlast a crash.
            with _refusing(room):
                server.part(Room).write()
        undo.pop_all()
    return server


def _stand_down(engine: Engine, role: Role) -> None:
    network = engine.game.feature(Network)
    network.role, network.session, network.asks.keeps_room = role, None, False
    network.sharing.become(role)


@contextmanager
def _refusing(room: Path) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise SaveError(f"{room}: cannot open the room: {refusal}") from None


def join(engine: Engine, given: str | os.PathLike[str], name: str | None, simulated: SimulatedNetwork | None) -> Client:
    network, carrier = engine.game.feature(Network), _carrier(engine, simulated)
    if not isinstance(name, str | None):
        raise TypeError(f"name must be a str, got {name!r}")
    invite = read_invite(given)
    keyring = Keyring(engine.options.save_dir, name, invite.fingerprint)
    dialled = carrier.dial(invite.host, invite.port)
    client = Client(network.context, network.config, dialled, partial(_survey, engine), invite, keyring)
    network.role, network.session = "client", client
    client.begin(client_parts(network, client), network.work)
    return client


def _carrier(engine: Engine, simulated: SimulatedNetwork | None) -> Medium | Sockets:
    if not isinstance(simulated, SimulatedNetwork | None):
        raise TypeError(f"network must be a venus.SimulatedNetwork, got {simulated!r}")
    if (session := engine.game.feature(Network).session) and session.status != "closed":
        raise RuntimeError(f"the world is already {session.status}")
    return simulated._medium if simulated else Sockets()


def _label_of_scene(engine: Engine) -> str | None:
    project, path = engine.options.project, engine.game.context.stage.path
    if not path or project.mod_of(label := project.label(path)) != GAME:
        return None
    if Path(label).is_absolute() or label.startswith("../"):
        raise Refusal(f"{label}: a scene must be inside the project for players to load it")
    return label


def _survey(engine: Engine, scene: str | None) -> Edition:
    """A mod's files go by its id, so that it may be a folder at one end and a zip at the other."""
    project, mods = engine.options.project, [mod for mod in engine.mods if mod.loaded]
    files = {}
    for prefix, top, manifest in [("", project.root, SETTINGS), *((f"{m.id}:", m.path, MANIFEST) for m in mods)]:
        for path in sources_under(project.files, top, manifest):
            if not any(map(is_litter, (below := path.relative_to(top)).parts)):
                files[prefix + unicodedata.normalize("NFC", name_text(below.as_posix()))] = path
    if scene and _is_inside(project.root, scene):
        files.setdefault(unicodedata.normalize("NFC", scene), project.root / scene)
    found = digests(engine.options, files, _DIGEST)
    return Edition(VERSION, [f"{mod.id} {mod.version}" for mod in mods], found)


def _is_inside(root: Path, name: str) -> bool:
    """On a client, the server has chosen the name. On Windows, even a look at another machine's path connects to it."""
    is_plain = name.isprintable() and not Path(name).anchor and ".." not in Path(name).parts
    return is_plain and real_path(root / name).is_relative_to(real_path(root))
