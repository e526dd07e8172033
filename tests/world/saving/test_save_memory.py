"""What a save and a hash take, for heaps of several shapes near the limit."""

import subprocess
import sys

import pytest

import venus

MEGABYTES = 16
PROBE = f"""
import resource, venus
resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
def status(key):
    return int(open("/proc/self/status").read().split(key + ":")[1].split()[0]) / 1024
with venus.World(".", limits=venus.Limits(memory={MEGABYTES}, time=60, phase_time=60)) as world:
    world.save("game.save")
    world.create("A").attach("a")
    before = status("VmRSS")
    world.hash(), world.save("game.save"), world.save("game.save")
    assert not world.errors
    print(status("VmHWM") - before)
"""
SHAPES = {
    "tables": "for i = 1, 12e4 do t[i] = { i } end",
    "numbers": "for i = 1, 2 ^ 20 do t[i] = math.random() end",
    "vectors": "for i = 1, 27e4 do t[i] = Vector2.new(i, 0.5) end",
    "one string in many places": "local s = ('x'):rep(1e5) for i = 1, 1e4 do t[i] = s end",
    "one string in many keys": "local s = ('x'):rep(1e5) for i = 1, 2e3 do t[{ s, i }] = true end",
}


@pytest.mark.slow
@pytest.mark.thorough
@pytest.mark.skipif(sys.platform != "linux", reason="it reads Linux's figures")
@pytest.mark.parametrize("shape", SHAPES)
def test_it_takes_under_three_times_the_memory_limit(project, shape):
    project.script("a", f"function M.OnCreate(self) local t = {{}} self.t = t {SHAPES[shape]} end")
    done = subprocess.run([sys.executable, "-c", PROBE], cwd=project.root, capture_output=True, timeout=100, check=True)
    assert float(done.stdout) < 3 * MEGABYTES


@pytest.mark.slow
def test_saves_do_not_keep_their_copies_of_file_scope(project, tmp_path):
    project.script("a", "local t = {} for i = 1, 6e4 do t[i] = { i } end function M.Update(self) self.t = { t } end")
    world = project.start({"A": "a"}, limits=venus.Limits(memory=8, time=60))
    for _ in range(5):
        world.save(tmp_path / "game.save")
        world.step()
    assert not world.errors


@pytest.mark.slow
@pytest.mark.thorough
def test_large_things_and_shared_strings_come_back(game, tmp_path):
    game.script("a", """
      function M.OnCreate(self)
        local long, kept = ("y"):rep(3e5), ("z"):rep(40)
        self.list, self.keyed = {}, { [long] = kept }
        for i = 1, 7e4 do self.list[i] = i % 1000 == 0 and long or { i + 0.5 } end
        self.get = function() return kept end
      end
      function M.Update(self)
        print(#self.list, #self.list[7e4], self.list[69999][1], self.keyed[self.list[7e4]] == self.get())
      end
    """)  # fmt: skip
    world = game.start({"A": "a"}, limits=venus.Limits(memory=16, time=60))
    before = world.hash()
    world.save(tmp_path / "game.save")
    world.restore(tmp_path / "game.save")
    assert world.hash() == before
    world.step()
    assert game.printed() == ["70000\t300000\t69999.5\ttrue"]
