"""Audio sources and one-shots, as a host hears them."""

import dataclasses
import gc
import os
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

LOOPING = "{type: audio_source, clip: hum, loop: true, autoplay: true}"


def heard(world):
    return [f"{event.kind} {event.id}" for event in world.audio_events()]


@pytest.fixture(autouse=True)
def _clips(project):
    for name in ("hum.wav", "beep.ogg", "UI/Click.MP3"):
        project.write(f"assets/{name}", b"")


def run(game, world, code):
    """Runs `code` from an object of its own, with `o` for /Room/Radio and `s` for its source."""
    name = f"step{len(list(game.root.glob('scripts/*')))}"
    game.script(name, f"local o = GameObject.Find('Radio') local s = o and AudioSource.Get(o) {code}")
    world.create("Runner").attach(name)
    assert world.errors == []


def room(game, source=LOOPING):
    return game.load(f"objects: [{{name: Room, children: [{{name: Radio, components: [{source}]}}]}}]")


def test_a_start_has_all_that_a_host_needs(project):
    world = room(project, "{type: audio_source, clip: hum, volume: 0.5, pitch: 2, loop: true, autoplay: true}")
    (event,) = world.audio_events()
    assert (event.kind, event.clip, event.path) == ("start", "hum", project.root.resolve() / "assets/hum.wav")
    assert (event.volume, event.pitch, event.loop, event.object) == (0.5, 2, True, world.find("Radio"))
    with pytest.raises(dataclasses.FrozenInstanceError):
        event.volume = 1
    world.step(frames=3)
    assert world.audio_events() == []


def test_one_shots_overlap_and_outlast_the_scene(game):
    world = room(game, "{type: audio_source, clip: hum}")
    run(game, world, "for _, v in ipairs({0.5, 7, -1}) do Audio.PlayOneShot('beep', v) end Audio.PlayOneShot('beep')")
    world.load_scene(game.write("scenes/next.yaml", "objects: []"))
    shots = world.audio_events()
    assert [(each.id, each.volume) for each in shots] == [(1, 0.5), (2, 1), (3, 0), (4, 1)]
    assert {(each.kind, each.pitch, each.loop, each.object) for each in shots} == {("start", 1, False, None)}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("s:Stop() s:Stop()", ["stop 1"]),
        ("s:Play()", ["stop 1", "start 2"]),
        ("s:Play() s:Play()", ["stop 1", "start 3"]),
        ("s:Play() s:Stop()", ["stop 1"]),
        ("s:SetClip('beep')", ["stop 1"]),
        ("s:SetClip(nil)", ["stop 1"]),
        ("s:SetClip('hum') s:SetAutoplay(false)", []),
        ("s:SetVolume(0.1) s:SetPitch(2) s:SetLoop(false)", ["change 1"]),
        ("s:SetVolume(0.1) s:SetVolume(1)", []),
        ("s:SetVolume(0.1) s:Stop() s:SetPitch(2)", ["stop 1"]),
        ("s:Stop() s:SetAutoplay(false) s:SetAutoplay(true)", ["stop 1"]),
        ("o:GetParent():SetActive(false)", ["stop 1"]),
        ("o:SetActive(false) o:SetActive(true)", ["stop 1", "start 2"]),
        ("s:SetAutoplay(false) o:SetActive(false) o:SetActive(true)", ["stop 1"]),
        ("o:SetActive(true) o:SetParent(nil)", []),
        ("local p = GameObject.Create('P') p:SetActive(false) o:SetParent(p)", ["stop 1"]),
        ("o:GetParent():Destroy()", ["stop 1"]),
        ("AudioSource.Detach(o) s:Play() s:Stop()", ["stop 1"]),
        ("AudioSource.Attach(o:GetParent(), { clip = 'beep', autoplay = true })", ["start 2"]),
        ("o:Destroy() AudioSource.Attach(GameObject.Create('C', o), { clip = 'beep', autoplay = true })", ["stop 1"]),
        ("Time.SetPaused(true) Time.SetTimeScale(0.5)", []),
        ("Time.SetPaused(true) s:Play()", ["stop 1", "start 2"]),
    ],
)
def test_what_a_playing_source_answers_to(project, caplog, code, expected):
    world = room(project)
    assert heard(world) == ["start 1"]
    run(project, world, code)
    world.step()
    assert heard(world) == expected
    assert caplog.messages == []


def test_python_and_scene_loads_stop_sources_too(project):
    world = room(project)
    radio = world.find("Radio")
    assert heard(world) == ["start 1"]
    radio.active = False
    assert heard(world) == ["stop 1"]
    radio.active = True
    assert heard(world) == ["start 2"]
    world.load_scene(project.root / "scenes/main.yaml")
    stop, start = world.audio_events()
    assert (stop.kind, stop.object, stop.object.exists) == ("stop", radio, False)
    assert (start.kind, start.object.exists) == ("start", True)


