"""The demo game, played as a player would."""

import re
import shutil

import pytest
from paths import ROOT

LOST = "the keeper's light went out\n"


@pytest.fixture
def project(project):
    """A copy of the game, so that no test meets the saves of someone who has played it."""
    for folder in ("scripts/game", "prefabs/game", "assets/game", "scenes", "inputs"):
        shutil.copytree(ROOT / folder, project.root / folder)
    shutil.copy(ROOT / "venus.yaml", project.root)
    return project


def launch(project):
    world = project.world()
    world.load_scene("scenes/game.yaml")
    world.step(frames=2)
    return world


@pytest.fixture
def world(project, caplog):
    """The title screen. Nothing may be logged, up to and including the teardown."""
    with launch(project) as world:
        yield world
    assert [record.getMessage() for when in ("setup", "call", "teardown") for record in caplog.get_records(when)] == []


def tap(world, *keys):
    for key in keys:
        world.input.key(key)
        world.step()
        world.input.key(key, down=False)
        world.step(frames=3)


def texts(world):
    return {item.fields["text"]: item.rect for item in world.ui_draw_list() if item.kind == "text"}


def click(world, label):
    x, y, width, height = texts(world)[label]
    for down in (True, False):
        world.input.pointer("mouse", at=(x + width / 2, y + height / 2), down=down)
        world.step(frames=2)


def hearts(world):
    return world.find("Player").behavior("game/health").state["points"]


def visit(world, target, south=0, frames=3):
    x, y, z = target.position
    world.find("Player").position = (x, y + 0.8, z + south)
    world.step(frames=frames)


@pytest.mark.slow
def test_the_input_file_wins_alike_with_and_without_the_jit(project):
    arguments = ["run", "scenes/game.yaml", "--input", "inputs/game.yaml", "--frames", 2120]
    compiled, interpreted = (project.venus(*arguments, *flags) for flags in ([], ["--no-jit"]))
    assert (compiled.returncode, interpreted.returncode) == (0, 0), compiled.stderr + interpreted.stderr
    assert re.fullmatch(r"the beacon is lit after [\d.]+ s\n", compiled.stdout)
    assert interpreted.stdout == compiled.stdout


@pytest.mark.slow
def test_the_title_stands_over_a_lit_world_that_waits(world):
    assert {"Ember Isle", "Play", "Quit"} <= texts(world).keys()
    assert world.camera and len(world.query("light")) and world.voxel_chunks()
    world.input.key("d")
    world.step(frames=120)
    assert (world.find("Player").position.x, hearts(world)) == (pytest.approx(21, abs=0.01), 5)
    tap(world, "up", "enter")
    assert world.quit_requested


@pytest.mark.slow
@pytest.mark.parametrize(("confirm", "pause"), [("enter", "escape"), ("gamepad_a", "gamepad_start")])
def test_a_pause_stops_the_game_until_it_is_resumed(world, confirm, pause):
    tap(world, confirm)
    world.input.axis("left_stick_x", 1)
    tap(world, pause)
    stopped = world.find("Player").position.x
    world.step(frames=20)
    assert ("Paused" in texts(world), world.find("Player").position.x) == (True, stopped)
    tap(world, confirm)
    assert "Paused" not in texts(world)
    assert world.find("Player").position.x > stopped


def test_a_held_stick_moves_the_selection_once(world):
    tap(world, "enter", "escape")
    world.input.axis("left_stick_y", 1)
    world.step(frames=6)
    tap(world, "gamepad_a")
    assert "Ember Isle" in texts(world)


@pytest.mark.slow
def test_the_sea_wears_the_keeper_out_and_play_again_starts_afresh(world, capsys):
    click(world, "Play")
    world.input.key("s")
    world.step(frames=700)
    assert (capsys.readouterr().out, hearts(world)) == (LOST, 0)
    world.input.key("s", down=False)
    tap(world, "escape")
    click(world, "Play again")
    assert ("Gather the embers: 0 of 6" in texts(world), hearts(world)) == (True, 5)


@pytest.mark.slow
@pytest.mark.parametrize("enemy", ["Gloom", "Spitter"])
def test_an_enemy_hurts_a_keeper_who_does_not_fire_and_falls_to_one_who_does(world, enemy):
    tap(world, "enter")
    foe = world.find(enemy)
    for other in world.query("collider").objects:
        if other != foe and other.behavior("game/enemy"):
            other.destroy()
    foe.position = (21, 2.8, 26)
    world.step(frames=120)
    assert hearts(world) == 4
    world.input.key("f")
    world.step(frames=120)
    assert not foe.exists


