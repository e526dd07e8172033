"""UI objects that are active only in some states of a machine above them."""

import pytest
from cli_rig import invoke
from hypothesis import given, settings
from hypothesis import strategies as st

MENU = """
    for _, name in ipairs({ "title", "options", "credits" }) do
      M[name] = { enter = function() print("enter " .. name) end, exit = function() print("exit " .. name) end }
    end
"""
PAGE = """
    for _, name in ipairs({ "OnCreate", "OnEnable", "OnDisable" }) do
      M[name] = function(self) print(name .. " " .. self.object:GetName()) end
    end
"""
PAGES = """
name: Menu
components: [{type: script, script: menu, fsm: title}, {type: stack}]
children:
  - {name: Options, shown_in: [options, credits], components: [{type: panel}],
     children: [{name: Row, components: [{type: script, script: page}]}]}
  - {name: Title, shown_in: title, components: [{type: panel}, {type: script, script: page}]}
"""


def load(game, more="", **options):
    game.script("menu", MENU)
    game.script("page", PAGE)
    game.write("prefabs/menu.yaml", PAGES)
    return game.load(f"ui: [{{prefab: menu}}, {more}]", **options)


def go(game, world, state):
    game.run_in(world, f"UIFsm.Request(UIObject.Find('Menu'), '{state}')")
    world.step()


def drawn(world):
    return [item.object.name for item in world.ui_draw_list()]


def test_pages_change_between_exit_and_enter(game):
    world = load(game)
    assert game.printed() == ["enter title", "OnCreate Title", "OnEnable Title"]
    assert [(item.object.name, item.rect[1]) for item in world.ui_draw_list()] == [("Title", 0)]
    go(game, world, "options")
    assert game.printed() == ["exit title", "OnDisable Title", "OnCreate Row", "OnEnable Row", "enter options"]
    go(game, world, "credits")
    assert game.printed() == ["exit options", "enter credits"]
    assert drawn(world) == ["Options"]
    asked = "local o = UIObject.Find('Title'); return { o:IsActive(), o:IsActiveInHierarchy(), o:GetShownIn()[1] }"
    assert list(game.run_in(world, asked)) == [True, False, "title"]


def test_a_prefab_starts_only_what_is_shown(project):
    world = load(project)
    project.printed()
    project.run_in(world, "Prefab.Instantiate('menu')")
    assert project.printed() == ["enter title", "OnCreate Title", "OnEnable Title"]


def test_a_moved_object_goes_by_its_new_machine(project, caplog):
    world = load(project, "{name: Other, components: [{type: script, script: menu, fsm: options}]}")
    project.printed()
    world.find("Options").parent = world.find("Other")
    assert project.printed() == ["OnCreate Row", "OnEnable Row"]
    project.run_in(world, "UIObject.Find('Title'):SetParent(UIObject.Find('Other'))")
    assert project.printed() == ["OnDisable Title"]
    world.step()
    assert not caplog.text


def test_the_key_can_be_set_patched_and_cleared(project):
    world = load(project)
    project.printed()
    project.run_in(world, "UIObject.Find('Title'):SetShownIn({ 'credits' })")
    assert project.printed() == ["OnDisable Title"]
    project.run_in(world, "UIObject.Find('Title'):SetShownIn(nil)")
    assert project.printed() == ["OnEnable Title"]
    project.run_in(world, "UIObject.Find('Row'):SetShownIn('title'); UIObject.Find('Options'):SetShownIn({})")
    assert project.printed() == ["OnCreate Row", "OnEnable Row"]
    world.find("Row").patch({"object": {"shown_in": "options"}})
    assert project.printed() == ["OnDisable Row"]
    assert "a.lua:1: SetShownIn: " in str(project.lua_error("UIObject.Create('U'):SetShownIn(5)"))


def test_a_machine_that_comes_and_goes(project, caplog):
    project.script("page", PAGE)
    project.script("menu", MENU + "function M.OnCreate(self) FSM.Attach(self.behavior, 'title') end")
    world = project.load("ui:\n- " + PAGES.replace(", fsm: title", "").strip().replace("\n", "\n  "))
    world.step()
    assert project.printed() == ["OnCreate Title", "OnEnable Title", "enter title"]
    assert not caplog.text
    project.run_in(world, "Behavior.Get(UIObject.Find('Menu'), 'menu'):Destroy()")
    assert project.printed() == ["exit title", "OnDisable Title"]
    assert drawn(world) == []


