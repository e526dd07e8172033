"""The parts of Lua's library that Venus supplies or wraps."""

import pytest
from hypothesis import given
from hypothesis import strategies as st


def literal(data):
    return '"' + "".join(f"\\{byte:03}" for byte in data) + '"'


@pytest.mark.slow
@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("math.type(3), math.type(3.5), math.type('3'), math.type(nil)", "integer float nil nil"),
        ("math.type(2^53), math.type(2^54), math.type(1/0), math.type(0/0)", "integer float float float"),
        ("math.tointeger(3.0), math.tointeger(3.5), math.tointeger(1/0), math.tointeger({})", "3 nil nil nil"),
        ("2^53, -2^53, 6 / 2, 0.1", "9007199254740992 -9007199254740992 3 0.1"),
        ("table.pack(nil, 2, nil).n, table.unpack({ 1, 2, 3 }, 2)", "3 2 3"),
        ("rawlen(setmetatable({ 1 }, { __len = error })), rawlen('abc')", "1 3"),
        ("utf8.char(), utf8.char(72, 233, 8364, 128512)", " Hé€😀"),
        ("utf8.len('aé€', 2), utf8.len('aé€', 3)", "2 nil 3"),
        ("utf8.codepoint('aé€', -3), utf8.codepoint('aé€', 1, 2)", "8364 97 233"),
        ("utf8.offset('aé€', -1), utf8.offset('aé€', 0, 3), utf8.offset('aé', 3), utf8.offset('aé', 4)", "4 2 4 nil"),
        ("pcall(function(...) return ... end, 1, nil, 3, nil)", "true 1 nil 3 nil"),
        ("pcall(error)", "false nil"),
        ("select(2, pcall(error, self)) == self", "true"),
        ("xpcall(function(a, b) return a + b end, error, 1, 2)", "true 3"),
        ("xpcall(error, function(e) return e.code end, { code = 7 })", "false 7"),
        ("coroutine.running(), coroutine.isyieldable(), coroutine.wrap(coroutine.isyieldable)()", "nil false true"),
    ],
)
def test_results(game, expression, expected):
    assert game.lua(f"print({expression})") == [expected.replace(" ", "\t")]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("math.type()", "bad argument #1 to 'type'"),
        ("math.random('x')", "bad argument #1 to 'random' (number expected, got string)"),
        ("math.random(1, nil)", "bad argument #2 to 'random' (number expected, got nil)"),
        ("rawlen(5)", "bad argument #1 to 'rawlen'"),
        ("pcall()", "bad argument #1 to 'pcall'"),
        ("xpcall(print)", "bad argument #2 to 'xpcall'"),
        ("utf8.char(0x110000)", "value out of range"),
        ("utf8.char(1.5)", "no integer representation"),
        ("utf8.len(self.object)", "string expected, got userdata"),
        ("utf8.len('a', 3)", "out of bounds"),
        ("utf8.codepoint('\\255')", "invalid UTF-8"),
        ("for _ in utf8.codes('a\\128') do end", "invalid UTF-8"),
        ("utf8.offset('é', 1, 2)", "continuation byte"),
        ("coroutine.resume(print)", "coroutine expected"),
        ("coroutine.wrap(5)", "function expected"),
        ("coroutine.yield()", "outside a coroutine"),
        ("local f = coroutine.wrap(type) f(1) f(1)", "cannot resume dead coroutine"),
    ],
)
def test_misuse_is_an_error_at_the_callers_line(game, code, message):
    error = game.lua_error(f"local _\n{code}")
    assert (error.script, error.line) == ("scripts/a.lua", 2)
    assert message in error.message


@pytest.mark.slow
@given(st.text())
def test_utf8_decodes_and_encodes_as_python_does(project, text):
    offsets = [len(text[:i].encode()) + 1 for i in range(len(text))]
    assert project.lua(f"""
        local s, n = {literal(text.encode())}, 0
        assert(utf8.char(utf8.codepoint(s, 1, -1)) == s)
        for at, code in utf8.codes(s) do
          n = n + 1
          assert(utf8.offset(s, n) == at)
          print(at, code)
        end
        print(utf8.len(s), (select(2, s:gsub(utf8.charpattern, ""))))
    """) == [*(f"{at}\t{ord(c)}" for at, c in zip(offsets, text, strict=True)), f"{len(text)}\t{len(text)}"]


