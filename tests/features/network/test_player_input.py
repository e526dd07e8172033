"""Each player's input, from its devices to the scripts of its objects on the server."""

import random
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from venus._features.input.seats import Seats
from venus._features.network.prediction import samples
from venus._features.network.protocol import LARGEST_POST, Kind, Malformed

COUNTER = """
    local keys = require("keys")
    local function count(self, where)
      local seen = self.seen[where] or { presses = 0, releases = 0, held = 0, x = 0, wheel = 0, text = "" }
      self.seen[where] = seen
      seen.presses = seen.presses + (keys.jumped() and 1 or 0)
      seen.releases = seen.releases + (Input.WasReleased("jump") and 1 or 0)
      seen.held = seen.held + (Input.IsDown("jump") and 1 or 0)
      seen.x, seen.wheel = seen.x + Input.PointerDelta().x, seen.wheel + Input.Axis("wheel")
      seen.down, seen.move, seen.text = Input.IsDown("jump"), Input.Axis("move"), seen.text .. Input.GetText()
      seen.fastest, seen.last = math.max(seen.fastest or 0, seen.move), Input.GetPressed() or seen.last
    end
    function M.OnCreate(self)
      self.seen = {}
      self.behavior:Every(0, count, "timer")
      self.behavior:Subscribe("poll", function() count(self, "listener") end)
      self.behavior:StartTask(function() while true do Task.Wait(); count(self, "task") end end)
    end
    function M.FixedUpdate(self) count(self, "step") end
    function M.Update(self) count(self, "frame") end
"""
PLACES = ("step", "frame", "timer", "task", "listener")


@pytest.fixture(autouse=True)
def counting(project):
    project.write("venus.yaml", "{network: {player: hero}, actions: {jump: space, move: [d, left_stick_x]}}")
    project.write("prefabs/hero.yaml", "components: [{type: networked}, {type: script, script: counter}]")
    project.write("scripts/keys.lua", 'return { jumped = function() return Input.WasPressed("jump") end }')
    project.script("counter", COUNTER)
    project.script("poller", 'function M.LateUpdate() Events.Emit("poll") end')
    project.write("scenes/main.yaml", "objects: [{components: [{type: script, script: poller}]}]")


def seen(p, player=1, place="step"):
    return p.server.find(f"/Player{player}").behavior("counter").state["seen"][place]


def tap(client, key="space"):
    client.input.key(key)
    client.input.key(key, down=False)


def test_every_function_of_an_owned_object_reads_only_its_owner(party):
    p = party(latency=0.05)
    ann, _ = p.join(), p.join()
    p.server.input.key("space")
    ann.input.key("space")
    ann.input.axis("left_stick_x", -0.375)
    ann.input.axis("wheel", 2)
    ann.input.pointer("mouse", delta=(5000.5, 0))
    p.step(10)
    ann.input.key("space", down=False)
    p.step(30)
    for place in PLACES:
        hers, his = seen(p, 1, place), seen(p, 2, place)
        assert [hers[key] for key in ("presses", "releases", "held", "move", "wheel")] == [1, 1, 10, -0.375, 2]
        assert (hers["x"], hers["last"]) == (pytest.approx(5000.5), "space")
        assert [his[key] for key in ("presses", "held", "move", "wheel", "x")] == [0] * 5


def test_actions_are_as_each_player_has_bound_them_and_a_wheel_outruns_no_key(project, party):
    project.script("binder", 'function M.OnCreate() Input.Bind("jump", "j"); Input.Bind("move", "wheel") end')
    p = party(latency=0.05)
    ann, bob = p.join(), p.join()
    ann.create("Menu").attach("binder")
    p.step(10)
    for client in (ann, bob):
        for key in ("j", "j", "space"):
            tap(client, key)
        client.input.axis("wheel", 50)
    p.step(30)
    assert [(seen(p, n)["presses"], seen(p, n)["fastest"]) for n in (1, 2)] == [(2, 1), (1, 0)]


def test_what_is_typed_into_a_field_stays_with_the_client(project, party):
    project.script("field", "function M.OnEnable(self) Input.SetFocus(self.object) end")
    p = party(latency=0.05)
    ann = p.join()
    ann.input.key("d")
    p.step(20)
    field = ann.create_ui("Chat")
    field.attach("field")
    tap(ann, "p")
    ann.input.key("space")
    ann.input.text("p ")
    p.step(20)
    assert [seen(p)[key] for key in ("last", "text", "move", "held")] == ["d", "", 0, 0]
    field.destroy()
    p.step(20)
    assert [seen(p)[key] for key in ("last", "move", "down", "presses")] == ["d", 1, True, 0]


def test_late_presses_count_once_and_no_movement_is_lost(party):
    p = party(latency=0.05, jitter=0.04, duplicate=0.2, seed=3)
    ann, chance = p.join(), random.Random(0)
    for frame in range(300):
        p.network.loss = 1 if 100 < frame < 200 else 0.3
        if frame % 15 == 0:
            tap(ann)
        ann.input.pointer("mouse", delta=(40, chance.random()))
        p.step()
    p.network.loss = 0
    p.step(90)
    assert (seen(p)["presses"], seen(p)["releases"], seen(p)["x"]) == (20, 20, pytest.approx(12000))


def test_keys_are_released_after_five_silent_seconds_and_held_again_on_return(party):
    p = party(latency=0.05)
    ann = p.join()
    ann.input.key("space")
    p.step(30)
    p.network.loss = 1
    assert p.until(lambda: not seen(p)["down"]) == pytest.approx(5, abs=0.2)
    p.network.loss = 0
    p.until(lambda: seen(p)["down"])
    assert (seen(p)["presses"], seen(p)["releases"]) == (1, 1)


