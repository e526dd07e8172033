"""When OnCreate, OnEnable, OnDisable and OnDestroy fire, whatever callbacks do to each other."""

import re
from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

FAMILY = """
objects:
  - name: P
    components: &log [{type: script, script: log}]
    children:
      - {name: C, components: *log, children: [{name: G, components: *log}]}
      - {name: D, components: *log}
"""


def logger(game, **actions):
    """The script `log` prints "Create:P" and so on, then runs the action given for that event, as in Create_P."""
    table = ", ".join(f"{event} = function(self) {code} end" for event, code in actions.items())
    game.script(
        "log",
        f"""
        local function find(name) return GameObject.Find(name) end
        local function log(name) return Behavior.Get(find(name), "log") end
        local actions = {{ {table} }}
        for _, callback in ipairs({{ "OnCreate", "OnEnable", "OnDisable", "OnDestroy", "Update", "LateUpdate" }}) do
          local event = callback:gsub("^On", "")
          M[callback] = function(self)
            local key = event .. "_" .. self.object:GetName()
            local action = actions[key]
            actions[key] = nil
            print((key:gsub("_", ":")))
            if action then action(self) end
          end
        end
        """,
    )


def each(events, names):
    return [f"{event}:{name}" for event in events.split() for name in names]


def family(game, **actions):
    logger(game, **actions)
    world = game.load(FAMILY)
    game.printed()
    return world


def test_a_scene_is_built_whole_and_then_started_in_file_order(game):
    logger(game, Create_P='print(find("G"), UIObject.Find("U"), log("D"):GetSelf())')
    game.load("ui: [{name: U, components: [{type: script, script: log}]}]" + FAMILY)
    started = [event for name in "PCGDU" for event in each("Create Enable", name)]
    assert game.printed() == [started[0], "GameObject(/P/C/G)\tUIObject(/U)\tnil", *started[1:]]


def test_on_create_waits_for_the_first_enable_and_on_destroy_needs_it(game):
    logger(game)
    world = game.load("""
        objects:
          - {name: A, components: [{type: script, script: log, enabled: false}]}
          - {name: Off, active: false, children: [{name: B, components: [{type: script, script: log}]}]}
    """)
    world.step()
    assert game.printed() == []
    for enabled in (True, True, False, False, True):
        world.find("A").behavior("log").enabled = enabled
    world.close()
    assert game.printed() == each("Create Enable Disable Enable Disable Destroy", "A")


@pytest.mark.parametrize(
    "action",
    ["self.behavior:SetEnabled(false)", "self.object:SetActive(false)", "self.object:Destroy()", "log('A'):Destroy()"],
)
def test_stopping_in_on_create_skips_on_enable_and_on_disable(game, action):
    logger(game, Create_A=action)
    world = game.start({"A": "log"})
    world.step()
    world.close()
    assert game.printed() == each("Create Destroy", "A")


def test_activity_spreads_down_parents_first_and_stops_at_an_inactive_child(game):
    world = family(game)
    world.find("C").active = False
    world.find("P").active = False
    world.find("P").active = True
    assert game.printed() == each("Disable", "CGPD") + each("Enable", "PD")
    world.find("D").parent = world.find("C")
    world.find("G").parent = None
    assert game.printed() == ["Disable:D", "Enable:G"]


@pytest.mark.parametrize(
    ("action", "during", "late"),
    [
        ('log("C"):SetEnabled(false)', "Disable:C | Update:G Update:D", "PGD"),
        ('find("C"):SetActive(false)', "Disable:C Disable:G | Update:D", "PD"),
        ('log("C"):SetEnabled(false) log("C"):SetEnabled(true)', "Disable:C Enable:C | Update:G Update:D", "PGDC"),
        ('Behavior.Attach(GameObject.Create("N"), "log")', "Create:N Enable:N | Update:C Update:G Update:D", "PCGDN"),
        ('find("C"):Destroy()', "| Update:D Disable:C Disable:G Destroy:C Destroy:G", "PD"),
        ('log("C"):Destroy()', "| Update:G Update:D Disable:C Destroy:C", "PGD"),
        ('local c = find("C") c:Destroy() c:SetActive(false) c:Destroy()', None, "PD"),
        ('find("G"):Destroy() find("C"):Destroy()', None, "PD"),
        ('log("G"):Destroy() find("C"):Destroy()', None, "PD"),
    ],
)
def test_a_change_during_a_phase(game, action, during, late):
    world = family(game, Update_P=f'{action} print("|")')
    world.step()
    during = during or "| Update:D Disable:C Disable:G Destroy:C Destroy:G"
    assert game.printed() == ["Update:P", *during.split(), *each("LateUpdate", late)]


def test_a_doomed_object_is_gone_at_once_but_readable_until_its_teardown(game):
    world = family(
        game,
        Update_P="""c, g = find("C"), find("G") c:Destroy()
            print(GameObject.Exists(g), find("G"), find("/P/C"), #self.object:GetChildren(), g:GetPath())""",
        Destroy_G="print(c:GetName(), g:GetParent() == c, g:GetPosition())",
        LateUpdate_P="print(c:GetName(), g:GetParent(), g:GetPosition())",
    )
    world.step()
    assert [line for line in game.printed() if "\t" in line] == [
        "false\tnil\tnil\t1\t/P/C/G",
        "C\ttrue\tVector3(0, 0, 0)",
        "nil\tnil\tnil",
    ]


