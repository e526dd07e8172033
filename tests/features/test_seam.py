"""A feature is one folder and one line. These add one to a copy of the package, as docs/architecture.md says to."""

import json
import os
import shutil

import pytest
from paths import ROOT

import venus
from venus._world.inspector import Inspector

SCENE = "objects: [{name: Boat, components: [{type: sail, area: 2}, {type: script, script: boat}]}]"
BOAT = """
    function M.OnCreate(self) self.behavior:After(0, M.Hoist) end
    function M.Hoist(self) Wind.SetSpeed(Sail.Get(self.object):GetArea() + 1) end
    function M.OnGust(self, speed) print("gust", speed) end
    function M.OnDestroy(self) print(("%.2f"):format(self.object:GetPosition().x)) end
"""


@pytest.fixture
def with_wind(project, tmp_path):
    """Runs the command of a Venus that has the feature."""
    package = tmp_path / "copy/venus"
    shutil.copytree(ROOT / "venus", package)
    shutil.copytree(ROOT / "tests/fixtures/features/wind", package / "_features/wind")
    listing = package / "_features/__init__.py"
    listing.write_text(listing.read_text("utf-8").replace('    "hosting",\n', '    "hosting",\n    "wind",\n'), "utf-8")
    return lambda *arguments: project.venus(*arguments, env=os.environ | {"PYTHONPATH": str(package.parent)})


@pytest.mark.slow
def test_a_new_feature_runs_saves_hashes_and_reaches_every_tool(project, with_wind):
    project.script("boat", BOAT)
    scene = project.write("scenes/main.yaml", SCENE)
    whole = with_wind("run", scene, "--frames", 61, "--deterministic", "--hash")
    assert whole.stdout.splitlines()[:2] == ["gust\t3", "6.00"]
    with_wind("run", scene, "--frames", 30, "--deterministic", "--save", "half.save")
    rest = with_wind("run", "--restore", "half.save", "--frames", 31, "--deterministic", "--hash")
    assert rest.stdout.splitlines() == whole.stdout.splitlines()[1:]

    assert with_wind("check").returncode == 0
    project.script("typo", "function M.OnCreate(self) Wind.SetSped(1) end")
    assert 'did you mean "SetSpeed"' in with_wind("check").stdout
    assert "area" in json.loads(with_wind("schema", "sail").stdout)["properties"]
    types = with_wind("api", "--output", "-").stdout
    assert all(name in types for name in ("Wind.SetSpeed", "Sail:SetArea", "OnGust"))


@pytest.mark.slow
def test_a_game_that_does_not_use_it_keeps_its_saves_and_its_hash(project, with_wind):
    project.script("a", "function M.Update(self) self.n = math.random() end")
    scene = project.write("scenes/main.yaml", "objects: [{components: [{type: script, script: a}]}]")
    project.venus("run", scene, "--frames", 5, "--deterministic", "--save", "old.save")
    flags = ("run", "--restore", "old.save", "--frames", 5, "--deterministic", "--hash")
    assert with_wind(*flags).stdout == project.venus(*flags).stdout != ""


def test_a_request_cannot_be_declared_twice(project):
    class Twin:
        def find(self):
            return 0

    with pytest.raises(RuntimeError, match="the request find is declared twice"):
        Inspector(project.world()).serve(Twin())


@pytest.mark.parametrize(
    "change",
    [
        "AudioSource.Get(self.object):Play()",
        "Input.SetCursorLocked(true)",
        "Physics.SetGravity(Vector3.zero)",
    ],
)
def test_what_a_feature_saves_is_hashed(project, change):
    project.write("assets/hum.wav", b"")
    project.script("a", f"function M.OnCreate(self) if Flag() then {change} end end")
    scene = "objects: [{components: [{type: audio_source, clip: hum, loop: true}, {type: script, script: a}]}]"
    hashes = []
    for flag in (True, True, False):
        world = project.world()
        world.expose("Flag")(lambda flag=flag: flag)
        world.load_scene(project.write("scenes/main.yaml", scene))
        hashes.append(world.hash())
    assert hashes[0] == hashes[1] != hashes[2]


def test_a_number_hashes_alike_however_it_is_spelt(project):
    scenes = (f"objects: [{{components: [{{type: light, range: {spelt}}}]}}]" for spelt in ("5", "5.0"))
    assert len({project.load(scene).hash() for scene in scenes}) == 1


def test_the_public_lists_of_callbacks_have_the_features_own():
    assert venus.CALLBACKS_3D[-1] == "OnCollisionExit"
    assert "OnPointerClick" in venus.CALLBACKS_UI and "OnMouseClick" not in venus.CALLBACKS_UI
