"""Measuring text, breaking its lines, its markup and its fonts."""

import io
import json
import re
import subprocess
import sys
import zipfile
from itertools import pairwise

import pymupdf_fonts
import pytest
from cli_rig import invoke
from hypothesis import example, given
from hypothesis import strategies as st

from venus._features.ui.text import Style, Typesetter, font_files, words

PIECES = [*"[]/ \n\t\0\\-", "[b]", "[/b]", "[i]", "[/i]", "[color=#ff0000]", "[/color]", "[lb]", "b", "lb", "word"]
SCRIPTS = [
    "office",
    "שלום",
    "مرحبا",
    "नमस्ते",
    "สวัสดีครับ",
    "e\u0301",
    "\u0301",
    "👩\u200d👧",
    "中",
    "12.5",
    "\xad",
    "\r\n",
]
texts = st.lists(st.sampled_from(PIECES + SCRIPTS) | st.characters(codec="utf-8"), max_size=14).map("".join)


@pytest.fixture(scope="module")
def typesetter():
    return Typesetter()


def label(width=100, more="", **fields):
    component = json.dumps({"type": "text", **fields}, ensure_ascii=False)
    return f"ui: [{{name: T, size: [{width}, 50], {more} components: [{component}]}}]"


def item_of(world):
    (item,) = world.ui_draw_list()
    return item


def run(project, world, body):
    return project.run_in(world, f"local text = Text.Get(UIObject.Find('T')) {body}")


def width_of(project, world):
    return run(project, world, "return text:Measure().x")


@pytest.mark.parametrize(
    ("text", "width", "lines"),
    [
        ("one two three", 70, ("one two", "three")),
        ("one   \n\ntwo\r\n", 70, ("one", "", "two", "")),
        ("well-known", 60, ("well-", "known")),
        ("a 10\xa0km", 50, ("a", "10\xa0km")),
        ("a mmmmm", 45, ("a", "mmm", "mm")),
        ("Dampf\xadschiff", 70, ("Dampf-", "schiff")),
        ("สวัสดีครับ", 50, ("สวัสดี", "ครับ")),
        ("שלום עולם", 50, ("שלום", "עולם")),
        ("😀 e\u0301😀", 1, ("😀", "e\u0301", "😀")),
        ("", 50, ("",)),
    ],
)
def test_where_lines_break(project, text, width, lines):
    assert item_of(project.load(label(width, text=text, wrap=True))).lines == lines


def test_lines_break_only_with_wrap_and_whatever_the_scale(project):
    assert item_of(project.load(label(70, text="one two three\nfour"))).lines == ("one two three", "four")
    assert item_of(project.load(label(70, "scale: 0.37,", text="one two three", wrap=True))).lines[0] == "one two"
    panel = item_of(project.load("ui: [{name: P, components: [{type: panel}]}]"))
    assert (panel.text, panel.lines) == ("", ())


def test_measure(game):
    world = game.load(label(text="one two three", font_size=20))
    sizes = run(game, world, """
        local sizes = { text:Measure(), text:Measure(50) }
        text:SetWrap(true)
        sizes[3], sizes[4] = text:Measure(90), text:Measure(math.huge)
        text:SetBold(true)
        sizes[5] = text:Measure()
        text:SetText("")
        sizes[6] = text:Measure()
        return sizes
    """)  # fmt: skip
    line, unwrapped, wrapped, endless, bold, empty = map(tuple, sizes)
    assert line == unwrapped == endless == (pytest.approx(128, abs=4), 25)
    assert wrapped == (pytest.approx(74, abs=3), 50)
    assert bold[0] > line[0]
    assert empty == (0, 25)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("text:Measure('wide')", "Measure: argument 1 must be a number"),
        ("text:Measure(0 / 0)", "Measure: argument 1 must be 0 or more"),
        ("Text.Escape({})", "Escape: argument 1 must be a string"),
        ("text:SetText({})", "SetText: argument 1 must be a string or a number"),
        ("text:SetRich(1)", "SetRich: argument 1 must be"),
    ],
)
def test_wrong_arguments(project, call, message):
    error = project.lua_error(f"local text = Text.Attach(UIObject.Create('T')) {call}")
    assert (error.line, message in error.message) == (1, True), error


