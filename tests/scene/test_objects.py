"""Names, hierarchy, tags, activity and handles, for objects of both kinds and for behaviors."""

import pytest

TREE = """
local Class = %s
local ship = Class.Create("Ship")
local arm, gun = Class.Create("Arm", ship), Class.Create("Gun", ship)
local hand = Class.Create("Hand", arm)
local function names(list)
  for i, each in ipairs(list) do list[i] = each:GetName() end
  return table.concat(list, ",")
end
"""


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["GameObject", "UIObject"])
@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (
            "print(hand:GetName(), hand:GetPath(), hand:GetParent() == arm, ship:GetParent())",
            "Hand /Ship/Arm/Hand true nil",
        ),
        (
            "print(Class.Find('Hand') == hand, Class.Find('/Ship/Arm') == arm, Class.Find('Arm/Hand') == hand)",
            "true " * 3,
        ),
        ("print(Class.Find('/Arm'), Class.Find('hand'), Class.Find(''), Class.Find('/'))", "nil " * 4),
        ("print(Class.Find('/Ship/Arm/') == arm, Class.Find('Arm/') == arm)", "true true"),
        ("print(ship:Find('Arm/Hand') == hand, hand:Find('../../Gun') == gun, ship:Find('Hand'))", "true true nil"),
        ("ship:SetActive(false) print(Class.Find('Hand') == hand, ship:Find('Gun') == gun)", "true true"),
        (
            "arm:GetName() arm:SetName('É') print(arm:GetName(), hand:GetPath(), Class.Find('Arm'))",
            "É /Ship/É/Hand nil",
        ),
        (
            "local twin = Class.Create('Gun') print(Class.Find('Gun') == gun) gun:Destroy() "
            "print(Class.Find('Gun') == twin)",
            "true true",
        ),
        (
            "local toe = Class.Create('Toe', Class.Create('Arm', ship)) print(Class.Find('/Ship/Arm/Toe') == toe)",
            "true",
        ),
        ("hand:SetParent(ship) gun:SetParent(nil) print(names(ship:GetChildren()), gun:GetPath())", "Arm,Hand /Gun"),
        (
            "for _, i in ipairs({ 1, 99, -5 }) do gun:SetSiblingIndex(i) print(names(ship:GetChildren())) end",
            "Gun,Arm Arm,Gun Gun,Arm",
        ),
        ("ship:GetChildren()[1] = nil print(#ship:GetChildren(), #gun:GetChildren())", "2 0"),
        ("arm:SetActive(false) print(arm:IsActive(), hand:IsActive(), hand:IsActiveInHierarchy())", "false true false"),
        ("gun:SetActive(false) arm:SetParent(gun) print(hand:IsActiveInHierarchy())", "false"),
        ("gun:SetActive(false) print(Class.Create('New', gun):IsActiveInHierarchy())", "false"),
        (
            "for _, f in ipairs({ gun.AddTag, gun.AddTag, gun.RemoveTag, gun.RemoveTag }) do f(gun, 't') "
            "print(gun:HasTag('t')) end",
            "true true false false",
        ),
        ("gun:AddTag('t') hand:AddTag('t') arm:SetActive(false) print(names(Class.FindAllWithTag('t')))", "Gun,Hand"),
        ("hand:AddTag('t') Class.Destroy(arm) print(#Class.FindAllWithTag('t'), hand:HasTag('t'))", "0 true"),
        (
            "print(Class.Exists(gun), Class.Exists(), Class.Exists(self), "
            "Class.Exists(1), Class.Exists(self.behavior))",
            "true" + " false" * 4,
        ),
        (
            "gun:Destroy() arm:SetParent(gun) print(Class.Exists(hand), Class.Exists(Class.Create('New', gun)))",
            "false false",
        ),
        ("arm:Destroy() hand:SetParent(nil) print(Class.Exists(hand))", "false"),
        (
            "print((pcall(arm.SetParent, arm, hand)), (pcall(arm.SetParent, arm, arm)), hand:GetPath())",
            "false false /Ship/Arm/Hand",
        ),
    ],
)
def test_objects(game, kind, code, expected):
    assert " ".join(game.lua(TREE % kind + code)).split() == expected.split()


def test_the_two_kinds_of_object_keep_apart(game):
    assert game.lua("""
        local panel = UIObject.Create("Panel")
        panel:AddTag("t")
        print(GameObject.Find("Panel"), UIObject.Find("A"), #GameObject.FindAllWithTag("t"), GameObject.Exists(panel),
          UIObject.Exists(self.object), panel.GetPosition)
    """) == ["nil\tnil\t0\tfalse\tfalse\tnil"]


def test_an_object_has_one_handle(game):
    assert game.lua("""
        local counts, child = { [self.object] = 0 }, GameObject.Create("Child", self.object)
        self.object:AddTag("t")
        for _ = 1, 300 do
          for _, o in ipairs({ GameObject.Find("A"), child:GetParent(), child:Find(".."), self.behavior:GetObject(),
            GameObject.FindAllWithTag("t")[1] }) do
            counts[o] = counts[o] + 1
          end
        end
        print(counts[self.object])
    """) == ["1500"]


