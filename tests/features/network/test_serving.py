"""Real sockets on loopback, and the commands."""

import os
import signal
import socket
import subprocess
import sys
import time

import pytest

from venus._features.network.transport.udp import UdpLink


@pytest.fixture(autouse=True)
def scene(project):
    project.write("venus.yaml", "network: {player: hero}")
    project.write(
        "prefabs/hero.yaml", "components: [{type: networked, sync: [steps, me]}, {type: script, script: hero}]"
    )
    project.script(
        "hero",
        """function M.OnCreate(self) self.steps, self.me = 0, self.object end
        function M.FixedUpdate(self)
          if Input.WasPressed("d") then self.steps = self.steps + 1; self.object:Translate(Vector3.right) end
        end""",
    )
    project.script(
        "clock",
        """Script.RunOn("client")
        function M.Update(self) if Input.WasPressed("x") then print("x"); error("broken") end end""",
    )
    project.write("scenes/main.yaml", "objects: [{components: [{type: script, script: clock}]}]")


def wait_for(done, *worlds):
    deadline = time.monotonic() + 60
    while not done():
        assert time.monotonic() < deadline
        for world in worlds:
            world.step()
        time.sleep(0.005)


@pytest.mark.parametrize("bind", ["127.0.0.1", "::1"])
def test_worlds_meet_on_loopback(project, bind):
    try:
        UdpLink((bind, 0)).close()
    except OSError:
        pytest.skip("this machine has no such address")
    server, client = project.world(), project.world()
    client.join(server.serve("scenes/main.yaml", bind=bind, port=0))
    wait_for(lambda: client.net.status != "joining", server, client)
    assert (client.net.status, server.net.players) == ("joined", [1])
    client.close()
    wait_for(lambda: not server.net.players, server)


def test_a_reset_from_a_closed_port_hides_no_packet(monkeypatch):
    link, results = UdpLink(("127.0.0.1", 0)), [ConnectionResetError(), (b"a", ()), BlockingIOError()]

    def read(*_):
        if isinstance(result := results.pop(0), OSError):
            raise result
        return result

    monkeypatch.setattr(socket.socket, "recvfrom", read)
    assert link.receive(10) == [(b"a", ())]
    link.close()


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="it sends SIGTERM")
def test_serve_runs_until_it_is_stopped(project):
    invite = project.root / "invite.txt"
    project.write("keys.yaml", "- {frame: 2, key: x}")
    command = [sys.executable, "-m", "venus", "serve", "scenes/main.yaml", "--port", "0", "--invite", invite.name]
    with subprocess.Popen(
        command, cwd=project.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            wait_for(lambda: invite.exists() or server.poll() is not None)
            assert invite.stat().st_mode & 0o777 == 0o600
            done = project.venus("run", "--join", invite.name, "--name", "Ann", "--frames", 5, "--input", "keys.yaml")
            assert (done.returncode, done.stdout) == (1, "x\n")
            assert "ran 5 frames" in done.stderr
            done = project.venus("run", "--join", invite.read_text("utf-8").strip()[:-32] + "0" * 32)
            assert (done.returncode, done.stderr) == (2, "cannot join: the invite's secret is wrong\n")
            client = project.world()
            client.join(invite)
            wait_for(lambda: client.net.status != "joining", client)
            server.send_signal(signal.SIGTERM)
            wait_for(lambda: client.net.status == "closed", client)
            out, err = server.communicate(timeout=60)
        finally:
            server.kill()
    assert (server.returncode, out, client.net.reason) == (0, "", "the server has closed")
    assert err.startswith(invite.read_text("utf-8"))
    assert "player 2 has left" in err


@pytest.mark.slow
def test_flags_that_do_not_go_with_join(project):
    done = project.venus("run", "--join", "invite.txt", "--record", "a.rec")
    assert (done.returncode, done.stderr[:32]) == (2, "--record cannot go with --join, ")


@pytest.mark.slow
def test_a_lua_test_has_players(project):
    project.write(
        "tests/net_test.lua",
        """
        return {
          walks = function(t)
            t:Raises(function() t:Join() end, "t:Serve first")
            t:Raises(function() t:Serve("main", {lag = 1}) end, 'no option "lag"')
            t:Raises(function() t:Serve("main", {loss = 5}) end, "loss must be from 0 to 1")
            t:Serve("main", {latency = 0.02})
            local ann, bob = t:Join(), t:Join()
            t:Step(30); ann:Key("d"); ann:Axis("left_stick_x", 1); t:Step(60)
            t:Near(bob:GetPosition("/Player1"), Vector3.right, 0.002)
            t:Equal(bob:GetState("/Player1", "hero").steps, 1)
            t:Equal(bob:GetState("/Player1", "hero").me, GameObject.Find("/Player1"))
            t:Raises(function() t:SaveAndLoad() end, "online")
            ann:Leave(); t:Step(10)
            t:Equal({bob:GetPlayer(), bob:GetPosition("/Player1")}, {2})
            t:Raises(function() ann:Key("d") end, "closed")
          end,
          breaks = function(t)
            t:Serve("main")
            t:Join():Key("x")
            t:Step()
          end,
        }
        """,
    )
    done = project.venus("test", "--save-every", 7)
    assert done.stdout.startswith("ok   tests/net_test.lua: walks\nFAIL"), done.stdout
    assert "player 1: scripts/clock.lua:2: broken" in done.stdout
