"""The owner's own simulation of its objects, and its corrections."""

import itertools
import math
import random
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from network_rig import heard
from paths import ROOT

from venus._features.network import Network
from venus._features.network.protocol import Kind, Malformed

HERO = """
    function M.OnCreate(self)
      self.body, self.fall, self.landings, self.reruns = KinematicController.Get(self.object), 0, 0, 0
    end
    function M.FixedUpdate(self)
      local dt = Time.DeltaTime()
      if Net.IsReplaying() then self.reruns = self.reruns + 1 end
      if self.body:IsGrounded() then self.fall = Input.WasPressed("space") and 5 or 0
      else self.fall = self.fall - 9.81 * dt end
      self.body:Move(Vector3.new(Input.IsDown("d") and 3 or 0, self.fall, 0) * dt)
    end
    function M.OnLanded(self) self.landings = self.landings + 1 end
"""
SLIDE = "self.object:Translate(Vector3.right * Input.Axis('e') / 60)"
FLOOR = "{name: Floor, position: [0, -0.5, 0], components: [{type: collider, size: [400, 1, 400]}]}"


def write(project, *entries, scripts=("hero",)):
    project.write("venus.yaml", "network: {player: hero}")
    project.script("hero", HERO)
    attached = "".join(f", {{type: script, script: {name}}}" for name in scripts)
    shared = "{type: networked, predict: true, sync_owner: [fall, landings, bag]}, {type: kinematic_controller}"
    project.write("prefabs/hero.yaml", f"{{position: [0, 1.015, 0], components: [{shared}{attached}]}}")
    project.write("scenes/main.yaml", f"objects: [{', '.join((FLOOR, *entries))}]")


def at(world, path="/Player1"):
    return tuple(world.find(path).position)


def state(world, script="hero"):
    return world.find("/Player1").behavior(script).state


def shove(p):
    x, y, z = at(p.server)
    p.server.find("/Player1").position = (x, y, z + 1)


def agree(p, client):
    p.step(90)
    assert at(client) == pytest.approx(at(p.server), abs=0.002)
    assert (client.net.status, client.errors, p.server.errors) == ("joined", [], [])


@pytest.mark.slow
def test_the_owner_moves_at_once_and_a_bad_link_seldom_corrects_it(project, party):
    write(project, "{position: [9, 1, 0], components: [{type: collider, size: [1, 9, 9]}]}")
    p = party(latency=0.075, loss=0.05, seed=2)
    ann, chance = p.join(settle=90), random.Random(0)
    before = ann.net.corrections
    ann.input.key("d")
    p.step()
    assert (at(ann)[0], at(p.server)[0]) == (pytest.approx(0.05), 0)
    for _ in range(60):
        ann.input.key(chance.choice(("d", "space")), down=chance.random() < 0.6)
        p.step(10)
    ann.input.key("d", down=False)
    agree(p, ann)
    assert ann.net.corrections - before <= 1


@pytest.mark.slow
@pytest.mark.parametrize("delay", [0, 6, 56])
def test_a_correction_across_a_jump_keeps_it(project, party, delay):
    write(project)
    p = party(latency=0.075)
    ann = p.join(settle=60)

    def jump(shoved_at):
        ann.input.key("space")
        ann.input.key("space", down=False)
        heights = []
        for frame in range(90):
            if frame == shoved_at:
                shove(p)
            p.step()
            heights.append(at(ann)[1])
        return heights

    before = ann.net.corrections
    assert jump(None) == pytest.approx(jump(delay), abs=1e-4)
    assert (ann.net.corrections - before, at(ann)[2]) == (1, 1)
    assert state(ann)["landings"] == state(p.server)["landings"]
    assert (state(ann)["reruns"] > 9, state(p.server)["reruns"]) == (True, 0)


