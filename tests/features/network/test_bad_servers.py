"""Whatever a server says of shared objects, its client at worst leaves."""

import random
import zlib
from contextlib import suppress

import msgspec
import numpy as np
import pytest
from animation_rig import Arm
from hypothesis import given
from hypothesis import strategies as st
from sharing_rig import game, paths, script, shared
from system_rig import symlink

import venus
from venus._features.network.protocol import Kind, Malformed
from venus._features.network.sharing import messages, poses
from venus._features.network.sharing.client import SharingClient

ODD = [
    None,
    True,
    -1,
    0,
    1,
    2,
    3,
    2**40,
    2**63,
    0.5,
    1e308,
    float("nan"),
    "",
    "joint",
    "../x",
    b"\x07",
    [],
    [1] * 3,
    {},
]


def update(records=(), scene=None, exact=b""):
    return [1.0, scene, None, 1.0, False, [], [], list(records), exact]


def born(number, source, *details, is_scene=False):
    return [number, [is_scene, source, 0, number], list(details)]


def own(*components):
    return [0, "X", 0, True, [], False, ["networked", *components]]


def tell(p, client, message, kind=Kind.UPDATE):
    body = message if isinstance(message, bytes) else b"\0" + messages.encode(message)
    p.server.net._session.peers[client.net.player].send(kind, body)
    p.step(20)


@pytest.mark.slow
@pytest.mark.parametrize(
    "message",
    [
        update(scene=["game:../outside.yaml", 1, 1]),
        update(scene=["game:scenes/link.yaml", 1, 1]),
        update(scene=["game:scripts/hero.lua", 1, 1]),
        update([born(90, "../../outside")]),
        update([born(90, "game:../outside.yaml", is_scene=True)]),
        update([born(90, "hero", own("mesh"), [1, "mesh", 0, {"model": "../../outside.glb"}])]),
        update([born(90, "hero", own("audio_source"), [1, "audio_source", 0, {"clip": "/outside.wav"}])]),
        update([born(90, "hero", own(), [3, "object", b""])]),
        update([born(90, "hero", own("panel"))]),
        update([born(number, "hero") for number in range(90, 400)]),
        update(exact=poses.exact(np.array([1]), np.array([True]), np.full((1, 10), np.nan))),
        b"\1" + zlib.compress(bytes(40 << 20)),
    ],
    ids=range(12),
)
def test_it_reaches_no_file_and_passes_no_limit(project, party, message):
    game(project)
    outside = project.write("../outside.yaml", "{name: Secret, objects: [{name: Secret}]}")
    p = party()
    ann = p.join(settle=0, limits=venus.Limits(objects=200))
    with suppress(OSError):
        symlink(project.root / "scenes/link.yaml", outside)
    tell(p, ann, message)
    assert (ann.net.status, "malformed" in ann.net.reason, "Error" in ann.net.reason) == ("closed", True, False)
    assert "/Secret" not in paths(ann)
    assert len(paths(ann)) <= 200


def test_only_a_shared_prefab_starts_its_scripts(project, party):
    project.write("prefabs/eraser.yaml", f"components: [{script('eraser')}]")
    project.script("eraser", "Script.RunOn('client'); function M.OnCreate() print('ran') end")
    game(project)
    p = party()
    tell(p, p.join(), update([born(90, "eraser", own())]))
    assert project.printed() == []


def mutate(value, chance):
    if chance.random() < 0.012:
        return chance.choice(ODD)
    if isinstance(value, list):
        return [mutate(each, chance) for each in value]
    if isinstance(value, dict):
        return {key: chance.choice(ODD) if chance.random() < 0.1 else each for key, each in value.items()}
    return scramble(value, chance) if isinstance(value, bytes) and chance.random() < 0.2 else value


def scramble(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 3) if data else 0):
        data[chance.randrange(len(data))] = chance.choice([0, 7, 8, 127, 240, 255, chance.randrange(256)])
    return bytes(data[: chance.randrange(len(data) + 1)] if chance.random() < 0.2 else data)