def test_a_handle_is_stale_for_good_though_its_slot_is_reused(game):
    game.script("idle", "")
    game.script(
        "s",
        """
        local V, Q = Vector3.one, Quaternion.Euler(1, 2, 3)
        local getters = { GetName = 0, GetPath = 0, IsActive = 0, IsActiveInHierarchy = 0, GetParent = 0,
          GetChildren = 0, Find = "", HasTag = "t", GetLocalPosition = 0, GetLocalRotation = 0, GetLocalScale = 0,
          GetLocalEulerAngles = 0, GetPosition = 0, GetRotation = 0, GetForward = 0, GetRight = 0, GetUp = 0,
          TransformPoint = V, InverseTransformPoint = V }
        local setters = { SetName = "X", SetActive = false, SetSiblingIndex = 1, AddTag = "t", RemoveTag = "t",
          SetLocalPosition = V, SetLocalRotation = Q, SetLocalScale = V * 2, SetLocalEulerAngles = V, SetPosition = V,
          SetRotation = Q, Translate = V, Rotate = Q, LookAt = V, Destroy = 0 }
        local old, behavior
        function M.OnCreate(self)
          old = GameObject.Create("Old")
          behavior, setters.SetParent = Behavior.Attach(old, "idle"), self.object
          old:AddTag("t") old:HasTag("t") old:GetName() old:SetPosition(V) old:Destroy()
        end
        function M.Update()
          local new = GameObject.Create("New")
          local fresh = Behavior.Attach(new, "idle")
          for name, value in pairs(setters) do old[name](old, value) end
          for name, value in pairs(getters) do assert(old[name](old, value) == nil, name) end
          behavior:SetEnabled(false)
          behavior:Destroy()
          print(type(old), old == new, GameObject.Exists(old), old, behavior, Behavior.Attach(old, "idle"))
          print(behavior:IsEnabled(), behavior:GetObject(), behavior:GetScriptName(), behavior:GetSelf(),
            Behavior.Get(old, "idle"), Behavior.GetAll(old))
          print(new:GetName(), new:GetPosition(), new:GetForward(), new:HasTag("t"), new:IsActive(), fresh:IsEnabled())
        end
        """,
    )
    world = game.start({"A": "s"})
    world.step()
    assert world.errors == []
    assert game.printed() == [
        "userdata\tfalse\tfalse\tGameObject(destroyed)\tBehavior(destroyed)\tnil\tthe object was destroyed",
        "\t".join(["nil"] * 6),
        "New\tVector3(0, 0, 0)\tVector3(0, 0, -1)\tfalse\ttrue\ttrue",
    ]
    assert world.find("/New").behavior("idle").exists


def test_compiled_code_sees_a_handle_go_stale(game):
    game.script(
        "s",
        """
        local target = GameObject.Create("Target")
        function M.Update()
          local seen = 0
          for _ = 1, 300 do
            target:Translate(Vector3.up)
            if target:GetPosition() and target:GetName() and GameObject.Exists(target) then seen = seen + 1 end
          end
          print(seen)
        end
        """,
    )
    world = game.start({"A": "s"})
    world.step(frames=2)
    world.find("Target").destroy()
    heir = world.create("Heir")
    world.step()
    assert game.printed() == ["300", "300", "0"]
    assert tuple(heir.position) == (0, 0, 0)


@pytest.mark.parametrize("kind", ["GameObject", "UIObject"])
def test_behaviors(game, kind):
    game.script("lib/b", "function M.OnCreate(self) self.hp = 3 end")
    assert game.lua(f"""
        local o = {kind}.Create("O")
        o:SetActive(false)
        local first, second = Behavior.Attach(o, "lib/b.lua"), Behavior.Attach(o, "lib/b")
        print(first:GetSelf(), first:IsEnabled(), first:GetScriptName(), first:GetObject() == o)
        o:SetActive(true)
        print(first:GetSelf().hp, first:GetSelf().behavior == first, first:GetSelf() == second:GetSelf())
        second:SetEnabled(false)
        print(Behavior.Get(o, "lib/b") == first, Behavior.GetAll(o)[2] == second, second:IsEnabled())
        first:Destroy()
        print(Behavior.Get(o, "lib/b") == second, #Behavior.GetAll(o), {kind}.Exists(o))
        print(Behavior.Get(o, "a"), Behavior.Get(o, "missing"), self.behavior:GetSelf() == self)
    """) == ["nil\ttrue\tlib/b\ttrue", "3\ttrue\tfalse", "true\ttrue\tfalse", "true\t1\ttrue", "nil\tnil\ttrue"]


@pytest.mark.parametrize(
    ("source", "reason"),
    [(None, "Load error"), ("x =", "Load error"), ("error('boom')", "Exec error"), ("", "did not return a table")],
)
def test_attach_gives_nil_and_the_reason(game, source, reason):
    if source is not None:
        game.write("scripts/bad.lua", source)
    game.lua_error('for _ = 1, 2 do print(Behavior.Attach(self.object, "bad")) end')
    first, second = game.printed()
    assert first == second
    assert first.startswith("nil\t")
    assert reason in first
    assert "scripts/bad.lua" in first
