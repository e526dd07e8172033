"""The scenes and scripts that ship with Venus."""

import math

import pytest
from paths import ROOT

import venus


@pytest.fixture(params=[True, False], ids=["jit", "interpreter"])
def world(request):
    with venus.World(ROOT, jit=request.param) as world:
        yield world


@pytest.mark.slow
@pytest.mark.parametrize("scene", sorted(ROOT.glob("scenes/*.yaml")), ids=lambda path: path.stem)
def test_each_scene_prints_or_shows_something_and_logs_nothing(world, scene, capsys, caplog):
    world.load_scene(scene)
    world.step(frames=300)
    shown = world.ui_draw_list()
    world.close()
    assert capsys.readouterr().out or shown
    assert caplog.messages == []


@pytest.mark.parametrize("script", ["patrol", "report", "shot", "spin", "turret"])
def test_a_script_that_needs_no_component_runs_without_params(world, script):
    assert world.create("A").attach(script)
    world.step(frames=150)
    assert world.errors == []


def test_the_cube_carries_its_moon_round(world, capsys):
    world.load_scene("scenes/spin.yaml")
    world.step(frames=60)
    assert tuple(world.find("/Cube/Moon").position) == pytest.approx((1, 1, -math.sqrt(3)))
    assert capsys.readouterr().out == "1.00 s: /Cube/Moon is at (1.00, 1.00, -1.73)\n"


def test_the_turret_hits_where_the_drone_turns_and_stops_once_it_is_gone(world, capsys):
    world.load_scene("scenes/turret.yaml")
    world.step(frames=300)
    assert capsys.readouterr().out.splitlines() == ["2.27 s: hit 1 on Drone", "4.27 s: hit 2 on Drone"]
    assert world.find("Shot")
    world.find("Drone").destroy()
    world.step(frames=130)
    assert (world.find("Shot"), world.errors) == (None, [])


def test_the_door_lets_its_guest_through(world, capsys):
    world.load_scene("scenes/door.yaml")
    world.step(frames=300)
    assert capsys.readouterr().out.splitlines() == [
        "Guest lands on Floor",
        "the door opens for Guest",
        "the door shuts",
    ]
    assert (world.find("Guest").position.z, world.find("Leaf").position.y) == pytest.approx((-9, 1.5), abs=0.1)


def test_the_wrecking_ball_breaks_the_sign_off(world, capsys):
    world.load_scene("scenes/joints.yaml")
    world.step(frames=300)
    assert capsys.readouterr().out == "Sign breaks loose\n"
    assert world.find("Lift").position.y == pytest.approx(3.2, abs=0.01)


def test_the_platform_takes_its_rider_along_at_any_frame_rate(world):
    world.load_scene("scenes/platform.yaml")
    world.step(dt=1 / 24, frames=120)
    assert tuple(world.find("Rider").position) == pytest.approx((10, 4.25, 0), abs=0.03)


@pytest.mark.slow
def test_the_guard_plays_from_its_input_file(project):
    done = project.venus("run", "scenes/guard.yaml", "--input", "inputs/guard.yaml", "--frames", 420, cwd=ROOT)
    assert done.returncode == 0, done.stderr
    printed = [line.rpartition(" s: ")[2] for line in done.stdout.splitlines()]
    assert printed == ["Guard patrols", "Guard gives chase", "Guard goes back", "Guard patrols"]


@pytest.mark.slow
@pytest.mark.thorough
@pytest.mark.parametrize("command", ["check", "test"])
def test_the_co_operative_example_is_clean_and_can_be_won(project, command):
    done = project.venus(command, cwd=ROOT / "examples/coop")
    assert done.returncode == 0, done.stdout + done.stderr
