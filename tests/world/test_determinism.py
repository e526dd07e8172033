"""The same project, seed and input give the same run: in any process, and with the JIT on or off."""

import os

import pytest
from cli_rig import clean

import venus

FORMULAS = """
    x ^ 2
    x ^ 3 + x ^ -1 + x ^ 0.5
    2 ^ x
    x ^ (i % 5)
    x % 0.3 + -x % 7
    x / 3
    x * 0.1 + 0.7 - 0.7
    1 / (-(i % 2))
    1 / ((i % 3 - 1) * 0)
    1 / (-i % 1) + i % 0
    1 / math.ceil(-x / 100)
    1 / math.min(0, -(i % 2))
    math.max(i % 2 == 0 and 0 / 0 or 1, x)
    i * 2 ^ 31 + i
    math.ldexp(x, i % 9) + math.fmod(x, 0.7) + math.log(x, 3) + math.log(x, 2)
    math.atan2(x, i) + math.pow(x, 2) + select(2, math.modf(x))
    bit.bxor(x * 1e9, i)
    tonumber(("%.3f"):format(x))
    #("%d %5s %g"):format(i, x, -0 * i) + #tostring(-(i % 2))
    (Vector3.new(x, 1, -x):Normalized() * x / 3 - Vector3.new(1, x, 0)):Length()
    (Quaternion.Euler(x, i, 3) * Quaternion.AngleAxis(i, Vector3.new(1, x, 0))).w
    (Quaternion.Euler(i, x, 0) * Vector3.new(x, 2, 3)).y
    Quaternion.Slerp(Quaternion.Euler(i, 0, 0), Quaternion.Euler(0, x, i), 0.3):ToEuler().x
    1 / (-Vector3.new(i % 2, 0, 0)).x
    (x ^ 2 - x * x) + (x ^ -2 - 1 / (x * x))
    i % -3
    -(i % 2) + 0
""".strip().splitlines()
FORMULAS += [f"math.{name}(x)" for name in ("sin", "cos", "tan", "atan", "sinh", "exp", "log", "sqrt", "floor", "deg")]
# Each formula gets a loop of its own, so that it is compiled. A wrong last bit can be as rare as one in a thousand.
HOT_LOOP = """
    do
      local results = {}
      for i = 1, 3000 do local x = math.random() * 9 results[i] = FORMULA end
      for i = 1, #results do results[i] = ("%a"):format(results[i]) end
      print(table.concat(results, " "))
    end
"""
ORDER = """
    local function show(t, walk)
      local seen = {}
      for key in walk(t) do seen[#seen + 1] = tostring(key) end
      print(table.concat(seen, " "))
    end
    local function by_next(t) return next, t end
    function M.OnCreate(self)
      self.bag = { [true] = 1, [false] = 2, [0.5] = 3, [-1] = 4, [self.behavior] = 5, [Collider.Get(self.object)] = 6 }
      for i = 1, 20 do
        self.bag["k" .. math.random(999)], self.bag[GameObject.Create("O" .. i)], self.bag[i * 7] = i, i, i
      end
      for name in pairs({ red = 1, green = 2, blue = 3 }) do
        self.behavior:Subscribe("tick", function() print(name, self.object) end)
        self.behavior:After(0.1, function() print(name, "timer") end)
      end
    end
    function M.Update(self)
      if Time.FrameCount() % 10 ~= 0 then return end
      local rows = {}
      for key, value in pairs(self.bag) do
        if math.random(8) == 1 then
          self.bag[key] = nil
          if tostring(key):find("^GameObject") then key:Destroy() end
        end
        rows[#rows + 1] = { tostring(key), value % 3 }
      end
      table.sort(rows, function(a, b) return a[2] < b[2] end)
      print(rows[1][1], rows[9][1], next(self.bag))
      show(self.bag, pairs)
      show(self.bag, by_next)
      Events.Emit("tick")
    end
"""
TELL = """
    for _, name in ipairs({ "OnCollisionEnter", "OnCollisionExit", "OnTriggerEnter", "OnPointerEnter", "OnPointerDown",
      "OnPointerClick", "OnPointerExit", "OnDestroy" }) do
      M[name] = function(self) print(Time.FrameCount(), name, self.object) end
    end
    function M.OnTransformChanged(self) if Time.FrameCount() % 20 == 0 then print(self.object) end end
"""


