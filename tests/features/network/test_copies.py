"""What a client has of the server's objects."""

from dataclasses import dataclass, field
from itertools import pairwise

import pytest
from animation_rig import Arm
from network_rig import heard
from sharing_rig import game, paths, script, shared, state

import venus

SAYS = """
    Script.RunOn(%s)
    function M.OnCreate(self) print(Net.GetPlayer(), self.behavior:GetScriptName()) end
"""
MOVER = "function M.FixedUpdate(self) self.object:Translate(Vector3.right * 3 * Time.DeltaTime()) end"


def run(p, code, frames=12):
    p.server.eval("local function at(path) return GameObject.Find(path) end; " + code)
    p.step(frames)
    assert not p.server.errors


def test_scripts_run_where_they_should(project, party):
    for where in ("server", "client", "both"):
        project.script(where, SAYS % f'"{where}"')
    project.script("plain", SAYS.replace("Script.RunOn(%s)", ""))
    everything = ", ".join(map(script, ("server", "client", "both", "plain")))
    game(project, shared("Crate", everything), f"{{name: Local, components: [{everything}]}}")
    p = party()
    assert project.printed() == ["0\tserver", "0\tboth", "0\tplain"] * 2
    p.join()
    assert project.printed() == ["1\tclient", "1\tboth", "1\tclient", "1\tboth", "1\tplain"]


def test_synced_fields_follow_at_any_depth_and_no_others_leave(project, party):
    game(project, shared("Crate"))
    p = party()
    ann, bob = p.join(), p.join()
    hero = "Behavior.Get(at('Player1'), 'hero'):GetSelf()"
    run(p, f"{hero}.gold = {{bag = {{{{v = Vector3.zero}}}}, crate = at('Crate')}}")
    run(p, f"{hero}.gold.bag[1].v.x = 4; {hero}.hand[2] = 'king'")
    for world in (ann, bob):
        gold = world.eval("Behavior.Get(Net.GetCharacter(1), 'hero'):GetSelf().gold")
        assert (gold["bag"][0]["v"].x, gold["crate"]) == (4, world.find("/Crate"))
        assert "plan" not in state(world, "/Player1", "hero")
    assert (state(ann, "/Player1", "hero")["hand"], "hand" in state(bob, "/Player1", "hero")) == (
        ["ace", "king"],
        False,
    )
    run(p, f"{hero}.gold = nil; Networked.Get(at('Player1')):SetOwner(2)")
    assert ("gold" in state(bob, "/Player1", "hero"), state(bob, "/Player1", "hero")["hand"]) == (
        False,
        ["ace", "king"],
    )


def test_synced_fields_are_set_before_on_create_and_again_after(project, party):
    project.script(
        "door",
        """Script.RunOn("both")
        function M.OnCreate(self) print(self.hp); self.hp = 9 end
        function M.OnEnable(self) print(self.hp) end""",
    )
    game(project, shared("Door", script("door"), fields="sync: [hp]"))
    p = party()
    p.server.find("/Door").behavior("door").state["hp"] = 3
    p.join()
    assert project.printed() == ["nil", "9", "3", "3"]


def test_a_field_that_cannot_be_sent_warns_once_and_the_rest_go_on(project, party, caplog):
    game(project)
    p = party()
    ann = p.join()
    run(p, "local s = Behavior.Get(at('Player1'), 'hero'):GetSelf(); s.gold, s.hand = print, 5")
    assert caplog.text.count(".yaml:1: warning: /Player1: self.gold of scripts/hero.lua is not synced: a function") == 1
    assert [state(ann, "/Player1", "hero")[name] for name in ("gold", "hand")] == [1, 5]


def test_range_hides_a_copy_and_brings_it_back_with_what_refers_to_it(project, party):
    project.write("prefabs/coin.yaml", shared("Coin", fields="range: 10", keys="position: [50, 0, 0]"))
    game(project, shared("Far", "{type: light}", "position: [50, 0, 0], children: [{name: Bit}]", "range: 10"))
    p = party()
    ann = p.join()
    run(p, "Behavior.Get(at('Player1'), 'hero'):GetSelf().gold = Prefab.Instantiate('coin')")
    run(p, "Light.Get(at('Far')):SetIntensity(7)")
    far = ann.find("/Far")
    assert (far.active, far.get()["light"]["intensity"], ann.find("/Coin")) == (False, 1, None)
    run(p, "at('Player1'):SetPosition(Vector3.new(45, 0, 0))")
    assert (far.active, far.children[0].active, far.get()["light"]["intensity"]) == (True, True, 7)
    assert state(ann, "/Player1", "hero")["gold"] == ann.find("/Coin") is not None
    run(p, "at('Player1'):SetPosition(Vector3.zero)")
    assert (far.active, ann.find("/Coin").active) == (False, False)