@pytest.mark.slow
def test_the_beacon_wants_every_ember_even_after_each_script_is_reloaded(world, project, capsys):
    tap(world, "enter")
    for path in sorted((project.root / "scripts/game").rglob("*.lua")):
        if "lib" not in path.parts[-2:]:
            assert world.reload(path.relative_to(project.root / "scripts").as_posix())
    beacon = world.find("Beacon")
    visit(world, beacon, south=2)
    assert capsys.readouterr().out == ""
    for _ in range(6):
        visit(world, world.find("Ember"))
    assert "Light the beacon!" in texts(world)
    visit(world, beacon, south=2, frames=70)
    assert capsys.readouterr().out.startswith("the beacon is lit")
    assert ("Beacon lit!" in texts(world), world.find("Gloom")) == (True, None)
    click(world, "Title screen")
    assert "Ember Isle" in texts(world)


@pytest.mark.slow
def test_a_saved_game_is_continued_in_a_new_world_and_won(world, project, capsys):
    assert "Continue" not in texts(world)
    tap(world, "enter")
    for _ in range(2):
        visit(world, world.find("Ember"))
    tap(world, "f", "escape", "down", "enter")
    assert "Saved." in texts(world)
    saved = world.find("Player").position, hearts(world)
    click(world, "Title screen")
    assert "Continue" in texts(world)

    with launch(project) as later:
        tap(later, "down", "enter")
        assert {"Paused", "Welcome back."} <= texts(later).keys()
        assert (later.find("Player").position, hearts(later)) == saved
        tap(later, "enter")
        for count in range(2, 6):
            assert f"Gather the embers: {count} of 6" in texts(later)
            visit(later, later.find("Ember"))
        visit(later, later.find("Beacon"), south=2, frames=70)
        assert capsys.readouterr().out.count("the beacon is lit") == 1
        click(later, "Play again")
        assert "Gather the embers: 0 of 6" in texts(later)


@pytest.mark.slow
def test_the_game_hashes_the_same_with_a_restore_every_so_often(project, caplog):
    def play(every):
        with project.world(deterministic=True) as world:
            world.load_scene("scenes/game.yaml")
            for frame in range(260):
                if key := {10: "enter", 20: "w", 30: "f", 240: "escape"}.get(frame):
                    world.input.key(key)
                world.step()
                if frame % every == 5:
                    world.save(project.root / "a.save")
                    world.restore(project.root / "a.save")
            return world.hash()

    assert (play(19), caplog.messages) == (play(1), [])


@pytest.mark.slow
def test_a_save_of_format_1_is_played_on(project, caplog):
    world = project.world()
    world.restore(ROOT / "tests/fixtures/ember-isle-1.save")
    tap(world, "escape")
    assert "Gather the embers: 2 of 6" in texts(world)
    visit(world, world.find("Ember"))
    assert ("Gather the embers: 3 of 6" in texts(world), caplog.messages) == (True, [])


@pytest.mark.slow
def test_the_sound_setting_silences_the_game_and_outlasts_a_run_and_a_load(world, project):
    tap(world, "enter", "escape")
    click(world, "Save")
    assert world.audio_events()
    click(world, "Sound: on")
    with launch(project) as later:
        assert "Sound: off" in texts(later)
        click(later, "Continue")
        assert {"Paused", "Sound: off"} <= texts(later).keys()
        tap(later, "escape", "space", "f", "escape")
        assert later.audio_events() == []
        click(later, "Sound: off")
        assert later.audio_events()


def test_the_menus_say_when_a_save_fails(project):
    slot = project.write("saves/ember-isle.save", "not a save")
    world = launch(project)
    click(world, "Continue")
    assert "The save could not be loaded." in texts(world)
    slot.unlink()
    slot.mkdir()
    click(world, "Play")
    tap(world, "escape")
    click(world, "Save")
    assert ("The game could not be saved." in texts(world), len(world.errors)) == (True, 2)


@pytest.mark.slow
@pytest.mark.parametrize("size", [(800, 600), (1280, 720), (1920, 1080)])
def test_the_ui_stays_on_the_screen(world, size):
    world.screen_size = size
    for key in ("up", "down", "enter", "escape"):
        tap(world, key)
        for x, y, width, height in (item.rect for item in world.ui_draw_list()):
            assert 0 <= round(x) <= round(size[0] - width) and 0 <= round(y) <= round(size[1] - height)