@given(texts, st.floats(0, 200), st.sampled_from([9, 16, 33.3]))
@example("a \0\0 \xad\u0301", 0, 16)
def test_wrapping_loses_nothing_and_its_own_width_changes_nothing(typesetter, text, width, size):
    style, fields = Style(size=size), typesetter.fields(text=text, font_size=size, wrap=True)
    lines, (wide, high) = fields.lines(width), typesetter.measure(text, style, width)
    assert high == pytest.approx(len(lines) * size * 1.25)
    assert re.sub(r"[\s\xad-]", "", "".join(lines)) == re.sub(r"[\s\xad-]", "", text)
    if wide <= width:
        assert fields.lines(wide) == lines
    natural = typesetter.measure(text, style, None)
    assert typesetter.measure(text, style, natural[0])[1] == natural[1]


@given(texts)
def test_boundaries_and_carets(typesetter, text):
    for marks in (typesetter.graphemes(text), typesetter.words(text)):
        assert (marks[0], marks[-1], marks) == (0, len(text), sorted(set(marks)))
    line = re.sub("[\r\n\x85\u2028\u2029]", "", text)
    carets, wide = typesetter.carets(line, Style()), typesetter.measure(line, Style())[0]
    assert [index for index, _ in carets] == typesetter.graphemes(line)
    assert all(0 <= x <= wide for _, x in carets)


def test_carets_divide_a_ligature_and_follow_the_direction(typesetter):
    assert all(a < b for (_, a), (_, b) in pairwise(typesetter.carets("office", Style())))
    assert all(a > b for (_, a), (_, b) in pairwise(typesetter.carets("سلام", Style())))
    assert typesetter.graphemes("a😀e\u0301") == [0, 1, 2, 4]
    assert typesetter.words("😀 two words") == [0, 1, 2, 5, 6, 11]


def glyphs_of(typesetter, text):
    """From left to right."""
    block = typesetter.block(text, Style())
    (line,) = block.glyphs(block.lines(16, None))
    return sorted((glyph for glyph, _ in line), key=lambda glyph: glyph.x)


def test_scripts_are_shaped(typesetter):
    assert all(glyph.number for glyph in glyphs_of(typesetter, "✓▾•♥ éλЖ שלום مرحبا नमस्ते สวัสดี\ufe0f\t\0"))
    assert len({glyph.number for glyph in glyphs_of(typesetter, "ببب ب")}) == 5, "Arabic letters join"
    assert glyphs_of(typesetter, "कि")[1].number == glyphs_of(typesetter, "क")[0].number, "the vowel comes first"
    assert typesetter.measure("e\u0301q\u0301", Style()) == typesetter.measure("éq", Style())
    assert [glyph.letter for glyph in glyphs_of(typesetter, "אב 12 ג")] == [6, 5, 3, 4, 2, 1, 0]
    assert [glyph.letter for glyph in glyphs_of(typesetter, "a אב b")] == [0, 1, 3, 2, 4, 5]


def test_latin_text_is_shaped_alike_beside_another_script(typesetter):
    for text in "Größe ändern", "Żółć «ça» ¿qué?", "".join(map(chr, range(0xC0, 0x250))):
        alone = glyphs_of(typesetter, text)
        assert alone == glyphs_of(typesetter, text + "Ж")[:-1]


def test_no_ligature_spans_a_soft_hyphen(typesetter):
    block = typesetter.block("Schif\xadfahrt", Style())
    assert [line[0][0].letter for line in block.glyphs(block.lines(16, 50))] == [0, 6]


