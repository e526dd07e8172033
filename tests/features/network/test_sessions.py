"""Joining, leaving and coming back."""

import logging
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from network_rig import heard

import venus

SCENE = "objects: [{name: Crate, components: [{type: networked}]}]"


@pytest.fixture(autouse=True)
def scene(project):
    project.write("scenes/main.yaml", SCENE)
    project.script("idle", "M.speed = 300")


def settings(project, text):
    project.write("venus.yaml", f"network: {text}")


def copy_of(project):
    return shutil.copytree(project.root, project.root.parent / "copy")


def test_players_are_numbered_and_no_number_is_reused(party):
    p = party()
    ann, bob = p.join(), p.join()
    left = heard(p.server, "venus:player_left")
    ann.close()
    p.step(5)
    assert (left, p.server.net.players, ann.net.status) == ([(1,)], [2], "closed")
    assert (p.join().net.player, bob.net.player, p.server.net.player) == (3, 2, None)
    assert 0 < bob.net.bytes_sent < p.server.net.bytes_received


def test_a_silent_client_keeps_its_place_until_the_grace_is_over(project, party):
    settings(project, "{grace: 4}")
    p = party()
    ann = p.join()
    statuses, left = heard(ann, "venus:net_status"), heard(p.server, "venus:player_left")
    p.step(400)
    p.network.loss = 1
    assert 4.5 < p.until(lambda: ann.net.status == "reconnecting") < 5.2
    p.network.loss = 0
    p.until(lambda: ann.net.status == "joined")
    assert (ann.net.player, ann.net.reason, left) == (1, None, [])
    p.network.loss = 1
    assert 8.5 < p.until(lambda: left) < 9.2
    p.step(30)
    assert [each[0] for each in statuses] == ["reconnecting", "joined", "reconnecting", "closed"]
    assert "no answer" in statuses[-1][1]


def test_a_client_whose_address_changes_plays_on(party):
    p = party()
    ann = p.join()
    link, links, statuses = ann.net._session.link, p.network._medium.links, heard(ann, "venus:net_status")
    del links[link.address]
    link.address = ("10.9.9.9", 2)
    links[link.address] = link
    p.step(400)
    assert (ann.net.status, statuses) == ("joined", [])


def test_a_client_that_missed_its_kick_learns_why(party):
    p = party()
    ann, bob = p.join(), p.join()
    p.server.eval("Net.Kick(2, 'rude\\27[2J' .. ('é'):rep(5000))")
    p.step(10)
    assert bob.net.reason.startswith("rude\\x1b[2Jéé")
    p.network.loss = 1
    p.server.eval("Net.Kick(1, 'idle')")
    p.step(10)
    p.network.loss = 0
    p.until(lambda: ann.net.status == "closed")
    assert (ann.net.reason, p.server.net.players) == ("idle", [])


def test_all_leave_when_the_server_closes(party):
    p = party()
    ann, left = p.join(), heard(p.server, "venus:player_left")
    p.server.close()
    p.step(5)
    assert (ann.net.status, ann.net.reason, left) == ("closed", "the server has closed", [(1,)])
    p.serve()
    ann.join(p.invite, network=p.network)
    p.until(lambda: ann.net.status == "joined")


def test_a_name_returns_as_the_same_player(project, party):
    p = party()
    first, _ = p.join(name="Ann/..\\CON"), p.join(name="Bob")
    second = p.join(name=" ann/..\\con")
    assert (second.net.player, first.net.status) == (1, "closed")
    assert "somewhere else" in first.net.reason
    second.close()
    p.step(5)
    assert p.server.net.players == [2]
    assert p.join(name="Ann/..\\CON").net.player == 1
    keys = sorted((project.root / "saves").iterdir())
    assert len(keys) == 2
    assert os.name == "nt" or {key.stat().st_mode & 0o777 for key in keys} == {0o600}
    keys[1].write_text("{")
    with pytest.raises(ValueError, match=r"player-bob-.*damaged"):
        p.knock(name="Bob")