def test_a_client_changes_nothing(project, party):
    project.write("prefabs/coin.yaml", shared("Coin", f"{script('coin')}, {{type: rigid_body}}, {{type: collider}}"))
    project.script("coin", "Script.RunOn('both'); function M.OnCreate() print('started') end")
    project.write("scenes/other.yaml", "objects: []")
    game(project, f"{{name: Shelf, children: [{shared('Crate')}]}}")
    p = party()
    ann = p.join()
    ann.eval("""
        local crate = GameObject.Find("Crate")
        crate:Destroy(); crate:Destroy(0.01); crate:SetPosition(Vector3.up); GameObject.Find("Shelf"):Destroy()
        FixedRigidBody.Get(Prefab.Instantiate("coin")):SetVelocity(Vector3.up)
        Time.SetPaused(true); Time.SetTimeScale(3); Scene.Load("other"); Net.Emit("x"); Net.Kick(1)
    """)
    ann.find("/Player1").destroy()
    p.step(30)
    assert (paths(ann), project.printed(), ann.errors) == (["/Crate", "/Player1"], [], [])
    assert tuple(ann.find("/Crate").position) == tuple(p.server.find("Crate").position) == (0, 0, 0)
    assert ann.eval("{Time.IsPaused(), Time.GetTimeScale(), Scene.GetName()}") == [False, 1, "main"]


def test_a_behavior_that_is_attached_in_a_teardown_ends_with_its_object(project, party):
    project.script("last", "function M.OnDestroy(self) Behavior.Attach(self.object, 'last') end")
    game(project, f"{{name: Local, components: [{script('last')}]}}")
    p = party()
    ann = p.join()
    ann.find("Local").destroy()
    p.step()
    assert [ann.create("New").behaviors for _ in range(3)] == [[]] * 3


def test_clients_follow_the_scene_and_the_pace(project, party):
    project.write("scenes/cave.yaml", f"objects: [{shared('Bat')}]")
    game(project, shared("Torch", script("hero"), "children: [{name: Flame}]"), shared("Rock"))
    p = party()
    ann = p.join()
    me, order = ann.find("/Player1"), []
    ann.subscribe("bye", lambda rock: order.append(rock.name))
    run(p, "Scene.Keep(at('Torch')); Net.Emit('bye', at('Rock')); Scene.Load('cave')")
    run(p, "Time.SetTimeScale(2); Time.SetPaused(true)")
    for world in (ann, p.join()):
        p.step(6)
        assert paths(world) == paths(p.server)
        assert world.find("/Torch").behavior("hero")
        assert world.eval("{Time.IsPaused(), Time.GetTimeScale(), Scene.GetName()}") == [True, 2, "cave"]
    assert (me.exists, order) == (True, ["Rock"])


def test_an_event_comes_after_the_changes_before_it_and_before_the_endings_after_it(project, party):
    game(project, shared("A"), shared("B"))
    p = party(latency=0.05, loss=0.1, seed=2)
    ann, bob = p.join(), p.join()
    seen, private = [], heard(bob, "hit")
    ann.subscribe("hit", lambda target: seen.append((target.name, paths(ann)[:2])))
    run(p, "at('A'):Destroy(); at('Player1'):SetName('C'); Net.EmitTo(1, 'hit', at('B')); at('B'):Destroy()", 90)
    assert (seen, private, paths(ann)) == ([("B", ["/B", "/C"])], [], ["/C", "/Player2"])


