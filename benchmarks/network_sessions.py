"""What a server keeps of players who have left, and what a room's process costs. It reads /proc, so it needs Linux."""

import math
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context
from pathlib import Path

from harness import Row, project
from memory import resident

import venus

VISITS, WARM_UP = 1000, 300
ROOMS, PLAYERS, MOVERS, SECONDS = 4, 4, 50, 5
FILES = {
    "venus.yaml": "network: {player: pawn}",
    "prefabs/pawn.yaml": "position: [0, 1.1, 0]\ncomponents: [{type: networked, predict: true}, "
    "{type: kinematic_controller}, {type: script, script: pawn}]",
    "scripts/pawn.lua": "return {FixedUpdate = function(self) KinematicController.Get(self.object):Move("
    'Vector3.new(Input.IsDown("d") and 0.05 or 0, -0.01, 0)) end}',
    "scenes/empty.yaml": "objects: []",
    "scenes/arena.yaml": "objects:\n- {position: [0, -0.5, 0], components: [{type: collider, size: [900, 1, 900]}]}\n"
    + "- {components: [{type: networked}, {type: script, script: spin}]}\n" * MOVERS,
}


def write_game(root: Path) -> None:
    for name, text in FILES.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)


def growth() -> int:
    """Of a server and its one client together. Every visit is a new connection and a new player."""
    with project() as root:
        write_game(root)
        with venus.World(root) as server, venus.World(root) as client:
            network = venus.SimulatedNetwork(latency=0)
            invite = server.serve("scenes/empty.yaml", network=network)
            for visit in range(WARM_UP + VISITS):
                if visit == WARM_UP:
                    before = resident()
                client.join(invite, network=network)
                while client.net.status == "joining":
                    network.step()
                assert client.net.status == "joined", client.net.reason
                server.eval("Net.Kick(Net.GetPlayers()[1], 'next')")
                network.step(frames=2)
            return resident() - before


def cpu_seconds(pids: list[int]) -> float:
    rows = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids]
    return sum(int(row[11]) + int(row[12]) for row in rows) / os.sysconf("SC_CLK_TCK")


def proportional_kb(pid: int) -> int:
    return int(re.search(r"Pss:\s+(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1])


def play(clients: list[venus.World], seconds: float) -> None:
    began = time.monotonic()
    for frame in range(int(seconds * 60)):
        for client in clients:
            client.step()
        time.sleep(max(began + (frame + 1) / 60 - time.monotonic(), 0))


def cost_of_rooms(root: Path, pids: list[int]) -> tuple[float, float]:
    """Each one's share of a core, and its megabytes. Room N writes its invite to N.txt."""
    with ExitStack() as stack:
        clients = []
        for room in range(len(pids)):
            deadline = time.monotonic() + 60
            while not (root / f"{room}.txt").exists() and time.monotonic() < deadline:
                time.sleep(0.1)
            clients += [stack.enter_context(venus.World(root)) for _ in range(PLAYERS)]
        for index, client in enumerate(clients):
            client.join(root / f"{index // PLAYERS}.txt")
            client.input.key("d")
        play(clients, 3)
        began, spent = time.monotonic(), cpu_seconds(pids)
        play(clients, SECONDS)
        share = (cpu_seconds(pids) - spent) / (time.monotonic() - began)
        assert all(client.net.status == "joined" for client in clients)
        return share / len(pids), sum(map(proportional_kb, pids)) / len(pids) / 1000


def measure() -> Iterator[Row]:
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        grown = pool.submit(growth).result()
    yield Row(f"Memory gained over {VISITS:,} joins and leaves", grown / 1e6, 1, " MB", "resident, with the client's")

    with project() as root, ExitStack() as stack:
        write_game(root)
        pids = []
        for room in range(ROOMS):
            flags = ["--port", "0", "--room", f"{room}.room", "--invite", f"{room}.txt"]
            command = [sys.executable, "-m", "venus", "serve", "scenes/arena.yaml", *flags]
            server = stack.enter_context(subprocess.Popen(command, cwd=root, stderr=subprocess.DEVNULL))
            stack.callback(server.terminate)
            pids.append(server.pid)
        share, megabytes = cost_of_rooms(root, pids)
    room = f"A room with {PLAYERS} walking players and {MOVERS} movers"
    yield Row(room, share * 100, math.inf, "% of a core", f"{megabytes:.0f} MB, with shared pages split among {ROOMS}")
