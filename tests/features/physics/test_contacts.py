"""Collision and trigger callbacks from the simulation."""

import pytest
from physics_rig import FLOOR, ball, block, build, do, log, noter, part, run, state, terrain, thing
from pytest import approx

ENTER, EXIT = "CollisionEnter Floor", "CollisionExit Floor"
LOUD = ball(script="a", collision_events=True)


def zone(at=(0, -2, 0), name="Zone", *more, **fields):
    return thing(name, at, part("collider", trigger=True, **{"size": [4, 1, 4], **fields}), *more, script="a")


def test_only_a_body_with_events_on_hears_of_a_collision(game):
    noter(game)
    world = run(
        build(game, FLOOR | {"components": [*FLOOR["components"], part("script", script="a")]}, ball(script="a")), 90
    )
    assert log(world, "Ball") == []
    for on, expected in (("true", [ENTER]), ("false", [ENTER, EXIT])):
        do(game, world, f"body('Ball'):SetCollisionEvents({on})")
        assert log(run(world, 1), "Ball") == expected
    assert log(world, "Floor") == []


def test_stay_comes_in_every_later_step_asleep_or_not(game):
    game.script(
        "a",
        """
        function M.OnCollisionEnter(self, c) self.first, self.stays = Time.FrameCount(), {} end
        function M.OnCollisionStay(self, c) self.stays[#self.stays + 1] = c end
        """,
    )
    seen = state(run(build(game, FLOOR, LOUD), 400), "Ball")
    stays = seen["stays"]
    assert len(stays) == 400 - seen["first"]
    assert (stays[15]["impulse"], stays[-1]["impulse"]) == (approx(9.81 / 60, rel=0.02), 0)
    assert (stays[-1]["gameObject"].name, tuple(stays[-1]["normal"])) == ("Floor", approx((0, 1, 0), abs=1e-5))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("find('Floor'):Destroy()", ["CollisionExit stale"]),
        ("find('Floor'):SetActive(false)", [EXIT]),
        ("Collider.Detach(find('Floor'))", [EXIT]),
        ("Collider.Detach(find('Ball'))", [EXIT]),
        ("Collider.Get(find('Floor')):SetLayer(3) Collider.Get(find('Ball')):SetMask({0})", [EXIT]),
        ("find('Ball'):Translate(Vector3.up)", [EXIT]),
        ("FixedRigidBody.Attach(find('Floor'), {kind = 'static'})", []),
        ("Collider.Get(find('Floor')):SetFriction(0.1)", []),
        ("find('Floor'):SetLocalScale(Vector3.new(2, 1, 2))", []),
        ("find('Floor'):SetActive(false) find('Floor'):SetActive(true)", []),
        ("find('Ball'):SetRotation(Quaternion.Euler(0, 80, 0)) find('Ball'):Translate(Vector3.right)", []),
        ("body('Ball'):SetMass(4) body('Ball'):SetKind('kinematic')", []),
    ],
)
def test_a_sleeping_contact_ends_by_the_next_step_or_lasts(project, change, expected):
    noter(project)
    world = run(build(project, FLOOR, LOUD), 400)
    do(project, world, change)
    assert log(run(world, 1), "Ball") == [ENTER, *expected]
    assert log(run(world, 5), "Ball") == [ENTER, *expected]


@pytest.mark.parametrize(
    ("reaction", "expected"),
    [
        ("c.gameObject:Destroy()", [ENTER, "CollisionExit stale"]),
        ("Collider.Detach(c.gameObject)", [ENTER, EXIT]),
        ("Collider.Detach(self.object) Collider.Attach(self.object, {shape = 'sphere'})", [ENTER]),
        ("self.object:SetActive(false)", [ENTER]),
        ("GameObject.Create('x', c.gameObject) for i = 1, 999 do GameObject.Create('x') end", [ENTER]),
    ],
)
def test_a_callback_may_change_what_it_was_told_of(game, reaction, expected):
    noter(
        game, body=f"local note = M.OnCollisionEnter function M.OnCollisionEnter(self, c) note(self, c) {reaction} end"
    )
    assert log(run(build(game, FLOOR, LOUD), 60), "Ball") == expected


def test_exit_gives_the_handle_that_enter_gave(game):
    game.script(
        "a",
        """
        local inside = {}
        function M.OnTriggerEnter(self, other) inside[other] = other:GetName() other:Destroy() end
        function M.Update() GameObject.Create("takes the slot") end
        function M.OnTriggerExit(self, other) print(inside[other], GameObject.Exists(other)) end
        """,
    )
    run(build(game, zone(), ball()), 90)
    assert game.printed() == ["Ball\tfalse"]


