"""The budget of overlapping pairs. `pairs` asks Rapier how many it has, which is what a step's time grows with."""

import json
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from physics_rig import FLOOR, ball, block, build, do, log, noter, part, run, thing
from pytest import approx

from venus._features.physics.clumps import overlapping
from venus._features.physics.trial import Trial

GHOSTS, LEFT_OUT = "pass through one another", "left out of physics"
STUCK = {"gravity_scale": 0, "linear_damping": 1e6}
SMALL = {"radius": 0.1}


def physics(world):
    return world._engine.game.features["physics"]


def pairs(world):
    found = physics(world).system.simulation.world.narrow_phase
    return len(found.contact_pairs()) + len(found.intersection_pairs())


def faces(world):
    return sum(len(pair.manifolds) for pair in physics(world).system.simulation.world.narrow_phase.contact_pairs())


def crate(name="Crate", at=(0, 0.5, 0), size=(1, 1, 1), **body):
    return block(name, at, size, part("rigid_body", **body))


def heap(name, count, x=0):
    return thing(name, (x, 0, 0), children=[crate(f"{name}{n}", **STUCK) for n in range(count)])


def coins(count, at=(0, 1, 0)):
    ways = [[9 * math.cos(n), 5 + n % 5, 9 * math.sin(n)] for n in range(count)]
    return [ball(f"C{n}", at, collider=SMALL, velocity=way, linear_damping=1) for n, way in enumerate(ways)]


def fine_land(side=128, voxel=0.02):
    land = part("voxel_terrain", voxel_size=voxel, boxes=[{"from": [0, 0, 0], "to": [side - 1, 3, side - 1]}])
    return thing("Land", (-side * voxel / 2, -4 * voxel, -side * voxel / 2), land)


def with_mods(project, *objects, **owned):
    """Each keyword is a mod, and names the objects that are its own, with all below them."""
    for mod in owned:
        project.write(f"mods/{mod}/mod.yaml", f"id: {mod}\nversion: 1\n")
    world = build(project, *objects)
    context = physics(world).context
    for node in context.graph.nodes.values():
        for mod, name in owned.items():
            if any(each.name == name for each in node.lineage()):
                context.graph.store.owner[node.slot] = context.options.accounts.mods.index(mod)
    return world


def test_a_burst_flies_lands_and_is_solid_again(project, caplog):
    world = run(build(project, FLOOR, *coins(300)), 1)
    assert pairs(world) == 0
    run(world, 150)
    places = [world.find(f"C{n}").position for n in range(300)]
    assert all(math.hypot(place.x, place.z) > 3 and 0.05 < place.y < 0.6 for place in places)
    assert caplog.text.count(GHOSTS) == 1 and "the game" in caplog.text
    for n, y in ((0, 0.1), (1, 0.3)):
        world.find(f"C{n}").position = (0, y, 0)
        do(project, world, f"body('C{n}'):SetVelocity(Vector3.zero) body('C{n}'):SetAngularVelocity(Vector3.zero)")
    assert run(world, 30).find("C1").position.y == approx(0.3, abs=0.02)


def test_a_burst_too_large_even_for_ghosts_comes_out_in_waves(project, caplog):
    project.write("venus.yaml", "limits: {pairs: 1000}")
    world = run(build(project, FLOOR, *coins(600)), 1)
    assert LEFT_OUT in caplog.text
    assert world.find("C599").position == (0, 1, 0)
    run(world, 30)
    assert all(world.find(f"C{n}").position.y > 1.5 for n in range(600))


def test_a_heap_that_is_built_slowly_stays_within_the_budget(project, caplog):
    project.script(
        "a",
        """function M.Update()
          for _ = 1, 3 do
            local body = GameObject.Create("Body")
            Collider.Attach(body)
            FixedRigidBody.Attach(body, { kind = "kinematic", collision_events = true })
          end
        end""",
    )
    world = build(project, thing("Maker", (0, 0, 0), script="a"))
    assert 500 < max(pairs(run(world, 1)) for _ in range(20)) <= 4000 / 7
    assert GHOSTS in caplog.text


