"""The demo game, played as a player would. tests/game/ has what a Lua test can show."""

import re
import shutil

import pytest
from cli_rig import clean
from paths import ROOT

FIXTURES = ROOT / "tests/fixtures"


@pytest.fixture
def project(project):
    """A copy of the game, so that no test meets the saves of someone who has played it."""
    for folder in ("scripts/game", "prefabs/game", "assets/game", "scenes", "inputs", "locale"):
        shutil.copytree(ROOT / folder, project.root / folder)
    for file in ("venus.yaml", "theme.yaml"):
        shutil.copy(ROOT / file, project.root)
    return project


def launch(project, **options):
    world = project.world(**options)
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


def named(world, name):
    return [each for each in world.query("networked").objects if each.name == name]


def win(world, capsys):
    """From wherever play stands, by way of the gate."""
    for ember in named(world, "Ember"):
        visit(world, ember)
    for enemy in (*named(world, "Gloom"), *named(world, "Spitter")):
        enemy.destroy()
    visit(world, world.find("Gate"), south=0.7)
    world.input.key("w")
    world.step(dt=0.1, frames=30)
    world.input.key("w", down=False)
    assert capsys.readouterr().out.count("the beacon is lit") == 1


@pytest.mark.slow
def test_the_input_file_wins(project):
    lines = clean(project.root, "run", "scenes/game.yaml", "--input", "inputs/game.yaml", "--frames", 2120)
    assert re.fullmatch(r"the beacon is lit after [\d.]+ s", "".join(lines))


@pytest.mark.slow
@pytest.mark.thorough
def test_the_game_is_won_after_each_script_is_reloaded(world, project, capsys):
    assert world.camera and len(world.query("light"))
    tap(world, "enter", "enter")
    for path in sorted((project.root / "scripts/game").rglob("*.lua")):
        if path.parent.name != "lib" and path.stem != "upgrade":
            assert world.reload(path.relative_to(project.root / "scripts").as_posix())
    win(world, capsys)
    click(world, "Title screen")
    assert "Ember Isle" in texts(world)
    tap(world, "down", "down", "enter")
    assert world.quit_requested


@pytest.mark.slow
@pytest.mark.thorough
def test_a_saved_game_is_continued_in_a_new_world_with_the_latest_settings(world, project, capsys):
    assert "Continue" not in texts(world)
    tap(world, "enter", "enter")
    for _ in range(2):
        visit(world, world.find("Ember"))
    tap(world, "f", "escape", "down", "enter")
    assert "Saved." in texts(world)
    saved = world.find("Player").position, hearts(world)
    click(world, "Settings")
    assert any(event.volume for event in world.audio_events())
    click(world, "Sound")

    with launch(project) as later:
        click(later, "Continue")
        assert {"Paused", "Welcome back."} <= texts(later).keys()
        assert (later.find("Player").position, hearts(later)) == saved
        tap(later, "enter", "space")
        assert "Gather the embers: 2 of 6" in texts(later)
        assert {event.volume for event in later.audio_events() if event.kind != "stop"} == {0}
        win(later, capsys)
        best = later.find("/Rules").behavior("game/rules").state["seconds"]

    with launch(project) as slower:
        click(slower, "Continue")
        tap(slower, "enter")
        slower.step(dt=1)
        win(slower, capsys)
        assert any(text.endswith(f"Best {best:.1f} s") and f"Time {best:.1f}" not in text for text in texts(slower))


@pytest.mark.slow
@pytest.mark.thorough
def test_a_fight_goes_on_exactly_after_a_restore(project, caplog):
    world = launch(project, deterministic=True)
    tap(world, "enter", "enter")
    for key in "wf":
        world.input.key(key)
    world.step(frames=90)
    world.save(project.root / "a.save")
    world.step(frames=60)
    expected = world.hash()
    for each in (world, project.world(deterministic=True)):
        each.restore(project.root / "a.save")
        each.step(frames=60)
        assert (each.hash(), caplog.messages) == (expected, [])


# These are of the game's first version: its hearts, and then its embers, hearts to take, eggs, glooms and spitters.
@pytest.mark.slow
@pytest.mark.thorough
@pytest.mark.parametrize(
    ("save", "points", "left"),
    [
        ("ember-isle-1.save", 5, (4, 3, 5, 12, 5)),
        ("ember-isle/release-slot", 2, (3, 3, 3, 8, 4)),
        ("ember-isle/later-slot", 2, (3, 3, 3, 8, 4)),
        ("ember-isle/fight.save", 5, (1, 2, 1, 0, 3)),
        ("ember-isle/summit.save", 1, (0, 1, 0, 0, 0)),
    ],
)
def test_an_old_save_keeps_its_progress_in_the_new_game(project, capsys, caplog, save, points, left):
    if is_slot := save.endswith("slot"):
        shutil.copytree(FIXTURES / save, project.root / "saves")
        world = launch(project)
        click(world, "Continue")
        assert "Welcome back." in texts(world)
        assert {event.volume for event in world.audio_events() if event.kind != "stop"} == {0}
    else:
        world = project.world()
        world.restore(FIXTURES / save)
    assert tuple(len(named(world, name)) for name in ("Ember", "Heart", "Nest", "Gloom", "Spitter")) == left
    assert (hearts(world), world.find("Player").position.z != 29) == (points, True)
    world.save(project.root / "new.save")
    world.restore(project.root / "new.save")
    world.step(frames=2)
    if is_slot or "Paused" in texts(world):
        tap(world, "enter")
    assert not left[0] or f"Gather the embers: {6 - left[0]} of 6" in texts(world)
    win(world, capsys)
    assert ("Beacon lit!" in texts(world), caplog.messages) == (True, [])


@pytest.mark.slow
def test_a_zipped_mod_adds_an_enemy_and_an_item(project, caplog):
    clean(project.root, "pack", ROOT / "examples/mods/tide")
    world = launch(project, mods=[project.root / "tide.zip"])
    tap(world, "enter", "enter")
    for gloom in named(world, "Gloom"):
        gloom.destroy()
    crab, keeper = world.find("Crab"), world.find("Player")
    visit(world, world.find("Feather"), frames=10)
    world.input.key("space")
    world.step(frames=26)
    assert (world.find("Feather"), keeper.position.y > 3.9) == (None, True)
    visit(world, crab, south=2, frames=50)
    assert hearts(world) == 4
    world.input.key("f")
    world.step(dt=0.1, frames=25)
    assert (crab.exists, [each for each in caplog.messages if "keeps frames slow" not in each]) == (False, [])


def test_the_menus_say_when_a_save_fails(project):
    slot = project.write("saves/ember-isle.save", "not a save")
    world = launch(project)
    click(world, "Continue")
    assert "The save could not be loaded." in texts(world)
    slot.unlink()
    slot.mkdir()
    click(world, "Play")
    tap(world, "escape", "escape")
    click(world, "Save")
    assert ("The game could not be saved." in texts(world), len(world.errors)) == (True, 2)


@pytest.mark.slow
def test_the_ui_stays_on_the_screen(world):
    world.eval("Locale.Set('de')")
    for label in ("Einstellungen", "Steuerung", "Zurück", "Zurück", "Spielen", "Überspringen"):
        world.step()
        click(world, label)
        for size in ((800, 600), (1920, 1080), (1280, 720)):
            world.screen_size = size
            world.step()
            for x, y, width, height in (item.rect for item in world.ui_draw_list()):
                assert 0 <= round(x) <= round(size[0] - width) and 0 <= round(y) <= round(size[1] - height)
