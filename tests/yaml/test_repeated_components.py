"""Components that a file writes alike are read once, and still behave as if each had been read."""

import pytest

import venus


def write(project, *components):
    lines = [f"- {{name: O{number}, components: [{each}]}}" for number, each in enumerate(components)]
    project.write("scenes/main.yaml", "\n".join(["objects:", *lines]))


def problems(project):
    with venus.World(project.root) as world, pytest.raises(venus.SceneError) as caught:
        world.load_scene("scenes/main.yaml")
    return [(each.line, each.message) for each in caught.value.problems]


def test_each_object_has_values_of_its_own(project):
    write(project, *["{type: light, intensity: 2, color: '#ff0000'}"] * 3)
    with venus.World(project.root) as world:
        world.load_scene("scenes/main.yaml")
        lights = [world.find(f"O{number}").component("light") for number in range(3)]
        lights[1].intensity, lights[1].color = 5, (0, 1, 0, 1)
        assert [each.intensity for each in lights] == [2, 5, 2]
        assert [tuple(each.color)[:3] for each in lights] == [(1, 0, 0), (0, 1, 0), (1, 0, 0)]


def test_a_repeated_mistake_is_told_at_each_line(project):
    write(project, *["{type: mesh, shape: blob}"] * 3)
    assert [line for line, _ in problems(project)] == [2, 3, 4]


def test_a_repeated_warning_is_told_at_each_line(project, caplog):
    write(project, *["{type: mesh, model: gone.glb}"] * 2)
    with venus.World(project.root) as world:
        world.load_scene("scenes/main.yaml")
    assert "main.yaml:2:" in caplog.text
    assert "main.yaml:3:" in caplog.text


def test_one_that_was_valid_before_has_to_fit_its_own_object(project):
    project.write(
        "scenes/main.yaml",
        "objects:\n- components: [{type: light}]\n- components: [{type: light}, {type: light}]\n"
        "ui:\n- components: [{type: light}]\n",
    )
    assert problems(project) == [
        (3, "the object already has a light"),
        (5, "light is a 3D component, and this is a UI object"),
    ]


def test_quotes_make_another_spelling(project):
    write(project, "{type: mesh, shape: null}", "{type: mesh, shape: 'null'}")
    assert [line for line, _ in problems(project)] == [3]