@pytest.mark.parametrize("shared", ["{type: networked}, ", ""], ids=["shared", "local"])
@pytest.mark.parametrize("is_shoved", [False, True])
def test_a_script_sets_up_a_stand_in_as_it_would_the_real_thing(project, party, shared, is_shoved):
    components = f"[{shared}{{type: script, script: shot, params: {{damage: 2}}}}]"
    project.write("prefabs/shot.yaml", f"{{name: Shot, components: {components}, children: [{{name: Tip}}]}}")
    project.script("shot", "function M.OnCreate() Events.Emit('started') end")
    project.script("homing", "function M.OnCreate() Events.Emit('started') end")
    project.script(
        "gun",
        """
        function M.FixedUpdate(self)
          if not Input.WasPressed("f") then return end
          local shot = Prefab.Instantiate("shot")
          local state = Behavior.Get(shot, "shot"):GetSelf()
          state.damage = state.damage * 3
          shot:Find("Tip"):Translate(Vector3.up)
          Behavior.Attach(shot, "homing"):GetSelf().target = self.object
          self.damage, self.runs = state.damage, (self.runs or 0) + 1
        end
        """,
    )
    write(project, scripts=("hero", "gun"))
    p = party(latency=0.075)
    ann = p.join(settle=60)
    started = heard(ann, "started")
    if is_shoved:
        shove(p)
    ann.input.key("f")
    p.step()
    ann.save(project.root / "midway.save")
    agree(p, ann)
    assert (state(ann, "gun")["damage"], state(ann, "gun")["runs"]) == (6, 1 + is_shoved)
    assert (len(started), [each.name for each in ann.roots].count("Shot")) == (0 if shared else 2, 1)
    assert p.server.find("Shot").behavior("shot").state["damage"] == 6

    alone = project.world()
    alone.restore(project.root / "midway.save")
    started = heard(alone, "started")
    alone.step()
    alone.step()
    assert ([each.name for each in alone.roots].count("Shot"), started, alone.errors) == (0 if shared else 1, [], [])


def test_a_character_below_a_parent_that_a_script_made_is_in_the_same_place(project, party):
    write(project)
    p = party(latency=0.05)
    ann = p.join(settle=60)
    seat = p.server.create("Seat")
    seat.position = (0, 0, 9)
    p.server.eval("Net.GetCharacter(1):SetParent(GameObject.Find('Seat'))")
    seat.position = (3, 0, 20)
    p.step(90)
    assert tuple(ann.find("Player1").position) == pytest.approx(tuple(p.server.find("Player1").position), abs=1e-3)
    assert ann.find("Player1").position[2] > 10


@pytest.mark.parametrize("frames", range(3))
def test_a_move_during_a_pause_reaches_an_owner_who_was_walking(project, party, frames):
    write(project)
    p = party()
    ann = p.join(settle=60)
    ann.input.key("d")
    p.step(60 + frames)
    p.server.paused = True
    p.step(30)
    p.server.find("Player1").position = (0, 2, 5)
    p.step(60)
    assert ann.find("Player1").position[2] == pytest.approx(5)


def test_an_error_that_only_a_client_has_is_explained(project, party, caplog):
    project.script("foe", "function M.OnCreate(self) self.hp = 3 end")
    project.script(
        "sword",
        """
        function M.FixedUpdate()
          local foe = Behavior.Get(GameObject.Find("Foe"), "foe"):GetSelf()
          if Input.WasPressed("f") then foe.hp = foe.hp - 1 end
        end
        """,
    )
    write(project, "{name: Foe, components: [{type: networked}, {type: script, script: foe}]}", scripts=("sword",))
    p = party()
    ann = p.join()
    ann.input.key("f")
    p.step(30)
    error, advice = caplog.messages
    assert error.startswith("scripts/sword.lua:3: attempt to perform arithmetic on field 'hp'")
    assert advice.startswith("scripts/sword.lua:3: warning: if this works offline: on a client")
    assert (p.server.errors, p.server.find("Foe").behavior("foe").state["hp"]) == ([], 2)


def test_an_error_that_only_a_server_has_is_explained(project, party, caplog):
    project.script("foe", "function M.OnCreate(self) self.goal = GameObject.Find('Player1'):GetPosition() end")
    write(project, "{components: [{type: networked}, {type: script, script: foe}]}")
    party()
    assert caplog.messages[1].startswith("scripts/foe.lua:1: warning: if this works offline: on a server, players come")


@pytest.mark.parametrize(
    ("predict", "guard", "askers"),
    [("false", "true", [2]), ("true", "Net.IsMine(self.object)", [2]), ("true", "true", [0, 2])],
)
def test_a_players_object_asks_as_that_player(project, party, caplog, predict, guard, askers):
    project.script(
        "shop",
        "function M.OnCreate(self) self.behavior:Handle('buy', function(_, who) Events.Emit('sold', who) end) end",
    )
    ask = "self.behavior:Ask(GameObject.Find('Shop'), 'buy', {}, function() end)"
    project.script("buyer", f"function M.FixedUpdate(self) if Input.WasPressed('f') and {guard} then {ask} end end")
    write(project, "{name: Shop, components: [{type: networked}, {type: script, script: shop}]}")
    networked = f"{{type: networked, predict: {predict}}}"
    project.write("prefabs/hero.yaml", f"components: [{networked}, {{type: script, script: buyer}}]")
    p = party()
    sold, _, bob = heard(p.server, "sold"), p.join(), p.join()
    bob.input.key("f")
    for _ in range(30):
        p.step()
        p.server.save(project.root / "asking.save")
        if not sold:
            (project.root / "asking.save").replace(project.root / "asked.save")
    if predict == "false":
        alone = project.world()
        alone.restore(project.root / "asked.save")
        sold_alone = heard(alone, "sold")
        alone.step()
        assert sold_alone == [(2,)]
    assert sorted(who for (who,) in sold) == askers
    assert ("scripts/buyer.lua:1: warning: Ask: this script runs on its owner's client" in caplog.text) == (0 in askers)


