"""Clips against a plain reading of the glTF specification, and clips that break it."""

import math

import numpy as np
import pytest
from animation_rig import ARM, HAND, HIGH, LOW, SKIN, Arm, height, hero, load, run
from hypothesis import given, settings
from hypothesis import strategies as st
from pyglm import glm
from pytest import approx

from venus._features.animation.playback import Playback, Track
from venus._features.animation.poser import Poser
from venus._models import read_deformable, read_rig
from venus._models.source import Source

WIDTHS = {"translation": 3, "rotation": 4, "scale": 3, "weights": 2}


class Given(Source):
    def __init__(self, model):
        super().__init__("a.glb")
        self._read = lambda _: model.binary()


def posed(rig, clip, times):
    return Poser().pose(rig, [Playback(Track(clip, time)) for time in times])


def expected(times, keys, path, interpolation, time):
    values = keys[:, keys.shape[1] // 2]
    if not times[0] < time < times[-1]:
        return values[0 if time <= times[0] else -1]
    at = np.searchsorted(times, time, "right") - 1
    span, a, b = times[at + 1] - times[at], values[at], values[at + 1]
    u = (time - times[at]) / span
    if interpolation == "CUBICSPLINE":
        tangents = span * ((u**3 - 2 * u**2 + u) * keys[at, 2] + (u**3 - u**2) * keys[at + 1, 0])
        return (2 * u**3 - 3 * u**2 + 1) * a + (3 * u**2 - 2 * u**3) * b + tangents
    if interpolation == "LINEAR" and path == "rotation":
        return np.roll(glm.slerp(*(glm.dquat(*np.roll(each, 1)) for each in (a, b)), u).to_list(), -1)
    return a if interpolation == "STEP" else a + (b - a) * u


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(0, 1 << 30))
def test_any_channels_give_the_pose_that_the_format_defines(seed):
    random, model, channels = np.random.default_rng(seed), Arm(), {}
    for node, path in [(SKIN, "weights"), *((node, path) for node in (ARM, HAND) for path in list(WIDTHS)[:3])]:
        interpolation = str(random.choice(["STEP", "LINEAR", "CUBICSPLINE"]))
        times = np.sort(random.choice(16, random.integers(1, 5), replace=False)) / 8
        keys = random.normal(size=(len(times), 3 if interpolation == "CUBICSPLINE" else 1, WIDTHS[path]))
        keys = np.float32(keys / np.linalg.norm(keys, axis=2, keepdims=True)).astype("f8")
        written = keys.ravel() if path == "weights" else keys.reshape(-1, WIDTHS[path])
        model.clip("Any", times, written, path, node, interpolation)
        channels[node, path] = times, keys, path, interpolation
    rig, times = read_rig(Given(model), 1e9), np.append(random.uniform(0, 2.2, 4), [0, 0.5, 1])
    for time, pose, weights in zip(times, *posed(rig, "Any", times), strict=True):
        at, matrix = {key: expected(*channel, time) for key, channel in channels.items()}, glm.dmat4()
        for node in (ARM, HAND):
            turn = glm.mat4_cast(glm.normalize(glm.dquat(*np.roll(at[node, "rotation"], 1))))
            matrix = glm.scale(
                glm.translate(matrix, glm.dvec3(*at[node, "translation"])) * turn, glm.dvec3(*at[node, "scale"])
            )
            assert pose[node] == approx(np.array(matrix), abs=1e-5)
        assert weights == approx(at[SKIN, "weights"], abs=1e-5)
        assert (posed(rig, "Any", [time])[0][0] == pose).all(), "no bit depends on the batch"


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 1 << 30), st.sampled_from([0, 1e-9, 1e-4, 1, 100]), st.sampled_from([1, -1]), st.floats(0, 1))
def test_a_fade_turns_evenly_the_shorter_way(seed, apart, sign, share):
    start, step = np.random.default_rng(seed).normal(size=(2, 4))
    model, turns = Arm(), [np.float32(each / np.linalg.norm(each)) for each in (start, sign * (start + apart * step))]
    for name, turn in zip("AB", turns, strict=True):
        model.clip(name, [0], [turn], "rotation")
    poses, _ = Poser().pose(read_rig(Given(model), 1e9), [Playback(Track("B"), [(Track("A"), 1)], 1, share)])
    wanted = glm.slerp(*(glm.dquat(*np.roll(each, 1).tolist()) for each in turns), share)
    assert poses[0, ARM, :3, :3] == approx(np.array(glm.mat3_cast(wanted)), abs=1e-5)