@pytest.mark.parametrize("name", ["UI/Click.MP3", "ui/click", "ui/CLICK.mp3", "ui\\\\click", "./ui/../ui/click"])
def test_every_spelling_finds_the_file(project, name):
    world = project.world()
    run(project, world, f"Audio.PlayOneShot('{name}')")
    assert [event.path for event in world.audio_events()] == [project.root.resolve() / "assets/UI/Click.MP3"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("Audio.PlayOneShot('bep')", 'PlayOneShot: there is no file assets/bep.wav; did you mean "beep"?'),
        ("s:SetClip('bep')", 'SetClip: there is no file assets/bep.wav; did you mean "beep"?'),
        ("AudioSource.Attach(o:GetParent(), { clip = 'bep' })", "Attach: there is no file assets/bep.wav"),
        ("Audio.PlayOneShot('beep.aiff')", "a clip is a .wav, .ogg, .mp3, .flac or .qoa file"),
        ("Audio.PlayOneShot('UI')", 'there is no file assets/UI.wav, only "UI"'),
        ("Audio.PlayOneShot('../scripts/a')", "leads outside"),
        ("Audio.PlayOneShot('')", "is not a file name"),
        ("Audio.PlayOneShot('\\255')", "there is no file"),
        ("Audio.PlayOneShot()", "argument 1 must be a string, got nil"),
        ("Audio.PlayOneShot('beep', 'loud')", "argument 2 must be a number, got a string"),
        ("Audio.PlayOneShot('beep', 0 / 0)", "argument 2 must be finite"),
        ("Audio:PlayOneShot('beep')", 'call it with ".", not ":"'),
        ("s.Play()", 'call it with ":", not "."'),
    ],
)
def test_a_mistake_is_an_error_at_its_line_and_changes_nothing(project, call, message):
    world = room(project)
    world.audio_events()
    run(project, world, f"\nprint(select(2, pcall(function() {call} end)))")
    run(project, world, "print(s:GetClip(), AudioSource.Get(o:GetParent()))")
    refusal, after = project.printed()
    assert refusal.startswith("scripts/step0.lua:2: ")
    assert message in refusal
    assert (after, world.audio_events()) == ("hum\tnil", [])


@pytest.mark.parametrize(
    ("before", "reason"),
    [("s:SetClip(nil)", "has no clip"), ("o:SetActive(false)", "is not active"), ("o:Destroy()", "is destroyed")],
)
def test_a_source_that_cannot_play_says_why(game, caplog, before, reason):
    world = room(game)
    run(game, world, f"{before}\ns:Play()")
    (warning,) = caplog.messages
    assert warning.startswith("scripts/step0.lua:2: warning: ")
    assert reason in warning
    assert world.audio_events() == []


def test_a_scene_runs_without_a_missing_clip_and_finds_it_once_it_is_there(project, caplog):
    world = room(project, "{type: audio_source, clip: humm, autoplay: true}")
    (warning,) = caplog.messages
    assert 'there is no file assets/humm.wav; did you mean "hum"?' in warning
    run(project, world, "o:SetActive(false) o:SetActive(true) s:Play()")
    assert (len(caplog.messages), world.audio_events()) == (2, [])
    project.write("assets/humm.flac", b"")
    run(project, world, "s:Play()")
    assert [event.path.name for event in world.audio_events()] == ["humm.flac"]


def test_a_known_clip_is_not_looked_for_again(project, monkeypatch):
    project.script("a", "function M.Update() Audio.PlayOneShot('beep') end")
    world = project.start({"A": "a"})
    world.step()
    with monkeypatch.context() as patch:
        for function in ("listdir", "stat", "lstat"):
            patch.delattr(os, function)
        world.step(frames=5)
    assert len(world.audio_events()) == 6


@pytest.mark.slow
def test_a_host_that_listens_late_holds_no_more_and_learns_of_the_loops(project):
    project.script(
        "noise",
        """function M.Update()
          local o = GameObject.Create("Spark")
          AudioSource.Attach(o, { clip = "beep", autoplay = true }):Play()
          o:Destroy()
          for _ = 1, 4 do Audio.PlayOneShot("beep") end
        end""",
    )
    world = room(project)
    world.create("Noise").attach("noise")
    run(project, world, "s:SetVolume(0.5)")
    tracemalloc.start()
    try:
        sizes = []
        for _ in range(2):
            world.step(frames=800)
            gc.collect()
            sizes.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert sizes[1] - sizes[0] < 100_000
    loop, *shots = world.audio_events()
    assert (loop.kind, loop.clip, loop.volume, len(shots), shots[-1].id) == ("start", "hum", 0.5, 1024, 1 + 1600 * 6)


@pytest.mark.slow
@settings(max_examples=30)
@given(st.lists(st.sampled_from(["play", "stop", "quiet", "loud", "clip", "toggle", "listen"]), max_size=30))
def test_a_host_that_applies_the_events_plays_what_it_should(project, actions):
    project.script(
        "remote",
        """function M.OnTriggerEnter(self)
          local s = AudioSource.Get(self.object)
          if self.action == "play" then s:Play() elseif self.action == "stop" then s:Stop()
          elseif self.action == "clip" then s:SetClip(s:GetClip() == "hum" and "beep" or "hum")
          else s:SetVolume(self.action == "loud" and 1 or 0.5) end
        end""",
    )
    with room(project) as world:
        radio, parent = world.find("Radio"), world.find("Room")
        remote = radio.attach("remote")
        playing, clip, volume, voices = True, "hum", 1, {}
        for action in [*actions, "listen"]:
            if action == "listen":
                for event in world.audio_events():
                    before = voices.pop(event.id, None)
                    assert (before is None) == (event.kind == "start")
                    if event.kind != "stop":
                        voices[event.id] = (event.clip, event.volume)
                        assert voices[event.id] != before
                assert list(voices.values()) == [(clip, volume)] * playing
            elif action == "toggle":
                playing = parent.active = not parent.active
            elif parent.active:
                remote.state["action"] = action
                radio.fire("OnTriggerEnter", parent)
                playing = {"play": True, "stop": False, "clip": False}.get(action, playing)
                volume = {"quiet": 0.5, "loud": 1}.get(action, volume)
                if action == "clip":
                    clip = "beep" if clip == "hum" else "hum"
