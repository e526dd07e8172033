"""What YAML 1.2 allows is read as it says, placed where it was typed, and can be edited."""

import json
import re

import pytest
from cli_rig import invoke
from hypothesis import example, given, settings
from hypothesis import strategies as st

import venus
from venus._base.document import Document, List, Scalar
from venus._world.editing.spans import Text
from venus._yaml import respelling
from venus._yaml.parser import parse

SEEDED = settings(max_examples=150, derandomize=True, deadline=None, database=None)
FORMS = [
    (
        "{a: base:gun, b: 12:30, c: https://example.org/a?b=c#d}",
        {"a": "base:gun", "b": "12:30", "c": "https://example.org/a?b=c#d"},
    ),
    ("[Ready?, ?help, a ? b, a:?, ??]", ["Ready?", "?help", "a ? b", "a:?", "??"]),
    ("[::1, :), a::b, a :b]", ["::1", ":)", "a::b", "a :b"]),
    ("{?a: 1, ?: 2, base:gun: 3, ? b : 4, :: 5}", {"?a": "1", "?": "2", "base:gun": "3", "b": "4", ":": "5"}),
    ('{"a":1, "b" :2, "c"::3, "d":?e}', {"a": "1", "b": "2", "c": ":3", "d": "?e"}),
    ("{a:, b :, c: 1, d:e:}", {"a": "", "b": "", "c": "1", "d:e": ""}),
    (r'["\ud83d\ude00\uD83D\uDE00", "\\ud83d", "\\\ud83d\ude00"]', ["😀😀", r"\ud83d", "\\😀"]),
    (r"[\ud83d\ude00, '\ud83d\ude00']", [r"\ud83d\ude00"] * 2),
    ('[?a, "\\U0010FFFF", \U0010fffe]', ["?a", "\U0010ffff", "\U0010fffe"]),
    ('[a\u2028b, "a \x85 b", a\u2029b]', ["a\u2028b", "a \x85 b", "a\u2029b"]),
    ("[&été 1, &a.b 2, &a_b 3, &m:n 4, *a.b, *été, *a_b, *m:n, a &b.c]", [*"12342134", "a &b.c"]),
    ("\n  a: 1\n\t\n\t# note\n  b:\n  -\tc\n  - \t[d]", {"a": "1", "b": ["c", ["d"]]}),
    ("|\n  a\n  \t\n  -\tb\n  \t# ?c :d &e.f", "a\n\t\n-\tb\n\t# ?c :d &e.f\n"),
]


def read(text):
    document = Document("a.yaml", text.encode())
    with document.reading():
        return parse(document, venus.Limits())


def texts(node):
    if isinstance(node, Scalar):
        return node.text
    if isinstance(node, List):
        return [texts(item) for item in node.items]
    return {key.text: texts(value) for key, value in node.pairs}


@pytest.mark.parametrize(("written", "meant"), FORMS)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_form_is_read_and_what_follows_keeps_its_place(written, meant, end):
    root = read(f"v: {written}\nw: [?é, here]\n".replace("\n", end))
    here = root.pairs[1][1].items[1]
    assert texts(root)["v"] == meant
    assert (here.line, here.column) == (written.count("\n") + 1, 8)


@pytest.mark.slow
@pytest.mark.parametrize("written", [written for written, _ in FORMS])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_form_outlasts_an_edit_beside_it(project, written, encoding):
    project.script("a", "")
    value = written.replace("\n ", "\n     ")
    scene = f"objects:\n- components:\n  - type: script\n    script: a\n    params:\n     v: {value}\n  name: A\n"
    path = project.write("scenes/main.yaml", scene.encode(encoding))
    world = project.world(mode="edit")
    world.load_scene(path)
    world.find("A").name = "B"
    world.save_scene(path)
    assert path.read_bytes() == scene.replace("name: A", "name: B").encode(encoding)