@pytest.mark.parametrize("how", ["teleported", "thrown", "swept"])
def test_bodies_that_come_together_stay_within_the_budget(project, how):
    places = [(n % 15 - 7, n // 15 - 7, 5) for n in range(225)]
    fields = {"kind": "kinematic", "collision_events": True} if how == "swept" else {"gravity_scale": 0}
    world = run(build(project, *(crate(f"B{n}", at, (0.3,) * 3, **fields) for n, at in enumerate(places))), 2)
    move = "body(name):SetVelocity(o:GetPosition() * -60)" if how == "thrown" else "o:SetPosition(Vector3.zero)"
    do(project, world, f"for n = 0, 224 do local name = 'B' .. n local o = find(name) {move} end")
    assert max(pairs(run(world, 1)) for _ in range(3)) <= 4000


def test_compounds_pass_through_each_other_and_stand_on_the_floor(project):
    limbs = [block("Limb", (0, 0, 0), (1, 1, 1))] * 100
    world = build(project, FLOOR, *({**crate(f"B{n}", (0, 0.5 + 0.9 * n, 0)), "children": limbs} for n in range(2)))
    assert pairs(run(world, 1)) <= 202
    assert [run(world, 40).find(f"B{n}").position.y for n in range(2)] == approx([0.5, 0.5], abs=0.02)


@pytest.mark.parametrize("kind", ["kinematic_controller", "dynamic_character"])
def test_a_heap_of_characters_walks_on_a_lift(project, caplog, kind):
    move = "KinematicController.Get(self.object):Move(Vector3.new(0.02, -0.05, 0))"
    if kind == "dynamic_character":
        move = "DynamicCharacter.Get(self.object):SetMoveVelocity(Vector3.new(1.2, 0, 0))"
    project.script("a", f"function M.FixedUpdate(self) {move} end")
    lift = block("Lift", (0, -0.5, 0), (20, 1, 20), part("rigid_body", kind="kinematic", velocity=[0, 0.6, 0]))
    world = run(build(project, lift, *(thing(f"C{n}", (0, 1.03, 0), part(kind), script="a") for n in range(50))), 20)
    assert GHOSTS in caplog.text
    assert all(tuple(world.find(f"C{n}").position) == approx((0.4, 1.2, 0), abs=0.06) for n in range(50))


def test_a_heap_of_triggers_sees_a_controller_but_not_itself(project):
    noter(project)
    zone = part("collider", trigger=True), part("rigid_body", kind="kinematic")
    zones = [thing(f"Z{n}", (0, 0, 0), *zone, script="a") for n in range(120)]
    world = run(build(project, *zones, thing("Hero", (9, 0, 0), part("kinematic_controller"))), 2)
    for x in (0, 9):
        world.find("Hero").position = (x, 0, 0)
        run(world, 3)
    assert {tuple(log(world, f"Z{n}")) for n in range(120)} == {("TriggerEnter Hero", "TriggerExit Hero")}


def test_the_top_of_a_heap_of_static_colliders_is_left_out_until_there_is_room(project, caplog):
    project.write("venus.yaml", "limits: {pairs: 1000}")
    world = run(build(project, *(block(f"S{n}", (0, 0, 0), (1, 1, 1)) for n in range(600))), 1)
    look = "return #Physics.OverlapSphere(Vector3.zero, 1)"
    assert do(project, world, look) == 500 and LEFT_OUT in caplog.text
    do(project, world, "for n = 0, 149 do find('S' .. n):Destroy() end")
    assert do(project, run(world, 2), look) == 450


def test_a_large_box_rests_on_fine_voxels_without_meeting_each(project):
    world = build(project, fine_land(), crate(at=(0, 1.5, 0), size=(2, 2, 2)))
    assert max(faces(run(world, 1)) for _ in range(50)) < 8000
    assert world.find("Crate").position.y == approx(1, abs=0.02)


def test_a_shot_is_not_swept_past_every_fine_voxel(project, caplog):
    shot = ball("Shot", (-2, 1, -2), collider=SMALL, velocity=[240, -120, 240])
    assert run(build(project, fine_land(256), shot), 1).find("Shot").position.y > 0
    assert GHOSTS in caplog.text


def test_a_solid_block_of_crates_is_no_heap(project, caplog):
    world = run(build(project, FLOOR, *(crate(at=(n % 9, 0.5 + n // 81, n // 9 % 9)) for n in range(729))), 2)
    assert pairs(world) > 7000 and not caplog.text


def test_a_heap_whose_layers_do_not_meet_is_not_counted(project, caplog):
    run(build(project, *(ball(collider={"mask": [1]}) for _ in range(300))), 2)
    assert not caplog.text


def test_the_limit_can_be_raised(project, caplog):
    project.write("venus.yaml", "limits: {pairs: 5000}")
    assert pairs(run(build(project, heap("Heap", 100)), 1)) == 4950 and not caplog.text


@pytest.mark.parametrize(
    ("game", "small", "large", "left"),
    [(80, 0, 60, 3160), (0, 0, 80, 0), (0, 40, 75, 780), (50, 40, 50, 1225 + 780 + 1225)],
    ids=["the game's come first", "a quarter is the game's alone", "the mod that uses most", "all fit"],
)
def test_a_mods_colliders_give_way_first(project, caplog, game, small, large, left):
    heaps = heap("Own", game), heap("Small", small, 20), heap("Large", large, 40)
    world = run(with_mods(project, *heaps, modest="Small", greedy="Large"), 1)
    assert pairs(world) == left
    assert ("warning: /Large/Large0: the colliders of the mod greedy" in caplog.text) == (left < 3200)
    assert "modest" not in caplog.text and "of the game" not in caplog.text
    counts = {mod: usage.pairs for mod, usage in world.usage().items()}
    assert counts == {"game": math.comb(game, 2), "modest": math.comb(small, 2), "greedy": math.comb(large, 2)}


def test_a_mods_heap_inside_the_games_stack_leaves_that_solid(project, caplog):
    stack = [crate(at=(n % 3, 0.5 + n // 9, n // 3 % 3)) for n in range(27)]
    fog = [crate(at=(1 + n / 400, 1, 1), size=(3 + n % 7 / 4,) * 3, **STUCK) for n in range(400)]
    world = run(with_mods(project, FLOOR, *stack, thing("Fog", (0, 0, 0), children=fog), extra="Fog"), 1)
    assert pairs(world) < 6000
    assert "the mod extra" in caplog.text and "of the game" not in caplog.text


def test_a_slow_step_is_charged_to_the_mods_that_made_it_slow(project):
    world = run(with_mods(project, heap("Large", 60), heap("Small", 2, 9), greedy="Large", modest="Small"), 1)
    accounts = physics(world).context.options.accounts
    accounts["greedy"].lately = accounts["modest"].lately = 0
    physics(world).system.simulation.budget.charge(1)
    assert (accounts["greedy"].lately, accounts["modest"].lately) == approx((1, 0), abs=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("before", [1, 5])
def test_a_restored_heap_keeps_step_with_the_saved_one(project, before):
    project.write("venus.yaml", "limits: {pairs: 1000}")
    heroes = [thing("Hero", (9, 1.05, 0), part("kinematic_controller"))] * 20
    zones = [thing("Zone", (9, 1, 0), part("collider", trigger=True), part("rigid_body", kind="kinematic"))] * 50
    land = {**fine_land(64), "position": [-9, 0, 0]}
    objects = [FLOOR, *coins(520), *heroes, *zones, land, crate(at=(-8.4, 0.7, 0.6), size=(1.2, 1.2, 1.2))]
    project.write("scenes/heap.yaml", json.dumps({"objects": objects}))
    saved, restored = project.world(deterministic=True), project.world(deterministic=True)
    saved.load_scene("scenes/heap.yaml")
    run(saved, before).find("C3").destroy()
    saved.save(project.root / "game.save")
    restored.restore(project.root / "game.save")
    for _ in range(7):
        saved.usage()
        assert run(restored, 1).hash() == run(saved, 1).hash()


def test_a_heap_that_no_step_has_seen_is_not_stepped_as_it_is_restored(project, monkeypatch):
    world = build(project, heap("Heap", 200))
    do(project, world, "Physics.Raycast(Vector3.one, Vector3.up)")
    world.save(project.root / "game.save")
    tried = []
    monkeypatch.setattr(Trial, "step", lambda trial: tried.append(trial))
    world.restore(project.root / "game.save")
    assert not tried and pairs(run(world, 1)) == 0


corner, side = st.integers(-6, 6), st.sampled_from([0, 1, 2, 40])


@settings(max_examples=40)
@given(st.lists(st.tuples(corner, corner, corner, side, side, side, st.booleans()), min_size=1, max_size=40))
def test_the_search_finds_just_the_boxes_that_overlap(boxes):
    rows = np.array(boxes, float)
    low, high, wanted = rows[:, :3], rows[:, :3] + rows[:, 3:6], rows[:, 6] > 0
    found = zip(*overlapping(np.hstack((low, -high)), wanted, wanted), strict=True)
    assert sorted(map(sorted, found)) == [
        [a, b]
        for a in range(len(rows))
        for b in range(a, len(rows))
        if (wanted[a] or wanted[b]) and (low[a] <= high[b]).all() and (low[b] <= high[a]).all()
    ]
