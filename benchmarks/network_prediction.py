"""A predicted character on a bad link, over real QUIC packets."""

import math
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median_low

from harness import Row, project

import venus

FILES = {
    "venus.yaml": "network: {player: hero}\nactions: {move_x: {negative: a, positive: [d, left_stick_x]}}",
    "prefabs/hero.yaml": """
position: [0, 1.015, 0]
components:
  - {type: networked, predict: true, sync_owner: [fall]}
  - {type: kinematic_controller}
  - {type: script, script: hero}
""",
    "scripts/hero.lua": """
local M = {}
function M.OnCreate(self) self.body, self.fall, self.reruns = KinematicController.Get(self.object), 0, 0 end
function M.FixedUpdate(self)
  local dt = Time.DeltaTime()
  if Net.IsReplaying() then self.reruns = self.reruns + 1 end
  if self.body:IsGrounded() then self.fall = Input.WasPressed("space") and 5 or 0
  else self.fall = self.fall - 9.81 * dt end
  self.object:Rotate(Quaternion.Euler(0, Input.PointerDelta().x * 0.1, 0))
  self.body:Move(Vector3.new(3 * Input.Axis("move_x"), self.fall, 0) * dt)
end
return M
""",
    "scenes/main.yaml": "objects:\n  - {position: [0, -0.5, 0], components: [{type: collider, size: [900, 1, 900]}]}\n"
    + "".join(
        f"  - {{position: [{i % 40 * 2}, 0.5, {9 + i // 40 * 2}], components: [{{type: collider}}]}}\n"
        for i in range(1000)
    ),
}
SECONDS = 120


@contextmanager
def playing(**link: float) -> Iterator[tuple[venus.SimulatedNetwork, venus.World, venus.World]]:
    with project() as root:
        for name, text in FILES.items():
            (root / name).parent.mkdir(exist_ok=True)
            (root / name).write_text(text)
        network = venus.SimulatedNetwork(**link)
        with venus.World(root) as server, venus.World(root) as client:
            client.join(server.serve("scenes/main.yaml", network=network), network=network)
            while client.net.status == "joining":
                network.step()
            network.step(frames=120)
            yield network, server, client


def own_character(with_axes: bool) -> Iterator[Row]:
    chance = random.Random(1)
    with playing(latency=0.075, loss=0.05) as (network, _, client):
        corrections, sent = client.net.corrections, client.net.bytes_sent
        for frame in range(SECONDS * 60):
            if chance.random() < 0.1:
                client.input.key(chance.choice(("a", "d", "space")), down=chance.random() < 0.5)
            if with_axes:
                client.input.pointer("mouse", delta=(chance.uniform(-30, 30), chance.uniform(-9, 9)))
                for phase, axis in enumerate(("left_stick_x", "left_stick_y", "right_stick_x", "right_stick_y")):
                    client.input.axis(axis, math.sin(frame / 20 + phase))
            network.step()
        what = "keys, mouse and two sticks" if with_axes else "keys"
        count, rate = client.net.corrections - corrections, (client.net.bytes_sent - sent) / SECONDS / 1000
        yield Row(f"Corrections in 10 s: {what}", count * 10 / SECONDS, 1, "", "150 ms round trip, 5% loss")
        yield Row(f"Upload: {what}", rate, 4, " kB/s", "likewise")


def correction() -> Row:
    with playing(latency=0.05) as (network, server, client):
        state, hero = client.find("/Player1").behavior("hero").state, server.find("/Player1")
        plain, corrected = [], []
        client.input.key("d")
        for attempt in range(40):
            hero.position = (hero.position[0], hero.position[1], attempt % 2)
            client.input.key("space", down=attempt % 2 == 0)
            for _ in range(21):
                reruns, start = state["reruns"], time.process_time()
                network.step()
                cost, steps = (time.process_time() - start) * 1000, state["reruns"] - reruns
                (corrected if steps else plain).append((cost, steps))
        (cost, steps), (usual, _) = median_low(corrected), median_low(plain)
        return Row(
            "A 12-step correction", (cost - usual) * 12 / steps, 4, " ms", f"scaled from {steps} steps; 1,000 colliders"
        )


def measure() -> Iterator[Row]:
    yield from own_character(with_axes=False)
    yield from own_character(with_axes=True)
    yield correction()