def test_players_come_and_go(project, party):
    project.write("prefabs/pet.yaml", shared("Pet"))
    game(project, hero="{components: [{type: networked}], children: [{name: Eye, components: [{type: camera}]}]}")
    p = party()
    joined, left = heard(p.server, "venus:player_joined"), []
    p.server.subscribe("venus:player_left", lambda player: left.append(p.server.find(f"/Player{player}").exists))
    ann, bob = p.join(), p.join()
    run(p, "Networked.Get(Prefab.Instantiate('pet')):SetOwner(1); at('Player2'):SetPosition(Vector3.up)", 40)
    assert [(player, hero.name) for player, hero in joined] == [(1, "Player1"), (2, "Player2")]
    assert [world.camera.position[1] for world in (ann, bob)] == [0, 1]
    asked = "{Net.IsMine(GameObject.Find('Pet')), Net.GetCharacter(1):GetName(), Net.GetPlayers()}"
    assert [world.eval(asked) for world in (ann, bob)] == [[True, "Player1", [1, 2]], [False, "Player1", [1, 2]]]
    run(p, "Net.Kick(1, 'rude')")
    assert (ann.net.reason, left, paths(bob), list(bob.net.players)) == ("rude", [True], paths(p.server), [2])
    assert paths(bob) == ["/Player2", "/Player2/Eye"]


def test_a_reconnect_keeps_the_copies_and_catches_up(project, party):
    game(project, shared("A"), shared("B"))
    p = party()
    ann = p.join()
    kept, p.network.loss = ann.find("/A"), 1
    run(p, "at('A'):SetPosition(Vector3.up); at('B'):Destroy()")
    p.until(lambda: ann.net.status == "reconnecting")
    p.network.loss = 0
    p.until(lambda: ann.net.status == "joined")
    assert (tuple(kept.position), paths(ann)) == ((0, 1, 0), ["/A", "/Player1"])


def test_a_short_jump_glides_and_a_long_one_snaps(project, party):
    game(project, shared("Near"), shared("Far"))
    p = party(latency=0.05)
    ann = p.join()
    run(p, "at('Near'):SetPosition(Vector3.right * 9); at('Near'):SetLocalScale(Vector3.one * 2)", 0)
    run(p, "at('Far'):SetPosition(Vector3.right * 11)", 0)
    seen = [(p.step(), ann.find("/Near").position[0], ann.find("/Far").position[0]) for _ in range(40)]
    assert {far for *_, far in seen} == {0, 11}
    assert any(1 < near < 8 for _, near, _ in seen)
    assert (seen[-1][1], tuple(ann.find("/Near").local_scale)) == (9, (2, 2, 2))


def test_bodies_are_kinematic_copies(project, party):
    body = "{type: collider}, {type: rigid_body, gravity_scale: 0, velocity: [2, 0, 0], angular_velocity: [0, 90, 0]}"
    hinged = "{type: collider}, {type: rigid_body}, {type: joint, kind: hinge, to: Post, motor_speed: 45}"
    game(
        project,
        "{name: Floor, position: [0, -9, 0], components: [{type: collider, size: [99, 1, 99]}]}",
        "{name: Post, position: [9, 0, 9]}",
        shared("Puck", body),
        shared("Gate", hinged, "position: [9, 0, 9]"),
        shared("Walker", "{type: dynamic_character}, {type: nav_agent}", "position: [0, 0, 20]"),
    )
    p = party(latency=0.05)
    ann = p.join(settle=120)
    puck = ann.find("/Puck").get()["rigid_body"]
    assert [*puck["velocity"], *puck["angular_velocity"]] == pytest.approx([2, 0, 0, 0, 90, 0], rel=0.1, abs=0.1)
    assert ann.eval("Joint.Get(GameObject.Find('Gate')):GetTo()") == ann.find("/Post")
    assert tuple(ann.find("/Walker").position) == pytest.approx(tuple(p.server.find("/Walker").position), abs=0.002)
    assert ann.eval("Physics.Raycast(Vector3.new(0, 5, 20), Vector3.down, 99).gameObject") == ann.find("/Walker")
    p.network.loss = 1
    p.step(20)
    before = [tuple(each.position) + tuple(each.rotation) for each in ann.roots]
    p.step(20)
    assert [tuple(each.position) + tuple(each.rotation) for each in ann.roots] == before


