"""A room outlasts its server, however that ends."""

import errno
import os
import stat
import subprocess
import sys
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from shop_rig import SHOP, Buyer, sales, write_shop

import venus


@pytest.fixture
def room(project):
    write_shop(project)
    return project.root / "shop.room"


def kill(p):
    """As if its process had died: nothing more is sent or written."""
    on_disk, loss = p.room.read_bytes(), p.network.loss
    p.network.loss = 1
    p.server.close()
    p.room.write_bytes(on_disk)
    p.network.loss = loss


def test_the_servers_own_durable_answer_waits_for_the_disk(party, room):
    p = party(room=room)
    host = Buyer(p.server)
    host.buy()
    host.buy(name="browse")
    assert p.until(host.is_answered) < 1 and host.answers == [1, 2]
    kill(p)
    p.serve()
    assert sales(p.server) == [1, 2]


def test_a_room_goes_on_with_its_invite_players_and_edited_scripts(project, party, room):
    p = party(room=room, latency=0.05)
    ann, invite = Buyer(p.join()), p.invite
    ann.buy(name="browse")
    p.until(ann.is_answered)
    p.server.close()
    ann.buy()
    p.serve()
    p.until(ann.is_answered)
    assert (p.invite, ann.world.net.player, ann.answers, sales(ann.world)) == (invite, 1, [1, 2], [1, 2])
    assert os.name != "posix" or stat.S_IMODE(room.stat().st_mode) == 0o600
    p.server.close()
    project.script("shop", SHOP.replace("return #self.sales", "return -#self.sales"))
    p.serve()
    bob = Buyer(p.join())
    bob.buy()
    p.until(bob.is_answered)
    assert (bob.world.net.player, bob.answers, p.server.errors) == (2, [-3], [])


def test_a_crash_loses_only_what_was_not_durable(party, room):
    p = party(room=room)
    ann = Buyer(p.join())
    for name in ("buy", "browse"):
        ann.buy(name=name)
        p.until(ann.is_answered)
    kill(p)
    p.serve()
    ann.buy()
    p.until(ann.is_answered)
    assert (ann.answers, sales(p.server), sales(ann.world)) == ([1, 2, 2], [1, 3], [1, 3])


def test_it_is_written_each_half_minute_and_durable_answers_share_a_write(party, room, monkeypatch):
    p = party(room=room)
    ann, writes, replace = Buyer(p.join(settle=60)), [], os.replace
    monkeypatch.setattr(os, "replace", lambda *paths: writes.append(replace(*paths)))
    for _ in range(30):
        ann.buy()
        p.step(2)
    assert p.until(ann.is_answered) < 0.7 and len(writes) <= 3
    writes.clear()
    p.step(28 * 60)
    assert not writes
    p.step(3 * 60)
    assert len(writes) == 1


def test_no_durable_answer_is_given_until_a_write_works(party, room, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    p = party(room=room)
    ann = Buyer(p.join(settle=60))
    before = room.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        ann.buy()
        ann.buy(name="browse")
        p.step(60)
        p.network.loss = 1  # Nor does a repeat get one.
        p.step(330)
        p.network.loss = 0
        p.step(180)
    assert (ann.answers, room.read_bytes(), ann.world.net.status) == ([], before, "joined")
    assert "No space left" in p.server.errors[0].message
    assert p.until(ann.is_answered) < 1.2 and sales(p.server) == [1, 2]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda data: b"", "empty"),
        (lambda data: data[:20], "truncated"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "checksum"),
        (lambda data: data[:8] + b"\x09" + data[9:], "newer Venus"),
        (lambda data: b"objects: []", "not a Venus room"),
    ],
)
def test_a_damaged_room_is_refused_and_left_alone(project, party, room, spoil, words):
    p = party(room=room)
    p.server.close()
    good = room.read_bytes()
    room.write_bytes(spoil(good))
    with project.world() as world, pytest.raises(venus.SaveError, match=words):
        world.serve("scenes/main.yaml", room=room, network=p.network)
    assert room.read_bytes() == spoil(good)
    room.write_bytes(good)
    p.serve()


def test_a_room_is_for_one_server_of_one_game(project, party, room, tmp_path):
    p = party(room=room)
    with pytest.raises(venus.SaveError, match="another server has it open"):
        party(room=room)
    p.server.close()
    before, other = room.read_bytes(), tmp_path / "other"
    other.mkdir()
    with project.world(other) as world, pytest.raises(venus.SaveError, match="another game's"):
        world.serve("scenes/main.yaml", room=room, network=p.network)
    assert room.read_bytes() == before
    with pytest.raises(venus.SaveError, match="folder does not exist"):
        party(room=tmp_path / "nowhere/room")


@pytest.mark.slow
@pytest.mark.thorough
def test_wherever_the_server_dies_no_durable_request_is_lost_or_run_twice(party, room):
    lives = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), st.integers(0, 45), st.booleans()), max_size=4)

    @settings(max_examples=6)
    @given(lives, st.sampled_from([0, 0.1]), st.integers(0, 99))
    def check(lives, loss, seed):
        room.unlink(missing_ok=True)
        p = party(room=room, latency=0.04, jitter=0.02, seed=seed)
        buyers, durable = [Buyer(p.join(settle=0), first) for first in (1000, 2000)], set()
        p.network.loss = loss
        try:
            for *counts, frames, is_killed in lives:
                for buyer, count in zip(buyers, counts, strict=True):
                    for each in range(count):
                        buyer.buy(name="browse" if each == 2 else "buy")
                        durable |= {buyer.asked[-1]} if each != 2 else set()
                p.step(frames)
                kill(p) if is_killed else p.server.close()
                p.serve()
                p.until(lambda: len(p.server._engine.game.features["network"].session.peers) == 2)
            p.until(lambda: all(each.is_answered() for each in buyers))
            sold = sales(p.server)
            assert len(set(sold)) == len(sold) and set(sold) >= durable
            for buyer in buyers:
                own = [each for each in sold if each in buyer.asked]
                answers = dict(zip(buyer.asked, buyer.answers, strict=True))
                assert own == sorted(own) and all(sold[answers[each] - 1] == each for each in own)
        finally:
            for world in (p.server, *(each.world for each in buyers)):
                world.close()

    check()


@pytest.mark.slow
def test_a_killed_process_keeps_what_it_answered(project, room):
    def start():
        invite.unlink(missing_ok=True)
        arguments = ["serve", "scenes/main.yaml", "--port", "0", "--invite", invite.name, "--room", room.name]
        servers.append(subprocess.Popen([sys.executable, "-m", "venus", *arguments], cwd=project.root))
        wait(invite.exists, lambda: None)
        return invite.read_text("utf-8")

    def wait(done, step):
        deadline = time.monotonic() + 60
        while not done():
            assert time.monotonic() < deadline and servers[-1].poll() is None
            step()
            time.sleep(0.01)

    invite, servers, invites = project.root / "invite.txt", [], []
    try:
        for expected in (1, 2):
            invites.append(start())
            with project.world() as world:
                world.join(invite)
                wait(lambda world=world: world.net.status == "joined", world.step)
                ann = Buyer(world)
                ann.buy()
                wait(ann.is_answered, world.step)
                servers[-1].kill()
                servers[-1].wait()
            assert ann.answers == [expected]
    finally:
        for server in servers:
            server.kill()
            server.wait()
    assert invites[0] == invites[1]