@pytest.mark.parametrize("ending", ["destroy", "close", "load"])
def test_teardown_outside_a_frame_is_done_before_python_goes_on(game, ending):
    world = family(game)
    empty = game.write("scenes/empty.yaml", "objects: []")
    {"destroy": world.find("P").destroy, "close": world.close, "load": lambda: world.load_scene(empty)}[ending]()
    assert game.printed() == each("Disable Destroy", "PCGD")


def test_what_a_teardown_destroys_or_makes_is_torn_down_too(game):
    world = family(game, Destroy_G='find("P"):Destroy()', Destroy_D='Behavior.Attach(GameObject.Create("N"), "log")')
    world.find("G").destroy()
    assert game.printed() == each("Disable Destroy", "G") + each("Disable Destroy", "PCD") + each("Create Enable", "N")
    world.close()
    assert game.printed() == each("Disable Destroy", "N")


def test_a_world_closes_though_each_on_destroy_makes_another_object(game):
    game.script(
        "hydra",
        """
        function M.OnCreate() print("create") end
        function M.OnDestroy() print("destroy") Behavior.Attach(GameObject.Create("Head"), "hydra") end
        """,
    )
    game.start({"A": "hydra"}).close()
    printed = game.printed()
    assert printed.count("create") == printed.count("destroy") > 1


def test_a_behavior_that_never_started_has_no_self_even_during_teardown(game):
    logger(game, Create_C='parent = Behavior.Get(self.object:GetParent(), "log")', Destroy_C="print(parent:GetSelf())")
    game.load("""
        objects:
          - name: P
            components: [{type: script, script: log, enabled: false}]
            children: [{name: C, components: [{type: script, script: log}]}]
    """).close()
    assert game.printed()[-2:] == ["Destroy:C", "nil"]


CHAOS = """
local objects, behaviors, plan, at = {}, {}, { %s }, 0

local function is_doomed(record) return record.destroyed or not GameObject.Exists(record.object) end
local function attach(o) Behavior.Attach(o, "chaos") end
local function spawn(parent)
  objects[#objects + 1] = GameObject.Create("O", parent and parent:GetName() and parent or nil)
  attach(objects[#objects])
end
local moves = {
  function(_, b) b.handle:SetEnabled(false) end,
  function(_, b) b.handle:SetEnabled(true) end,
  function(o) o:SetActive(false) end,
  function(o) o:SetActive(true) end,
  function(o, b) pcall(o.SetParent, o, b.object) end,
  function(o) o:SetParent(nil) end,
  function(_, b) b.destroyed = true b.handle:Destroy() end,
  function(o) GameObject.Destroy(o) end, attach, spawn, spawn,
  function() error("planned") end,
}

for letter, callback in pairs({ c = "OnCreate", e = "OnEnable", d = "OnDisable", x = "OnDestroy", u = "Update",
  l = "LateUpdate" }) do
  M[callback] = function(self)
    if letter == "c" then
      objects[#objects + 1] = self.object
      behaviors[#behaviors + 1] = { object = self.object, handle = self.behavior }
      self.id = self.id or #behaviors
    end
    print(self.id, is_doomed(behaviors[self.id]) and letter:upper() or letter)
    if letter == "u" or letter == "l" then assert(self.behavior:IsEnabled() and self.object:IsActiveInHierarchy()) end
    at = at + 1
    for _, step in ipairs(plan[at] or {}) do
      moves[step[1]](objects[step[2] %% #objects + 1], behaviors[step[3] %% #behaviors + 1])
    end
  end
end

-- Between frames, each behavior should be running just if it is enabled and active.
function M.report()
  for id, b in ipairs(behaviors) do print(id, b.handle:IsEnabled() and b.object:IsActiveInHierarchy() and 1 or 0) end
end
"""
# Capitals are callbacks after doom; 1 and 0 are whether it should have been running when asked.
LIFE = re.compile(r"c0*(e[ul1]*d0*)*(e[ul1]*D)?X")
MOVE = st.tuples(st.integers(1, 12), st.integers(0, 11), st.integers(0, 11))


@pytest.mark.slow
@settings(max_examples=24)
@given(st.lists(st.lists(MOVE, max_size=3), min_size=15, max_size=50))
def test_the_lifecycle_holds_whatever_callbacks_do(game, plan):
    steps = ", ".join(repr(moves).translate(str.maketrans("[]()", "{}{}")) for moves in plan)
    game.script("chaos", CHAOS % steps)
    game.script("probe", 'M.OnPreCull = require("chaos").report')
    with game.load(FAMILY.replace("script: log", "script: chaos")) as world:
        world.create("Probe").attach("probe")
        world.step(frames=8)
    lives = defaultdict(str)
    for instance, letter in map(str.split, game.printed()):
        lives[instance] += letter
    assert lives
    assert [life for life in lives.values() if not LIFE.fullmatch(life.rstrip("0"))] == []
    assert {error.message for error in world.errors} <= {"planned"}