def test_a_rerun_doubles_no_effect(project, party):
    project.write("assets/bang.wav", (ROOT / "assets/game/jump.wav").read_bytes())
    project.write("prefabs/puff.yaml", "{name: Puff, components: [{type: mesh}, {type: script, script: puff}]}")
    project.script("puff", "function M.OnCreate() Events.Emit('puffed') end")
    project.script("tally", "function M.OnCreate(self) self.count = 0 end")
    project.script(
        "noisy",
        """
        function M.OnCreate(self)
          self.behavior:Subscribe("own", function() self.heard = (self.heard or 0) + 1 end)
        end
        function M.FixedUpdate(self)
          if not Input.WasPressed("f") or Net.IsServer() then return end
          local lamp = GameObject.Find("/Lamp")
          local light, tally = Light.Get(lamp), Behavior.Get(lamp, "tally"):GetSelf()
          self.runs, tally.count = (self.runs or 0) + 1, tally.count + 1
          print("fired", math.random())
          Events.Emit("fired")
          Audio.PlayOneShot("bang.wav")
          Events.Send(self.object, "own")
          self.behavior:After(0, function() Events.Emit("later") end):Cancel()
          self.behavior:After(0, function() Events.Emit("later") end)
          Mesh.Get(Prefab.Instantiate("puff")):SetColor(Color.red)
          Mesh.Attach(GameObject.Create("Mark"))
          light:SetIntensity(light:GetIntensity() + 1)
          lamp:Translate(Vector3.up)
          lamp:SetActive(not lamp:IsActive())
        end
        """,
    )
    write(
        project, "{name: Lamp, components: [{type: light}, {type: script, script: tally}]}", scripts=("hero", "noisy")
    )
    results = []
    for is_shoved in (False, True):
        p = party(latency=0.075)
        ann = p.join(settle=60)
        logs = [heard(ann, name) for name in ("fired", "later", "puffed")]
        for turn in range(2):
            if is_shoved and not turn:
                shove(p)
            ann.input.key("f")
            ann.input.key("f", down=False)
            p.step(40)
        lamp = ann.find("/Lamp")
        assert (state(ann, "noisy")["runs"], state(ann, "noisy")["heard"], ann.errors) == (2 + is_shoved,) * 2 + ([],)
        tally, meshes = lamp.behavior("tally").state["count"], len(ann.query("mesh").objects)
        results.append((project.printed(), logs, lamp.get(), tally, meshes, len(ann.audio_events())))
    assert results[0] == results[1]
    assert results[0][-3:] == (2, 4, 2)


def test_a_field_of_any_size_reaches_its_owner_and_then_costs_nothing(project, party):
    write(project)
    p = party(latency=0.05, loss=0.05)
    ann = p.join(settle=60)
    before = ann.net.corrections
    state(p.server)["bag"] = bag = [f"item {number}" for number in range(900)]
    p.step(90)
    assert (state(ann)["bag"], ann.net.corrections - before) == (bag, 1)
    received = ann.net.bytes_received
    ann.input.key("space")
    p.step(60)
    assert ann.net.bytes_received - received < 6000


@pytest.mark.slow
@pytest.mark.parametrize("shared", [True, False])
def test_riding_a_platform_is_not_corrected(project, party, shared):
    project.script("lift", "function M.FixedUpdate(self) self.object:Translate(Vector3.new(2, 1, 0) / 60) end")
    parts = "{type: rigid_body, kind: kinematic}, {type: collider, size: [30, 1, 30]}, {type: script, script: lift}"
    write(project, f"{{name: Lift, position: [0, 2, 0], components: [{'{type: networked}, ' * shared}{parts}]}}")
    p = party(latency=0.075)
    ann = p.join()
    x, y, _ = at(p.server, "/Lift")
    p.server.find("/Player1").position = (x, y + 1.6, 0)
    if not shared:
        ann.find("/Lift").position = at(p.server, "/Lift")
    p.step(120)
    before = ann.net.corrections
    ann.input.key("d")
    p.step(30)
    ann.input.key("d", down=False)
    p.step(60)
    assert ann.net.corrections == before
    shove(p)
    p.step(60)
    hers, real = ([a - b for a, b in zip(at(end), at(end, "/Lift"), strict=True)] for end in (ann, p.server))
    assert hers == pytest.approx(real, abs=0.06)
    assert (hers[2], ann.net.corrections) == (pytest.approx(1), before + 1)


