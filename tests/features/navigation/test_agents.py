"""The nav_agent component."""

import math
from unittest.mock import patch

import pytest
from nav_rig import BODIES, agent, doorway, heard, path, ramp, send, spot, stairs, walk
from physics_rig import FLOOR, block, build, do, grid, joint, part, run, thing
from pytest import approx

from venus._features.navigation.tile import Tile

WALL = block("Wall", (0, 1.5, 0), (1, 3, 10))
every_body = pytest.mark.parametrize("body", BODIES)


def feet(world, body):
    x, y, z = world.find("A").position
    return x, y - (body != "bare"), z


@pytest.mark.slow
@pytest.mark.thorough
@every_body
@pytest.mark.parametrize(
    ("level", "goal"),
    [([WALL], (5, 0, 0)), (ramp(45), (3, 3, 0)), (stairs(0.25), (3, 2, 0)), (doorway(1.1), (5, 0, 4))],
    ids=["wall", "ramp", "stairs", "doorway"],
)
def test_it_walks_there_and_back_and_says_so_once_each(project, body, level, goal):
    world = build(project, FLOOR, *level, agent(project, "A", (-6, 0, 3), body, speed=4))
    for attempt, place in enumerate((goal, (-6, 0, 3)), 1):
        send(project, world, A=place)
        for _ in range(60):
            if len(heard(run(world, 10), "A")) == attempt:
                break
        run(world, 10)
        assert heard(world, "A") == ["arrived"] * attempt
        assert feet(world, body) == approx(place, abs=0.11)


@every_body
def test_it_keeps_its_speed_stands_still_in_a_pause_and_stops(project, body):
    world = build(project, FLOOR, agent(project, "A", (0, 0, 0), body))
    send(project, world, A=(20, 0, 0))
    assert spot(run(world, 60), "A") == approx((3, 0), abs=0.06)
    assert tuple(do(project, world, 'return NavAgent.Get(find("A")):GetVelocity()')) == approx((3, 0, 0), abs=1e-3)
    before = spot(world, "A")
    do(project, world, "Time.SetPaused(true)")
    assert spot(run(world, 20), "A") == before
    do(project, world, 'Time.SetPaused(false) NavAgent.Get(find("A")):Stop()')
    assert spot(run(world, 30), "A") == approx(before, abs=0.01)
    assert heard(world, "A") == []


def test_an_idle_controller_falls_to_the_ground(project):
    world = run(build(project, FLOOR, agent(project, "A", (0, 3, 0), "controller")), 70)
    assert feet(world, "controller") == approx((0, 0, 0), abs=0.03)


def test_it_has_its_characters_size(project):
    small = {**agent(project, "Small", (-3, 0, 2), "controller"), "scale": [0.5, 0.5, 0.5]}
    world = build(project, FLOOR, *doorway(0.7), small, agent(project, "Big", (-3, 0, -2), "controller"))
    send(project, world, Small=(3, 0, 0), Big=(3, 0, 0))
    run(world, 200)
    assert (heard(world, "Small"), heard(world, "Big")) == (["arrived"], ["no_path"])


def test_it_stops_short_along_the_ground(project):
    world = build(project, FLOOR, WALL, agent(project, "A", (-1.5, 0, 0), stop_distance=4))
    send(project, world, A=(1.5, 0, 0))
    walk(world, "A", 300)
    assert spot(world, "A")[0] > 0 and math.dist(spot(world, "A"), (1.5, 0)) == approx(4, abs=0.1)


def test_a_wall_that_moves_in_is_gone_round_and_one_that_shuts_it_in_ends_the_attempt(project):
    world = build(project, FLOOR, {**WALL, "position": [0, 1.5, 20]}, agent(project, "A", (-8, 0, 0)))
    send(project, world, A=(8, 0, 0))
    run(world, 30)
    do(project, world, 'find("Wall"):SetPosition(Vector3.new(0, 1.5, 1))')
    assert spot(run(world, 60), "A")[1] < -1
    do(project, world, 'find("Wall"):SetLocalScale(Vector3.new(1, 1, 10))')
    assert heard(run(world, 90), "A") == ["no_path"]


@pytest.mark.slow
@pytest.mark.parametrize(("body", "count"), [("bare", 2), ("bare", 8), ("controller", 6), ("dynamic", 4)])
def test_agents_that_cross_keep_clear(project, body, count):
    ring = {f"A{i}": (5 * math.cos(i * math.tau / count), 0, 5 * math.sin(i * math.tau / count)) for i in range(count)}
    world = build(project, FLOOR, *(agent(project, name, at, body) for name, at in ring.items()))
    send(project, world, **{name: (-x, 0, -z) for name, (x, _, z) in ring.items()})
    assert walk(world, ring, 500) > 0.97
    assert [spot(world, name) for name in ring] == [approx((-x, -z), abs=0.11) for x, _, z in ring.values()]


