"""Paths among meshes that have too much detail to be mapped exactly."""

import math

import pytest
from nav_rig import length, path, twigs
from paths import ROOT
from physics_rig import FLOOR, build, grid, part, thing
from pytest import approx

pytestmark = pytest.mark.usefixtures("ample_time")


def mesh(project, name, text, at=(0, 0, 0)):
    project.write(f"assets/{name}.obj", text)
    return thing(name, at, part("collider", shape="mesh", model=f"{name}.obj"))


def bush(project, at):
    return mesh(project, "bush", twigs(300), at)


@pytest.mark.parametrize("model", ["game/wall.glb", "game/nest.glb", "game/keeper.glb", "robot.glb"])
def test_a_path_goes_round_a_real_prop(project, model):
    project.write("assets/prop.glb", (ROOT / "assets" / model).read_bytes())
    world = build(project, FLOOR, thing("Prop", (0, 0, 0), part("collider", shape="mesh", model="prop.glb")))
    assert 8.05 < length(path(project, world, (-4, 0, 0), (4, 0, 0))) < 9


@pytest.mark.parametrize(("degrees", "is_climbed"), [(20, True), (40, True), (60, False), (80, False)])
def test_a_fine_slope_beside_a_bush_is_climbed_only_if_it_is_gentle(project, degrees, is_climbed):
    def height(x, z):
        return min(max(x + 1, 0) * math.tan(math.radians(degrees)), 1)

    world = build(project, mesh(project, "slope", grid(60, 0.1, height)), bush(project, (0, 0, 2.5)))
    assert height(2.4, 0) == 1
    found = path(project, world, (-2.2, 0, 0), (2.4, 1, 0))
    assert bool(found) == is_climbed
    assert not found or found[-1] == approx((2.4, 1, 0), abs=0.05)


@pytest.mark.parametrize(("lintel", "is_passed"), [(2.2, True), (1.7, False)])
def test_a_fine_arch_beside_a_bush_is_passed_under_only_if_it_is_high_enough(project, lintel, is_passed):
    quads = [(n / 100, (n + 1) / 100, lintel * (-80 <= n < 80)) for n in range(-200, 200)]
    text = "".join(f"v 0 {low} {a}\nv 0 {low} {b}\nv 0 3 {b}\nv 0 3 {a}\nf -4 -3 -2 -1\n" for a, b, low in quads)
    world = build(
        project, FLOOR, mesh(project, "arch", text), mesh(project, "paving", grid(20, 0.1)), bush(project, (0, 0, 2))
    )
    assert (length(path(project, world, (-4, 0, 0), (4, 0, 0))) == approx(8, abs=0.01)) == is_passed


def test_a_narrow_door_of_large_triangles_stays_exact_beside_a_detailed_prop(project):
    project.write("assets/prop.glb", (ROOT / "assets/game/keeper.glb").read_bytes())
    wings = "".join(f"v 0 0 {a}\nv 0 0 {b}\nv 0 3 {b}\nv 0 3 {a}\nf -4 -3 -2 -1\n" for a, b in ((-2, -0.53), (0.53, 2)))
    prop = thing("Prop", (1.5, 0, 1.5), part("collider", shape="mesh", model="prop.glb"))
    world = build(project, FLOOR, mesh(project, "wall", wings), prop)
    assert length(path(project, world, (-4, 0, 0), (4, 0, 0))) == approx(8, abs=0.01)
