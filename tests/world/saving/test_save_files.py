"""Save files that are damaged, forged or old, and saving that fails."""

import hashlib
import shutil
import signal
import struct
import subprocess
import sys
import zlib

import msgspec
import pytest
from fuzz import saves
from paths import ROOT
from system_rig import posix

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
NEWEST = FIXTURES / "save-2"


def state_of(folder):
    data = (folder / "sample.save").read_bytes()[HEADER.size :]
    return msgspec.msgpack.decode(zlib.decompress(data if folder == SAMPLE else data[2:]))


def write_state(path, state):
    path.write_bytes(sealed(b"\0\0" + zlib.compress(msgspec.msgpack.encode(state)), version=2))
    return path


def edited_copy(folder, tmp_path, *texts):
    root = shutil.copytree(folder, tmp_path / "copy")
    for path in root.glob("scripts/*.lua"):
        source = path.read_text("utf-8") + "-- Edited.\n"
        for old, new in zip(texts[::2], texts[1::2], strict=True):
            source = source.replace(old, new)
        path.write_text(source)
    return root


@pytest.mark.parametrize("folder", sorted(FIXTURES.glob("save-*")), ids=lambda folder: folder.name)
@pytest.mark.parametrize("saved_again", [False, True])
def test_a_save_of_each_format_version_opens_whole_under_edited_files(folder, tmp_path, capsys, caplog, saved_again):
    save = folder / "sample.save"
    if saved_again:
        with venus.World(folder) as world:
            world.restore(save)
            world.save(save := tmp_path / "again.save")
    with venus.World(edited_copy(folder, tmp_path, "print(ticks", "print('new', ticks")) as world:
        world.restore(save)
        world.step(frames=30)
        printed = capsys.readouterr().out
    assert "new\t" in printed and printed.replace("new\t", "") == (folder / "expected.txt").read_text("utf-8")
    assert (world.errors, caplog.messages) == ([], [])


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
        (sealed(GOOD[HEADER.size :], version=3), "from a newer Venus"),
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


@pytest.mark.slow
@pytest.mark.thorough
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.usefixtures("work_clock")
def test_a_forged_file_is_refused_or_runs(tmp_path, seed):
    outcomes = saves.check(tmp_path, seed, count=30)
    assert set(outcomes) == {"refused", "ran"}


def things(heap, kind):
    """Where each thing of a kind starts."""
    at = 0
    while at < len(heap):
        if heap[at].startswith(kind):
            yield at
        at += len(heap[at])


def place_of(heap, name):
    """Of the value of a local in the first frame that has it."""
    frames = ((at, heap[at : at + len(heap[at])]) for at in things(heap, b"A"))
    return next(at + frame.index(name) + 1 for at, frame in frames if name in frame)


FORGERIES = {
    "a site that is none": lambda heap, frame: {frame + 2: 9999},
    "half a site": lambda heap, frame: {frame + 2: 1.5},
    "a detail": lambda heap, frame: {frame + 3: 200},
    "too many arguments": lambda heap, frame: {frame + 4: 1e9},
    "a table for a function": lambda heap, frame: {frame + 1: 1},
    "a loop without a number": lambda heap, frame: {place_of(heap, b"(for limit)"): b"text"},
    "a missing local": lambda heap, frame: {place_of(heap, b"(for step)") - 1: b"other"},
    "a frame of the engine's that is none": lambda heap, frame: {heap.index(b"pcall", frame): b"loadstring"},
    "an unprotected task": lambda heap, frame: {heap.index(b"protected"): b"pcall"},
    "the chunk as a function": lambda heap, frame: {next(things(heap, b"F")) + 2: 1},
    "a table for an upvalue": lambda heap, frame: {next(things(heap, b"F===@")) + 4: 1},
    "an iterator without its text": lambda heap, frame: {heap.index(b"gmatch", next(things(heap, b"E"))) + 1: 5},
}


@pytest.mark.slow
@pytest.mark.parametrize("forge", FORGERIES.values(), ids=FORGERIES)
def test_a_forged_frame_or_upvalue_is_refused(tmp_path, forge):
    state = state_of(NEWEST)
    heap = state["lua"]["heap"]
    for at, token in forge(heap, next(things(heap, b"A@"))).items():
        heap[at] = token
    with venus.World(NEWEST) as world, pytest.raises(venus.SaveError, match="it is damaged"):
        world.restore(write_state(tmp_path / "forged.save", state))


def test_a_save_has_none_of_the_code():
    text = b"".join(token for token in state_of(NEWEST)["lua"]["heap"] if type(token) is bytes)
    assert b"ash birch" in text
    assert not any(each in text for each in (b"never printed", b"Task.Wait", b"\x1bLJ"))


def test_a_component_that_the_host_lacks_is_named(project):
    from dataclasses import make_dataclass

    world = project.world()
    world.register_component("health", make_dataclass("Health", [("points", int, 1)]))
    world.create("A").patch({"health": {}})
    world.save(project.root / "a.save")
    with pytest.raises(venus.SaveError, match='/A has a component "health", which the host has not registered'):
        project.world().restore(project.root / "a.save")


@posix("limit on the size of a process's files")
def test_a_full_disk_leaves_the_old_file(project):
    import resource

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
    program = "import os, venus; os.fsync = lambda _: os._exit(9); venus.World().save('a.save')"
    assert subprocess.run([sys.executable, "-c", program], cwd=project.root, timeout=60).returncode == 9
    assert path.read_bytes() == b"old"


def test_a_save_waits_for_a_brief_reader(project, monkeypatch):
    world, path = project.world(), project.write("a.save", b"old")
    with path.open("rb") as reader:
        monkeypatch.setattr("venus._base.files.sleep", lambda _: reader.close())
        world.save(path)
    project.world().restore(path)
    assert list(project.root.glob(".*")) == []
