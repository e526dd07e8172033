"""A throwaway project, driven through the public API or the command line."""

import compileall
import gc
import signal
import subprocess
import sys
from contextlib import ExitStack
from textwrap import dedent

import clock_rig
import pytest
from hypothesis import HealthCheck, settings

import venus
from venus._base import watcher
from venus._vm import trusted, watchdog

settings.register_profile(
    "venus",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("venus")


def pytest_configure():
    # A shell starts a background job with Ctrl-C ignored, and each process that a test interrupts would inherit that.
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)

    # Or, where PYTHONDONTWRITEBYTECODE is set, each process that a test starts spends most of its time compiling.
    compileall.compile_dir(venus.__path__[0], quiet=2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "dont_write_bytecode", False)
        for name in trusted.sources():
            trusted.modules()[name.encode()]


@pytest.fixture(autouse=True, scope="session")
def scene_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            patch.setenv(name, str(tmp_path_factory.mktemp("cache")))
        yield


def pytest_collection_finish():
    gc.freeze()  # Or every full collection walks all that pytest has collected.


class Game:
    def __init__(self, root, capsys, worlds, jit=True):
        self.root, self.jit = root, jit
        self.overflow_lines = (1, 2) if jit else (2,)
        """For recursion on line 2. On rare runs, compiled code leaves only the callback's first line to go by."""
        self.program = ["-m", "venus"]
        self._capsys, self._worlds = capsys, worlds
        (root / "scripts").mkdir(parents=True)

    def write(self, name, content):
        """Text is dedented and written as UTF-8; bytes are written as they are."""
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode())
        return path

    def script(self, name, body):
        """A script with `local M = {}` before `body` and `return M` after it. Its lines keep their numbers."""
        code = dedent(body).lstrip("\n")
        return self.write(f"scripts/{name}.lua", f"local M = {{}}; {code}\nreturn M\n")

    def world(self, root=None, **options):
        """A world that is closed when the test ends."""
        return self._worlds.enter_context(venus.World(root or self.root, **{"jit": self.jit, **options}))

    def load(self, scene, **options):
        world = self.world(**options)
        world.load_scene(self.write("scenes/main.yaml", scene))
        return world

    def problems(self, scene, **options):
        """Why a scene is refused."""
        with pytest.raises(venus.SceneError) as refused:
            self.load(scene, **options)
        return refused.value.problems

    def start(self, scripts, **options):
        """A world with a root object for each name, running the script that it maps to."""
        entries = (
            f"{{name: {name}, components: [{{type: script, script: {file}}}]}}" for name, file in scripts.items()
        )
        return self.load(f"objects: [{', '.join(entries)}]", **options)

    def printed(self):
        """The lines that scripts have printed since the last call."""
        return self._capsys.readouterr().out.splitlines()

    def _on_create(self, body, options):
        self.script("a", f"function M.OnCreate(self) {dedent(body).lstrip()}\nend")
        return self.start({"A": "a"}, **options).errors

    def lua(self, body, **options):
        """What `body` prints as the OnCreate of /A, in scripts/a.lua. It must not fail."""
        errors = self._on_create(body, options)
        assert not errors, str(errors[0])
        return self.printed()

    def lua_error(self, body, **options):
        """The one error that `body` gives as the OnCreate of /A."""
        (error,) = self._on_create(body, options)
        return error

    def run_in(self, world, body):
        """Runs Lua between frames, from a new object, and gives what it returns. It must not fail."""
        name = f"once{len(list((self.root / 'scripts').iterdir()))}"
        self.script(name, f"function M.OnCreate(self) self.result = (function() {body}\nend)() end")
        result = world.create(name).attach(name).state.get("result")
        assert not world.errors, str(world.errors[0])
        return result

    def venus(self, *arguments, timeout=60, **options):
        """Runs the command in the project's folder."""
        command = [sys.executable, *self.program, *map(str, arguments)]
        options = {"cwd": self.root, "capture_output": True, "encoding": "utf-8", **options}
        done = subprocess.run(command, timeout=timeout, check=False, **options)
        assert "Traceback (most recent call last)" not in str(done.stderr), done.stderr
        return done


@pytest.fixture
def project(tmp_path, capsys):
    """For tests in which the JIT plays no part."""
    with ExitStack() as worlds:
        yield Game(tmp_path / "my game", capsys, worlds)


@pytest.fixture(params=[True, False], ids=["jit", "interpreter"])
def game(project, request):
    project.jit = request.param
    return project


@pytest.fixture
def ample_time(project):
    """For a test whose callbacks work for more than a few hundredths of a second, which a slow machine stretches."""
    project.write("venus.yaml", "limits: {time: 600, phase_time: 600}")


@pytest.fixture
def work_clock(project, monkeypatch):
    """For a test with a short time limit, so that a stall halts no innocent script. `project.venus` gets one too."""
    project.program = [clock_rig.__file__]
    monkeypatch.setattr(watchdog, "time", clock := clock_rig.WorkClock())
    return clock


@pytest.fixture
def watch_clock(monkeypatch):
    """With it, one frame takes in all that has been saved, together and once."""
    monkeypatch.setattr(watcher, "time", clock := clock_rig.WatchClock())
    monkeypatch.setattr(watcher, "Watcher", clock.watcher())
    return clock
