"""What a client still hears when an object, a scene or its connection ends."""

import pytest
from network_rig import heard
from sharing_rig import ASKER, game, paths, script, shared, state

import venus

FOE = "function M.OnCreate(self) self.hp, self.loot, self.plan = 10, 'none', 'bite' end"
EAR = """
    Script.RunOn("client")
    function M.OnCreate(self)
      self.behavior:Subscribe("died", function(_, foe)
        local seen = Behavior.Get(foe, "foe"):GetSelf()
        print(Net.GetPlayer(), foe:GetName(), seen.hp, seen.loot, seen.plan, foe:Find("Tail") ~= nil)
      end)
    end
"""
KILL = """
    local own = Behavior.Get(foe, "foe"):GetSelf()
    own.hp, own.loot = 0, "key"
    foe:SetName("Corpse")
    Net.Emit("died", foe)
"""


def foes(project, *entries, fields=""):
    project.script("foe", FOE)
    project.script("ear", EAR)
    fields = f"sync: [hp], sync_owner: [loot], owner: 1, {fields}"
    project.write("prefabs/foe.yaml", shared("Foe", script("foe"), "children: [{name: Tail}]", fields))
    project.write("scenes/next.yaml", "objects: []")
    game(project, f"{{name: Ear, components: [{script('ear')}]}}", *entries)


@pytest.mark.parametrize("fields", ["", "predict: true"])
@pytest.mark.parametrize("foe", ["GameObject.Find('Foe')", "Prefab.Instantiate('foe')"], ids=["sent", "never sent"])
@pytest.mark.parametrize("end", ["foe:Destroy()", "Scene.Load('next')", "Net.Kick(1) Net.Kick(2)", "close"])
def test_the_changes_before_an_event_are_in_place_whatever_ends_after_it(project, party, fields, foe, end):
    foes(project, "{prefab: foe}", fields=fields)
    p = party(latency=0.03)
    clients = p.join(), p.join()
    p.server.eval(f"local foe = {foe} {KILL} {end.replace('close', '')}")
    if end == "close":
        p.server.close()
    p.step(30)
    plan = "bite" if fields else "nil"  # It is not synced, but a predicted copy has run OnCreate.
    assert sorted(project.printed()) == [f"1\tCorpse\t0\tkey\t{plan}\ttrue", "2\tCorpse\t0\tnil\tnil\ttrue"]
    assert [each.errors for each in clients] == [[], []]


def test_an_event_has_its_short_lived_object_though_the_client_is_behind(project, party):
    foes(project)
    p = party(latency=0.03)
    p.join()
    p.server.eval("Net.Emit('long', ('x'):rep(15000))")
    for _ in range(8):
        p.server.eval("shot = Prefab.Instantiate('foe')")
        p.step(6)
        p.server.eval(f"local foe = shot {KILL} foe:Destroy()")
    p.step(60)
    assert project.printed() == ["1\tCorpse\t0\tkey\tnil\ttrue"] * 8


def test_an_object_outlasts_the_parent_that_it_has_just_left(project, party):
    foes(project, shared("Cage", keys="children: [{prefab: foe}]"))
    p = party()
    p.join()
    freeing = "local foe = GameObject.Find('Foe') foe:SetParent(nil) GameObject.Find('Cage'):Destroy()"
    p.server.eval(f"{freeing} {KILL} foe:Destroy()")
    p.step(12)
    assert project.printed() == ["1\tCorpse\t0\tkey\tnil\ttrue"]


def test_a_field_that_has_ceased_to_be_synced_is_in_no_farewell(project, party):
    foes(project, "{prefab: foe, position: [90, 0, 0]}", fields="range: 10")
    p = party()
    clients = p.join(), p.join()
    p.server.eval(
        f"""
        local foe = GameObject.Find("Foe")
        foe:SetPosition(Vector3.zero)
        Networked.Get(foe):SetSyncOwner({{}})
        {KILL} foe:Destroy()
        """
    )
    p.step(12)
    assert [each.net.status for each in clients] == ["joined"] * 2
    assert "2\tCorpse\t0\tnil\tnil\ttrue" in project.printed()


def test_last_fields_still_refer_to_what_ends_with_their_object(project, party):
    project.script(
        "mourner",
        """
        Script.RunOn("both")
        function M.OnCreate(self) if Net.IsServer() then self.parts = {self.object, self.object:Find("Tail")} end end
        function M.OnDestroy(self) print(#self.parts) end
        """,
    )
    game(project, shared("Foe", script("mourner"), "children: [{name: Tail}]", "sync: [parts]"))
    p = party()
    p.join()
    p.server.find("Foe").destroy()
    p.step(12)
    assert project.printed() == ["2", "2"]


def test_a_client_s_last_callback_sees_the_last_fields(project, party):
    project.script(
        "mourner",
        """
        Script.RunOn("client")
        function M.OnDestroy(self) Events.Emit("gone", Behavior.Get(self.object, "foe"):GetSelf().hp) end
        """,
    )
    foes(project, *[shared("Foe", f"{script('foe')}, {script('mourner')}", fields="sync: [hp]")] * 300)
    p = party()
    gone = heard(p.join(), "gone")
    for foe in p.server.find_all():
        if foe.name == "Foe":
            foe.behavior("foe").state["hp"] = 0
            foe.destroy()
    p.step(30)
    assert gone == [(0,)] * 300


def test_an_object_may_gain_and_lose_components_just_before_it_ends(project, party):
    game(project, shared("Bomb", "{type: light}"))
    p = party()
    ann = p.join()
    p.server.eval(
        """
        local bomb = GameObject.Find("Bomb")
        Light.Get(bomb):SetIntensity(9)
        Light.Detach(bomb)
        Particles.Attach(bomb, {rate = 0}):Burst(5)
        bomb:Destroy()
        """
    )
    p.step(12)
    assert (ann.net.status, paths(ann)) == ("joined", ["/Player1"])


