"""Ordinary Lua gives the same results in the sandbox as in bare LuaJIT."""

import pytest
from bare_luajit import printed_by
from paths import ROOT

import venus

FOLDER = ROOT / "tests/fixtures/lua"
SOURCES = {path.relative_to(FOLDER).as_posix(): path.read_bytes() for path in FOLDER.rglob("*.lua")}


@pytest.mark.slow
@pytest.mark.parametrize("module", ["libraries", "arguments", "control"])
def test_a_program_prints_what_it_does_in_bare_luajit(game, module):
    for name, source in SOURCES.items():
        game.write(f"scripts/{name}", source)
    expected = printed_by(f"require('{module}')", SOURCES)
    printed = game.lua(f"require('{module}')", limits=venus.Limits(time=60, phase_time=60))
    assert len(printed) == len(expected) > 20
    assert [pair for pair in zip(printed, expected, strict=True) if pair[0] != pair[1]][:10] == []
