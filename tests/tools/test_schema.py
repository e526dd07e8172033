"""`venus schema`, read by a real validator."""

import json
import sys

import pytest
from cli_rig import invoke
from jsonschema import Draft7Validator
from paths import ROOT
from ruamel.yaml import YAML

import venus


def schema(*arguments):
    done = invoke(ROOT, "schema", *arguments)
    assert done.exit_code == 0, done.output
    found = json.loads(done.stdout)
    Draft7Validator.check_schema(found)
    return found


@pytest.fixture(scope="module")
def scenes():
    return Draft7Validator(schema())


def mistakes(validator, text):
    return [error.message for error in validator.iter_errors(YAML(typ="safe").load(text))]


def test_every_shipped_file_is_valid(scenes):
    prefabs = Draft7Validator(schema("--prefab"))
    files = [*ROOT.glob("scenes/*.yaml"), *ROOT.glob("prefabs/**/*.yaml"), *ROOT.glob("examples/**/p*/**/*.yaml")]
    assert len(files) > 30
    for file in (each for each in files if "scripts" not in each.parts):
        assert mistakes(scenes if file.parent.name == "scenes" else prefabs, file.read_bytes()) == [], file


@pytest.mark.parametrize(
    "text",
    [
        "",
        "objects:",
        "objects: [{name: 7, tags: one, scale: 2, position: {y: 1}, children: , components: }]",
        "objects: [{components: [{type: mesh, color: [1, 0, 0]}, {type: collider, mask: 3}]}]",
        "ui: [{size: [1, 2], components: [{type: text, text: 5, color: '#ff000080'}]}]",
    ],
)
def test_what_loads_is_valid(project, scenes, text):
    project.load(text)
    assert mistakes(scenes, text) == []


@pytest.mark.parametrize(
    "text",
    [
        "object: []",
        "objects: [{nmae: A}]",
        "objects: [{position: [1, 2]}]",
        "objects: [{children: [{components: [{type: light, intensty: 1}]}]}]",
        "objects: [{components: [{type: light, kind: area}]}]",
        "objects: [{components: [{type: lamp}]}]",
        "objects: [{components: [{intensity: 1}]}]",
        "objects: [{components: [{type: panel}]}]",
        "objects: [{components: [{type: script}]}]",
        "objects: [{components: [{type: script, script: a, params: {object: 1}}]}]",
        "objects: [{components: [{type: mesh, color: red}]}]",
        "objects: [{components: [{type: voxel_terrain, boxes: [{from: [0, 0, 0]}]}]}]",
        "ui: [{rotation: [0, 0, 0]}]",
    ],
)
def test_what_is_refused_is_invalid(project, scenes, text):
    with pytest.raises(venus.SceneError):
        project.load(text)
    assert len(mistakes(scenes, text)) == 1


@pytest.mark.parametrize(("tree", "entry"), [("objects", "object"), ("ui", "ui_object")])
def test_it_has_the_keys_that_loading_has(project, scenes, tree, entry):
    with pytest.raises(venus.SceneError) as refusal:
        project.load(f"{tree}: [{{zzzz: 1}}]")
    keys = str(refusal.value).partition("choose from ")[2].split(", ")
    assert sorted(keys) == sorted(scenes.schema["definitions"][entry]["properties"])


def test_every_default_is_valid_and_every_field_has_a_description(scenes):
    for name, definition in scenes.schema["definitions"].items():
        for key, field in definition["properties"].items():
            assert key == "type" or field["description"], (name, key)
            assert "default" not in field or Draft7Validator(field).is_valid(field["default"]), (name, key)


def test_one_component_and_the_hosts(project, monkeypatch):
    assert schema("Light")["properties"]["intensity"]["minimum"] == 0
    source = "import dataclasses as d\ndef f(w): w.register_component('hp', d.make_dataclass('Hp', [('n', float, 2)]))"
    monkeypatch.syspath_prepend(project.write("schema_host.py", source).parent)
    assert schema("hp", "--host", "schema_host:f")["properties"]["n"]["default"] == 2
    del sys.modules["schema_host"]
    assert 'did you mean "light"' in invoke(ROOT, "schema", "ligt").output


@pytest.mark.parametrize("command", [("schema", "light"), ("get", "scenes/main.yaml", "A")])
def test_what_a_host_prints_stays_out_of_the_json(project, monkeypatch, command):
    project.write("scenes/main.yaml", "objects: [{name: A}]")
    monkeypatch.syspath_prepend(project.write("loud_host.py", "def f(world): print('hello')").parent)
    done = invoke(".", *command, "--root", project.root, "--host", "loud_host:f")
    del sys.modules["loud_host"]
    assert json.loads(done.stdout) and done.stderr == "hello\n"
