"""A world that goes online, and comes back to play alone."""

import shutil

import pytest
from network_rig import heard
from sharing_rig import ASKER, game, paths, script, shared, state

import venus

WALKER = "function M.FixedUpdate(self) if Input.IsDown('d') then self.object:Translate(Vector3.right / 60) end end"


def run(p, code):
    p.server.eval(code)
    p.step(12)


def walks(world, path="/Player1"):
    before = world.find(path).position[0]
    world.input.key("d")
    world.step(frames=60)
    return world.find(path).position[0] - before == pytest.approx(1, abs=0.05)


def test_a_character_reads_the_keys_again_after_a_session(project, party):
    project.script("hero", WALKER)
    game(project)
    p = party()
    ann = p.join()
    p.server.close()
    p.step(12)
    ann.load_scene("scenes/main.yaml")
    assert walks(ann)


def test_shared_bodies_fall_again_after_a_session(project, party):
    game(project, shared("Ball", "{type: collider}, {type: rigid_body}"))
    p = party()
    ann = p.join()
    run(p, "Net.Kick(1)")
    ann.load_scene("scenes/main.yaml")
    ann.step(frames=60)
    assert ann.find("Ball").position[1] == pytest.approx(-4.9, abs=0.2)


def test_no_copy_outlasts_the_server_s_scene_below_a_kept_object(project, party):
    project.script("keeper", "function M.OnCreate(self) Scene.Keep(self.object) end")
    project.write("scenes/menu.yaml", "objects: []")
    game(project, f"{{name: Ship, components: [{script('keeper')}], children: [{shared('Crate')}]}}")
    p = party()
    ann = p.join()
    run(p, "Net.Kick(1)")
    ann.load_scene("scenes/menu.yaml")
    assert paths(ann) == ["/Player1", "/Ship"]


@pytest.mark.parametrize("is_kicked", [False, True])
def test_a_refused_client_s_own_scene_goes_on_as_it_was(project, party, is_kicked):
    project.script("hero", WALKER)
    game(project)
    p, ann = party(), project.world()
    p.server.subscribe("venus:player_joined", lambda player, _: p.server.eval(f"Net.Kick({player:g})"))
    ann.load_scene("scenes/main.yaml")
    hero = ann.find("Player1")
    ann.save(project.root / "a.save")
    ann.join(p.invite if is_kicked else p.invite[:-32] + "0" * 32, network=p.network)
    p.until(lambda: ann.net.status == "closed")
    assert (hero.exists, walks(ann)) == (True, True)
    ann.restore(project.root / "a.save")
    assert hero.position[0] == 0


def test_serving_a_broken_scene_leaves_the_game_as_it_was(project):
    project.script("hero", WALKER)
    project.write("scenes/bad.yaml", "objects: 3")
    game(project)
    world = project.world()
    world.load_scene("scenes/main.yaml")
    with pytest.raises(venus.SceneError):
        world.serve("scenes/bad.yaml", network=venus.SimulatedNetwork())
    assert (world.net.status, walks(world)) == ("offline", True)


def test_a_client_s_script_cannot_overwrite_a_save(project, party):
    game(project)
    p = party()
    ann = p.join()
    failed = heard(ann, "venus:save_failed")
    ann.eval("Save.Write('auto')")
    p.step()
    assert (len(failed), ann.eval("Save.Exists('auto')")) == (1, False)
    assert "this is a client" in ann.errors[0].message


@pytest.mark.parametrize("stays", [(), (1,), (2,), (1, 2)])
def test_a_server_s_save_is_played_alone_as_player_1(project, party, stays):
    project.script("hero", WALKER)
    game(project)
    p, alone = party(), project.world()
    for player, client in enumerate((p.join(), p.join()), 1):
        p.server.find(f"Player{player}").position = (10 * player, 0, 0)
        if player not in stays:
            client.close()
    p.step(12)
    p.server.save(project.root / "a.save")
    alone.restore(project.root / "a.save")
    left = heard(alone, "venus:player_left")
    alone.step()
    assert (paths(alone), left) == (["/Player1"], [(2,)] * (2 in stays))
    assert (alone.find("Player1").position[0], alone.eval("#Net.GetPlayers()")) == (10 * (1 in stays), 1)
    assert walks(alone)


