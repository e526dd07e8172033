"""Zipped mods: they work as folders do, and a bad one costs only itself."""

import json
import struct
import subprocess
import sys
import zlib
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import pytest
from cli_rig import clean, invoke
from hypothesis import given
from hypothesis import strategies as st
from mod_rig import folder_mod, init, manifest, problems, write_zip, zip_mod
from system_rig import CAP

import venus

FROST = {
    **manifest("frost"),
    "scripts/lib/cold.lua": "return {degrees = -5}",
    "scripts/init.lua": """local cold = require("lib.cold")
        return {Update = function(self)
          self.frames = (self.frames or 0) + 1
          print(self.frames, cold.degrees, Prefab.Instantiate("flake"):GetName())
        end}""",
    "prefabs/flake.yaml": "name: Flake",
}
FIRST = ["1\t-5\tFlake"]


def first_frame(project, **options):
    world = project.world(**options)
    world.step()
    assert world.errors == []
    return project.printed()


@pytest.mark.parametrize(
    "spell",
    [
        lambda name: name,
        lambda name: f"./{name}",
        lambda name: f"Frost 1.0/{name}",
        lambda name: f"frost/{name}".replace("/", "\\"),
        lambda name: name.upper() if "cold" in name or "mod" in name else name,
    ],
)
def test_a_zip_is_read_however_it_was_made(project, spell):
    litter = {"__MACOSX/._mod.yaml": "\0", ".DS_Store": "", "README.txt": "Hi", "empty/": "", ".git/HEAD": ""}
    write_zip(project, "mods/Frost.ZIP", {**{spell(name): text for name, text in FROST.items()}, **litter})
    before = sorted(project.root.rglob("*"))
    assert first_frame(project) == FIRST
    assert sorted(project.root.rglob("*")) == before


@pytest.mark.parametrize("encoding", ["utf-8", "cp437", "cp852"])
def test_a_name_that_is_not_marked_as_utf8(project, encoding):
    name = "assets/café.png" if encoding != "cp852" else "assets/łódź.png"
    raw = name.encode(encoding)
    info = ZipInfo("x" * len(raw))
    if encoding == "cp852":
        info.extra = struct.pack("<HHBI", 0x7075, 5 + len(name.encode()), 1, zlib.crc32(raw)) + name.encode()
    path = write_zip(project, "mods/frost.zip", [*FROST.items(), (info, "picture")])
    path.write_bytes(path.read_bytes().replace(info.filename.encode(), raw))
    assert project.world().asset_path(f"frost:{name.removeprefix('assets/')}").read_text("utf-8") == "picture"


def test_scenes_patches_and_messages(project):
    project.write("prefabs/tower.yaml", "name: Tower")
    files = {
        "scenes/ice.yaml": "objects: [{prefab: 'game:tower', components: [{type: script, script: bad}]}]",
        "patches/game/tower.yaml": "tags: [cold]",
        "scripts/bad.lua": "return {OnCreate = function(self)\nprint(self.object:HasTag('cold'))\nerror('no') end}",
    }
    zip_mod(project, "frost", files)
    world = project.world()
    world.load_scene("frost:ice")
    assert project.printed() == ["true"]
    assert [(e.script, e.line, e.mod) for e in world.errors] == [("mods/frost.zip/scripts/bad.lua", 3, "frost")]
    assert invoke(project.root, "run", "mods/frost.zip/scenes/ice.yaml", "--frames", 0).stdout == "true\n"


def test_a_save_goes_between_the_folder_and_the_zip(project, tmp_path):
    forms = [folder_mod(project, "frost", FROST, under="a"), zip_mod(project, "frost", FROST, under="b")]
    for turn in range(3):
        world = project.world(mods=[forms[turn % 2]])
        if turn:
            world.restore(tmp_path / "save")
        world.step()
        world.save(tmp_path / "save")
    assert project.printed() == [f"{n}\t-5\tFlake" for n in (1, 2, 3)]