def test_real_messages_with_damage_are_taken_or_refused(project, party, monkeypatch):
    project.write("assets/arm.glb", Arm().binary())
    looks = "{type: mesh, model: arm.glb}, {type: animator, autoplay: Lift}, {type: particles}, {type: audio_source}"
    body = "{type: collider, shape: sphere}, {type: rigid_body}, {type: joint, kind: rope, to: A, length: 3}"
    game(project, shared("A", looks), shared("B", body, "children: [{components: [{type: camera, fov: 50}]}]"))
    p, real = party(), {Kind.UPDATE: [], Kind.POSES: [], Kind.EVENT: [], Kind.GONE: [messages.encode([99])]}
    handlers = SharingClient.handlers

    def recording(part):
        return {
            kind: lambda peer, body, kind=kind, take=take: (real[kind].append(body), take(peer, body))
            for kind, take in handlers(part).items()
        }

    monkeypatch.setattr(SharingClient, "handlers", recording)
    ann = p.join()
    p.server.eval("Net.Emit('x', {1.5, a = {Vector3.up}, [GameObject.Find('A')] = 'b'}, Color.white)")
    p.step(6)
    first = real[Kind.UPDATE][0]
    whole = msgspec.msgpack.decode(zlib.decompress(first[1:]))
    take, chance, refused = handlers(ann.net._session.part(SharingClient)), random.Random(1), 0
    for turn in range(1500):
        kind = chance.choice([Kind.UPDATE, *real])
        is_whole = kind == Kind.UPDATE and turn % 4
        body = (
            b"\0" + messages.encode(mutate(whole, chance)) if is_whole else scramble(chance.choice(real[kind]), chance)
        )
        try:
            take[kind](None, body)
        except Malformed:
            refused += 1
        if turn % 5 == 0:
            ann.step(dt=1 / 60 if turn % 100 else 1e-3)
            ann.query("mesh"), ann.camera, ann.particles()
            assert np.isfinite([each.position for each in ann.roots]).all()
    assert 300 < refused < 1300
    assert not ann.errors


KEYS = st.sampled_from(["", "a", "é", 0, 2.5, -7])
scalars = st.booleans() | st.floats(allow_nan=False) | st.integers(-(2**53), 2**53) | KEYS
plain = st.recursive(
    scalars,
    lambda inner: st.lists(inner, min_size=1, max_size=3) | st.dictionaries(KEYS, inner, min_size=1),
    max_leaves=8,
)


def test_a_value_arrives_as_it_left(project):
    world = project.load("objects: []")
    got = []
    world.subscribe("back", got.append)
    project.script(
        "relay", "function M.OnCreate(self) self.behavior:Subscribe('go', function(_, v) Net.Emit('back', v) end) end"
    )
    world.create("A").attach("relay")

    @given(plain)
    def check(value):
        world.emit("go", value)
        assert got.pop() == value

    check()


@given(st.lists(st.tuples(st.integers(1, 2**20), *[st.floats(-1e5, 1e5)] * 3, *[st.floats(-1, 1)] * 4), min_size=1))
def test_a_posted_pose_is_within_two_millimetres_and_a_third_of_a_degree(rows):
    table = np.array(list({row[0]: row for row in rows}.values()))
    table[:, 7] += np.linalg.norm(table[:, 4:], axis=1) < 0.1
    table[:, 4:] /= np.linalg.norm(table[:, 4:], axis=1, keepdims=True)
    ids, sent, each = table[:, 0].astype(np.int64), np.hstack([table[:, 1:], table[:, 1:4]]), np.arange(len(table))
    movers = poses.Movers(each, ids, sent, ids % 2 == 0)
    datagrams = [poses.unpack(poses.HEAD.pack(0) + body) for body in movers.datagrams(each)]
    got, sent = np.vstack([datagram.poses for datagram in datagrams]), sent[movers.rows]
    assert np.concatenate([datagram.ids for datagram in datagrams]).tolist() == ids[movers.rows].tolist()
    assert np.linalg.norm(got[:, :3] - sent[:, :3], axis=1).max() < 0.002
    assert np.degrees(2 * np.arccos(abs((got[:, 3:7] * sent[:, 3:7]).sum(axis=1)).clip(0, 1))).max() < 0.3
