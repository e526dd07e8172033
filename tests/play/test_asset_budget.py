"""Who pays for decoded assets, and who gives way."""

import io
import zipfile
from types import SimpleNamespace

import pytest
from window_rig import hue, shoot, x_server

import venus

Image = pytest.importorskip("PIL.Image", reason="the window's tests need the extra `play`")

from venus._play import assets, budget, speakers  # noqa: E402


class Stage:
    """Each file says how many megabytes it decodes to. The limit is 100, so mods get from 25 to 75."""

    def __init__(self, project, monkeypatch):
        for mod in ("amber", "frost"):
            project.write(f"mods/{mod}/mod.yaml", f"id: {mod}\nversion: 1\n")
        for top in ("", "mods/amber/", "mods/frost/"):
            for letter in "abcd":
                for size in (10, 30, 60):
                    project.write(f"{top}assets/{letter}{size}.png", str(size))
        project.write("mods/frost/patches/game/assets/d10.png", "60")
        self.now, self.decoded, self.live = 1.0, [], []
        for module in (assets, budget):
            monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: self.now))
        self.world = project.world(limits=venus.Limits(memory=40, host_memory=10))
        self._assets = assets.Assets(self.world, budget.Budget(self.world), "image", self._load, self.live.remove)

    def _load(self, source):
        source.settle(int(source.read()) << 20)
        self.decoded.append(source.name)
        self.live.append(source.name)
        return source.name

    def frames(self, names, count=1):
        """Gives those that the last one could draw."""
        for _ in range(count):
            drawn = {name: value for name in names.split() if (value := self._assets.get(name + ".png"))}
            assert set(drawn.values()) <= set(self.live)
            self.now += 1 / 16
            self._assets.end_frame()
        return " ".join(drawn)

    def held(self, mod):
        return self.world.usage()[mod].assets >> 20


@pytest.fixture
def stage(project, monkeypatch):
    return Stage(project, monkeypatch)


def test_what_does_not_fit_is_refused_once_by_name_and_comes_when_there_is_room(stage, caplog):
    assert stage.frames("frost:a60 frost:b60", 50) == "frost:a60"
    (warning,) = caplog.messages
    assert '"frost:b60.png"' in warning and "75 MB" in warning and warning.endswith("[mod frost]")
    assert stage.frames("frost:b60", 10) == "frost:b60"
    assert (stage.decoded, stage.held("frost")) == (["frost:a60.png", "frost:b60.png"], 60)


def test_a_change_of_scene_needs_no_warning(stage, caplog):
    stage.frames("frost:a60", 3)
    assert (stage.frames("frost:b60", 2), caplog.messages) == ("frost:b60", [])


def test_the_mod_that_holds_most_gives_way_and_the_two_do_not_take_turns(stage):
    stage.frames("frost:a30 frost:b30 frost:c10")
    assert stage.frames("frost:a30 frost:b30 frost:c10 amber:a30", 100) == "frost:a30 frost:c10 amber:a30"
    assert len(stage.decoded) == 4


def test_the_game_is_never_crowded_out_and_mods_keep_a_quarter(stage):
    stage.frames("frost:a60 amber:a10")
    assert stage.frames("frost:a60 amber:a10 a60 b60 c60", 20) == "amber:a10 a60 b60 c60"
    assert [stage.held(mod) for mod in ("game", "amber", "frost")] == [180, 10, 0]


def test_a_mod_that_goes_round_more_than_fits_is_not_decoded_in_every_frame(stage):
    for _ in range(50):
        for letter in "abcd":
            stage.frames(f"frost:{letter}30")
            stage.frames("")
    assert len(stage.decoded) <= 8


def test_a_replaced_asset_is_its_mods_and_spellings_share_a_copy(stage):
    stage.frames("d10 a10 A10 ./a10 game:a10 x/../a10")
    assert (stage.held("game"), stage.held("frost"), len(stage.decoded)) == (10, 60, 2)
    with pytest.raises(ValueError, match="no loaded mod"):
        stage.world.charge_assets("absent", 1)


def test_mods_leave_voices_for_the_game(project, monkeypatch):
    project.write("mods/frost/mod.yaml", "id: frost\nversion: 1\n")
    for top in ("", "mods/frost/"):
        project.write(f"{top}assets/beep.wav", "")
    world = project.world()
    sound = speakers.Speakers(world, budget.Budget(world), audible=True)
    monkeypatch.setattr(speakers._Voice, "feed", lambda _: True)  # There is no device, and each goes on sounding.
    for clip, count, expected in (("frost:beep", 70, (0, 48)), ("beep", 20, (20, 44)), ("frost:beep", 9, (20, 44))):
        project.run_in(world, f"for _ = 1, {count} do Audio.PlayOneShot('{clip}') end")
        sound.update()
        owners = [voice.owner for voice in sound._voices.values()]
        assert (owners.count("game"), owners.count("frost")) == expected


def png(side, color):
    Image.new("RGB", (side, side), color).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@pytest.mark.slow
def test_a_zipped_mods_picture_past_the_limit_is_drawn_as_missing(project):
    project.write("venus.yaml", "limits: {memory: 4, host_memory: 1}")
    project.write("assets/big.png", png(2048, "#00ff00"))
    with zipfile.ZipFile(project.write("mods/frost.zip", b""), "w") as file:
        file.writestr("mod.yaml", "id: frost\nversion: 1\n")
        file.writestr("assets/big.png", png(2048, "#0000ff"))
        file.writestr("assets/small.png", png(64, "#0000ff"))
    widgets = [
        f"{{position: [{100 * n}, 0], size: [100, 100], components: [{{type: image, image: '{name}.png'}}]}}"
        for n, name in enumerate(["big", "frost:big", "frost:small"])
    ]
    with x_server() as env:
        done, picture = shoot(project, env, f"ui: [{', '.join(widgets)}]")
    assert [hue(picture.getpixel((100 * n + 35, 10))) for n in range(3)] == ["g", "rb", "b"]
    assert done.stderr.count("cannot load") == 1 and '"frost:big.png": it does not fit' in done.stderr
