"""Hazards of the boundary between Python and LuaJIT, each of which once did harm."""

import math
import struct
from fractions import Fraction

import pytest
from pyglm import glm

import venus


@pytest.mark.slow
@pytest.mark.thorough
def test_many_worlds_in_one_process(project):
    project.script("a", "function M.OnCreate(self) self.t = {0/0, {}, 'x'} end")
    for _ in range(150):
        with venus.World(project.root) as world:
            assert world.create("A").attach("a")


def test_a_nan_with_a_payload_stays_a_number(game):
    (nan,) = struct.unpack("=d", struct.pack("=Q", 0xFFFD800000001230))
    game.script("a", "function M.OnCreate(self) self.kinds = {type(self.n), type(self.v.x), type(self.v.z)} end")
    state = game.world().create("A").attach("a", {"n": nan, "v": glm.dvec3(nan)}).state
    assert state["kinds"] == ["number"] * 3
    assert math.isnan(state["n"])


def test_a_tag_that_is_not_utf8_is_found_again(game):
    body = r"local o = self.object print(o:HasTag('\233')) o:AddTag('\233') print(o:HasTag('\233'))"
    assert game.lua(body) == ["false", "true"]


def test_the_world_may_grow_inside_a_coroutine_that_nothing_else_keeps(game):
    body = """
        print(select(2, coroutine.resume(coroutine.create(function()
          for i = 1, 3000 do GameObject.Create(("x"):rep(500) .. i):SetLocalPosition(Vector3.one) end
          return "done"
        end))))
    """
    assert game.lua(body) == ["done"]


def test_a_huge_fraction_is_refused(project):
    project.script("a", "")
    with pytest.raises(ValueError, match=r"2\^53"):
        project.world().create("A").attach("a", {"n": Fraction(10**400, 3)})


def test_two_spellings_of_a_number_are_one_key(project):
    with pytest.raises(venus.SceneError, match="duplicate key"):
        project.load("objects: [{components: [{type: script, script: a, params: {t: {1: a, 0x1: b}}}]}]")