@pytest.mark.parametrize("extra", [1, 0.1])
def test_a_fast_clock_gains_no_steps_and_builds_no_delay(party, extra):
    p = party(latency=0.05)
    ann = p.join()
    ann.input.key("space")
    for _ in range(300):
        ann.step(dt=extra / 60)
        p.step()
    assert 280 < seen(p)["held"] <= 300
    ann.input.key("space", down=False)
    assert p.until(lambda: not seen(p)["down"]) < 0.45


def test_update_still_reads_the_owner_at_a_time_scale_of_zero_and_a_pause_hides_presses(party):
    p = party(latency=0.05)
    ann = p.join()
    p.server.eval("Time.SetTimeScale(0)")
    p.step(20)
    tap(ann)
    p.step(30)
    assert (seen(p, place="frame")["presses"], seen(p)["presses"]) == (1, 0)
    p.server.eval("Time.SetTimeScale(1); Time.SetPaused(true)")
    p.step(20)
    ann.input.key("space")
    p.step(20)
    p.server.eval("Time.SetPaused(false)")
    p.step(40)
    assert (seen(p)["presses"], seen(p)["down"]) == (0, True)


def test_every_device_at_once_stays_within_four_kilobytes_a_second(party):
    p = party(latency=0.075)
    ann, chance = p.join(), random.Random(0)
    before = ann.net.bytes_sent
    for frame in range(120):
        ann.input.key("wasd"[frame % 4], down=frame % 8 < 4)
        ann.input.pointer("mouse", delta=(chance.uniform(-99, 99), chance.uniform(-99, 99)))
        for axis in Seats.levels:
            ann.input.axis(axis, chance.uniform(-1, 1))
        p.step()
    assert (ann.net.bytes_sent - before) / 2 <= 4000


def test_input_arrives_soon_however_seldom_the_server_sends(project, party):
    project.write("venus.yaml", "{network: {player: hero, send_rate: 2}, actions: {jump: space, move: d}}")
    p = party(latency=0.05)
    ann = p.join(settle=65)
    tap(ann)
    assert p.until(lambda: seen(p)["presses"]) < 0.3


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        (Kind.INPUT, b"\1\2"),
        (Kind.INPUT, struct.pack("<IBHHi", 900, 1, 1, 0, 20_000)),
        (Kind.INPUT, struct.pack("<IBHHHB", 900, 1, 0, 0, 1, 255)),
        (Kind.REBOUND, b"\x93\xa1d\x91\xa5wheel\x90"),
        (Kind.OUTCOME, b""),
    ],
)
def test_input_that_no_client_would_send_costs_only_its_sender(party, kind, body):
    p = party()
    ann = p.join(settle=0)
    p.network.inject(ann, bytes([kind]) + body)
    p.until(lambda: ann.net.status == "closed")
    assert "malformed" in ann.net.reason
    assert "Error" not in ann.net.reason
    assert not p.server.errors


LEVELS = st.tuples(*[st.integers(int(lowest * samples.LEVEL), samples.LEVEL) for lowest in Seats.lowest])
MOVES = st.tuples(*[st.integers(-samples.FARTHEST, samples.FARTHEST)] * 4)
STROKES = st.lists(st.tuples(st.integers(0, len(Seats.keys) - 1), st.integers(0, 2)), max_size=8)


@given(st.lists(st.tuples(STROKES, LEVELS, MOVES), min_size=1, max_size=30), st.data())
def test_a_datagram_has_every_stroke_and_the_latest_axes_and_damage_is_only_malformed(steps, data):
    sent, totals = [], (2**31 - 5,) * 4
    for step, (strokes, levels, moves) in enumerate(steps, 7):
        totals = tuple(samples.wrapped(total + move) for total, move in zip(totals, moves, strict=True))
        sent.append(samples.Sample(step, strokes, levels + totals))
    body = samples.encode(sent)
    got = samples.decode(body, Seats, 6)
    assert len(body) <= LARGEST_POST
    assert [each[:2] for each in got if each.strokes] == [each[:2] for each in sent if each.strokes]
    for sample in sent[-3:]:
        latest = [each.channels for each in got if each.channels and each.step <= sample.step][-1]
        assert tuple(map(samples.wrapped, latest)) == sample.channels
    assert got[-1].step == sent[-1].step

    at = data.draw(st.integers(0, len(body)))
    try:
        damaged = samples.decode(body[:at] + data.draw(st.binary(max_size=4)) + body[at + 2 :], Seats, 6)
    except Malformed:
        return
    assert all(abs(level) <= samples.LEVEL for each in damaged for level in (each.channels or ())[:6])


@pytest.mark.parametrize("predict", ["true", "false"])
def test_a_quit_from_a_players_object_ends_only_that_players_game(project, party, predict):
    project.write("venus.yaml", "network: {player: quitter}")
    project.script("quit", "function M.Update() if Input.WasPressed('escape') then Application.Quit() end end")
    networked = f"{{type: networked, predict: {predict}}}"
    project.write("prefabs/quitter.yaml", f"{{components: [{networked}, {{type: script, script: quit}}]}}")
    project.write("scenes/main.yaml", "objects: [{components: [{type: script, script: quit}]}]")
    p = party()
    ann, bob = p.join(), p.join()
    ann.find("/Object").destroy()
    ann.input.key("escape")
    p.step(30)
    assert [each.quit_requested for each in (ann, bob, p.server)] == [True, False, False]
    assert (list(p.server.net.players), bob.net.status, bob.find("/Player1")) == ([2], "joined", None)
    p.server.input.key("escape")
    p.step()
    assert p.server.quit_requested
