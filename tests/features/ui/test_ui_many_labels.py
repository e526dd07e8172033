"""Labels that are set one after another cross to Python together, and nothing can tell."""

import json

import pytest

import venus


def labels(game, count, **options):
    ui = [{"name": f"L{i}", "size": [50, 20], "components": [{"type": "text"}]} for i in range(1, count + 1)]
    return game.load(json.dumps({"ui": ui}), **options)


def find(count):
    return f"local all = {{}} for i = 1, {count} do all[i] = Text.Get(UIObject.Find('L' .. i)) end "


def shown(world):
    return [item.text for item in world.ui_draw_list()]


@pytest.mark.parametrize(("count", "length"), [(3, 1), (1100, 1), (40, 2000)])
def test_each_gets_its_last_text(game, count, length):
    world = labels(game, count)
    assert shown(world) == [""] * count
    game.run_in(
        world,
        find(count) + f"for n = 1, 2 do for i, t in ipairs(all) do t:SetText(('é'):rep({length}) .. i * n) end end",
    )
    assert shown(world) == [f"{'é' * length}{2 * i}" for i in range(1, count + 1)]


def test_their_fields_compare_as_mappings(project):
    first, second = (item.fields for item in labels(project, 2).ui_draw_list())
    assert (first == second, first == dict(second), first != dict(second), first != {}) == (True, True, False, True)


def test_odd_bytes_stay_in_their_own_text(game):
    world = labels(game, 6)
    texts = r"{'first', 'cut \226\130', '\172', 'a\0b', '', 'last'}"
    game.run_in(world, find(6) + f"for i, t in ipairs(all) do t:SetText(({texts})[i]) end")
    assert shown(world) == ["first", "cut \ufffd", "\ufffd", "a\0b", "", "last"]


def test_a_script_and_a_host_s_function_see_them_at_once(game):
    world = labels(game, 2)

    @world.expose("Length")
    def length():
        return len(shown(world)[1])

    body = """
        local seen = {}
        for n = 1, 3 do
          all[1]:SetText(n) all[2]:SetText(("x"):rep(n))
          seen[#seen + 1] = Length()
          all[1]:SetText(n) all[2]:SetText(("y"):rep(n))
          seen[#seen + 1] = all[2]:GetText()
        end
        all[1]:SetText("kept") all[2]:SetText("gone")
        Text.Detach(UIObject.Find("L2"))
        return table.concat(seen, " ")
    """
    assert game.run_in(world, find(2) + body) == "1 y 2 yy 3 yyy"
    assert shown(world) == ["kept"]


def test_those_set_before_an_error_stay(game):
    world = labels(game, 2)
    game.script("a", f"function M.OnCreate() {find(2)} all[1]:SetText('a') all[2]:SetText('b') error('no') end")
    world.create("A").attach("a")
    assert len(world.errors) == 1 and shown(world) == ["a", "b"]


def test_the_one_that_passes_the_memory_limit_is_refused(game):
    world = labels(game, 100, limits=venus.Limits(host_memory=1))
    body = """
        local text = ("x"):rep(4000) .. "😀"
        for i, t in ipairs(all) do
          local ok, why = pcall(t.SetText, t, text)
          if not ok then return i .. " " .. why end
        end
    """
    refused, why = game.run_in(world, find(100) + body).split(" ", 1)
    assert "host_memory limit" in why
    assert [bool(text) for text in shown(world)] == [i < int(refused) for i in range(1, 101)]
