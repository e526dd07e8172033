"""Sounds that have a place, and buses."""

import pytest

RADIO = "{type: audio_source, clip: hum, loop: true, autoplay: true, volume: 0.5, %s}"


@pytest.fixture(autouse=True)
def _clip(project):
    project.write("assets/hum.wav", b"")


def room(game, fields):
    radio = f"{{name: Radio, position: [0, 0, 0], components: [{RADIO % fields}]}}"
    return game.load(f"objects: [{{name: Room, children: [{radio}]}}]")


def heard(world):
    return [(each.kind, each.volume, each.position and tuple(each.position)) for each in world.audio_events()]


def test_a_spatial_source_is_followed_as_its_parent_moves(game):
    world = room(game, "spatial: true, range: 12")
    (event,) = world.audio_events()
    assert (tuple(event.position), event.range, heard(world)) == ((0, 0, 0), 12, [])
    world.find("Room").position = (1, 2, 3)
    assert heard(world) == [("change", 0.5, (1, 2, 3))]
    game.run_in(world, "AudioSource.Get(GameObject.Find('Radio')):SetSpatial(false)")
    assert heard(world) == [("change", 0.5, None)]
    world.find("Room").position = (4, 5, 6)
    assert heard(world) == []


def test_a_source_that_is_gone_is_followed_no_more(project):
    world = room(project, "spatial: true")
    heard(world)
    world.find("Room").destroy()
    world.step()
    assert [heard(world), heard(world)] == [[("stop", 0.5, (0, 0, 0))], []]


def test_a_one_shot_has_its_place_and_its_bus(game):
    world = game.world()
    game.run_in(
        world,
        """Audio.SetBusVolume("master", 0.5) Audio.SetBusVolume("fx", 0.25)
        Audio.PlayAt("hum", Vector3.up) Audio.PlayAt("hum", Vector3.zero, 0.5, "fx", 5)
        Audio.PlayOneShot("hum", 1, "fx")""",
    )
    assert heard(world) == [("start", 0.5, (0, 1, 0)), ("start", 0.0625, (0, 0, 0)), ("start", 0.125, None)]
    assert "Vector3" in game.lua_error("Audio.PlayAt('hum', 1)").message
    assert "finite" in game.lua_error("Audio.PlayAt('hum', Vector3.up / 0)").message


def test_a_bus_changes_its_own_sources_and_the_master_all(project):
    world = room(project, "bus: music")
    heard(world)
    for bus, volume, expected in (
        ("fx", 0, []),
        ("music", 0.5, [0.25]),
        ("master", 0.5, [0.125]),
        ("music", 9, [0.25]),
    ):
        project.run_in(world, f"Audio.SetBusVolume('{bus}', {volume})")
        assert [each.volume for each in world.audio_events()] == expected


def test_buses_are_saved_and_hashed(project):
    world, other = room(project, "bus: music"), room(project, "bus: music")
    for each, volume in ((world, 0.5), (other, 1)):
        project.run_in(each, f"Audio.SetBusVolume('music', 1) Audio.SetBusVolume('music', {volume})")
    world.save(file := project.root / "a.save")
    other.restore(file)
    assert (heard(other), other.hash()) == ([("start", 0.25, None)], world.hash())


def test_only_so_many_buses_are_kept(project):
    assert "at most 256" in project.lua_error("for i = 1, 300 do Audio.SetBusVolume('b' .. i, 0) end").message


def test_a_bus_reaches_a_one_shot_that_is_playing(game):
    world = game.world()
    game.run_in(world, 'Audio.PlayOneShot("hum", 0.5, "voice") Audio.PlayOneShot("hum")')
    world.save(file := game.root / "a.save")
    heard(world)
    game.run_in(world, 'Audio.SetBusVolume("voice", 0.5)')
    assert heard(world) == [("change", 0.25, None)]
    world.restore(file)
    assert heard(world) == [("change", 0.5, None)]