@pytest.mark.slow
@pytest.mark.parametrize("params", ["{a:, b: 12:30}", "{b: 12:30, a:}", "{a :, b: 12:30}", "{a: ?x, b: 12:30}"])
def test_such_params_can_be_patched(project, params):
    project.script("a", "")
    path = project.write(
        "scenes/main.yaml", f"objects: [{{name: A, components: [{{type: script, script: a, params: {params}}}]}}]"
    )
    wanted = {"a": ":-) 😀\u2028?", "b": "12:30", "c:d": ["?", "C:"]}
    assert invoke(project.root, "patch", path, "/A", json.dumps({"script": [{"params": wanted}]})).exit_code == 0
    state = project.load(path.read_bytes()).find("A").behavior("a").state
    assert {key: state[key] for key in wanted} == wanted
    assert "b: 12:30" in path.read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("written", ["[a:]", "[a: 1 ]", "[a: :x, b]"])
def test_a_map_without_braces_can_grow(project, written):
    project.script("a", "")
    scene = f"objects: [{{name: A, components: [{{type: script, script: a, params: {{v: {written}}}}}]}}]"
    world = project.load(scene, mode="edit")
    world.find("A").patch({"script": [{"params": {"v": [{"a": 1, "n": 2}]}}]})
    world.save_scene("scenes/main.yaml")
    assert "v: [{a: 1, n: 2}" in (project.root / "scenes/main.yaml").read_text("utf-8")


def test_a_list_item_that_ends_with_a_colon_is_a_map_with_a_warning():
    document = Document("a.yaml", b"[C:, d: 1]")
    assert texts(parse(document, venus.Limits())) == [{"C": ""}, {"d": "1"}]
    assert [(each.column, "quote it" in each.message) for each in document.warnings] == [(2, True)]


def test_respelling_has_a_limit(monkeypatch):
    monkeypatch.setattr(respelling, "_MOST_EDITS", 3)
    assert texts(read("[?a, ?b, ?c]")) == ["?a", "?b", "?c"]
    with pytest.raises(venus.SceneError, match="limit of 3"):
        read("[?a, ?b, ?c, ?d]")


# The specification's rule for unquoted text inside { } or [ ], over a small alphabet.
PLAIN = re.compile(r"(?:[aé😀/]|[-?:](?=[^ ]))(?: *(?:[^ :#]|:(?=[^ ])|(?<! )#))*")


@pytest.mark.slow
@SEEDED
@given(
    st.builds(str.__add__, st.sampled_from("aé😀/-?:"), st.text("a😀-?:# &*.\\", max_size=6)).filter(PLAIN.fullmatch)
)
def test_any_unquoted_text_is_read_anywhere(text):
    root = read(f"- {text}\n- [{text}, {text}]\n- {{{text}: {text}}}")
    assert texts(root) == [text, [text, text], {text: text}]


@pytest.mark.slow
@SEEDED
@given(
    st.recursive(
        st.text("a😀\\\"'?:,]} \t\n\x85\u2028&*.#u", max_size=8),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("a😀?: ", max_size=3), inner, max_size=3),
        max_leaves=6,
    ),
    st.booleans(),
    st.sampled_from([None, 2, "\t"]),
    st.sampled_from([(",", ":"), (", ", ": "), (" ,", " :")]),
)
def test_json_is_read_as_json(data, escaped, indent, separators):
    assert texts(read(json.dumps(data, ensure_ascii=escaped, indent=indent, separators=separators))) == data


PIECES = [*"a?:,[]{}\"'#|>-\t\n \\😀", ": ", "- ", "&a.b ", "*a.b", "!%ff ", r"\ud83d", r"\ude00", "\r\n", "\x85"]


@pytest.mark.slow
@SEEDED
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
@example("&a.b !%ff a")
def test_any_text_can_be_edited_or_gets_a_placed_message(text):
    try:
        read(text)
    except venus.SceneError as refusal:
        assert all(problem.line >= 1 and problem.column >= 1 for problem in refusal.problems)
    else:
        source = Text(text.encode())
        assert source.encode(source.text) == text.encode()