def test_refusals_have_their_word_and_no_state(project, party):
    settings(project, "{max_players: 1}")
    p = party()
    head, fingerprint, secret = p.invite.rsplit("/", 2)
    refused = {
        "secret": p.knock(invite=f"{head}/{fingerprint}/{secret[::-1]}"),
        "fingerprint": p.knock(invite=f"{head}/{fingerprint[::-1]}/{secret}"),
    }
    assert not refused["fingerprint"].net._session._has_greeted
    p.join()
    refused["full"] = p.knock()
    for word, client in refused.items():
        assert word in client.net.reason
        assert (client.net.status, client.net.player, client.find("/Crate")) == ("closed", None, None)
    assert p.server.net.players == [1]


@pytest.mark.parametrize(
    ("file", "text", "words"),
    [
        ("scripts/idle.lua", "return {}", "changed scripts/idle.lua"),
        ("scripts/idle.lua", None, "removed scripts/idle.lua"),
        ("prefabs/new.yaml", "name: New", "added prefabs/new.yaml"),
        ("venus.yaml", "network: {grace: 9}", "added venus.yaml"),
        ("mods/wings/mod.yaml", "{id: wings, version: 1.0}", "this game has wings 1.0"),
    ],
)
def test_a_refusal_names_what_differs(project, party, file, text, words):
    p, other = party(), copy_of(project)
    (other / file).parent.mkdir(parents=True, exist_ok=True)
    (other / file).write_text(text) if text else (other / file).unlink()
    assert words in p.knock(other).net.reason
    assert not p.server.net.players


def test_the_version_must_match(party, monkeypatch):
    p = party()
    monkeypatch.setattr("venus._world.online.VERSION", "9.9")
    assert "this is Venus 9.9" in p.knock().net.reason


def test_line_ends_litter_and_zipping_make_no_difference(project, party):
    other = copy_of(project)
    project.write("mods/wings/mod.yaml", "{id: wings, version: 1.0}")
    (other / "mods").mkdir()
    with zipfile.ZipFile(other / "mods/wings-1.zip", "w") as zipped:
        zipped.writestr("mod.yaml", "{id: wings, version: 1.0}\r\n")
    script = other / "scripts/idle.lua"
    script.write_bytes(b"\xef\xbb\xbf" + script.read_bytes().replace(b"\n", b"\r\n"))
    (other / "scripts/._idle.lua").write_bytes(b"\0\5\26\7")
    assert party().knock(other).net.status == "joined"


def test_a_scene_outside_scenes_is_compared_too(project, party):
    project.write("arena.yaml", SCENE)
    p, other = party(), copy_of(project)
    invite = project.world().serve("arena.yaml", network=p.network)
    assert p.knock(other, invite).net.status == "joined"
    (other / "arena.yaml").write_text("objects: []")
    assert "changed arena.yaml" in p.knock(other, invite).net.reason


def test_a_hot_reload_disconnects_nobody_and_newcomers_need_the_edit(project, party):
    p, old = party(), copy_of(project)
    ann = p.join(root=old)
    project.script("idle", "M.speed = 400")
    p.server.reload("idle")
    p.network.loss = 1
    p.until(lambda: ann.net.status == "reconnecting")
    p.network.loss = 0
    p.until(lambda: ann.net.status == "joined")
    assert "scripts/idle.lua" in p.knock(old).net.reason
    assert p.knock().net.status == "joined"
    settings(project, "{grace: 9}")
    p.server.reload("idle")
    assert "venus.yaml" in p.knock().net.reason


def test_no_save_replaces_a_game_that_is_online(project, party):
    p = party()
    p.server.save(file := project.root / "a.save")
    for world in (p.server, p.join()):
        with pytest.raises(venus.SaveError, match="online"):
            world.restore(file)
        world.eval("if Net.IsServer() then Save.Write('a') end Save.Load('a')")
        p.step()
        assert ["online" in error.message for error in world.errors] == [True]


def test_a_server_that_cannot_start_leaves_the_world_offline(project):
    world, network = project.world(), venus.SimulatedNetwork()
    with pytest.raises(venus.SceneError):
        world.serve("scenes/none.yaml", network=network, port=5)
    assert (world.net.status, world.net.player, world.net.players) == ("offline", 1, [1])
    assert ":5/" in world.serve("scenes/main.yaml", network=network, port=5)
    with pytest.raises(RuntimeError, match="already serving"):
        world.serve("scenes/main.yaml", network=network)
    with pytest.raises(OSError, match="port 5"):
        project.world().serve("scenes/main.yaml", network=network, port=5)