def test_a_request_never_runs_on_what_took_the_place_of_a_crashed_server_s_object(project, party):
    project.script("item", "function M.OnCreate(self) self.behavior:Handle('take', function() return 'taken' end) end")
    project.script("asker", ASKER % ("Item", "take"))
    project.write("prefabs/item.yaml", shared("Item", script("item")))
    game(project)
    p = party(room=(room := project.root / "a.room"))
    ann = p.join(settle=60)
    shutil.copy(room, project.root / "last written")
    p.server.instantiate("item")
    p.step(12)
    p.network.loss = 1
    p.server.close()
    shutil.copy(project.root / "last written", room)
    ann.create("Asker").attach("asker")
    p.serve()
    p.server.instantiate("item")
    p.network.loss = 0
    printed = []
    p.until(lambda: printed.extend(project.printed()) or printed)
    assert printed == ["nil\tunknown"]


@pytest.mark.parametrize("is_closed", [False, True])
def test_no_save_has_a_stand_in(project, party, is_closed):
    project.write("prefabs/cart.yaml", f"{{name: Cart, children: [{shared('Load')}]}}")
    game(project)
    p, alone = party(), project.world()
    ann = p.join()
    run(p, "Net.Kick(1)" if is_closed else "")
    ann.instantiate("cart")
    ann.save(project.root / "a.save")
    alone.restore(project.root / "a.save")
    assert alone.find("Cart").children == []


def test_a_closed_client_may_go_to_its_menu_and_join_again(project, party):
    project.write("scenes/menu.yaml", "objects: [{name: Menu}]")
    game(project, shared("Crate"))
    p, ann = party(), project.world()
    ann.load_scene("scenes/menu.yaml")
    for player in (1, 2):
        ann.join(p.invite, network=p.network)
        p.until(lambda: ann.net.status == "joined")
        assert paths(ann) == ["/Crate", f"/Player{player}"]
        run(p, f"Net.Kick({player})")
        ann.eval("Scene.Load('menu')")
        ann.step()
        assert paths(ann) == ["/Menu", "/Player1"]


@pytest.mark.parametrize("end", ["kicked", "refused"])
@pytest.mark.parametrize("way", [["main"], ["menu", "main"]], ids=" ".join)
def test_a_closed_client_plays_alone_from_its_next_scene(project, party, end, way):
    project.write("scenes/menu.yaml", "objects: [{name: Menu}]")
    project.script("mover", "function M.FixedUpdate(self) self.object:Translate(Vector3.right / 20) end")
    game(project, shared("Crate", script("mover")))
    p, ann, fresh = party(), project.world(), project.world()
    ann.load_scene("scenes/menu.yaml")
    ann.join(p.invite if end == "kicked" else p.invite[:-32] + "0" * 32, network=p.network)
    p.until(lambda: ann.net.status != "joining")
    run(p, "Net.Kick(1)" if end == "kicked" else "")
    assert ann.net.status == "closed"
    joined = heard(ann, "venus:player_joined")
    for world in (ann, fresh):
        for scene in way:
            world.load_scene(f"scenes/{scene}.yaml")
        world.step(frames=20)
    assert (paths(ann), len(joined), ann.errors) == (["/Crate", "/Player1"], end == "kicked", [])
    assert state(ann, "/Player1", "hero")["plan"] == "bluff"
    assert ann.find("Crate").position[0] == pytest.approx(1, abs=0.06)
    assert ann.eval("Net.IsServer(), Net.GetPlayer()") == (True, 1)
    fresh.save(project.root / "a.save")
    ann.restore(project.root / "a.save")
    assert ann.hash() == fresh.hash()


@pytest.mark.parametrize(("role", "other"), [("client", "server"), ("server", "client")])
def test_kept_scripts_stop_and_start_as_their_world_changes_sides(project, party, role, other):
    for where in (role, other):
        project.script(
            where,
            f"""
            Script.RunOn("{where}")
            function M.OnCreate(self) Scene.Keep(self.object) self.frames = 0 end
            function M.Update(self) self.frames = self.frames + 1 end
            """,
        )
    project.write("scenes/menu.yaml", f"objects: [{{name: Kept, components: [{script(role)}, {script(other)}]}}]")
    game(project)
    p, world = party(), project.world()
    world.load_scene("scenes/menu.yaml")

    def running():
        before = {each: state(world, "/Kept", each)["frames"] for each in (role, other)}
        world.step()
        return [each for each in before if state(world, "/Kept", each)["frames"] > before[each]]

    if role == "server":
        world.serve("scenes/main.yaml", network=p.network, port=9)
    else:
        world.join(p.invite, network=p.network)
    p.step(30)
    assert running() == [role]
    if role == "client":
        run(p, "Net.Kick(1)")
        world.load_scene("scenes/main.yaml")
        assert running() == [role, other]