def test_what_update_did_outlasts_a_correction(project, party):
    project.script("slide", f"function M.Update(self) {SLIDE} end")
    write(project, scripts=("hero", "slide"))
    p = party(latency=0.075)
    ann = p.join(settle=60)
    before = ann.net.corrections
    ann.input.key("e")
    p.step(30)
    shove(p)
    p.step(30)
    assert (at(ann), ann.net.corrections - before) == (pytest.approx((1, 1.015, 1), abs=0.002), 1)


@pytest.mark.slow
@pytest.mark.parametrize("rate", [25, 144])
def test_a_client_at_another_frame_rate_is_not_corrected(project, party, rate):
    project.script(
        "look", "function M.FixedUpdate(self) self.object:Rotate(Quaternion.Euler(0, Input.PointerDelta().x, 0)) end"
    )
    write(project, scripts=("hero", "look"))
    p = party(latency=0.05)
    ann, frames = p.join(), 0.0
    step = ann.step

    def paced(*_, **__):
        nonlocal frames
        frames += rate / 60
        for _ in range(int(frames)):
            ann.input.pointer("mouse", delta=(0.37, 0))
            step(dt=1 / rate)
        frames %= 1

    ann.step = paced
    p.step(120)
    before = ann.net.corrections
    for turn in range(12):
        ann.input.key("d", down=turn % 2 == 0)
        p.step(13)
    agree(p, ann)
    assert (ann.net.corrections, at(ann)[0] > 3) == (before, True)


@pytest.mark.slow
def test_prediction_goes_on_through_a_pause_slow_motion_a_new_scene_and_a_reconnect(project, party):
    write(project)
    project.write("scenes/low.yaml", f"objects: [{FLOOR.replace('-0.5', '-3.5')}]")
    p = party(latency=0.075)
    ann = p.join(settle=60)
    before = ann.net.corrections
    ann.input.key("d")
    for change in ("SetPaused(true)", "SetPaused(false)", "SetTimeScale(0.25)", "SetTimeScale(1)"):
        p.step(40)
        p.server.eval(f"Time.{change}")
    p.step(40)
    assert ann.net.corrections - before <= 3
    p.server.load_scene("scenes/low.yaml")
    p.step(90)
    p.network.loss = 1
    p.until(lambda: ann.net.status == "reconnecting")
    p.step(60)
    p.network.loss = 0
    p.until(lambda: ann.net.status == "joined")
    ann.input.key("d", down=False)
    agree(p, ann)
    assert at(ann)[1] == pytest.approx(-1.985, abs=0.01)
    p.server.eval("Time.SetPaused(true)")
    p.step(30)
    shove(p)
    agree(p, ann)


def test_a_machine_is_rerun(project, party):
    project.script("walker", f"M.walk = {{update = function(self) {SLIDE} end}}")
    write(project, scripts=("walker, fsm: walk",))
    p = party(latency=0.075)
    ann = p.join(settle=60)
    before = ann.net.corrections
    ann.input.key("e")
    p.step(30)
    shove(p)
    p.step(30)
    assert (at(ann)[0], at(ann)[2], ann.net.corrections - before) == (pytest.approx(1, abs=0.002), 1, 1)


@pytest.mark.parametrize("paused", [False, True])
def test_an_event_finds_the_owners_fields_already_changed(project, party, paused):
    write(project)
    p = party(latency=0.05, loss=0.2)
    p.server.eval(f"Time.SetPaused({str(paused).lower()})")
    ann, found = p.join(settle=90), []
    ann.subscribe("paid", lambda amount: found.append((amount, state(ann).get("bag"))))
    for amount in range(12):
        state(p.server)["bag"] = amount
        p.server.eval(f"Net.Emit('paid', {amount})")
        p.until(lambda amount=amount: len(found) > amount)
        p.step(6)
    assert found == [(amount, amount) for amount in range(12)]


def test_a_client_that_changes_itself_is_put_right(project, party):
    write(project)
    p = party(latency=0.05)
    ann = p.join()
    state(p.server)["bag"] = 300
    p.step(60)
    ann.find("/Player1").position, state(ann)["bag"] = (50, 9, 0), 9999
    agree(p, ann)
    assert (state(ann)["bag"], at(ann)[0]) == (300, 0)