def test_an_answer_comes_before_a_kick_that_its_handler_makes(project, party):
    project.script(
        "door",
        """
        function M.OnCreate(self)
          self.behavior:Handle("leave", function(_, player)
            Net.OnCommit(function() Net.Kick(player) end)
            return "bye"
          end)
        end
        """,
    )
    game(project, shared("Door", script("door")))
    p = party()
    ann = p.join()
    project.script("guest", ASKER % ("Door", "leave"))
    ann.create("Guest").attach("guest")
    p.step(30)
    assert (project.printed(), ann.net.status) == (["bye\tnil"], "closed")


KEEPER = "function M.OnCreate(self) Scene.Keep(self.object) self.visits = 1 %s end"


@pytest.mark.parametrize("at_once", [False, True], ids=["later", "from a boot scene"])
def test_a_late_joiner_has_the_local_objects_that_earlier_scenes_left(project, party, caplog, at_once):
    project.script("keeper", KEEPER % ("Scene.Load('next')" if at_once else ""))
    project.write("scenes/next.yaml", "objects: [{name: Cave}]")
    project.write("scenes/last.yaml", "objects: [{name: Pit}]")
    keeper = f"components: [{script('keeper')}]"
    scene = game(project, "{name: Stairs}", f"{{name: Music, {keeper}, children: [{{name: Drum}}]}}")
    scene.write_text(f"{scene.read_text()}\nui: [{{name: Hud, {keeper}}}]")
    p = party(room=project.root / "a.room")
    early, booted = p.join(), project.world()
    booted.load_scene("scenes/main.yaml")
    for name in ("next", "last"):
        p.server.load_scene(f"scenes/{name}.yaml")
    p.step(12)
    p.server.close()
    p.serve()
    late = p.join()
    booted.join(p.invite, network=p.network)
    p.step(60)
    for world in (early, late, booted):
        local = [path for path in paths(world) if "Player" not in path]
        assert (local, state(world, "/Music", "keeper")["visits"]) == (["/Music", "/Music/Drum", "/Pit"], 1)
        assert ([root.name for root in world.roots].count("Hud"), world.errors) == (1, [])
    assert not caplog.text


@pytest.mark.parametrize(
    ("top", "more"), [("", ""), ("", "self.object:SetName('Band')"), ("Script.RunOn('server') ", "")]
)
def test_every_client_has_the_same_kept_object_and_its_shared_child_in_place(project, party, top, more):
    project.script("keeper", top + KEEPER % more)
    project.write("scenes/next.yaml", "objects: []")
    music = f"{{name: Music, position: [0, 5, 0], components: [{script('keeper')}], children: [{shared('Score')}]}}"
    game(project, "{name: Music, children: [{name: Wrong}]}", music)
    p = party()
    early = p.join()
    p.server.load_scene("scenes/next.yaml")
    late = p.join()
    assert paths(early) == paths(late) == [p.server.find("Score").parent.path, "/Player1", "/Player2", "/Score"]
    assert early.find("Score").position[1] == late.find("Score").position[1] == 5


def test_joining_again_does_not_double_what_is_kept(project, party):
    project.script("keeper", KEEPER % "")
    game(project, f"{{name: Music, components: [{script('keeper')}]}}")
    p = party()
    ann = p.join()
    p.server.eval("Net.Kick(1)")
    p.step(12)
    ann.join(p.invite, network=p.network)
    p.step(60)
    assert paths(ann) == ["/Music", "/Player2"]


def test_what_only_clients_keep_is_warned_of(project, party, caplog):
    project.script("keeper", "Script.RunOn('client') " + KEEPER % "")
    project.write("scenes/next.yaml", "objects: []")
    game(project, f"{{name: Music, components: [{script('keeper')}]}}")
    p = party()
    p.join()
    p.server.load_scene("scenes/next.yaml")
    p.step(12)
    assert "scenes/main.yaml: warning: /Music is kept only on clients" in caplog.text


@pytest.mark.parametrize(
    ("bag", "end", "seen"),
    [
        ("", "coin:Destroy()", "/Bag/Coin"),
        ("", "bag:Destroy()", "/Bag/Coin"),
        ("", "coin:Destroy() bag:Destroy()", "/Bag/Coin"),
        ("range: 1", "coin:Destroy()", "/Coin"),
    ],
)
def test_an_object_ends_below_the_parent_that_it_has_just_been_given(project, party, bag, end, seen):
    project.script("ear", EAR.split("local seen")[0] + "print(foe:GetPath(), foe:GetPosition().x) end) end")
    things = shared("Bag", keys="position: [50, 0, 0]", fields=bag), shared("Coin", keys="position: [2, 0, 0]")
    game(project, f"{{name: Ear, components: [{script('ear')}]}}", *things)
    p = party()
    p.join()
    p.step(12)
    found = "local coin, bag = GameObject.Find('Coin'), GameObject.Find('Bag')"
    p.server.eval(f"{found} coin:SetParent(bag) Net.Emit('died', coin) {end}")
    p.step(12)
    assert project.printed() == [f"{seen}\t2"]


def test_a_refused_shared_prefab_leaves_the_next_one_alone(project):
    project.write("prefabs/foe.yaml", shared("Foe", keys="children: [{name: A, children: [{name: B}]}]"))
    project.write("prefabs/panel.yaml", "{name: Panel, size: [10, 10]}")
    code = "print((pcall(Prefab.Instantiate, 'foe', {parent = self.object})), Prefab.Instantiate('panel'):GetName())"
    assert project.lua(code, limits=venus.Limits(hierarchy_depth=3)) == ["false\tPanel"]