def test_the_tools(project):
    project.write("scenes/main.yaml", "objects: []")
    test = "return {cold = function() assert(require('lib.cold').degrees == -5) end}"
    zip_mod(project, "frost", {**FROST, "tests/cold_test.lua": test}, under="dist")
    given = "--mod", "dist/frost.zip"
    assert clean(project.root, "check", *given) == []
    for path in ("dist/frost.zip", "dist/frost.zip/tests/cold_test.lua"):
        assert clean(project.root, "test", path, *given)[0] == "ok   dist/frost.zip/tests/cold_test.lua: cold"
    assert clean(project.root, "run", "scenes/main.yaml", "--frames", 1, "--record", "run.replay", *given) == FIRST
    assert clean(project.root, "replay", "run.replay")[0] == FIRST[0]

    zip_mod(project, "frost", {**FROST, "scripts/lib/cold.lua": "return {degrees = }"}, under="dist")
    for paths in ((), ("dist/frost.zip",), ("dist/frost.zip/scripts/lib/cold.lua",)):
        assert invoke(project.root, "check", *paths, *given).stdout.startswith("dist/frost.zip/scripts/lib/cold.lua:1")
    assert "changed dist/frost.zip/scripts/lib/cold.lua" in invoke(project.root, "replay", "run.replay").stderr


def test_a_zip_that_is_replaced_or_deleted_in_a_watched_game(project):
    path = zip_mod(project, "frost", FROST)
    world = project.world()
    world.watch()
    world.step()
    zip_mod(
        project,
        "frost",
        {"scripts/a.lua": "-- moves the rest", **FROST, "scripts/lib/cold.lua": "return {degrees = -9}"},
    )
    assert world.reload("frost:lib.cold")
    world.step()
    path.unlink()
    assert not world.reload("frost:lib.cold")
    world.step()
    assert project.printed() == [*FIRST, "2\t-9\tFlake", "3\t-9\tFlake"]
    assert "cannot read the zip" in world.errors[0].message


def test_assets_are_unpacked_on_demand_with_their_side_files_until_the_world_closes(project):
    files = {
        "assets/m/ship.gltf": json.dumps({"buffers": [{"uri": "ship%20hull.bin"}], "images": [{"uri": "../t/é.png"}]}),
        "assets/m/rock.obj": "mtllib my rock.mtl\r\nv 0 0 0",
        "assets/m/my rock.mtl": "map_Kd -s 1 1 1 maps\\Moss.png",
        **dict.fromkeys(
            ("assets/m/ship hull.bin", "assets/t/é.png", "assets/m/maps/moss.png", "assets/other.png"), "x"
        ),
        "assets/hit.wav": "sound",
        **init("Audio.PlayOneShot('hit')"),
    }
    zip_mod(project, "frost", files)
    world = project.world()
    top = world.asset_path("frost:m/ship.gltf").parent.parent
    assert {each.name for each in top.rglob("*.*")} == {"ship.gltf", "ship hull.bin", "é.png"}
    assert (world.asset_path("frost:m/rock.obj").parent / "maps/moss.png").read_text("utf-8") == "x"
    world.step()
    assert world.audio_events()[0].path.read_text("utf-8") == "sound"
    assert not top.is_relative_to(project.root) and not (top / "other.png").exists()
    world.close()
    assert not top.exists()


def with_entry(name, **attributes):
    def make(project):
        info = ZipInfo(name)
        for key, value in attributes.items():
            setattr(info, key, value)
        write_zip(project, "mods/frost.zip", [*FROST.items(), (info, "x")])

    return make


def with_record(offset, form, value):
    """Changes a field of the last entry in the table of contents."""

    def make(project):
        path = write_zip(project, "mods/frost.zip", FROST)
        data = bytearray(path.read_bytes())
        struct.pack_into(form, data, data.rindex(b"PK\1\2") + offset, value)
        path.write_bytes(data)

    return make


def with_bytes(change):
    def make(project):
        path = write_zip(project, "mods/frost.zip", FROST, ZIP_STORED)
        path.write_bytes(change(path.read_bytes()))

    return make


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (with_entry("../evil.lua"), "leads outside"),
        (with_entry("a\\..\\..\\evil.lua"), "leads outside"),
        (with_entry("/evil.lua"), "leads outside"),
        (with_entry("C:\\evil.lua"), "leads outside"),
        (with_entry("a/" * 100 + "b"), "no usable name"),
        (with_entry("mod.yaml"), '"mod.yaml" twice'),
        (with_entry("scripts"), '"scripts" twice'),
        (with_entry("assets/link", external_attr=0o120777 << 16), "is a link"),
        (with_entry("assets/x", compress_type=ZIP_BZIP2), "unsupported compression"),
        (with_record(8, "<H", 1), "encrypted"),
        (with_record(24, "<I", 3), 'damaged at "prefabs/flake.yaml"'),
        (with_record(24, "<I", 3000), 'damaged at "prefabs/flake.yaml"'),
        (with_record(24, "<I", 2**31), "zip_size limit of 512 MB"),
        (with_record(42, "<I", 0), "overlap"),
        (with_bytes(lambda data: data.replace(b"degrees = -5", b"degrees = -6")), "damaged at"),
        (with_bytes(lambda data: data[:-30]), "cut short"),
        (with_bytes(lambda data: b""), "no zip at all"),
        (lambda project: write_zip(project, "mods/frost.zip", {"a.txt": ""}), "has no mod.yaml"),
        (lambda project: write_zip(project, "mods/frost.zip", {"a/b/mod.yaml": ""}), 'zip "a/b" by itself'),
    ],
)
def test_a_bad_zip_is_named_and_costs_only_itself(project, make, reason):
    zip_mod(project, "good", init("print('good')"))
    make(project)
    assert first_frame(project) == ["good"]
    (problem,) = problems(project.world(), "frost")
    assert problem.startswith("mods/frost.zip: ") and reason in problem