def test_clips_sounds_and_bursts_play_on_copies(project, party):
    project.write("assets/arm.glb", Arm().binary())
    project.write("assets/hum.wav", b"")
    parts = "{type: mesh, model: arm.glb}, {type: animator}, {type: audio_source, clip: hum}"
    hand = "children: [{name: Sword, components: [{type: bone, bone: Hand}]}]"
    game(project, shared("Orc", parts + ", {type: particles, rate: 0, lifetime: 9}", hand))
    p = party()
    ann = p.join()
    run(
        p, "local o = at('Orc'); Animator.Get(o):Play('Lift'); AudioSource.Get(o):Play(); Particles.Get(o):Burst(7)", 70
    )
    bob = p.join(settle=5)
    for world in (ann, bob):
        assert world.find("Sword").position[1] == pytest.approx(p.server.find("Sword").position[1], abs=0.1)
    assert [(len(world.audio_events()), sum(map(len, world.particles()))) for world in (ann, bob)] == [(1, 7), (0, 0)]
    run(p, "Animator.Get(at('Orc')):Stop()")
    assert ann.find("Sword").position == p.server.find("Sword").position


@pytest.mark.parametrize("stall", ["Time.SetPaused(true)", "Time.SetTimeScale(0.01)", "orc:SetSpeed(0)"])
def test_a_late_joiner_s_clip_is_where_the_server_s_has_stalled(project, party, stall):
    project.write("assets/arm.glb", Arm().binary())
    game(project, shared("Orc", "{type: mesh, model: arm.glb}, {type: animator}"))
    p = party()
    run(p, "orc = Animator.Get(at('Orc')); orc:Play('Lift', {loop = false})", 20)
    run(p, stall, 200)
    ann = p.join()
    run(p, "Time.SetPaused(false)", 20)
    times = [world.eval("Animator.Get(GameObject.Find('Orc')):GetTime()") for world in (ann, p.server)]
    assert times[0] == pytest.approx(times[1], abs=0.12) and times[1] > 0.3


def test_a_behavior_is_switched_off_with_its_original(project, party):
    project.script("lamp", "Script.RunOn('both'); function M.OnDisable() print(Net.GetPlayer()) end")
    game(project, shared("Lamp", script("lamp")))
    p = party()
    p.join()
    run(p, "Behavior.Get(at('Lamp'), 'lamp'):SetEnabled(false)")
    assert (p.join().find("/Lamp").behavior("lamp").enabled, project.printed()) == (False, ["0", "1"])


def test_past_its_budget_a_client_gets_the_nearest_most_often_and_still_gets_events(project, party):
    project.script("mover", MOVER)
    game(project, *(shared(f"M{z}", script("mover"), f"position: [0, 0, {z}]") for z in range(600)))
    p = party(latency=0.05)
    ann = p.join()
    events, before, trails = heard(ann, "ping"), ann.net.bytes_received, {0: [], 599: []}
    p.server.eval("Net.Emit('ping')")
    for _ in range(120):
        p.step()
        for z, trail in trails.items():
            trail.append(p.server.find(f"/M{z}").position[0] - ann.find(f"/M{z}").position[0])
    assert 30_000 < (ann.net.bytes_received - before) / 2 < 56_000
    assert (events, max(trails[0]) < max(trails[599]) < 3) == ([()], True)
    assert all(b - a <= 0.051 for a, b in pairwise(trails[599]))


def test_a_save_from_a_client_plays_on_alone(project, party):
    game(project, shared("Ball", "{type: collider}, {type: rigid_body}"))
    ann = party().join()
    ann.save(project.root / "a.save")
    alone = project.world()
    alone.restore(project.root / "a.save")
    height = alone.find("/Ball").position[1]
    alone.step(frames=30)
    assert alone.find("/Ball").position[1] < height - 1


def test_an_edit_restarts_a_client_s_scene_only_with_the_server_s(project, party, watch_clock):
    project.write("prefabs/crate.yaml", shared("Crate"))
    game(project, "{prefab: crate}")
    p = party()
    ann, bob = p.join(), p.join()
    ann.watch()
    p.server.watch()
    project.write("prefabs/crate.yaml", shared("Crate", keys=f"children: [{shared('Lid', script('hero'))}]"))
    p.until(lambda: p.server.step() or p.server.find("Lid"))
    p.step(30)
    for world in (ann, bob):
        assert (paths(world), world.find("Lid").behavior("hero").exists) == (paths(p.server), True)
    with pytest.raises(RuntimeError, match="follows the server"):
        ann.load_scene("scenes/main.yaml")


@dataclass
class Aura:
    word: str = ""
    allies: list[venus.GameObject | None] = field(default_factory=list)


