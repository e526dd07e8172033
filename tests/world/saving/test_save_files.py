"""Save files that are damaged, forged or old, and saving that fails."""

import hashlib
import resource
import signal
import struct
import subprocess
import sys
import zlib
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from paths import ROOT

import venus

FIXTURES = ROOT / "tests/fixtures"
SAMPLE = FIXTURES / "save-1"
HEADER = struct.Struct("<8sIQ32s")


def sealed(body, version=1):
    """As docs/save-format.md has it."""
    return (
        HEADER.pack(b"VenusSav", version, len(body), hashlib.sha256(struct.pack("<I", version) + body).digest()) + body
    )


@pytest.mark.parametrize("folder", sorted(FIXTURES.glob("save-*")), ids=lambda folder: folder.name)
def test_a_save_of_each_format_version_opens_whole(folder, capsys, caplog):
    with venus.World(folder) as world:
        world.restore(folder / "sample.save")
        world.step(frames=30)
        assert capsys.readouterr().out == (folder / "expected.txt").read_text("utf-8")
    assert (world.errors, caplog.messages) == ([], [])


GOOD = (SAMPLE / "sample.save").read_bytes()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "cannot read the file"),
        (b"", "the file is empty"),
        (b"objects: []", "not a Venus save"),
        (GOOD[:5], "truncated"),
        (GOOD[:-1], "truncated: 1 bytes"),
        (GOOD + b"\n", "altered"),
        (GOOD[:100] + bytes([GOOD[100] ^ 1]) + GOOD[101:], "altered"),
        (sealed(GOOD[HEADER.size :], version=2), "from a newer Venus"),
        (sealed(b"not compressed"), "damaged"),
        (sealed(zlib.compress(b"\x91" * 100_000)), "damaged"),
        (sealed(zlib.compress(bytes(40 << 20))), "more than the world's limits allow"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_the_cause(project, data, cause):
    project.script("a", "function M.Update(self) self.n = Time.FrameCount() end")
    world = project.start({"A": "a"}, limits=venus.Limits(memory=4, host_memory=1, objects=100))
    before = world.hash()
    with pytest.raises(venus.SaveError, match=f"bad.save: cannot restore: .*{cause}"):
        world.restore(project.root / "bad.save" if data is None else project.write("bad.save", data))
    assert world.hash() == before


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


JUNK = st.sampled_from(
    [None, True, False, 0, 1, 2, 3, 7, 40, -1, 0.5, 2**53, 1e300, float("nan"), float("inf"), "x", [], {}]
)
WORDS = st.sampled_from(
    [b"", b"T", b"T-=", b"F==", b"C@", b"H==-", b"B==", b"Behavior", b"keeper", b"on", b"_G", b"self"]
)


@pytest.mark.slow
@given(data=st.data())
@pytest.mark.usefixtures("work_clock")
def test_a_forged_file_is_refused_or_runs(tmp_path, data):
    state = msgspec.msgpack.decode(zlib.decompress(GOOD[HEADER.size :]))
    for path in data.draw(st.lists(st.sampled_from(list(places(state))[1:]), min_size=1, max_size=3)):
        with suppress(KeyError, IndexError, TypeError):
            holder = state
            for key in path[:-1]:
                holder = holder[key]
            old = holder[path[-1]]
            is_reference = type(old) is int and "heap" in path
            holder[path[-1]] = data.draw(st.integers(1, 90) if is_reference else WORDS if type(old) is bytes else JUNK)
    (tmp_path / "forged.save").write_bytes(sealed(zlib.compress(msgspec.msgpack.encode(state))))
    with venus.World(SAMPLE, limits=venus.Limits(time=0.2)) as world:
        before = world.hash()
        try:
            world.restore(tmp_path / "forged.save")
        except venus.SaveError:
            assert world.hash() == before
        else:
            world.step(frames=20)
            world.save(tmp_path / "again.save")


def test_a_component_that_the_host_lacks_is_named(project):
    from dataclasses import make_dataclass

    world = project.world()
    world.register_component("health", make_dataclass("Health", [("points", int, 1)]))
    world.create("A").patch({"health": {}})
    world.save(project.root / "a.save")
    with pytest.raises(venus.SaveError, match='/A has a component "health", which the host has not registered'):
        project.world().restore(project.root / "a.save")


def test_a_full_disk_leaves_the_old_file(project):
    world, path = project.world(), project.write("a.save", b"old")
    limit, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    world.save(project.root / "warm.save")
    resource.setrlimit(resource.RLIMIT_FSIZE, (50, limit[1]))
    try:
        with pytest.raises(venus.SaveError, match=r"a.save: cannot save: File too large"):
            world.save(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limit)
        signal.signal(signal.SIGXFSZ, handler)
    assert (path.read_bytes(), list(project.root.glob(".*"))) == (b"old", [])


@pytest.mark.slow
def test_a_process_that_dies_in_a_save_leaves_the_old_file(project):
    path = project.write("a.save", b"old")
    program = "import os, venus; os.fsync = lambda _: os.kill(os.getpid(), 9); venus.World().save('a.save')"
    assert subprocess.run([sys.executable, "-c", program], cwd=project.root, timeout=60).returncode == -9
    assert path.read_bytes() == b"old"
