"""A file past a limit is refused whole, and the message names the limit. One at the limit loads."""

import pytest

import venus

KB = 1 / 1024


def with_params(params):
    return f"objects: [{{name: A, components: [{{type: script, script: a, params: {params}}}]}}]"


def doubling(first, step, levels):
    """Params in which each anchor uses the one before it twice."""
    steps = (f"a{n}: &a{n} " + step.replace("*", f"*a{n - 1}") for n in range(1, levels))
    return with_params(f"{{a0: &a0 {first}, {', '.join(steps)}}}")


def family(levels):
    return "objects: " + "[{children: " * (levels - 1) + "[{}]" + "}]" * (levels - 1)


def refusal(project, scene, **limits):
    world = project.world(limits=venus.Limits(**limits))
    world.create("Kept")
    with pytest.raises(venus.SceneError) as refused:
        world.load_scene(project.write("scenes/main.yaml", scene))
    (problem,) = refused.value.problems
    assert problem.file == "scenes/main.yaml" and world.find("Kept")
    return problem


@pytest.mark.parametrize(
    ("limit", "value", "scene", "size", "named"),
    [
        ("scene_size", KB, lambda n: "#" * n, 1024, "size limit"),
        ("scene_depth", 10, lambda n: with_params("{a: " + "[" * n + "]" * n + "}"), 4, "limit of 10 levels"),
        ("scene_depth", 10, lambda n: with_params(f"{{a: &a [[1]], b: {'[' * n}*a{']' * n}}}"), 2, "10 levels"),
        ("scene_values", 50, lambda n: "objects:\n- tags: [" + "a, " * n + "]", 44, "limit of 50 values"),
        ("scene_values", 53, lambda n: "objects: [&a {name: A}" + ", *a" * n + "]", 15, "limit of 53 values"),
        ("scene_values", 56, lambda n: "objects: [&a {name: A}" + ", {<<: *a}" * n + "]", 10, "limit of 56 values"),
        ("objects", 20, lambda n: "objects:\n" + "- name: A\n" * n, 20, "limit of 20"),
        ("objects", 20, lambda n: ("objects:\n" + "- name: A\n" * n).encode("utf-16"), 20, "limit of 20"),
        ("objects", 20, lambda n: "ui: [{}]\nObjects: [{Children: [" + "{}, " * n + "]}]", 18, "limit of 20"),
        ("objects", 20, lambda n: "objects: [&a {children: [{}]}" + ", *a" * n + "]", 9, "limit of 20"),
        ("hierarchy_depth", 5, family, 5, "hierarchy depth limit of 5"),
        ("hierarchy_depth", 100, family, 100, "hierarchy depth limit of 100"),
    ],
)
def test_a_scene_at_a_limit_loads_and_one_past_it_is_refused(project, limit, value, scene, size, named):
    project.script("a", "")
    assert not project.load(scene(size), limits=venus.Limits(**{limit: value})).errors
    assert named in refusal(project, scene(size + 1), **{limit: value}).message


@pytest.mark.parametrize(
    ("scene", "named"),
    [
        pytest.param("[" * 100_000, "256 levels", id="lists"),
        pytest.param("{a: " * 100_000, "256 levels", id="maps"),
        pytest.param("- " * 100_000, "256 levels", id="block-lists"),
        pytest.param(family(100_000), "256 levels", id="children"),
        pytest.param(doubling("[]", "[*]", 300), "256 levels", id="depth-by-aliases"),
        pytest.param(doubling("[1, 1]", "[*, *]", 60), "10,000,000 values", id="aliases"),
        pytest.param(doubling("{a: 1}", "{<<: [*, *]}", 60), "10,000,000 values", id="merges"),
        pytest.param(doubling("x" * 100_000, "[*, *]", 14), "10,000,000 values", id="long-text"),
        pytest.param(
            "objects:\n- &o0 {}\n" + "".join(f"- &o{n + 1} {{children: [*o{n}, *o{n}]}}\n" for n in range(19)),
            "limit of 1,000,000",
            id="objects-by-aliases",
        ),
    ],
)
def test_the_default_limits_are_on(project, scene, named):
    assert named in refusal(project, scene).message


@pytest.mark.parametrize("start", ["objects:\n", "objects:\n- children:\n"])
def test_too_many_objects_are_refused_before_the_rest_is_read(project, start):
    assert "limit of 10" in refusal(project, start + "  - name: A\n" * 50 + "  - [never read", objects=10).message


@pytest.mark.parametrize("key", ["children", "objects"])
def test_maps_in_params_are_not_objects(project, key):
    project.script("a", f"function M.OnCreate(self) print(#self.{key}) end")
    project.load(with_params(f"{{{key}: [{'{name: B}, ' * 30}]}}"), limits=venus.Limits(objects=1))
    assert project.printed() == ["30"]


@pytest.mark.parametrize("name", ["scenes/main.yaml", "venus.yaml"])
def test_the_default_size_of_yaml(project, name):
    with project.write(name, "").open("wb") as file:
        file.truncate((64 << 20) + 1)
    with pytest.raises(venus.SceneError, match=f"{name}: .*size limit of 64 MB"):
        project.world().load_scene("scenes/main.yaml")


@pytest.mark.parametrize(("limits", "size"), [({}, 8 << 20), ({"script_size": KB}, 1024)])
def test_a_script_past_its_size_costs_only_itself(project, limits, size):
    source = "return {OnCreate = function() print('made') end} --"
    project.write("scripts/fits.lua", source.ljust(size, "-").encode())
    project.write("scripts/big.lua", source.ljust(size + 1, "-").encode())
    (error,) = project.start({"Big": "big", "Fits": "fits"}, limits=venus.Limits(**limits)).errors
    assert error.script == "scripts/big.lua" and "Load error" in error.message and "size limit" in error.message
    assert project.printed() == ["made"]


@pytest.mark.slow
def test_the_command_takes_limits_from_the_settings(project):
    project.write("venus.yaml", "limits: {scene_depth: 2}")
    done = project.venus("run", project.write("scenes/main.yaml", "objects:\n- name: A"))
    assert done.returncode == 2 and "main.yaml:2:3: lists and maps nest past the limit of 2 levels" in done.stderr