def test_a_host_s_components_and_a_mod_s_prefabs_are_shared(project):
    project.write("mods/pets/mod.yaml", "{id: pets, version: 1}")
    project.write("mods/pets/prefabs/pack.yaml", f"{{position: [5, 0, 0], children: [{shared('Pup', script('pup'))}]}}")
    project.write("mods/pets/scripts/pup.lua", "return {}")
    game(project, shared("Priest", "{type: aura, word: a}"), "{name: Altar}")
    network, server, ann = venus.SimulatedNetwork(), project.world(), project.world()
    for world in (server, ann):
        world.register_component("aura", Aura, repeatable=True)
    ann.join(server.serve("scenes/main.yaml", network=network), network=network)
    network.step(frames=30)
    server.eval("Prefab.Instantiate('pets:pack')")
    allies = [server.find("Pup"), server.find("Altar")]
    server.find("Priest").patch({"aura": [{"word": "b"}, {"allies": allies}]})
    network.step(frames=30)
    assert ann.find("Priest").get()["aura"] == [{"word": "b", "allies": []}, {"word": "", "allies": ["/Pup", "/Altar"]}]
    assert (ann.find("/Pup").position.x, ann.find("/Pup").behavior("pets:pup").exists) == (5, True)


def test_a_room_that_goes_back_takes_its_clients_with_it(project, party):
    project.write("prefabs/coin.yaml", shared("Coin", "{type: mesh}"))
    project.write("prefabs/gem.yaml", shared("Gem", script("hero")))
    game(project, shared("Crate"))
    p = party(room=project.root / "a.room")
    ann = p.join()
    p.server.close()
    earlier = p.room.read_bytes()
    p.serve()
    run(p, "at('Crate'):Destroy(); Prefab.Instantiate('coin')")
    p.until(lambda: ann.find("/Coin"))
    p.server.close()
    p.room.write_bytes(earlier)
    p.serve()
    run(p, "Prefab.Instantiate('gem')")
    p.until(lambda: ann.find("/Gem"))
    assert (paths(ann), ann.find("/Gem").behavior("hero").exists) == (["/Crate", "/Gem", "/Player1"], True)


def test_a_navigating_copy_sets_off_a_client_s_own_trigger(project, party):
    project.script("walk", "function M.OnCreate(self) NavAgent.Get(self.object):SetDestination(Vector3.right * 6) end")
    project.script("zone", "function M.OnTriggerEnter(self, other) print(Net.GetPlayer(), other:GetName()) end")
    game(
        project,
        "{name: Floor, position: [0, -0.5, 0], components: [{type: collider, size: [20, 1, 20]}]}",
        shared("Orc", "{type: kinematic_controller}, {type: nav_agent}, " + script("walk"), "position: [0, 1.02, 0]"),
        f"{{position: [5, 1, 0], components: [{{type: collider, trigger: true}}, {script('zone')}]}}",
    )
    p = party(latency=0.05)
    ann = p.join(settle=180)
    assert project.printed() == ["0\tOrc", "1\tOrc"]
    assert ann.find("Orc").position == p.server.find("Orc").position


@pytest.mark.parametrize("ending", ["Destroy()", "SetActive(false)"])
@pytest.mark.parametrize("found", ["at('Bomb')", "Prefab.Instantiate('bomb')"])
def test_a_burst_in_an_object_s_last_moment_reaches_those_in_range(project, party, found, ending):
    bomb = shared("Bomb", "{type: particles, rate: 0, lifetime: 9}", "position: [3, 0, 0]", "range: 10")
    project.write("prefabs/bomb.yaml", bomb)
    game(project, bomb)
    p = party()
    ann, bob = p.join(settle=0), p.join(settle=0)
    run(p, "at('Player2'):SetPosition(Vector3.up * 50)")
    run(p, f"local bomb = {found}; Particles.Get(bomb):Burst(7); bomb:{ending}")
    assert [sum(map(len, world.particles())) for world in (ann, bob)] == [7, 0]
    assert paths(ann) == paths(p.server)


