"""What does not count as a way that a kinematic body has gone."""

import json

import pytest
from physics_rig import FLOOR, build, do, log, noter, part, run, thing

KINEMATIC = part("collider"), part("rigid_body", kind="kinematic")
RAY = "Physics.Raycast(Vector3.up * 9, Vector3.down)"


def zone(project, at):
    noter(project)
    return thing("Zone", at, part("collider", trigger=True), script="a")


@pytest.mark.parametrize("query", ["", RAY])
@pytest.mark.parametrize("holder", ["kinematic_controller", "dynamic_character"])
def test_what_a_character_holds_is_teleported_with_it(project, holder, query):
    hero = thing("Hero", (0, 1.02, 0), part(holder), children=[thing("Sword", (0, 0, 2), *KINEMATIC)])
    world = run(build(project, FLOOR, hero, zone(project, (10, 1, 2))), 5)
    do(project, world, f"{query} find('Hero'):Translate(Vector3.right * 20) {query}")
    assert log(run(world, 5), "Zone") == []
    assert (
        do(project, world, "return Physics.Raycast(Vector3.new(20, 9, 2), Vector3.down).gameObject:GetName()")
        == "Sword"
    )
    do(project, world, "find('Sword'):Translate(Vector3.left * 20)")
    assert log(run(world, 5), "Zone") == ["TriggerEnter Sword", "TriggerExit Sword"]


@pytest.mark.parametrize("is_saved", [False, True])
def test_a_query_does_not_have_a_new_body_sweep_to_its_first_place(project, is_saved):
    project.write("prefabs/lift.yaml", json.dumps(thing("Lift", (0, 0, 0), *KINEMATIC)))
    world = run(build(project, zone(project, (10, 0, 0))), 1)
    do(project, world, f"Prefab.Instantiate('lift') {RAY}")
    if is_saved:
        world.save(project.root / "a.save")
        world.restore(project.root / "a.save")
    world.find("Lift").position = (20, 0, 0)
    assert do(project, world, "return Physics.Raycast(Vector3.new(20, 9, 0), Vector3.down).distance") == 8.5
    assert log(run(world, 3), "Zone") == []
    world.find("Lift").position = (0, 0, 0)
    assert len(log(run(world, 3), "Zone")) == 2
