"""A mod that keeps the engine busy where no script's clock runs."""

import time

import pytest
from nav_rig import agent, send, twigs
from physics_rig import FLOOR, build, grid, part, thing

HILL = """
hill = GameObject.Create("Hill")
hill:SetPosition(Vector3.new(0, 0, 90))
Collider.Attach(hill, {shape = "mesh", model = "game:hill.obj"})
"""
STALLS = {
    "its own mesh": (HILL, "hill:SetLocalScale(Vector3.one * (1 + n / 99))"),
    "the game's mesh": (
        "",
        "GameObject.Find('Land'):SetLocalScale(Vector3.one * (1 + n / 99)) Physics.Raycast(Vector3.up, Vector3.down)",
    ),
    "an agent's map": (HILL, "hill:Translate(Vector3.right)"),
    "a script's map": (HILL, "hill:Translate(Vector3.right)"),
    "a script's tiles": (HILL.replace("90", "0"), "hill:Translate(Vector3.right / 99)"),
    "data": ("", "pcall(require, 'rows' .. n)"),
}


@pytest.fixture(autouse=True)
def slow_engine(monkeypatch):
    """The engine's work for a mod counts 300 times, and scripts keep their real second."""
    monkeypatch.setattr(time, "thread_time", lambda real=time.thread_time: 300 * real())


def stalled(project, kind, frames):
    """The mod does it in that many frames in a row."""
    project.write("assets/hill.obj", grid(110 if "map" in kind else 180, 0.2) if "tiles" not in kind else twigs(150))
    project.write("mods/m/mod.yaml", "{id: m, version: 1}")
    for n in range(1, 8 * (kind == "data")):
        project.write(f"mods/m/scripts/rows{n}.yaml", "- {a: 1, b: [2, 3]}\n" * 2500 + "- {")
    project.write(
        "mods/m/scripts/init.lua",
        "local n, hill = 0 return {{Update = function() n = n + 1 if n == 1 then {} end "
        "if n <= {frames} then {} end end}}".format(*STALLS[kind], frames=frames),
    )
    project.script("asker", "function M.Update() Nav.FindPath(Vector3.zero, Vector3.right) end")
    extra = {
        "the game's mesh": thing("Land", (0, 0, 90), part("collider", shape="mesh", model="hill.obj")),
        "an agent's map": agent(project, "A", (-5, 0, 0)),
        "a script's map": thing("Asker", (0, 0, 0), script="asker"),
    }
    extra["a script's tiles"] = extra["a script's map"]
    world = build(project, FLOOR, *filter(None, [extra.get(kind)]))
    if kind == "an agent's map":
        send(project, world, A=(5, 0, 0))
    for _ in range(7):
        world.step()
    return [(error.mod, "time limit" in error.message) for error in world.errors]


@pytest.mark.slow
@pytest.mark.thorough
@pytest.mark.parametrize("kind", STALLS)
def test_one_that_stalls_frame_after_frame_is_halted(project, kind):
    assert stalled(project, kind, 7) == [("m", True)]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["its own mesh", "data"])
def test_one_that_only_loads_something_large_is_not(project, kind):
    assert stalled(project, kind, 2) == []
