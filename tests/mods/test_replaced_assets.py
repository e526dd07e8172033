"""Assets that mods replace."""

import pytest
from cli_rig import clean
from mod_rig import folder_mod, problems, zip_mod
from system_rig import symlink
from waiting_rig import step_until


@pytest.mark.parametrize("install", [folder_mod, zip_mod])
def test_the_last_mod_wins_and_the_clash_is_listed(project, install):
    for name in ("icons/sword.png", "hit.wav"):
        project.write(f"assets/{name}", "game")
    files = {"patches/game/assets/Icons/Sword.PNG": "amber", "patches/basalt/assets/own.png": "amber"}
    install(project, "amber", {**files, "patches/game/assets/Thumbs.db": ""}, "depends: [basalt]")
    files = dict.fromkeys(("patches/game/assets/icons/sword.png", "patches/game/assets/hit.wav"), "basalt")
    install(project, "basalt", {**files, "assets/own.png": "basalt"})
    world = project.world()
    found = [world.asset_path(name).read_text("utf-8") for name in ("icons/sword.png", "basalt:own.png", "hit")]
    assert found == ["amber", "amber", "basalt"]
    project.run_in(world, "Audio.PlayOneShot('hit')")
    assert world.audio_events()[0].path.read_text("utf-8") == "basalt"
    assert clean(project.root, "mods")[2:] == [
        "clash: assets/icons/sword.png is replaced by basalt and amber; amber wins"
    ]


def test_a_replacement_for_nothing_warns_unless_its_model_uses_it(project, caplog):
    project.write("assets/rock.obj", "v 0 0 0")
    files = {"rock.obj": "mtllib ice.mtl", "ice.mtl": "map_Kd maps/ice.png", "maps/ice.png": "ice", "rok.obj": ""}
    zip_mod(project, "frost", {f"patches/game/assets/{name}": text for name, text in files.items()})
    world = project.world()
    (problem,) = problems(world, "frost")
    assert "assets/rok.obj:1:1: the patch is ignored" in problem and 'did you mean "rock.obj"' in caplog.text
    assert world.asset_path("maps/ice.png").read_text("utf-8") == "ice"
    with pytest.raises(ValueError, match="there is no file"):
        world.asset_path("rok.obj")


def test_a_link_out_of_the_mod_replaces_nothing(project):
    project.write("assets/a.png", "game")
    link = folder_mod(project, "frost", {"patches/game/assets/.keep": ""}) / "patches/game/assets/a.png"
    symlink(link, project.write("secret.txt", "secret"))
    world = project.world()
    assert world.asset_path("a.png").read_text("utf-8") == "game" and "leads outside" in problems(world, "frost")[0]


def test_one_may_come_and_go_in_a_watched_game(project):
    project.write("assets/a.png", "game")
    folder_mod(project, "frost", {"patches/game/assets/.keep": ""})
    world = project.world()
    world.watch()
    replacement = project.write("mods/frost/patches/game/assets/a.png", "frost")
    step_until(world, lambda: world.asset_path("a.png") == replacement)
    replacement.unlink()
    assert world.asset_path("a.png").read_text("utf-8") == "game"
