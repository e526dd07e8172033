"""Requests over a network: each runs once and in order, and a bad peer costs only itself."""

import logging
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from network_rig import heard
from shop_rig import Buyer, sales, write_shop

import venus
from venus._features.network import Network
from venus._features.network.protocol import Kind
from venus._features.network.requests.messages import Answer, Request


@pytest.fixture(autouse=True)
def shop(project):
    write_shop(project)


def request(world, number, arguments=b"", name=b"buy"):
    target = world._engine.game.feature(Network).sharing.heads()[0].id
    return Kind.ASK.to_bytes() + Request(number, target, name, arguments).pack()


def test_each_runs_once_in_order_through_loss_and_reconnects(party):
    p = party(latency=0.05, jitter=0.02, seed=3)
    ann = Buyer(p.join())
    for outage in (0, 400, 400):
        p.network.loss, p.network.duplicate = 0.15, 0.2
        ann.buy(20)
        p.step(5)
        p.network.loss = 1
        p.step(outage)
        p.network.loss = 0.15
        p.until(ann.is_answered)
    assert sales(p.server) == ann.asked == list(range(1, 61)) and ann.answers == ann.asked


def test_an_answer_comes_after_the_fields_and_events_of_its_commit(party):
    p = party(latency=0.05, jitter=0.03, seed=1)
    ann, seen = Buyer(p.join()), []
    p.network.loss = 0.2
    sold = heard(ann.world, "sold")
    ann.world.subscribe("answer", lambda count: seen.append(min(len(sales(ann.world)), len(sold)) >= count))
    for _ in range(20):
        ann.buy()
        p.step(4)
    p.until(ann.is_answered)
    assert seen == 20 * [True]


def test_an_answer_comes_after_the_fields_of_a_predicted_character(project, party):
    project.write("prefabs/hero.yaml", """
        components: [{type: networked, predict: true, sync: [sales]}, {type: script, script: shop}]
    """)  # fmt: skip
    p = party(latency=0.05, jitter=0.03, seed=1)
    ann, seen = Buyer(p.join()), []
    p.network.loss = 0.25
    hero = ann.world.find("/Player1").behavior("shop")
    ann.world.subscribe("answer", lambda count: seen.append(len(hero.state["sales"]) >= count))
    for ticket in range(40):
        ann.ask("/Player1", "buy", ticket)
        p.step(7)
    p.until(ann.is_answered)
    assert seen == 40 * [True]


def test_what_is_out_of_sight_is_unknown_even_to_a_cheat(party):
    p = party()
    ann = Buyer(p.join())
    ann.ask("/Stall", "echo", ann.world.find("/Stall"))
    p.until(ann.is_answered)
    p.server.find("/Stall").position = (0, 0, 500)
    p.step(30)
    ann.ask("/Stall", "echo", 1)
    ann.ask("/Shop", "echo", ann.world.find("/Stall"))
    ann.ask("/Lobby", "echo", 1)
    p.until(ann.is_answered)
    assert ann.answers == ["/Stall", "unknown", "nil", "unknown"]


def test_a_flood_is_throttled_and_others_are_served(party):
    p = party()
    ann, bob = Buyer(p.join()), Buyer(p.join())
    for _ in range(120):
        ann.buy(32 - len(ann.asked) + len(ann.answers))
        p.step()
    assert 90 <= len(sales(p.server)) <= 120
    bob.buy()
    assert p.until(bob.is_answered) < 0.2


def test_errors_neither_flood_the_log_nor_park(party, caplog):
    p = party()
    ann = Buyer(p.join())
    for each in range(30):
        ann.ask("/Shop", "fail", each)
    ann.buy()
    p.until(ann.is_answered)
    assert ann.answers == [*30 * ["failed"], 1]
    assert len([each for each in caplog.records if each.levelno >= logging.ERROR]) == 11


def test_a_runaway_handler_costs_only_its_asker(project):
    network = venus.SimulatedNetwork()
    server, ann, bob = project.world(limits=venus.Limits(time=0.1)), project.world(), project.world()
    invite = server.serve("scenes/main.yaml", network=network)
    for each in (ann, bob):
        each.join(invite, network=network)
    network.step(frames=60)
    ann, bob = Buyer(ann), Buyer(bob)
    for _ in range(32):
        ann.ask("/Shop", "spin")
    bob.buy()
    network.step(frames=25)
    assert (ann.answers, bob.answers, len(server.errors)) == (["failed"], [1], 1)


def test_a_player_who_returns_by_name_counts_afresh(party):
    p = party()
    for expected in (1, 2):
        ann = Buyer(p.join(name="ann"))
        ann.buy()
        p.until(ann.is_answered)
        assert (ann.world.net.player, ann.answers) == (1, [expected])


def test_what_is_unanswered_fails_when_the_session_ends(party):
    p = party(latency=0.1)
    ann = Buyer(p.join())
    ann.buy()
    p.server.close()
    p.until(ann.is_answered)
    ann.buy()
    ann.world.step(frames=2)
    assert ann.answers == ["failed", "failed"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "messages",
    [
        lambda world: [Kind.ASK.to_bytes() + b"\1"],
        lambda world: [request(world, 0)],
        lambda world: [request(world, 1), request(world, 1)],
        lambda world: [request(world, number) for number in range(1, 40)],
        lambda world: [request(world, 1, b"\5" + struct.pack("<d", float("inf")))],
        lambda world: [request(world, 1, b"\7\1\0" * 17 + b"\0")],
        lambda world: [request(world, 1, bytes(9000))],
    ],
)
def test_a_malformed_request_ends_only_its_sender(party, messages):
    p = party()
    cheat, bob = p.join(), Buyer(p.join())
    for message in messages(cheat):
        p.network.inject(cheat, message)
    bob.buy()
    p.step(20)
    assert (cheat.net.status, bob.is_answered(), p.server.errors) == ("closed", True, [])
    assert "malformed" in cheat.net.reason and "Error" not in cheat.net.reason


VALUES = st.lists(st.integers(0, 13) | st.integers(0, 255), max_size=30).map(bytes)


@pytest.mark.slow
def test_no_request_upsets_a_server(party):
    p = party()
    p.server.net.authorize = lambda *given: True

    @settings(max_examples=15)
    @given(st.lists(VALUES, min_size=1, max_size=4), st.binary(max_size=20))
    def check(arguments, junk):
        with p.knock() as cheat:
            for number, each in enumerate(arguments, 1):
                p.network.inject(cheat, request(cheat, number, each, b"echo"))
            p.network.inject(cheat, Kind.ASK.to_bytes() + junk)
            p.step(8)
            assert "Error" not in (cheat.net.reason or "") and not p.server.errors

    check()


@pytest.mark.slow
def test_no_answer_upsets_a_client(party):
    p = party()

    @settings(max_examples=15)
    @given(
        st.builds(lambda *parts: Answer(1, b"".join(parts)).pack(), st.sampled_from([b"\0", b"\1"]), VALUES) | VALUES
    )
    def check(answer):
        with p.knock() as world:
            ann = Buyer(world)
            ann.ask("/Shop", "echo")
            world.step()
            p.server._engine.game.feature(Network).session.peers[world.net.player].send(Kind.ANSWER, answer)
            p.step(10)
            assert "malformed" in world.net.reason and "Error" not in world.net.reason
            assert ann.is_answered() and not world.errors

    check()
