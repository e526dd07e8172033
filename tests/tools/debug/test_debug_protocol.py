"""The adapter as a process: bad input, its end, its window, and other people's clients."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from debug_rig import PATIENCE, Editor
from paths import ROOT
from window_rig import x_server

MODULES = ROOT / ".venv/node/node_modules"


def test_bad_requests_are_refused_and_the_session_goes_on(project, editor):
    project.script("a", "function M.Update(self)\n  print('ran')\nend")
    for body in (b"{", b"[]", b"\xff", b'{"seq": "x"}', b"[" * 100_000):
        editor.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
    editor.write(b"Content-Length: many\r\n\r\nnoise\r\n")
    assert "no request" in editor.refusal("levitate")
    assert "not stopped" in editor.refusal("next", threadId=1)
    editor.launch(2, frames=1)
    editor.stopped()
    assert "already" in editor.refusal("launch", scene="scenes/main.yaml")
    assert "frameId" in editor.refusal("scopes", frameId="top")
    for path in ("a\0.lua", "file://[a.lua", "file:///a%00.lua"):
        assert "path" in editor.refusal("setBreakpoints", source={"path": path})
    assert "malformed" in editor.refusal("evaluate", expression="'\ud83d")
    assert "malformed" in editor.refusal(None)
    for command, arguments in (("scopes", {"frameId": 99}), ("variables", {"variablesReference": 99})):
        assert "gone" in editor.refusal(command, **arguments)
    assert editor.finish() == ["ran"]
    editor.ask("disconnect")
    assert editor.process.wait(PATIENCE) == 0


def test_a_launch_that_cannot_work_says_why(editor):
    assert editor.refusal("launch", scene="scenes/mian.yaml") == f"{Path('scenes/mian.yaml')}: there is no such file"
    editor.take(lambda message: message.get("event") == "terminated")


@pytest.mark.slow
@pytest.mark.parametrize("lines", [[2], []], ids=["stopped", "looping"])
def test_it_ends_when_the_editor_goes_away(project, ample_time, editor, lines):
    project.script("a", "function M.OnCreate() print('made') end function M.Update()\n  while true do end\nend")
    editor.launch(*lines)
    editor.take(lambda message: message.get("event") == ("stopped" if lines else "output"))
    editor.process.stdin.close()
    assert editor.process.wait(PATIENCE) == 0


@pytest.mark.slow
def test_the_window_answers_while_stopped_and_a_key_is_played_again(project):
    project.write("scenes/main.yaml", "objects: [{components: [{type: script, script: a}]}]")
    project.script(
        "a",
        """
        function M.Update(self)
          if Time.FrameCount() == 2 then print("open") end
          if Input.IsDown("x") then
            self.pressed = true
          end
        end
        """,
    )
    with x_server() as env, Editor(project.root, env) as editor:

        def xdotool(*words):
            subprocess.run(["xdotool", "search", "--name", "main - Venus", *words], env=env, check=True, timeout=30)

        editor.launch(4, window=True, frames=None)
        editor.take(lambda message: message.get("body", {}).get("output") == "open\n")
        xdotool("windowfocus", "--sync", "keydown", "--window", "0", "x")
        assert editor.stopped() == "a:4"
        frame = editor.value("Time.FrameCount()")
        xdotool("windowsize", "--sync", "300", "200")
        assert (editor.go("stepBack"), editor.value("Time.FrameCount(), Input.IsDown('x')")) == (
            "a:3",
            f"{frame}, true",
        )
        editor.ask("terminate")
        editor.take(lambda message: message.get("event") == "terminated")
        assert editor.output["stderr"].count("Traceback") == 0


def node(*arguments, cwd):
    if not (shutil.which("node") and MODULES.is_dir()):
        pytest.skip("it needs Node.js and the npm packages that .ci/run installs")
    env = {**os.environ, "NODE_PATH": str(MODULES)}
    done = subprocess.run(["node", *arguments], cwd=cwd, env=env, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_vs_codes_own_test_client_can_drive_it(project):
    project.write("scenes/main.yaml", "objects: [{components: [{type: script, script: a}]}]")
    script = project.script("a", "function M.Update(self)\n  local gold = 20\n  gold = gold + 1\n  print(gold)\nend")
    told = node(ROOT / "tests/fixtures/debug_client.js", sys.executable, script, cwd=project.root)
    assert json.loads(told) == ["21", "20"]


def test_the_extension_packs_and_offers_what_launch_takes(tmp_path):
    from msgspec.structs import fields

    from venus._tools.debug.arguments import Launch

    extension = ROOT / "editors/vscode"
    (debugger,) = json.loads((extension / "package.json").read_text("utf-8"))["contributes"]["debuggers"]
    offered = debugger["configurationAttributes"]["launch"]["properties"]
    assert {*offered, "noDebug"} == {each.encode_name for each in fields(Launch)}
    for each in json.loads((ROOT / "venus/_tools/template/.vscode/launch.json").read_text("utf-8"))["configurations"]:
        assert each["type"] == debugger["type"] and each.keys() <= {*offered, "type", "request", "name"}
    flags = "--allow-missing-repository", "--skip-license", "--no-dependencies", "--out", tmp_path / "venus.vsix"
    node(MODULES / "@vscode/vsce/vsce", "package", *flags, cwd=extension)
    assert (tmp_path / "venus.vsix").stat().st_size
