"""What shared objects cost: bytes, the server's frame, joining, and a game that is played alone."""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np
from harness import Row, project

import venus

SCENE, FRAMES, ROUNDS = "scenes/main.yaml", 30, 4
FILES = {
    "scripts/mover.lua": """return { FixedUpdate = function(self)
      self.object:Translate(Vector3.right * 0.5 * Time.DeltaTime())
      self.object:Rotate(Quaternion.Euler(1, 2, 0))
    end }""",
    "scripts/hero.lua": """return {
      OnCreate = function(self) self.body, self.gold, self.fall = KinematicController.Get(self.object), 0, 0 end,
      FixedUpdate = function(self)
        self.fall = self.body:IsGrounded() and 0 or self.fall - 9.81 * Time.DeltaTime()
        self.body:Move(Vector3.new(Input.IsDown("d") and 0.5 or 0, self.fall, 0) * Time.DeltaTime())
      end }""",
    "prefabs/hero.yaml": """{position: [0, 1.015, 0], components: [{type: kinematic_controller}, {type: script,
      script: hero}, {type: networked, predict: true, range: 20, sync: [gold], sync_owner: [fall]}]}""",
    "venus.yaml": "network: {player: hero, max_players: 100}",
}
FLOOR = "{position: [0, -0.5, 0], components: [{type: collider, size: [999, 1, 999]}]}"


def write(root: Path, movers: int, resting: int = 0, networked: str = "{type: networked}, ") -> None:
    """They lie 3.4 m apart, so that about a hundred are within 20 m."""
    moves = "{type: script, script: mover}"
    entries = (
        f"{{position: [{i % 32 * 3.4:g}, 3, {i // 32 * 3.4:g}], components: [{networked}{moves * (i < movers)}]}}"
        for i in range(movers + resting)
    )
    for name, text in {**FILES, SCENE: f"objects: [{FLOOR}, {', '.join(entries)}]"}.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)


def place(hero: venus.GameObject, index: int, players: int) -> None:
    side = players**0.5 // 1 + 1
    hero.position = (18 + index % side * 70 / side, 1.015, 18 + index // side * 70 / side)


def party(root: Path, stack: ExitStack, players: int) -> tuple[venus.SimulatedNetwork, venus.World, list[venus.World]]:
    network, server = venus.SimulatedNetwork(latency=0.05), stack.enter_context(venus.World(root))
    invite, clients = server.serve(SCENE, network=network), []
    server.subscribe("venus:player_joined", lambda player, hero: place(hero, player - 1, players))
    for _ in range(players):
        clients.append(stack.enter_context(venus.World(root)))
        clients[-1].join(invite, network=network)
    while any(client.net.status == "joining" for client in clients):
        network.step()
    return network, server, clients


def download(root: Path, work: str, goal: float, walks: bool = False) -> Row:
    with ExitStack() as stack:
        network, _, (client,) = party(root, stack, 1)
        client.input.key("d", down=walks)
        network.step(frames=60)
        before = client.net.bytes_received
        network.step(frames=120)
        return Row(work, (client.net.bytes_received - before) / 2000, goal, " kB/s", "UDP payloads")


def joining(root: Path) -> Row:
    with ExitStack() as stack:
        _, _, (client,) = party(root, stack, 1)
        return Row("Joining 1,000 objects, 100 ms round trip", client.frame / 60, 1.5, " s", "On the network's clock")


def frame_of(world: venus.World) -> float:
    best = float("inf")
    for _ in range(ROUNDS):
        began = time.thread_time()
        world.step(frames=FRAMES)
        best = min(best, time.thread_time() - began)
    return best / FRAMES


def served(root: Path, players: int) -> tuple[float, float]:
    """Processor time for a frame of the server, and of the same game alone. Both follow the clients' frames."""
    with ExitStack() as stack:
        network, server, clients = party(root, stack, players)
        alone = stack.enter_context(venus.World(root))
        alone.load_scene(SCENE)
        for index in range(players):
            place(alone.eval("Prefab.Instantiate('hero')") if index else alone.find("/Player1"), index, players)
        for world in (alone, *clients):
            world.input.key("d")
        spent = {server: [], alone: []}

        def timed(world: venus.World, *arguments: float, **options: float) -> None:
            began = time.thread_time()
            venus.World.step(world, *arguments, **options)
            spent[world].append(time.thread_time() - began)

        server.step = partial(timed, server)
        for _ in range(FRAMES * (ROUNDS + 1)):
            network.step()
            timed(alone)
        assert (len(server.net.players), server.errors) == (players, [])
        online, offline = (np.reshape(each, (-1, FRAMES))[1:].mean(axis=1).min() for each in spent.values())
        return online, offline


def offline_cost(root: Path) -> Row:
    with venus.World(root) as plain, venus.World(root) as shared:
        for world, networked in ((plain, ""), (shared, "{type: networked}, ")):
            write(root, 1000, networked=networked)
            world.load_scene(SCENE)
            world.step(frames=FRAMES)
        rounds = [(frame_of(plain), frame_of(shared)) for _ in range(10)]
    before, after = map(min, zip(*rounds, strict=True))
    return Row("1,000 networked movers offline, against local ones", after / before, 1.02, "x", f"{after * 1e3:.2f} ms")


def measure() -> Iterator[Row]:
    with project() as root:
        write(root, 100)
        yield download(root, "Download, walking and seeing 100 objects move and turn", 30, walks=True)
        write(root, 0, 1000, "{type: networked}, {type: mesh}, {type: collider}")
        yield download(root, "Download, seeing 1,000 at rest", 4)
        yield joining(root)
        yield offline_cost(root)
        write(root, 1000, networked="{type: networked, range: 20}, ")
        online, offline = served(root, 32)
        detail = f"{online * 1e3:.2f} ms against {offline * 1e3:.2f} ms"
        yield Row("Server frame: 32 players, 1,000 movers, 100 seen by each", online / offline, 2.5, "x", detail)
        yield Row("The same with 100 players", served(root, 100)[0] * 1e3, 16.67, " ms", "One core")
