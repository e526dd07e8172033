"""What a server keeps of players who have left, and what a room's process costs. It reads /proc, so it needs Linux."""

import math
import os
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import Row, project
from memory import resident

import venus

# The allocator takes about that long to reach its high-water mark.
VISITS, WARM_UP = 1000, 1500
ROOMS, PLAYERS, MOVERS, SECONDS = 4, 4, 50, 5
FILES = {
    "venus.yaml": "network: {player: pawn}",
    "prefabs/pawn.yaml": "position: [0, 1.1, 0]\ncomponents: [{type: networked, predict: true}, "
    "{type: kinematic_controller}, {type: script, script: pawn}]",
    "scripts/pawn.lua": """return {
        OnCreate = function(self)
          self.object:Translate(Vector3.new(0, 0, 3 * (Networked.Get(self.object):GetOwner() % 100)))
        end,
        FixedUpdate = function(self)
          KinematicController.Get(self.object):Move(Vector3.new(Input.IsDown("d") and 0.05 or 0, -0.01, 0))
        end,
    }""",
    "scenes/empty.yaml": "objects: []",
    "scenes/arena.yaml": "objects:\n- {position: [0, -0.5, 0], components: [{type: collider, size: [900, 1, 900]}]}\n"
    + "- {components: [{type: networked}, {type: script, script: spin}]}\n" * MOVERS,
}


def write_game(root: Path) -> None:
    for name, text in FILES.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)


def growth(root: Path) -> int:
    """Serves, and throws everyone out five times in a second of the game."""
    with venus.World(root) as server:
        left = Counter()
        server.subscribe("venus:player_left", lambda _: left.update(["players"]))
        (root / "draft").write_text(server.serve("scenes/empty.yaml", port=0))
        (root / "draft").rename(root / "invite")
        for visits in (WARM_UP, WARM_UP + VISITS):
            before = resident()
            while left["players"] < visits:
                for _ in range(12):
                    server.step()
                    time.sleep(0.002)
                server.eval("for _, player in ipairs(Net.GetPlayers()) do Net.Kick(player, 'next') end")
        return resident() - before


def keep_joining(root: Path, is_over: Callable[[], bool]) -> None:
    with ExitStack() as stack:
        clients = [stack.enter_context(venus.World(root)) for _ in range(PLAYERS)]
        while not is_over():
            for client in clients:
                if client.net.status in ("offline", "closed") and (root / "invite").exists():
                    client.join(root / "invite")
                client.step()
            time.sleep(0.002)


def cpu_seconds(pids: list[int]) -> float:
    rows = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids]
    return sum(int(row[11]) + int(row[12]) for row in rows) / os.sysconf("SC_CLK_TCK")


def proportional_kb(pid: int) -> int:
    return int(re.search(r"Pss:\s+(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1])


def play(clients: list[venus.World], seconds: float) -> None:
    end = time.monotonic() + seconds
    while (began := time.monotonic()) < end:
        for client in clients:
            client.step()
        time.sleep(max(began + 1 / 60 - time.monotonic(), 0))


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
    with TemporaryDirectory() as folder, ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        write_game(root := Path(folder))
        grown = pool.submit(growth, root)
        keep_joining(root, grown.done)
    work = f"A server's memory, gained over {VISITS:,} joins and leaves"
    yield Row(work, grown.result() / 1e6, 1, " MB", f"resident, after the first {WARM_UP:,}")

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