def test_a_slice_is_kept(project, tmp_path):
    world = project.load("ui: [{name: T, components: [{type: image, slice: 4}]}]")
    assert item_of(world).fields["slice"] == (4, 4, 4, 4)
    project.run_in(world, "Image.Get(UIObject.Find('T')):SetSlice({ 1, 2, 3, 4 })")
    world.save(tmp_path / "save")
    world.restore(tmp_path / "save")
    assert item_of(world).fields["slice"] == (1, 2, 3, 4)


@pytest.mark.parametrize("piece", ["m", "ก", "لا ", "क्", "\u0301", "aא", "\n", "[i]"])
def test_the_longest_text_at_the_least_width(typesetter, piece):
    text = piece * (16_384 // len(piece))
    lines = typesetter.fields(text=text, wrap=True, rich=True).lines(1)
    assert "".join(lines) == "".join(text.split())


@pytest.mark.parametrize(
    ("source", "shown", "mistake"),
    [
        ("[b]a[i]b[/b]c[/i] [color=#FF000080]d[/color] [3] [lb]b[rb]", "abc d [3] [b]", None),
        ("[b]bold", "[b]bold", "character 1 of the text: [b] has no [/b]"),
        ("[i]a[/i][/b]", "a[/b]", "character 9 of the text: [/b] closes nothing"),
        ("[color=red]a[/color]", "[color=red]a[/color]", '"[color=red]" is no tag'),
        ("[color=#ff0000 a", "[color=#ff0000 a", "lacks its closing bracket"),
    ],
)
def test_markup_in_a_scene(project, caplog, source, shown, mistake):
    world = project.load(label(text=source, rich=True))
    world.step()
    item = item_of(world)
    assert (item.text, item.fields["text"], item.lines) == (shown, shown, (shown,))
    assert run(project, world, "return text:GetText()") == source
    assert len(caplog.messages) == bool(mistake)
    assert all(each.startswith("scenes/main.yaml:1:") and mistake in each for each in caplog.messages)
    assert item_of(project.load(label(text=source))).text == source


def test_check_finds_bad_markup(project):
    project.write("scenes/main.yaml", label(text="[u]x", rich=True))
    done = invoke(project.root, "check")
    assert re.search(r"scenes/main.yaml:1:\d+: warning: bad markup", done.stdout + done.stderr)


def test_bad_markup_from_a_script_or_a_host_is_told_once(game, caplog):
    game.script("a", """
        function M.Update(self)
          local text = Text.Get(self.object)
          text:SetText("[b]" .. Time.FrameCount())
          text:SetRich(true)
          if Time.FrameCount() == 9 then Text.Attach(UIObject.Create("Late"), { rich = true, text = "[/i]" }) end
        end
    """)  # fmt: skip
    world = game.load("ui: [{name: T, components: [{type: text}, {type: script, script: a}]}]")
    for _ in range(12):
        world.step()
    assert [each.partition(": ")[0] for each in caplog.messages] == ["scripts/a.lua:4", "scripts/a.lua:5"]
    game.script("b", "function M.OnCreate() Text.Get(UIObject.Find('T')):SetText('[x]') end")
    world.create("B").attach("b")
    assert caplog.messages[2].startswith("scripts/b.lua:1: warning: ")


def test_escaped_words_stay_text(project, caplog):
    project.script("a", """
        function M.OnCreate(self)
          self.behavior:Subscribe("say", function(_, words)
            Text.Get(self.object):SetText("[b]" .. Text.Escape(words) .. "[/b]")
          end)
        end
    """)  # fmt: skip
    world = project.load("ui: [{name: T, components: [{type: text, rich: true}, {type: script, script: a}]}]")

    @given(texts)
    def check(words):
        world.emit("say", words)
        assert item_of(world).text == words

    check()
    assert not caplog.messages


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_a_zipped_mods_font_is_used_and_charged(project, tmp_path):
    font = pymupdf_fonts.myfont("cascadia")
    project.write("mods/m.zip", zipped({"mod.yaml": "{id: m, version: 1}", "assets/a.ttf": font}))
    world = project.load(label(text="iiii", font="m:a.ttf"))
    assert width_of(project, world) == 38
    run(project, world, "text:SetText('สวัสดี')")
    assert width_of(project, world) == Typesetter().measure("สวัสดี", Style())[0]
    world.save(tmp_path / "save")
    world.restore(tmp_path / "save")
    width_of(project, world)
    assert world.usage()["m"].assets == len(font)


def test_a_mods_fonts_are_limited(project, caplog, monkeypatch):
    monkeypatch.setattr(font_files, "_MOD_MB", 1)
    project.write("mods/m/mod.yaml", "{id: m, version: 1}")
    for number in range(3):
        project.write(f"mods/m/assets/{number}.ttf", pymupdf_fonts.myfont("cascadia"))
    world = project.load(label(text="iiii"))
    widths = [run(project, world, f"text:SetFont('m:{number}.ttf') return text:Measure().x") for number in range(3)]
    assert widths == [38, 38, 18]
    assert ["2.ttf" in each and "1 MB" in each for each in caplog.messages] == [True]


@pytest.mark.parametrize("content", [None, b"", b"wOF2 and so on", pymupdf_fonts.myfont("spacemo")[:400]], ids=range(4))
def test_a_bad_font_warns_once_and_is_taken_up_when_mended(project, caplog, monkeypatch, content):
    monkeypatch.setattr(font_files, "_CHECK_SECONDS", 0)
    if content is not None:
        project.write("assets/a.ttf", content)
    world = project.load(label(30, text="iiii", font="a.ttf", wrap=True))
    for _ in range(3):
        world.step()
        assert item_of(world).lines == ("iiii",)
    assert ["a.ttf" in each for each in caplog.messages] == [True]
    project.write("assets/a.ttf", pymupdf_fonts.myfont("spacemo"))
    world.step()
    assert item_of(world).lines == ("iii", "i")


def test_a_world_that_measures_nothing_imports_no_typesetting(project):
    scene = project.write("scenes/main.yaml", label(text="[b]a[/b]", rich=True))
    program = f"""import sys, venus
with venus.World({str(project.root)!r}) as world:
    world.load_scene({str(scene)!r})
    world.step()
    print(world.ui_draw_list()[0].text, *{{"uharfbuzz", "icu4py", "pymupdf_fonts"}} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True, timeout=60) == "a\n"


@pytest.mark.slow
@pytest.mark.parametrize("fields", [("rich: true", "text: '[b]x'"), ("text: '[b]x'", "rich: true")])
def test_check_finds_markup_that_is_bad_only_with_its_prefab(project, fields):
    project.write("prefabs/label.yaml", f"components: [{{type: text, {fields[0]}}}]")
    project.write("scenes/main.yaml", f"ui:\n- {{prefab: label, components: [{{type: text, {fields[1]}}}]}}")
    (line,) = (each for each in invoke(project.root, "check").stdout.splitlines() if "[/b]" in each)
    assert line.startswith("scenes/main.yaml:2:")


@given(
    text=st.lists(st.sampled_from([*map(chr, range(32, 127)), *" " * 30, "ffi", "AV", "To"]), max_size=200).map(
        "".join
    ),
    tag=st.sampled_from(["{}", "[b]{}[/b]", "[i]{}[/i]"]),
)
def test_shaping_word_by_word_gives_what_shaping_it_whole_does(text, tag):
    marked, style = tag.format(text.replace("[", "")), Style(rich=True)
    by_word = [each.carets() for each in Typesetter().block(marked, style).paragraphs]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(words, "suits", lambda _: False)
        assert by_word == [each.carets() for each in Typesetter().block(marked, style).paragraphs]