def test_an_unknown_state_is_warned_of_until_a_reload_brings_it(project, caplog):
    project.script("menu", MENU)
    world = project.load("""
        ui:
          - components: [{type: script, script: menu, fsm: title}]
            name: Menu
            children:
              - {name: Typo, components: [{type: panel}], shown_in: [optoins]}
    """)
    world.step(frames=3)
    (warning,) = caplog.messages
    assert warning.startswith("scenes/main.yaml:5:") and 'did you mean "options"' in warning
    found = invoke(project.root, "check").stdout
    assert "scenes/main.yaml:5:" in found and 'did you mean "options"' in found
    project.script("menu", MENU + "M.optoins = { enter = function() end }")
    world.reload("menu")
    go(project, world, "optoins")
    assert drawn(world) == ["Typo"]


def test_check_passes_a_page_whose_machine_is_outside_its_prefab(project):
    load(project)
    project.write("prefabs/page.yaml", "{name: Page, shown_in: title}")
    assert "state" not in invoke(project.root, "check").stdout


def test_a_save_keeps_what_is_hidden_and_runs_no_callback(project):
    world = load(project)
    go(project, world, "options")
    project.printed()
    before = world.hash()
    world.save(project.root / "a.save")
    world.restore(project.root / "a.save")
    assert (project.printed(), drawn(world), world.hash()) == ([], ["Options"], before)
    go(project, world, "title")
    assert project.printed() == ["exit options", "OnDisable Row", "OnEnable Title", "enter title"]


def test_edit_mode_shows_every_page(project):
    assert drawn(load(project, mode="edit")) == ["Options", "Title"]


@pytest.mark.parametrize("value", ["{a: b}", "[[a]]"])
def test_a_key_of_the_wrong_shape_is_refused(project, value):
    (problem,) = project.problems(f"ui: [{{shown_in: {value}}}]")
    assert "shown_in" in problem.message


CHANGES = st.tuples(st.sampled_from(["parent", "state", "key", "active"]), st.integers(1, 6), st.integers(0, 6))


@pytest.mark.slow
@settings(max_examples=25)
@given(st.lists(CHANGES, max_size=25))
def test_activity_always_follows_the_rule(project, changes):
    project.script("ab", "M.a = { enter = function() end }; M.b = M.a")
    project.script("on", "function M.OnEnable(self) self.on = true end; function M.OnDisable(self) self.on = false end")
    steps = ", ".join(f"{{'{what}', {one}, {other}}}" for what, one, other in changes)
    project.script(
        "driver",
        f"""
        local all, steps = {{}}, {{ {steps} }}
        local function should(o)
          if not o then return true end
          local name, above = o:GetShownIn()[1], o:GetParent()
          while above and not UIFsm.GetState(above) do above = above:GetParent() end
          return o:IsActive() and (not name or above ~= nil and UIFsm.GetState(above) == name) and should(o:GetParent())
        end
        function M.OnCreate()
          for i = 1, 6 do
            all[i] = UIObject.Create("U" .. i, all[i - 1])
            Behavior.Attach(all[i], "on")
            if i % 2 == 1 then FSM.Attach(Behavior.Attach(all[i], "ab"), "a") end
          end
        end
        function M.Update()
          local what, one, other = unpack(table.remove(steps, 1))
          local o, name = all[one], ({{ "a", "b" }})[other % 3]
          if what == "parent" then pcall(o.SetParent, o, all[other])
          elseif what == "key" then o:SetShownIn(name)
          elseif what == "active" then o:SetActive(other > 1)
          elseif name and one % 2 == 1 then UIFsm.Request(o, name) end
        end
        function M.LateUpdate()
          for _, o in ipairs(all) do
            assert(o:IsActiveInHierarchy() == should(o) and Behavior.Get(o, "on"):GetSelf().on == should(o))
          end
        end
        """,
    )
    with project.start({"D": "driver"}) as world:
        for _ in changes:
            world.step()
        assert not world.errors