NUMBERS = st.floats() | st.sampled_from([0.0, 1.0, -1.0, 1e30, 1e308])
TRIPLES = st.tuples(NUMBERS, NUMBERS, NUMBERS)
OUTCOMES = st.tuples(
    st.integers(-5, 400),
    TRIPLES,
    st.just((0.0, 1.0, 0.0, 0.0)) | st.tuples(*[NUMBERS] * 4),
    st.booleans(),
    st.lists(st.binary(max_size=9) | st.integers(0, 9) | st.none(), max_size=4) | st.just([]),
    TRIPLES,
    st.lists(st.just((1.0, 0.0, 0.0)) | TRIPLES, max_size=2),
    st.none() | st.tuples(st.integers(-2, 4), TRIPLES),
)
# Few of those are well formed enough to be acted on.
PLAUSIBLE = st.integers(1, 99).map(lambda x: (0, (x, 5, 0), (0, 0, 0, 1), False, [], (1, 1, 1), [], None))


def test_nothing_that_a_server_says_of_a_prediction_raises_in_the_client(project, party):
    write(project)
    p = party()
    ann, serials = p.join(), itertools.count(10**6)
    session = ann.net._session
    (share,) = ann._feature(Network).sharing.heads()

    @given(OUTCOMES | PLAUSIBLE, st.sampled_from([Kind.OUTCOME, Kind.HEARD, Kind.FIELD_VALUE]), st.binary(max_size=20))
    def fuzz(outcome, kind, junk):
        step, *rest = outcome
        for message in ((Kind.OUTCOME, msgspec.msgpack.encode((next(serials), step, share.id, *rest))), (kind, junk)):
            with suppress(Malformed):
                session._handle(session.peer, *message)
            p.step()
        assert all(map(math.isfinite, at(ann)))

    fuzz()
    assert ann.net.corrections > 3


def test_a_small_correction_is_drawn_as_a_glide_and_a_teleport_is_not(project, party):
    write(project)
    p = party(latency=0.05)
    ann = p.join(settle=60)

    def drawn():
        depths = []
        for _ in range(60):
            p.step()
            depths.append(float(ann.query("kinematic_controller", interpolate=True).matrices[0][2, 3]))
        return depths

    shove(p)
    glide = drawn()
    assert all(0 <= after - before < 0.25 for before, after in itertools.pairwise(glide))
    assert glide[-1] == 1
    p.server.find("/Player1").position = (0, 1.015, 30)
    assert set(drawn()) == {1, 30}


def test_a_correction_across_a_machine_s_transition_takes_no_second_one(project, party):
    write(project, scripts=("dash, fsm: idle",))
    project.script(
        "dash",
        """M.idle = {update = function(self, fsm) if Input.WasPressed("d") then fsm:Request("dash") end end}
        M.dash = {enter = function(self) self.fall = 1 end}
        function M.dash.update(self, fsm, data, seconds)
          self.object:Translate(Vector3.right * self.fall * seconds)
          if seconds > 0.09 then fsm:Request("idle") end
        end
        function M.dash.exit(self) self.fall = nil end""",
    )
    p = party(latency=0.075)
    ann = p.join(settle=60)
    before = ann.net.corrections
    ann.input.key("d")
    p.step(5)
    shove(p)
    agree(p, ann)
    assert (at(ann)[0], ann.net.corrections - before) == (pytest.approx(0.35), 1)


def test_a_rerun_undoes_anothers_self_wherever_it_was_kept(project, party):
    project.script("tally", "function M.OnCreate(self) self.count, self.more = 0, {count = 0} end")
    project.script(
        "counter",
        """
        local tally
        function M.OnCreate(self)
          tally = Behavior.Get(GameObject.Find("/Tally"), "tally"):GetSelf()
          self.more, self.runs, tally.last = tally.more, 0, self
        end
        function M.FixedUpdate(self)
          if Input.WasPressed("f") then
            tally.count, self.more.count, self.runs = tally.count + 1, self.more.count + 1, self.runs + 1
          end
        end
        """,
    )
    write(project, "{name: Tally, components: [{type: script, script: tally}]}", scripts=("hero", "counter"))
    p = party(latency=0.075)
    ann = p.join(settle=60)
    shove(p)
    ann.input.key("f")
    p.step(40)
    tally = ann.find("/Tally").behavior("tally").state
    assert (state(ann, "counter")["runs"], tally["count"], tally["more"]) == (2, 1, {"count": 1})