def test_a_behavior_that_starts_during_a_contact_begins_with_enter(game):
    noter(game)
    world = run(build(game, FLOOR, ball(collision_events=True)), 400)
    behavior = world.find("Ball").attach("a")
    for enabled in (True, False, True):
        behavior.enabled = enabled
        run(world, 2)
    world.find("Floor").active = False
    assert log(run(world, 1), "Ball") == [ENTER, EXIT]


def test_many_colliders_make_one_contact_between_two_objects(project):
    noter(project)
    legs = [block("Leg", (x, 0, 0), (0.5, 1, 2)) for x in (-1, 1)]
    table = thing("Table", (0, 1, 0), part("rigid_body", collision_events=True), script="a", children=legs)
    slab = thing(
        "Slab", (0, -0.5, 0), part("rigid_body", kind="static", collision_events=True), script="a", children=legs
    )
    world = run(build(project, slab, table), 120)
    assert (log(world, "Table"), log(world, "Slab")) == (["CollisionEnter Slab"], ["CollisionEnter Table"])


def test_a_near_miss_is_no_collision(project):
    noter(project)
    passer = ball(at=(-2, 0.51, 0), script="a", collision_events=True, gravity_scale=0, velocity=[2, 0, 0])
    assert log(run(build(project, FLOOR, passer), 90), "Ball") == []


def test_terrain_is_one_stale_contact_across_chunks_and_edits(project):
    noter(project)
    roller = ball(at=(0.5, 0.6, 0.5), script="a", collision_events=True, velocity=[12, 0, 0])
    world = run(build(project, terrain(((-2, -2, -2), (90, -1, 2))), roller), 60)
    do(project, world, "VoxelTerrain.Get(find('Land')):SetVoxel(10, -2, 0, false)")
    assert run(world, 200).find("Ball").position.x > 33
    assert log(world, "Ball") == ["CollisionEnter stale"]


def test_a_body_that_is_buried_in_voxels_comes_out(project):
    world = run(build(project, terrain(((-4, -3, -4), (4, -1, 4))), ball(at=(0.5, -0.4, 0.5))), 120)
    assert world.find("Ball").position.y == approx(0.5, abs=0.02)


@pytest.mark.parametrize("speed", [0, 200])
def test_a_trigger_sees_a_body_pass_and_does_not_stop_it(game, speed):
    noter(game)
    world = run(
        build(game, zone(size=[4, 0.1, 4]), ball(script="a", collision_events=True, ccd=True, velocity=[0, -speed, 0])),
        90,
    )
    assert (log(world, "Zone"), log(world, "Ball")) == (["TriggerEnter Ball", "TriggerExit Ball"], [])


def test_a_trigger_is_silent_without_events_or_outside_its_mask(project):
    noter(project)
    world = run(build(project, zone(events=False), zone(name="Picky", mask=[1]), ball()), 90)
    assert log(world, "Zone") == log(world, "Picky") == []


def test_a_trigger_sees_static_colliders_only_from_a_body(project):
    noter(project)
    carrier = thing(
        "Carrier", (9, 0, 0), part("rigid_body", kind="kinematic"), script="a", children=[zone((0, 0, 0), "Feeler")]
    )
    world = run(build(project, FLOOR, zone((0, 0, 0)), carrier), 5)
    assert [log(world, name) for name in ("Zone", "Feeler", "Carrier")] == [[], ["TriggerEnter Floor"], []]


def test_a_trigger_finds_and_keeps_a_sleeping_body(project):
    noter(project, body="function M.OnTriggerStay(self) self.stays = (self.stays or 0) + 1 end")
    world = run(build(project, FLOOR, zone((9, 1, 0)), ball()), 400)
    world.find("Zone").position = (0, 1, 0)
    assert state(run(world, 400), "Zone")["stays"] == 399
    world.find("Zone").position = (9, 1, 0)
    assert log(run(world, 1), "Zone") == ["TriggerEnter Ball", "TriggerExit Ball"]


def test_callbacks_come_after_fixed_update_character_first(game):
    names = "FixedUpdate OnLanded OnTriggerEnter OnCollisionEnter Update".split()  # noqa: SIM905
    game.script("a", " ".join(f"function M.{name}() print('{name}', Time.DeltaTime() * 60) end" for name in names))
    hero = thing("Hero", (5, 1, 0), part("dynamic_character"), script="a")
    world = build(game, FLOOR, ball(at=(0, 0.5, 0), script="a", collision_events=True), zone((0, 1, 0)), hero)
    world.step(dt=1.5 / 60)
    assert list(dict.fromkeys(game.printed())) == [f"{name}\t{1.5 if name == 'Update' else 1}" for name in names]


def test_a_new_scene_starts_with_no_contacts(project):
    noter(project)
    world = run(build(project, FLOOR, LOUD), 90)
    world.load_scene("scenes/main.yaml")
    assert log(run(world, 5), "Ball") == []
    assert log(run(world, 60), "Ball") == [ENTER]