def test_compiled_arithmetic_gives_the_interpreters_bits(project):
    project.script("a", "".join(HOT_LOOP.replace("FORMULA", each) for each in FORMULAS))
    runs = []
    for jit in (True, False):
        assert not project.start({"A": "a"}, deterministic=True, jit=jit, limits=venus.Limits(time=10)).errors
        runs.append(project.printed())
    assert [formula for formula, one, other in zip(FORMULAS, *runs, strict=True) if one != other] == []


@pytest.mark.slow
def test_every_process_runs_the_same(project):
    project.script("order", ORDER)
    project.script("tell", TELL)
    tell = "{type: script, script: tell}"
    balls = [
        f"{{name: B{i}, position: [{i % 3 * 0.9}, {1 + i // 3 * 1.1}, {i % 2 * 0.2}], "
        f"components: [{{type: collider, shape: sphere}}, {{type: rigid_body, collision_events: true}}, {tell}]}}"
        for i in range(12)
    ]
    floor = "{name: Floor, components: [{type: collider, size: [20, 1, 20]}, {type: script, script: order}]}"
    panels = [f"{{name: P{i}, position: [{i * 100}, 0], components: [{{type: panel}}, {tell}]}}" for i in range(4)]
    project.write("scenes/main.yaml", f"objects: [{floor}, {', '.join(balls)}]\nui: [{', '.join(panels)}]")
    touches = [
        f"{{frame: {frame}, pointer: {source}, at: [{i * 100 + 50}, 50], down: {down}}}"
        for frame, down in ((3, "true"), (5, "false"))
        for i, source in enumerate(("mouse", "pen", "left", "right"))
    ]
    project.write("input.yaml", f"[{', '.join(touches)}]")
    flags = ("run", "scenes/main.yaml", "--frames", 60, "--input", "input.yaml", "--deterministic", "--hash")
    here = clean(project.root, *flags)
    assert {"OnCollisionEnter", "OnPointerClick", "timer"} <= set(" ".join(here).split())
    for seed, more in (("1", ()), ("2", ("--no-jit",))):
        done = project.venus(*flags, *more, env={**os.environ, "PYTHONHASHSEED": seed})
        assert done.stdout.splitlines() == here, done.stderr


@pytest.mark.parametrize("walk", ["pairs(t)", "next, t"])
def test_keys_come_in_order_and_may_be_removed_on_the_way(game, walk):
    body = f"""
        local late, early = GameObject.Create("Z"), self.object
        local t = {{ b = 1, a = 1, c = 1, [2] = 1, [-1.5] = 1, [true] = 1, [false] = 1, [late] = 1, [early] = 1 }}
        for key in {walk} do
          print(key)
          t[key], t.b = nil, nil
          for _ in {walk} do end
          if key == early then late:Destroy() end
        end
        print(next(t))
    """
    printed = game.lua(body, deterministic=True)
    assert printed[:7] == ["-1.5", "2", "a", "c", "false", "true", "GameObject(/A)"] and printed[8:] == ["nil"]


def test_a_key_that_is_added_between_two_walks_is_found(game):
    body = """
        local t = { a = 1, c = 1 }
        for _ in next, t do end
        t.b = 1
        print(next(t, "a"))
        local step = pairs(t)
        print(step({ x = 1 }))
    """
    assert game.lua(body, deterministic=True) == ["b\t1", "x\t1"]


def test_zero_as_a_key_has_one_sign(game):
    body = """
        local zero, one, other = 0, {}, { [0] = 1, 2, 3 }
        one[-zero] = 1
        for _, t in ipairs({ one, other }) do print(1 / next(t), 1 / pairs(t)(t)) end
    """
    assert game.lua(body, deterministic=True) == ["inf\tinf"] * 2
