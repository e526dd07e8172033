"""What a script can see, and what it can change."""

import pytest

from venus._tools.api import catalogue

PRESENT = """assert error getmetatable ipairs load loadstring next pairs pcall print rawequal rawget rawlen rawset
    require select setmetatable tonumber tostring type unpack xpcall _G _ENV _VERSION bit coroutine math string
    table utf8"""
ABSENT = """io os debug package ffi jit python loadfile dofile getfenv setfenv collectgarbage gcinfo
    newproxy module"""
VALUES = """{ Vector2.one, Vector3.one, Quaternion.identity, Color.new(1, 1, 1), self.object, self.behavior,
    UIObject.Create("U"), Camera.Attach(self.object) }"""


def test_the_globals_are_exactly_these(game):
    documented = [each.name for each in catalogue(game.world()).classes if each.is_global]
    assert sorted(game.lua("for name in pairs(_G) do print(name) end")) == sorted([*PRESENT.split(), *documented])


def test_what_is_withheld_cannot_be_reached(game):
    assert game.lua(f"""
        for name in ([[{ABSENT}]]):gmatch("%S+") do assert(_G[name] == nil and not pcall(require, name), name) end
        for _, name in ipairs({{ "venus.base.python", "string.buffer", "jit.util" }}) do
          assert(not pcall(require, name), name)
        end
        print(string.dump, ("").dump, require("string").dump)
    """) == ["nil\tnil\tnil"]


def test_globals_are_shared_by_a_scripts_instances_and_by_nothing_else(game):
    body = "function M.OnCreate() n = (n or 0) + 1 print(n, rawget(_G, 'n'), _ENV == _G, _G._G == _G) end"
    game.script("s", body)
    game.script("t", body)
    game.start({"A": "s", "B": "s", "C": "t"})
    assert game.printed() == [f"{n}\t{n}\ttrue\ttrue" for n in (1, 2, 1)]


def test_a_cleared_global_falls_through_to_the_engines(game):
    assert game.lua("local own = type; type = 5; print(type); type = nil; print(type == own)") == ["5", "true"]


def test_a_script_may_make_its_globals_strict(game):
    assert game.lua("""
        setmetatable(_G, { __index = function(_, name) error(name .. " is unset", 0) end })
        print(Vector3.one.x, pcall(function() return typo end))
    """) == ["1\tfalse\ttypo is unset"]


def test_a_change_to_a_library_or_a_class_stays_in_its_script(game):
    game.script(
        "vandal",
        """
        local pairs, type, print = pairs, type, print
        local function wreck(globals)
          for _, value in pairs(globals) do
            if type(value) == "table" and value ~= _G then
              for key in pairs(value) do value[key] = false end
              value.extra, value.zero = 1, 2
            end
          end
        end
        local fallback = getmetatable(_G).__index
        wreck(fallback)
        for name in pairs(fallback) do fallback[name] = false end
        print(math.floor, math.extra, Vector3.zero, ("a"):upper(), ("a").extra)
        """,
    )
    game.script(
        "victim",
        """
        function M.Update(self)
          self.object:Translate(Vector3.new(math.floor(1.5), bit.band(3, 1), #table.pack(utf8.len("a"))))
          print(self.object:GetPosition():Length() > 0, Vector3.zero, math.extra, Time.extra, string.upper("a"))
        end
        """,
    )
    world = game.start({"A": "victim", "B": "vandal"})
    world.step()
    assert game.printed() == ["false\t1\t2\tA\t1", "true\tVector3(0, 0, 0)\tnil\tnil\tA"]
    assert game.lua("print(math.extra, Vector3.new(1, 2, 3).z)") == ["nil\t3"]


def test_the_metatables_of_strings_values_and_handles_are_out_of_reach(game):
    printed = game.lua(f"""
        local values = {VALUES}
        values[#values + 1] = "text"
        for _, value in ipairs(values) do
          print(type(value), getmetatable(value), pcall(setmetatable, value, {{}}) or pcall(rawset, value, "a", 1)
            or pcall(function() value.GetName = print end) or pcall(next, value) or (pcall(pairs, value)))
        end
    """)
    assert printed == ["userdata\tfalse\tfalse"] * 8 + ["string\tfalse\tfalse"]


def test_everything_reachable_is_plain_lua(game):
    kinds = game.lua("""
        local seen, kinds = {}, {}
        local function walk(value)
          kinds[type(value)] = true
          if type(value) ~= "table" or seen[value] then return end
          seen[value] = true
          for key, each in pairs(value) do walk(key) walk(each) end
          walk(getmetatable(value))
        end
        walk(_G)
        for kind in pairs(kinds) do print(kind) end
    """)
    assert set(kinds) <= {"table", "function", "string", "number", "boolean", "nil"}
    assert "function" in kinds


def test_an_error_from_the_host_is_a_string(game):
    assert game.lua("""
        local o = self.object
        print(type(select(2, pcall(o.SetParent, o, o))), select(2, xpcall(require, type, "missing")))
    """) == ["string\tstring"]


@pytest.mark.parametrize(
    "catch",
    ["select(2, pcall(f))", "select(2, coroutine.resume(coroutine.create(f)))", "xpcall(f, print) and ''"],
    ids=["pcall", "resume", "handler"],
)
def test_errors_never_show_the_engines_insides(game, catch):
    text = "\n".join(
        game.lua(f"""
        for _, v in ipairs({VALUES}) do
          for _, f in ipairs({{
            function() return v % 2 end, function() return v < v end, function() return #v end,
            function() v() end, function() v[1] = 1 end, function() math.floor(v) end, function() bit.bnot(v) end,
            function() table.concat({{ v }}) end, function() v.x = v end, function() error("deep", 3) end,
          }}) do
            print({catch})
          end
        end
        """)
    )
    assert text.count("scripts/a.lua:") >= 72
    assert [word for word in ("struct", "cdata", "[venus]") if word in text] == []