@pytest.mark.slow
@given(st.lists(st.tuples(st.floats(0, 1, exclude_max=True), st.integers(0, 255)), min_size=1, max_size=4))
def test_no_damage_gets_past_the_mod(project, changes):
    entries = [(ZipInfo(name), text) for name, text in FROST.items()]
    data = bytearray((path := write_zip(project, "mods/frost.zip", entries)).read_bytes())
    for where, byte in changes:
        data[-1 - int(where * len(data))] = byte
    path.write_bytes(data)
    with venus.World(project.root) as world:
        world.step()
        assert project.printed() == FIRST or world.errors or world.mods[0].problems or not world.find("/mods/frost")


@pytest.mark.slow
def test_bombs_are_refused_in_little_time_and_memory(project):
    path = project.write("mods/liar.zip", b"")
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive, archive.open("mod.yaml", "w") as entry:
        for _ in range(128):
            entry.write(bytes(1 << 20))
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, data.rindex(b"PK\1\2") + 24, 10)
    path.write_bytes(data)
    data = write_zip(project, "mods/crowd.zip", {"a": ""}).read_bytes()
    start, end = data.index(b"PK\1\2"), data.index(b"PK\5\6")
    for name, copies in (("crowd", 200_000), ("horde", 1_000_000)):
        table, tail = data[start:end] * copies, bytearray(data[end:])
        struct.pack_into("<I", tail, 12, len(table))
        project.write(f"mods/{name}.zip", data[:start] + table + tail)
    program = f"""{CAP}if True:
        import tracemalloc, venus
        venus.World(mods=[]).close()
        tracemalloc.start()
        print(*(mod.problems[0] for mod in venus.World().mods), tracemalloc.get_traced_memory()[1] >> 20, sep="\\n")
    """
    done = subprocess.run([sys.executable, "-c", program], cwd=project.root, capture_output=True, text=True, timeout=90)
    crowd, horde, liar, megabytes = done.stdout.splitlines()
    assert "zip_entries limit" in crowd and "zip_entries limit" in horde and "damaged" in liar
    assert int(megabytes) < 30


def test_the_limits_are_settings(project):
    zip_mod(project, "frost", FROST)
    project.write("venus.yaml", "limits: {zip_entries: 5}")
    assert "zip_entries limit of 5" in problems(project.world(), "frost")[0]
    assert "zip_size" in problems(project.world(limits=venus.Limits(zip_size=1e-5)), "frost")[0]


def test_a_folder_keeps_its_id_beside_its_zip(project):
    write_zip(project, "mods/a-download.zip", FROST)
    folder_mod(project, "frost", FROST)
    assert [(mod.path.name, mod.loaded) for mod in project.world().mods] == [("frost", True), ("a-download.zip", False)]


@pytest.mark.parametrize("under", ["mods/download", "mods/download/v1"])
def test_a_mod_that_is_too_deep_is_named_with_the_cure(project, under):
    folder_mod(project, "frost", under=under)
    cure = f"it is a folder too deep, in {under}/frost; move that up into mods/"
    assert problems(project.world(), "download") == [f"mods/download/mod.yaml: {cure}"]


def test_damage_past_what_is_verified_fails_only_that_file(project):
    path = write_zip(project, "mods/frost.zip", {**FROST, "assets/big.wav": bytes(17 << 20) + b"end"}, ZIP_STORED)
    path.write_bytes(path.read_bytes().replace(b"\0end", b"\0odd"))
    assert first_frame(project) == FIRST
    world = project.world()
    with pytest.raises(ValueError, match=r"mods/frost.zip/assets/big.wav: the zip is damaged"):
        world.asset_path("frost:big.wav")
    project.run_in(world, "Audio.PlayOneShot('frost:big')")
    assert not world.audio_events()[0].path.exists()