JUNK = st.sampled_from([None, -1, 0, 1, 2, 7, 1 << 70, 0.5, "", "scale", "weights", "STEP", "CUBICSPLINE", [], [9], {}])


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.randoms(use_true_random=False), JUNK)
def test_a_damaged_document_is_read_or_refused(random, junk):
    model = Arm()
    holder, key = model, random.choice(["animations", "animations", "skins", "nodes", "accessors", "meshes"])
    while isinstance(holder[key], dict | list) and holder[key] and random.random() < 0.9:
        holder, key = (
            holder[key],
            random.choice(list(holder[key] if isinstance(holder[key], dict) else range(len(holder[key])))),
        )
    holder[key] = junk
    for read in (read_deformable, lambda source: read_rig(source, 1e9)):
        try:
            found = read(Given(model))
        except ValueError as error:
            assert str(error).startswith(("it", "a", "no")), "the cause is in our words"
        else:
            for name in getattr(found, "clips", ()):
                assert np.isfinite(posed(found, name, [0.3])[0]).all()


@pytest.mark.parametrize(
    ("channel", "cause"),
    [
        (([1, 0], [LOW, HIGH]), "are not in order"),
        (([0, math.nan], [LOW, HIGH]), "has times that are not finite"),
        (([0, 1], [LOW]), "sampler 0 has 1 values, where its times need 2"),
        (([0, 1], [LOW, [0, math.inf, 0]]), "has values that are not finite"),
        (([0, 1], [LOW, HIGH], "rotation"), "where a VEC4 is needed"),
        (([0], [[0, 0, 0, 0]], "rotation"), "all zeros"),
        (([0, 1], [LOW, HIGH], "scale", 9), "node 9, which it does not have"),
        (([0, 1], [LOW, HIGH], "scale", 0, "BOUNCY"), "BOUNCY"),
    ],
)
def test_a_broken_clip_is_named_and_the_others_play(project, caplog, channel, cause):
    (model := Arm()).clip("Bad", *channel)
    world = load(project, hero("autoplay: High"), model=model)
    world.step(frames=3)
    (message,) = caplog.messages
    assert message.startswith('assets/arm.glb: warning: the clip "Bad" is broken') and cause in message
    assert height(world) == 3
    assert cause in run(project, world, 'return select(2, pcall(a.Play, a, "Bad"))')


def test_a_broken_skin_and_a_channel_that_is_left_out_are_named(project, caplog):
    model = Arm()
    model["skins"][0]["joints"] = [0, 7]
    model.clip("Lift", [0], [1], "pointer", None)
    load(project, model=model).step()
    assert "skin 0 is broken: it refers to node 7" in caplog.text
    assert '"Lift" animates "pointer", which is not supported' in caplog.text


def test_a_key_is_reached_in_its_frame_and_every_clip_has_a_name(project):
    model = Arm()
    model["nodes"][ARM] = {"children": [1], "matrix": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 1, 0, 1]}
    del model.clip("Step", [0, 0.1, 9], [LOW, HIGH, LOW], interpolation="STEP")["name"]
    model.clip("Twin", [0], [LOW])["name"] = "Low"
    world = load(project, hero("autoplay: animation_5"), model=model)
    world.step(frames=6)
    assert world.query("animator").column("pose")[0, HAND, :3, 3] == approx([2, 3, 0])
    assert run(project, world, "return a:GetClips().Low_6") == 0


def test_keys_that_many_channels_share_cannot_fill_memory(project, caplog):
    model = Arm()
    clip = model.clip("Long", np.arange(20_000), np.arange(60_000).reshape(-1, 3))
    model["animations"] += [clip] * 5000
    load(project, model=model).step()
    assert "its nodes and clips are over the host_memory limit" in caplog.text
