"""The language is Lua 5.1 with `goto`. Run these with a lupa built on a LuaJIT of July 2026 or later, too."""

import pytest

NEWER = {
    "x += 1": "x = x + y",
    "x ..= 'a'": "x = x .. y",
    "x |= 1": "x = bit.bor(x, y)",
    "x ~>>= 1": "x = bit.arshift(x, y)",
    "x ~= 1": "x = bit.bxor(x, y)",
    "local s = 'a' (t).x ~= 1": "x = bit.bxor(x, y)",
    "x = 1 != 2": "write ~=",
    "x = !x": "write not",
    "x = x && x": "write and",
    "x = x || x": "write or",
    "x = x ? 1 : 2": "c and a or b",
    "x = x?.y": "a and a.b",
    "x = x ?? 1": "a or b",
    "x = 1 & 2": "bit.band",
    "x = 1 | 2": "bit.bor",
    "x = ~1": "bit.bnot",
    "x = 1 << 2": "bit.lshift",
    "x = x<const>>2": "bit.rshift",
    "x = 1_000": "write 1000",
    "x = 0x_ff": "write 0xff",
    "x = |n| -> x(n)": "function(x)",
    "x = || -> 1": "function(x)",
    "x = n -> x(n)": "function(x)",
    "for i = 1, 2 do continue end": "goto continue",
    "repeat continue; until true": "goto continue",
    "const x = 1": "write local",
    "const function f() end": "write local",
}


@pytest.mark.slow
def test_newer_syntax_is_refused_by_every_way_in(project):
    for number, (code, _) in enumerate(NEWER.items()):
        project.write(f"scripts/s{number}.lua", f"-- Line 1\n{code}\nreturn {{}}")
        project.script(f"m{number}", f"print(select(2, load([[{code}]]))) require('s{number}')")
    for number, (code, advice) in enumerate(NEWER.items()):
        with project.world() as world:
            world.create("A").attach(f"s{number}")
            assert (world.errors[0].line, advice in world.errors[0].message) == (2, True), world.errors[0]
            assert world.create("B").attach(f"m{number}") is None
            assert advice in project.printed()[0]
            with pytest.raises(ValueError, match=r"Lua 5\.1 has no") as refused:
                world.eval(f"do {code} end")
            assert advice in str(refused.value)


def test_a_typed_expression_is_advised_too(project):
    with pytest.raises(ValueError, match="write ~="):
        project.world().eval("1 +\n1 != 2")


def test_what_only_looks_like_it_is_lua(project):
    code = """
        local continue, const = {const = 1}, function(x) return x end
        continue.const = const "a += b" .. const [[ |n| -> ]~=] ]]  -- x != y
        const { continue }
        for i = 1, 2 do if i ~= 1 then goto continue end print(#continue.const) ::continue:: end
        do local a, const = 1, 2 print(a<const, a~=const, a--> 1
        ) end
    """
    assert project.lua(code) == ["19", "true\ttrue\t1"]