@pytest.mark.slow
@pytest.mark.parametrize("body", ["bare", "controller"])
def test_agents_that_share_a_goal_gather_round_it(project, body):
    starts = {f"A{i}": (-6 - i // 4 * 1.5, 0, i % 4 * 1.5 - 2) for i in range(12)}
    world = build(project, FLOOR, *doorway(2), *(agent(project, name, at, body) for name, at in starts.items()))
    send(project, world, **dict.fromkeys(starts, (7, 0, 0)))
    assert walk(world, starts, 900) > 0.97
    assert [heard(world, name) for name in starts] == [["arrived"]] * 12
    assert max(math.dist(spot(world, name), (7, 0)) for name in starts) < 4.5


@pytest.mark.slow
@every_body
def test_one_of_two_gives_way_in_a_doorway(project, body):
    world = build(
        project, FLOOR, *doorway(1.3), *(agent(project, n, (x, 0, 0), body) for n, x in (("A", -4), ("B", 4)))
    )
    send(project, world, A=(4, 0, 0), B=(-4, 0, 0))
    assert walk(world, "AB", 600) > 0.97
    assert [spot(world, "A"), spot(world, "B")] == [approx((4, 0), abs=0.11), approx((-4, 0), abs=0.11)]


def test_it_goes_round_one_that_stands_but_not_over_an_edge(project):
    ledge = block("Ledge", (0, -0.5, -0.7), (20, 1, 2.6))
    world = build(project, ledge, agent(project, "A", (-5, 0, 0), "controller"), agent(project, "B", (0, 0, -0.05)))
    send(project, world, A=(5, 0, 0))
    assert walk(world, "AB", 500) > 0.97
    assert feet(world, "controller") == approx((5, 0, 0), abs=0.11)


def test_it_follows_an_object_until_that_is_destroyed(project):
    project.script("drift", "function M.Update(self) self.object:Translate(Vector3.new(0, 0, self.pace or 1 / 60)) end")
    world = build(project, FLOOR, WALL, thing("Prey", (5, 0, 0), script="drift"), agent(project, "A", (-5, 0, 0)))
    send(project, world, A="Prey")
    run(world, 480)
    assert heard(world, "A") == ["arrived"] and math.dist(spot(world, "A"), spot(world, "Prey")) < 0.7
    do(project, world, 'find("Prey"):SetPosition(Vector3.new(-20, 0, -20))')
    run(world, 5).find("Prey").destroy()
    assert heard(run(world, 5), "A") == ["arrived", "no_path"]


def test_it_arrives_beside_a_character_that_it_follows(project):
    world = build(project, FLOOR, *(agent(project, n, (x, 0, 0), "controller") for n, x in (("A", -4), ("B", 0))))
    send(project, world, A="B")
    assert heard(run(world, 120), "A") == ["arrived"] and spot(world, "A") == approx((-1.1, 0), abs=0.15)


def test_a_script_may_set_the_destination_in_every_frame(project):
    order = 'NavAgent.Get(GameObject.Find("A")):SetDestination(Vector3.new(5, 0, math.sin(Time.Time())))'
    project.script("nag", f"function M.Update() {order} end")
    world = build(project, FLOOR, WALL, agent(project, "A", (-5, 0, 0)), thing("Nag", (0, 0, 0), script="nag"))
    assert spot(run(world, 330), "A")[0] == approx(5, abs=0.15)


@pytest.mark.slow
def test_a_save_at_any_frame_goes_on_exactly(project):
    place = "Vector3.new(0, 1, math.floor(Time.Time() * 4) - 5)"
    project.script("slide", f"function M.Update(self) self.object:SetPosition({place}) end")
    crowd = [agent(project, f"A{i}", (-4 - i // 3 * 2, 0, i % 3 * 2), body) for i, body in enumerate([*BODIES] * 2)]
    world = build(project, FLOOR, block("Wall", (0, 1, -5), (1, 2, 6), script="slide"), *crowd)
    send(project, world, A0=(5, 0, 4), A1=(5, 0, 0), A2=(5, 0, 0), A3="A1", A4="A0", A5="Wall")
    saves = [project.root / f"{number}.save" for number in range(4)]
    for save, frames in zip(saves, (0, 1, 30, 40), strict=True):
        run(world, frames).save(save)
    expected = run(world, 19).hash()
    for save, frames in zip(saves, (90, 89, 59, 19), strict=True):
        world.restore(save)
        assert run(world, frames).hash() == expected


def test_a_mod_pays_for_the_map_and_for_its_agents(project):
    project.write("mods/herd/mod.yaml", "{id: herd, version: 1}")
    project.write(
        "mods/herd/scripts/init.lua",
        """
        return { Update = function(self)
          if Time.FrameCount() == 2 then NavAgent.Attach(GameObject.Create("Cow")):SetDestination(Vector3.one * 9) end
        end }
        """,
    )
    world = run(build(project, FLOOR, WALL), 1)
    before = world.usage()
    after = run(world, 5).usage()
    assert after["herd"].host_memory > before["herd"].host_memory + 5000
    assert after["game"].host_memory == before["game"].host_memory


def test_a_target_that_is_shut_away_is_reached_once_the_door_opens(project):
    door = block("Door", (0, 1.5, 0), (0.4, 3, 2))
    world = build(project, FLOOR, *doorway(2), door, thing("Prey", (2, 0, 0)), agent(project, "A", (-2, 0, 0)))
    send(project, world, A="Prey")
    assert heard(run(world, 100), "A") == ["no_path"]
    world.find("Door").destroy()
    assert heard(run(world, 120), "A") == ["no_path", "arrived"]


GATE = block(
    "Gate", (0, 1.05, 0), (0.1, 2, 1.2), part("rigid_body"), joint("hinge", anchor=[0, 0, 0.6], limits=[-1, 1])
)


@pytest.mark.slow
@pytest.mark.parametrize(("body", "is_gate", "goal"), [("bare", False, (5, 0, 0)), ("controller", True, "Prey")])
def test_those_whose_way_is_shut_by_what_is_not_on_the_map_say_so_once(project, body, is_gate, goal):
    walkers = [agent(project, name, (x, 0, 0), body) for name, x in (("A", -2), ("B", -4))]
    plug = GATE if is_gate else agent(project, "Guard", (0, 0, 0))
    world = build(project, FLOOR, *doorway(1.3), plug, thing("Prey", (5, 0, 0)), *walkers)
    send(project, world, A=goal, B=goal)
    assert heard(run(world, 280), "A") == []
    run(world, 420)
    assert [heard(world, name) for name in "AB"] == [["no_path"]] * 2
    if goal == "Prey":
        world.find(plug["name"]).destroy()
        assert heard(run(world, 240), "A") == ["no_path", "arrived"]


@pytest.mark.slow
@pytest.mark.thorough
def test_a_long_queue_that_moves_is_not_given_up(project):
    starts = {f"A{i}": (-2 - i // 6 * 1.2, 0, i % 6 * 1.2 - 3) for i in range(24)}
    world = build(project, FLOOR, *doorway(1.3), *(agent(project, name, at) for name, at in starts.items()))
    send(project, world, **dict.fromkeys(starts, (15, 0, 0)))
    walk(world, starts, 4000)
    assert [heard(world, name) for name in starts] == [["arrived"]] * 24


@pytest.mark.parametrize("count", [4, 7])
def test_a_jam_with_a_line_along_the_wall_clears(project, count):
    heap = [(-0.701, -0.456), (-1.69, -0.02), (-1.38, -1.29), (-1.74, 1.035), (-1.744, 2.09), (-0.701, -2.13)]
    line = [(-0.701, 0.849 + 1.06 * i) for i in range(count)]
    starts = {f"A{i}": (x, 0, z) for i, (x, z) in enumerate(heap + line)}
    world = build(project, FLOOR, *doorway(1.3), *(agent(project, name, at) for name, at in starts.items()))
    send(project, world, **dict.fromkeys(starts, (15, 0, 0)))
    run(world, 320)
    assert not any("no_path" in heard(world, name) for name in starts)
    assert sum(spot(world, name)[0] > 0 for name in starts) >= 3


def test_a_mod_pays_for_taking_in_its_colliders_as_they_move(project, ample_time):
    project.write("assets/hill.obj", grid(60, 0.2))
    project.write("mods/hill/mod.yaml", "{id: hill, version: 1}")
    project.write(
        "mods/hill/scripts/init.lua",
        """
        return {
          Update = function(self)
            if self.hill then return self.hill:Translate(Vector3.right) end
            self.hill = GameObject.Create("Hill")
            self.hill:SetPosition(Vector3.new(0, 0, 90))
            Collider.Attach(self.hill, {shape = "mesh", model = "game:hill.obj"})
          end,
        }
        """,
    )
    world = run(build(project, FLOOR, agent(project, "A", (-5, 0, 0))), 3)
    world.profiling = True
    idle = run(world, 5).usage()["hill"].seconds
    send(project, world, A=(5, 0, 0))
    assert run(world, 5).usage()["hill"].seconds > idle + 0.01


@pytest.mark.parametrize(
    ("body", "is_gate", "z", "thick"), [("bare", False, 0, 0.4), ("controller", True, 0, 0.4), ("dynamic", False, 3, 4)]
)
def test_one_whose_door_is_shut_takes_the_next(project, body, is_gate, z, thick):
    spans = ((-200, z - 0.65), (z + 0.65, z + 7), (z + 9, 200))
    walls = [block(f"W{i}", (0, 1.5, (a + b) / 2), (thick, 3, b - a)) for i, (a, b) in enumerate(spans)]
    plug = GATE if is_gate else agent(project, "Guard", (0, 0, z))
    world = build(project, FLOOR, *walls, plug, agent(project, "A", (-4, 0, z), body, speed=6))
    send(project, world, A=(5, 0, z))
    run(world, 210).save(file := project.root / "a.save")
    world.restore(file)
    assert heard(run(world, 260), "A") == ["arrived"]


def test_a_load_maps_the_ground_round_agents_and_a_restored_map_still_follows_changes(project):
    pillars = [block(f"P{i}", (i % 8 * 4 - 14, 1, i // 8 * 2 + 8), (0.5, 2, 0.5)) for i in range(56)]
    world = build(project, FLOOR, WALL, *pillars, agent(project, "A", (-5, 0, 0)))
    with patch.object(Tile, "__init__", side_effect=AssertionError("a tile is made late")):
        world.save(project.root / "a.save")
        world.restore(project.root / "a.save")
        assert len(path(project, world, (-5, 0, 0), (5, 0, 0))) > 2
    world.restore(project.root / "a.save")
    world.find("Wall").destroy()
    assert len(path(project, world, (-5, 0, 0), (5, 0, 0))) == 2


@pytest.mark.parametrize(("height", "event"), [(0, "arrived"), (6, "no_path")])
@pytest.mark.parametrize("size", [(1.5, 1, 1.2), (4, 3, 4)])
def test_an_agent_goes_up_to_an_object_that_it_cannot_get_onto(project, size, height, event):
    chest = block("Chest", (5, height + size[1] / 2, 0), size)
    world = build(project, FLOOR, chest, agent(project, "Ann", (-5, 0, 0)))
    send(project, world, Ann="Chest")
    walk(world, ["Ann"], 400)
    assert heard(world, "Ann") == [event]
    assert height or spot(world, "Ann")[0] == pytest.approx(5 - size[0] / 2 - 0.6, abs=0.1)


@pytest.mark.slow
@pytest.mark.parametrize("body", ["controller", "dynamic"])
@pytest.mark.parametrize(("kind", "turn"), [("dynamic", 0), ("kinematic", 90)])
def test_an_agent_arrives_at_the_side_of_a_body(project, body, kind, turn):
    car = block("Car", (5, 0.7, 0), (4, 1.4, 2), part("rigid_body", kind=kind, mass=2000), rotation=[0, turn, 0])
    world = build(project, FLOOR, car, agent(project, "Ann", (-5, 0, 0), body))
    send(project, world, Ann="Car")
    walk(world, ["Ann"], 240)
    assert spot(world, "Ann") == approx((3.5 if turn else 2.5, 0), abs=0.15)
    world.find("Car").position += (0.3, 0, 0)
    assert heard(run(world, 360), "Ann") == ["arrived"]
    world.find("Car").position += (3, 0, 0)
    assert heard(run(world, 120), "Ann") == ["arrived", "arrived"]


def test_an_agent_that_another_body_stops_has_not_arrived(project):
    bodies = [
        block(name, (x, 1, 0), (1, 2, 60), part("rigid_body", kind="kinematic"))
        for name, x in (("Gate", 0), ("Car", 2))
    ]
    world = build(project, FLOOR, *bodies, agent(project, "Ann", (-2, 0, 0), "controller"))
    send(project, world, Ann="Car")
    walk(world, ["Ann"], 400)
    assert heard(world, "Ann") == ["no_path"]


@pytest.mark.slow
def test_an_agent_that_a_static_target_s_own_steps_hold_up_goes_on(project):
    steps = [each | {"position": [each["position"][0] - 3, each["position"][1] - 2, 0]} for each in stairs(0.25, 0.5)]
    world = build(project, FLOOR, thing("Tower", (3, 2, 0), children=steps), agent(project, "A", (-6, 0, 0), "dynamic"))
    send(project, world, A="Tower")
    walk(world, ["A"], 900)
    assert (heard(world, "A"), spot(world, "A")) == (["arrived"], approx((3, 0), abs=0.2))
