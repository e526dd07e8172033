"""Prefabs, in layouts and from Lua."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import venus
from venus._world.inspector import Inspector

SHOW = "function M.OnCreate(self) print(self.object:GetPath(), self.a, self.b) end"


def script(name="show", **params):
    return f"{{type: script, script: {name}, params: {params}}}"


@pytest.fixture
def kit(project):
    project.script("show", SHOW)
    return project


def prefabs(project, **files):
    for name, text in files.items():
        project.write(f"prefabs/{name}.yaml", text)


def problems(project, scene, **options):
    return list(map(str, project.problems(scene, **options)))


def names(parent):
    return [child.name for child in parent.children]


def test_only_what_is_written_overrides(kit):
    kit.script(
        "probe",
        """function M.OnCreate()
          local o = GameObject.Find("Lamp")
          local light, b = Light.Get(o), Behavior.GetAll(o)
          print(o:IsActive(), o:HasTag("a"), o:HasTag("b"), o:GetPosition().x, o:GetLocalScale().x)
          print(light:GetKind(), light:GetRange(), Mesh.Get(o) ~= nil, #b, b[1]:IsEnabled())
        end""",
    )
    lamp = """
        {name: Lamp, active: false, tags: a, position: [1, 0, 0], scale: 2,
         components: [{type: light, kind: point, range: 1}, {type: script, script: show, enabled: false}]}"""
    prefabs(kit, lamp=lamp)
    kit.load(f"""
        objects:
          - prefab: LAMP.yaml
            tags: b
            position: [0, 0, 0]
            components: [{{type: light, range: 5}}, {{type: mesh}}, {script("./Show.lua", a=1)}]
          - components: [{script("probe")}]
    """)
    assert kit.printed() == ["false\ttrue\ttrue\t0\t2", "point\t5\ttrue\t1\tfalse"]


def test_namesakes_pair_up_in_order(kit):
    prefabs(kit, p=f"{{components: [{script(a=1)}, {script(a=2)}], children: [{{name: C}}, {{name: C}}, {{}}]}}")
    world = kit.load(f"""
        objects:
          - prefab: p
            components: [{script(b=3)}, {{type: script, script: show, params: {{a: null}}}}, {script(b=5)}]
            children: [{{name: C}}, {{name: C, active: false}}, {{name: C}}, {{}}]
    """)
    assert kit.printed() == ["/p\t1\t3", "/p\tnil\tnil", "/p\tnil\t5"]
    assert names(world.find("p")) == ["C", "C", "Object", "C", "Object"]
    assert [child.active for child in world.find("p").children[:2]] == [True, False]


def test_variants_nest_and_a_merged_child_can_change_its_prefab(kit):
    prefabs(
        kit,
        pistol=f"{{components: [{script(a=1, b=1)}], children: [{{name: Clip}}]}}",
        rifle=f"{{components: [{script(a=2, b=2)}], children: [{{name: Scope}}]}}",
        soldier=f"{{name: Soldier, children: [{{name: Gun, prefab: pistol, components: [{script(b=7)}]}}]}}",
        sniper="{prefab: soldier, children: [{name: Gun, prefab: rifle}]}",
    )
    world = kit.load("objects: [{prefab: sniper}, {prefab: soldier, name: Other}]")
    assert kit.printed() == ["/Soldier/Gun\t2\t7", "/Other/Gun\t1\t7"]
    assert (names(world.find("/Soldier/Gun")), names(world.find("/Other/Gun"))) == (["Scope"], ["Clip"])


@pytest.mark.slow
@pytest.mark.thorough
def test_params_merge_as_dictionaries_do(kit):
    layer = st.dictionaries(st.sampled_from("ab"), st.integers(0, 9))

    @given(layer, layer, layer)
    def check(base, variant, entry):
        prefabs(kit, p=f"components: [{script(**base)}]", q=f"{{prefab: p, components: [{script(**variant)}]}}")
        kit.load(f"objects: [{{prefab: q, components: [{script(**entry)}]}}]").close()
        merged = base | variant | entry
        assert kit.printed() == [f"/q\t{merged.get('a', 'nil')}\t{merged.get('b', 'nil')}"]

    check()


@pytest.mark.parametrize(
    ("files", "entry", "expected"),
    [
        ({"crate": "{}"}, "prefab: crat", 'main.yaml:1:20: there is no file prefabs/crat.yaml; did you mean "crate"?'),
        ({"p": "name: P\npostion: [1, 2, 3]"}, "prefab: p", 'prefabs/p.yaml:2:1: an object has no key "postion"'),
        ({"p": ""}, "prefab: p", "prefabs/p.yaml:1:1: a prefab holds the keys of one object"),
        ({"p": "objects: []"}, "prefab: p", "got a scene"),
        ({"p": "prefab: p"}, "prefab: p", "p.yaml:1:9: the prefabs form a cycle: prefabs/p.yaml -> prefabs/p.yaml"),
        ({"p": "{}"}, "prefab: ../scenes/main", "leads outside"),
        ({"p": "size: [1, 1]"}, "prefab: p", "main.yaml:1:20: prefabs/p.yaml is a UI prefab, and this is a 3D object"),
        (
            {"p": "components: [{type: rigid_body}]"},
            "prefab: p, components: [{type: kinematic_controller}]",
            "main.yaml:1:36: with its prefab, the object already has a rigid_body",
        ),
    ],
)
def test_a_mistake_refuses_the_scene(project, files, entry, expected):
    prefabs(project, **files)
    assert expected in "\n".join(problems(project, f"objects: [{{{entry}}}]"))


@pytest.mark.slow
@pytest.mark.parametrize(("width", "levels", "limit"), [(10, 12, "limit of 1,000,000"), (1, 600, "hierarchy depth")])
def test_runaway_nesting_is_refused(project, width, levels, limit):
    files = {f"p{n}": f"children: [{f'{{prefab: p{n + 1}}}, ' * width}]" for n in range(levels)}
    prefabs(project, **files, **{f"p{levels}": "{}"})
    assert limit in problems(project, "objects: [{prefab: p0}]")[0]


def test_params_count_towards_the_limit_on_values(kit):
    prefabs(kit, p=f"components: [{script(a=[0] * 100)}]")
    scene = f"objects: [{'{prefab: p}, ' * 20}]"
    assert "prefabs expanded" in problems(kit, scene, limits=venus.Limits(scene_values=1000))[0]


def test_all_is_in_place_before_any_on_create(game):
    game.script(
        "part",
        """function M.OnCreate(self)
          local root = GameObject.Find("p")
          local attached = #Behavior.GetAll(root:Find("C"))
          print(self.shared.n, self.fn(), attached, root:GetPosition().y, root:GetForward().z > 0)
          self.shared.n = self.shared.n + 1
        end
        function M.OnTransformChanged() print("moved") end""",
    )
    prefabs(game, p=f"{{components: [{script('part')}], children: [{{name: C, components: [{script('part')}]}}]}}")
    game.script(
        "a",
        """function M.OnCreate(self)
          local shared = {n = 1}
          local root = Prefab.Instantiate("p", {
            parent = self.object, position = Vector3.up, rotation = Quaternion.Euler(0, 180, 0),
            params = {["Part.lua"] = {shared = shared, fn = function() return "f" end}},
          })
          print(root:GetPath(), shared.n)
        end""",
    )
    world = game.load(f"objects: [{{name: A, position: [0, 5, 0], components: [{script('a')}]}}]")
    world.step()
    assert game.printed() == ["1\tf\t1\t6\ttrue", "2\tf\t1\t6\ttrue", "/A/p\t3"]


def test_a_prefab_is_ui_by_its_parent_or_its_contents(project):
    prefabs(project, plain="{}", deep="children: [{prefab: label}]", label="components: [{type: panel}]")
    assert project.lua("""
        local deep = Prefab.Instantiate("deep", {position = Vector2.new(3, 4)})
        local alone, below = Prefab.Instantiate("plain"), Prefab.Instantiate("plain", {parent = deep})
        print(deep, deep:GetLocalPosition().y, alone, below)
    """) == ["UIObject(/deep)\t4\tGameObject(/plain)\tUIObject(/deep/plain)"]


def test_a_new_ui_object_reports_a_move_but_not_its_placing(project):
    project.script("watch", "function M.OnTransformChanged(self) print(self.object:GetLocalPosition().x) end")
    project.script(
        "a",
        """function M.OnCreate()
          Prefab.Instantiate("p", {position = Vector2.new(1, 0)})
          Prefab.Instantiate("p"):SetLocalPosition(Vector2.new(2, 0))
        end""",
    )
    prefabs(project, p=f"{{size: [5, 5], components: [{script('watch')}]}}")
    project.start({"A": "a"}).step(frames=2)
    assert project.printed() == ["2"]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ('"pp"', 'there is no file prefabs/pp.yaml; did you mean "p"?'),
        ('"bad"', "prefabs/bad.yaml:2:9: active must be true or false"),
        ('"p", Vector3.up', "argument 2 must be a table of options"),
        ('"p", {postion = 1}', 'no option "postion"; did you mean "position"?'),
        ('"p", {Vector3.up}', "options go by name"),
        ('"p", {position = Vector2.up}', "position must be a Vector3 for the 3D prefab"),
        ('"p", {position = Vector3.new(0 / 0, 0, 0)}', "must be finite"),
        ('"p", {rotation = Vector3.up}', "rotation must be a Quaternion"),
        ('"p", {parent = false}', "parent must be a GameObject or a UIObject"),
        ('"p", {parent = UIObject.Create("U")}', "is a 3D prefab, and the parent is a UI object"),
        ('"p", {params = {shwo = {}}}', 'has no script "shwo"; did you mean "show"?'),
        ('"p", {params = {show = 1}}', "params.show must be a table"),
        ('"p", {params = {show = {object = 1}}}', 'cannot be named "object"'),
    ],
)
def test_a_bad_call_is_an_error_at_its_line(kit, arguments, expected):
    prefabs(kit, p=f"components: [{script()}, {{type: mesh}}]", bad="name: B\nactive: maybe")
    error = kit.lua_error(f"local _\nPrefab.Instantiate({arguments})")
    assert (error.script, error.line, kit.printed()) == ("scripts/a.lua", 2, [])
    assert error.message.startswith("Prefab.Instantiate: ")
    assert expected in error.message


@pytest.mark.parametrize("limit", [{"objects": 5}, {"hierarchy_depth": 3}, {"host_memory": 0.002}], ids=str)
def test_a_limit_leaves_nothing_half_built(project, limit):
    project.script(
        "a",
        """function M.OnCreate(self)
          local first = Prefab.Instantiate("p", {parent = self.object})
          for _ = 1, 20 do self.ok, self.why = pcall(Prefab.Instantiate, "p", {parent = first}) end
          print(self.why, #first:GetChildren(), #GameObject.FindAllWithTag("t"))
          GameObject.Create("Room", first)
        end""",
    )
    body = "components: [{type: rigid_body}]"
    prefabs(project, p=f"{{tags: t, {body}, children: [{{name: B}}, {{name: {'n' * 900}}}]}}")
    world = project.start({"A": "a"}, limits=venus.Limits(**limit))
    world.step(frames=2)
    (line,) = project.printed()
    assert "scripts/a.lua:3: Prefab.Instantiate: prefabs/p.yaml:1:1: " in line
    assert line.endswith("\t2\t1")
    assert world.errors == []


def test_a_prefab_that_instantiates_itself_meets_the_depth_limit(project):
    project.script("again", 'function M.OnCreate() Prefab.Instantiate("p") end')
    prefabs(project, p=f"components: [{script('again')}]")
    (error,) = project.load("objects: [{prefab: p}]").errors
    assert "depth limit" in error.message


def test_under_a_destroyed_parent_it_never_starts(kit):
    prefabs(kit, p=f"components: [{script()}, {{type: rigid_body}}]")
    body = 'self.object:Destroy() print(GameObject.Exists(Prefab.Instantiate("p", {parent = self.object})))'
    assert kit.lua(body) == ["false"]


def test_a_file_is_read_once_and_warns_once(kit, caplog):
    kit.script("a", 'function M.Update() Prefab.Instantiate("p") end')
    prefabs(kit, p="components: [{type: light, range: -1}, {type: script, script: show, params: {a: no}}]")
    world = kit.load(f"objects: [{{prefab: p}}, {{prefab: p}}, {{components: [{script('a')}]}}]")
    prefabs(kit, p="]")
    world.step(frames=5)
    assert (len(kit.printed()), len(caplog.messages), world.errors) == (7, 2, [])


def test_an_edit_is_taken_only_if_all_that_use_it_stay_valid(kit):
    kit.script("a", 'function M.Update() Prefab.Instantiate("outer") end')
    body = "{prefab: inner, components: [{type: rigid_body}]}"
    prefabs(kit, inner=f"components: [{script(a=1)}]", outer=body)
    world = kit.start({"A": "a"})
    library, inner, outer = Inspector(world).library, kit.root / "prefabs/inner.yaml", kit.root / "prefabs/outer.yaml"
    assert (library.is_prefab(inner), library.is_prefab(kit.root / "scenes/main.yaml")) == (True, False)
    world.step()
    prefabs(kit, inner=f"components: [{script(a=2)}]")
    library.refresh(inner)
    world.step()
    for broken in ("", "{", "prefab: outer", f"components: [{script(a=3)}, {{type: kinematic_controller}}]"):
        prefabs(kit, inner=broken)
        with pytest.raises(venus.SceneError):
            library.refresh(inner)
        world.step()
    prefabs(kit, outer="prefab: inner")
    library.refresh(outer)
    world.step()
    assert [line.split()[1] for line in kit.printed()] == list("1222223")


def test_an_edit_may_turn_a_3d_prefab_into_a_ui_one(project):
    project.script("a", 'function M.Update() print(Prefab.Instantiate("p")) end')
    prefabs(project, p="{}")
    world = project.start({"A": "a"})
    world.step()
    Inspector(world).library.refresh(project.write("prefabs/p.yaml", "size: [1, 1]"))
    world.step()
    assert project.printed() == ["GameObject(/p)", "UIObject(/p)"]


def test_a_child_can_be_changed_by_only_so_many_variants(project):
    files = {f"p{n}": f"{{prefab: p{n + 1}, children: [{{name: C}}]}}" for n in range(101)}
    prefabs(project, **files, p101="{}")
    assert project.load("objects: [{prefab: p1}]").find("/p1/C")
    assert "limit of 100 times" in problems(project, "objects: [{prefab: p0}]")[0]