def test_a_late_joiner_s_hinge_has_the_server_s_angle(project, party):
    hinged = "{type: collider}, {type: rigid_body}, {type: joint, kind: hinge, motor_speed: 400}"
    game(project, shared("Wheel", hinged))
    p = party()
    p.step(40)
    ann = p.join()
    run(
        p,
        "Joint.Get(at('Wheel')):SetMotorSpeed(0); FixedRigidBody.Get(at('Wheel')):SetAngularVelocity(Vector3.zero)",
        30,
    )
    real, seen = (world.eval("Joint.Get(GameObject.Find('Wheel')):GetValue()") for world in (p.server, ann))
    assert real > 360
    assert seen == pytest.approx(real, abs=0.5)


def test_a_machine_s_state_is_shared_and_its_owner_is_put_right(project, party):
    project.script(
        "orc",
        """function M.OnCreate(self) FixedUpdateFSM.Attach(self.behavior, "idle") end
        M.idle = {enter = function() end}
        M.hurt = {enter = function() print(Net.GetPlayer()) end}""",
    )
    game(project, shared("Orc", script("orc"), fields="predict: true"))
    p = party(latency=0.05)
    ann, bob = p.join(), p.join()

    def states():
        return {world.eval("FixedUpdateFSM.Get(GameObject.Find('Orc')):GetState()") for world in (ann, bob)}

    assert states() == {"idle"}
    run(p, "Networked.Get(at('Orc')):SetOwner(1)", 40)
    run(p, "FixedUpdateFSM.Get(at('Orc')):Request('hurt')", 40)
    assert (states(), project.printed(), ann.errors, ann.net.corrections) == ({"hurt"}, ["0", "1"], [], 1)


@pytest.mark.parametrize("body", ["FixedRigidBody", "DynamicCharacter"])
def test_a_predicted_object_is_given_no_dynamic_body(project, body):
    world = project.world()
    world.load_scene(game(project, shared("Orc", fields="predict: true")))
    assert "predict cannot go with" in world.eval(f"select(2, pcall({body}.Attach, GameObject.Find('Orc')))")


def test_children_keep_their_order(project, party):
    game(project, shared("D"), shared("Hand", keys="children: [{name: A}, {name: B}, {name: C}]"))
    p = party()
    ann = p.join()
    run(p, "at('D'):SetParent(at('Hand')); at('C'):SetSiblingIndex(1)")
    run(p, "at('A'):SetParent(nil); at('A'):SetParent(at('Hand'))")
    for world in (p.server, ann, p.join()):
        assert [each.name for each in world.find("Hand").children] == list("CBDA")


def test_what_a_servers_host_does_reaches_its_clients(project, party):
    game(project, shared("Crate"))
    project.write("prefabs/lamp.yaml", "components: [{type: networked}, {type: light}]")
    p = party()
    ann = p.join()
    lamp = p.server.instantiate("lamp", position=(1, 2, 3))
    p.step(12)
    assert tuple(ann.find("lamp").position) == (1, 2, 3)
    p.server.set_positions([lamp], [(4, 5, 6)])
    lamp.component("light").intensity, p.server.time_scale = 7, 2
    p.step(60)
    copy = ann.find("lamp")
    assert (tuple(copy.position), copy.component("light").intensity, ann.time_scale) == ((4, 5, 6), 7, 2)
    with pytest.raises(RuntimeError, match="follows the server's"):
        ann.paused = True


def test_clients_have_a_terrains_edits_however_late_they_join(project, party):
    game(project, shared("Land", "{type: voxel_terrain, boxes: [{from: [0, 0, 0], to: [16, 1, 0]}]}"))
    p = party()
    clients = [p.join()]
    land, ray = "VoxelTerrain.Get(at('Land'))", "Physics.Raycast(Vector3.new(%s, 9, 0.5), Vector3.down)"
    for code, drops in (
        (
            f"for _, v in ipairs{{{{0, 1}}, {{16, 0}}, {{16, 1}}}} do {land}:SetVoxel(v[1], v[2], 0, false) end",
            [8, None],
        ),
        (f"{land}:SetVoxel(0, 1, 0, true)", [7, None]),
        ("VoxelTerrain.Detach(at('Land'))", [None, None]),
        ("VoxelTerrain.Attach(at('Land')):SetVoxel(16, 5, 0, true)", [None, 3]),
    ):
        run(p, code)
        clients.append(p.join())
        for world in clients:
            found = [world.eval(f"({ray % x} or {{}}).distance") for x in (0.5, 16.5)]
            assert found == pytest.approx(drops, abs=0.05)