def test_a_seed_repeats_to_the_byte(party):
    def run(seed):
        p = party(loss=0.2, jitter=0.04, duplicate=0.1, seed=seed)
        ann = p.join(settle=100)
        return p.server.frame, ann.net.bytes_sent, ann.net.bytes_received

    assert run(1) == run(1) != run(2)


@pytest.mark.parametrize("options", [{"loss": 5}, {"latency": -1}, {"jitter": float("nan")}, {"duplicate": "1"}])
def test_a_network_checks_its_conditions(options):
    with pytest.raises((ValueError, TypeError), match=next(iter(options))):
        venus.SimulatedNetwork(**options)


def test_an_invite_is_taken_as_people_pass_it_on(project, party):
    p = party()
    text, file = p.invite, project.root / "invite.txt"
    pasted = [f' "{text}"\r\n', f"Come: <{text.upper()}>.", f"> {text[:60]}\r\n> {text[60:]}\r\nBye"]
    for invite in pasted:
        assert p.knock(invite=invite).net.status == "joined"
    for encoding in ("utf-8-sig", "utf-16"):
        file.write_text(f"{text}\r\n", encoding)
        assert p.knock(invite=file).net.status == "joined"
    for broken in (text[:-1], text + "0", text[8:], text.replace(":7777", ":99999"), "missing.txt"):
        with pytest.raises(ValueError, match=r"not a whole invite|missing.txt: cannot read") as refused:
            p.knock(invite=broken)
        assert text[-30:-1] not in str(refused.value)
    for address in ("localhost", "127.0.0.1", "127.0.0.1:7777", "[::1]:7777"):
        with pytest.raises(ValueError, match="an address is not enough; give the invite"):
            p.knock(invite=address)


@pytest.mark.parametrize(
    "text", ["{max_players: 0}", "{max_players: 2.5}", "{send_rate: 61}", "{grace: x}", "{port: 1}"]
)
def test_a_wrong_setting_has_its_place(project, text):
    settings(project, text)
    with pytest.raises(venus.SceneError, match=rf"venus.yaml:1:\d+: .*{text[1:5]}"):
        project.world()


@pytest.mark.parametrize(("apart", "warnings"), [(0, 1), (2, 0)])
def test_characters_left_on_one_spot_are_warned_of_once(project, party, caplog, apart, warnings):
    project.write("venus.yaml", "network: {player: hero}")
    project.write("prefabs/hero.yaml", "components: [{type: networked}, {type: kinematic_controller}]")
    project.write("scenes/main.yaml", "objects: [{name: Lobby, components: [{type: script, script: lobby}]}]")
    project.script("lobby", f"""
        local function place(self, player, hero) hero:SetPosition(Vector3.right * player * {apart}) end
        function M.OnCreate(self) self.behavior:Subscribe("venus:player_joined", place) end""")  # fmt: skip
    p = party()
    for _ in range(3):
        p.join(settle=0)
    assert caplog.text.count("venus.yaml:1: warning: /Player2 starts where /Player1 is") == warnings
    assert caplog.text.count("starts where") == warnings


def test_only_our_own_connections_are_kept_out_of_quics_log(project, party, caplog):
    project.write("scenes/main.yaml", "objects: []")
    p = party()
    p.join(settle=0).close()
    p.until(lambda: not p.server.net.players)
    logging.getLogger("quic").warning("Native peer close: the host's own")
    assert [each.message for each in caplog.records if each.name == "quic"] == ["Native peer close: the host's own"]


def test_quic_is_imported_only_online_and_its_absence_is_explained(project):
    code = """if True:
        import sys, venus
        with venus.World() as world:
            world.load_scene("scenes/main.yaml")
            world.step()
            print([name for name in sys.modules if "qh3" in name or "sessions" in name or "cryptography" in name])
            sys.modules["qh3"] = None
            try:
                world.serve("scenes/main.yaml", port=0)
            except ImportError as error:
                print(error)
    """
    done = subprocess.run([sys.executable, "-c", code], cwd=project.root, capture_output=True, text=True, timeout=60)
    assert done.stdout.startswith('[]\nmultiplayer needs the extra "net"')
