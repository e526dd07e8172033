"""The example mod `frost`, in the demo game."""

import shutil

import pytest
from cli_rig import clean
from paths import ROOT

FROST, LANTERNS = ROOT / "examples/mods/frost", ROOT / "examples/mods/lanterns"
ICE = FROST / "patches/game/assets/game/boulder.glb"


@pytest.mark.slow
@pytest.mark.thorough
@pytest.mark.parametrize(("packed", "lanterns"), [(False, False), (False, True), (True, True)])
def test_frost(project, caplog, packed, lanterns):
    for folder in ("scripts", "scenes", "prefabs", "assets", "locale"):
        shutil.copytree(ROOT / folder, project.root / folder, dirs_exist_ok=True)
    for file in ("venus.yaml", "theme.yaml"):
        shutil.copy(ROOT / file, project.root)
    if packed:
        assert clean(project.root, "pack", FROST) == ["wrote frost.zip: 7 files"]
    world = project.world(mods=[project.root / "frost.zip" if packed else FROST, *[LANTERNS] * lanterns])
    world.load_scene("scenes/game.yaml")
    world.step(frames=3)
    assert (world.errors, caplog.text) == ([], "")
    assert [mod.id for mod in world.mods] == ["lanterns"] * lanterns + ["frost"]
    card = world.find("/Screen/Canvas/title/Card")
    assert [each.name for each in card.children] == ["Heading", "Buttons"]
    assert card.children[0].get()["text"]["text"] == "Frost Isle"
    assert world.asset_path("game/boulder.glb").read_bytes() == ICE.read_bytes()
    assert [each.get()["object"]["scale"][0] for each in world.find("/Snowmen").children] == [1, 0.7]
    assert project.printed() == ["lanterns:flicker burns blue"] * 2 * lanterns
    if lanterns:
        assert sorted(project.run_in(world, "return require('lanterns:data.flames')")) == ["amber", "blue", "red"]