@pytest.mark.slow
@given(st.lists(st.sampled_from(b"a\x80\x8f\x90\x9f\xa0\xbf\xc1\xc2\xe0\xed\xf0\xf4\xf5"), max_size=5).map(bytes))
def test_utf8_finds_the_first_invalid_byte_as_python_does(project, data):
    try:
        expected = str(len(data.decode()))
    except UnicodeDecodeError as error:
        expected = f"nil\t{error.start + 1}"
    assert project.lua(f"print(utf8.len({literal(data)}))") == [expected]


def test_random_follows_the_worlds_seed_whether_compiled_or_not(project):
    body = "local sum = 0 for _ = 1, 500 do sum = sum + math.random() + math.random(9) end print(sum)"
    first = project.lua(body, seed=7)
    assert project.lua(body, seed=7, jit=False) == first
    assert project.lua(body, seed=8) != first


def test_each_script_has_its_own_random_stream(game):
    draw = "function M.OnCreate() print(math.random(1e9)) end"
    game.script("s", draw)
    game.script("t", "math.random() " * 3 + draw)
    game.script("u", draw)
    game.script("v", "math.randomseed(1)")
    game.start({"A": "s", "B": "s"})
    alone = game.printed()
    game.start({"T": "t", "A": "s", "U": "u", "V": "v", "B": "s"})
    mixed = game.printed()
    assert [mixed[1], mixed[3]] == alone
    assert len(set(mixed)) == 4


def test_randomseed_restarts_the_stream(game):
    one, two, again = game.lua("for _, n in ipairs({ 1, 2, 1 }) do math.randomseed(n) print(math.random()) end")
    assert one == again != two


@pytest.mark.parametrize(
    ("draw", "values"),
    [("math.random(4)", [1, 2, 3, 4]), ("math.random(-2, 1)", [-2, -1, 0, 1]), ("math.random() * 4", [0, 1, 2, 3])],
)
def test_random_covers_its_range_evenly(game, draw, values):
    printed = game.lua(f"""
        local counts = {{}}
        for _ = 1, 4000 do local n = math.floor({draw}) counts[n] = (counts[n] or 0) + 1 end
        for n, count in pairs(counts) do print(n, count) end
    """)
    counts = dict(map(int, line.split()) for line in printed)
    assert sorted(counts) == values
    assert all(880 < count < 1120 for count in counts.values())


def test_a_coroutine_lives_across_frames_and_yields_through_pcall(game):
    game.script(
        "s",
        """
        function M.OnCreate(self)
          self.walk = coroutine.wrap(function()
            while true do
              local _, metres = pcall(coroutine.yield, GameObject.Find("A"):GetPosition().x)
              self.object:Translate(Vector3.right * metres)
            end
          end)
        end
        function M.Update(self) self.x = self.walk(2) end
        """,
    )
    world = game.start({"A": "s"})
    world.step(frames=300)
    assert world.find("A").behavior("s").state["x"] == 598
    assert world.errors == []


def test_a_coroutines_error_goes_to_its_resumer(game):
    assert game.lua("""
        local thread = coroutine.create(function(a) error(coroutine.yield(a, nil)) end)
        print(coroutine.resume(thread, 1))
        print(coroutine.resume(thread, "boom"))
        print(coroutine.status(thread), select(2, pcall(coroutine.wrap(error), self)) == self)
    """) == ["true\t1\tnil", "false\tscripts/a.lua:1: boom", "dead\ttrue"]


def test_a_callback_cannot_yield_the_coroutine_that_set_it_off(game):
    game.script("inner", "function M.OnCreate() print(coroutine.running()) coroutine.yield('inner') end")
    game.script(
        "outer",
        """
        function M.OnCreate(self)
          print(coroutine.wrap(function() Behavior.Attach(self.object, "inner") coroutine.yield("outer") end)())
        end
        """,
    )
    (error,) = game.start({"A": "outer"}).errors
    assert (error.script, error.callback) == ("scripts/inner.lua", "OnCreate")
    assert game.printed() == ["nil", "outer"]
