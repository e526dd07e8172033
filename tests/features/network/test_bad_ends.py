"""Clients, servers and strangers that break the rules. What no real end would send is put on its connection by hand."""

import gc
import random
import tracemalloc

import pytest

from venus._features.network.protocol import Kind
from venus._features.network.sessions import records
from venus._features.network.sessions.invite import read_invite
from venus._features.network.transport.connection import Connection, Parting, Quic
from venus._features.network.transport.tls import client_configuration


@pytest.fixture(autouse=True)
def scene(project):
    project.write("scenes/main.yaml", "objects: [{name: Crate, components: [{type: networked}]}]")


class Caller:
    """A connection to a party's server, with no world behind it."""

    def __init__(self, p, link=None):
        self.p, self.invite = p, read_invite(p.invite)
        self.link = link or p.network._medium.dial(*self.invite[:2])[0]
        self.connection = Connection(
            Quic(configuration=client_configuration(self.invite.fingerprint)), self.link, 1 << 22
        )
        self.connection.connect(self.invite[:2])
        self.connection.transmit(self.link.now)

    def step(self, frames):
        for _ in range(frames):
            self.p.step()
            for packet, source in self.link.receive(100):
                self.connection.receive(packet, source, self.link.now)
            self.connection.transmit(self.link.now)

    def hello(self, rng):
        edition = self.p.server.net._session.edition.digest()
        hello = records.Hello(self.invite.secret, rng.randbytes(16), rng.randbytes(16), edition)
        return Kind.HELLO.to_bytes() + records.encode(hello)

    def close(self):
        self.connection.close(Parting.FOR_GOOD)
        self.link.close()


def mutated(rng, data):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(data) + 1)
        data[at : at + rng.choice((0, 1, 1, 9))] = rng.choice(
            (b"", b"\xff", b"\xdd\xff\xff", b"\x91" * 99, rng.randbytes(1))
        )
    return bytes(data)


@pytest.mark.slow
@pytest.mark.parametrize("message", [b"", b"\xff" * 64, Kind.HELLO.to_bytes(), bytes(17_000)], ids=len)
def test_nonsense_costs_its_sender_one_warning(party, caplog, message):
    p = party()
    ann, bob = p.join(), p.join()
    p.network.inject(ann, message)
    p.network.inject(ann, message)
    p.step(20)
    assert "malformed" in ann.net.reason
    assert (bob.net.status, p.server.net.players, p.server.errors) == ("joined", [2], [])
    assert [record.levelname for record in caplog.records] == ["WARNING"]


def test_a_second_stream_is_malformed(party):
    p = party()
    ann = p.join()
    ann.net._session.peer.connection.quic.send_stream_data(4, b"x")
    p.step(20)
    assert "malformed" in ann.net.reason


def test_a_backlog_disconnects(party):
    p = party()
    ann = p.join()
    peer = p.server.net._session.peers[1]
    for _ in range(5):
        peer.send(Kind.WELCOME, bytes(1 << 20))
    assert peer.backlog <= 4 << 20
    p.step(20)
    assert "backlog" in ann.net.reason
    assert p.server.net.players == []


def test_fuzzed_hellos_and_framing_leave_the_server_serving(party):
    p, rng = party(latency=0), random.Random(1)
    ann, reasons = p.join(), set()
    for _ in range(120):
        caller = Caller(p)
        caller.step(2)
        hello = caller.hello(rng)
        if rng.random() < 0.7:
            caller.connection.send(mutated(rng, hello))
        else:
            caller.connection.quic.send_stream_data(0, mutated(rng, len(hello).to_bytes(4) + hello))
        caller.step(3)
        reasons.add(caller.connection.ending and caller.connection.ending.reason.split(":")[0])
        caller.close()
    p.step(5)
    assert "a malformed message" in reasons
    assert (ann.net.status, p.server.net.players, p.server.errors) == ("joined", [1], [])


def test_fuzzed_answers_only_close_the_client(project, party, monkeypatch):
    p, rng = party(latency=0), random.Random(2)
    server, client = p.server.net._session, project.world()
    (project.root.parent / "private.yaml").write_text("a: 1")
    names = ("../private.yaml", str(project.root.parent / "private.yaml"), "\0.yaml", "\x1b[2J" + "x" * 5000 + ".yaml")
    editions = [records.Edition(server.edition.version, [], {**server.edition.files, name: b""}) for name in names]
    answers = [Kind.DIFFERENT.to_bytes() + records.encode(each) for each in editions]
    answers.append(Kind.WELCOME.to_bytes() + records.encode(records.Ticket(1, bytes(16))))
    for answer in answers[:4] + [mutated(rng, rng.choice(answers)) for _ in range(80)]:
        monkeypatch.setattr(server, "_greet", lambda to, _, answer=answer: (to.send(answer), to.send(b"\xff")))
        client.join(p.invite, network=p.network)
        p.until(lambda: client.net.status == "closed", seconds=2)
        assert client.net.reason.isprintable()
        assert "changed" not in client.net.reason or answer not in answers
    assert not client.errors


def test_damaged_and_stray_packets_are_ignored(party, monkeypatch):
    p, rng = party(), random.Random(3)
    medium, carry = p.network._medium, p.network._medium.carry

    def carry_with_forgeries(packet, source, to):
        carry(packet, source, to)
        for forged in (mutated(rng, packet), packet[: rng.randrange(40)], rng.randbytes(1300)):
            carry(forged, source, to)

    monkeypatch.setattr(medium, "carry", carry_with_forgeries)
    clients = [p.join(settle=60) for _ in range(3)]
    assert [each.net.status for each in clients] == ["joined"] * 3


@pytest.mark.slow
@pytest.mark.parametrize("answers", [False, True], ids=["forged addresses", "one host"])
def test_half_open_handshakes_are_bounded_and_lock_no_one_out(project, party, answers):
    p = party(latency=0)
    listener, client = p.server.net._session._listener, project.world()
    link = p.network._medium.dial("", 0)[0] if answers else None
    for frame in range(40):
        callers = [Caller(p, link) for _ in range(10)]
        p.step()
        for packet, source in link.receive(1000) if link else ():
            for caller in callers:
                caller.connection.receive(packet, source, link.now)
                caller.connection.transmit(link.now)
        if frame == 32:
            client.join(p.invite, network=p.network)
    assert 16 <= len(listener.strangers) <= (256 if answers else 16)
    assert client.net.player == 1
    p.network.step(dt=0.25, frames=45)
    assert (len(listener.strangers), len(listener._routes)) == (0, 2)


@pytest.mark.slow
@pytest.mark.thorough
def test_memory_is_flat_as_players_come_and_go(project, party):
    project.write("venus.yaml", "network: {player: hero}")
    project.write("prefabs/hero.yaml", "components: [{type: networked}]")
    p, rng = party(latency=0), random.Random(4)

    def held_after(visits):
        for _ in range(visits):
            caller = Caller(p)
            caller.step(1)
            caller.connection.send(caller.hello(rng))
            caller.step(2)
            assert len(p.server.net.players) == 1
            caller.close()
        p.step(6)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    held_after(2)
    tracemalloc.start()
    try:
        before = held_after(130)
        assert held_after(100) - before < 100 * 100
    finally:
        tracemalloc.stop()
