"""Runs the examples in README.md and docs/, and checks the pages against the code.

Each page gets a project that starts as a copy of the examples. Its fenced blocks run there, in
order, according to the words after the opening fence:

    LANGUAGE file=PATH   is written to PATH. With append=PATH, it is added to the end.
    lua                  is the body of an OnCreate on an object /Example. It must not fail.
    yaml                 is loaded as a scene. No script may fail.
    python               is run in the project's folder, with the globals of the page's earlier blocks.
    text output          is what the last lua, yaml or python block printed. Without one, that must be nothing.
    console              has commands after "$ ", each followed by its stdout and stderr together.
                         A `cd` holds for later commands and files.
    text, mermaid        is not run; nor is a block with the word `unchecked`. Any other block fails.

In expected output, "..." stands for any text within a line, and tabs count as spaces.
"""

import os
import re
import runpy
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from paths import ROOT

import venus
from venus._cli.main import main

GENERATE = runpy.run_path(str(ROOT / "docs/generate.py"))
SHELLS = ("sh", "powershell")
each_page = pytest.mark.parametrize("page", GENERATE["PAGES"], ids=lambda page: page.name)


def read(name):
    return (ROOT / name).read_text("utf-8")


def blocks(page):
    found = re.findall(r"^```([^\n]*)\n(.*?)^```$", read(page), re.DOTALL | re.MULTILINE)
    return [(words.split(), body) for words, body in found]


def assert_shows(actual, expected):
    actual, expected = (re.sub(r"[ \t]+", " ", text).strip() for text in (actual, expected))
    if not re.fullmatch(".*".join(map(re.escape, expected.split("..."))), actual):
        assert actual == expected


def run_console(folder, session):
    """Gives the folder that the session ends in."""
    path = os.pathsep.join([str(Path(sys.executable).parent), sysconfig.get_path("scripts"), os.environ["PATH"]])
    before, *commands = re.split(r"^\$ ", session, flags=re.MULTILINE)
    assert not before
    for command, _, expected in (each.partition("\n") for each in commands):
        if command.startswith("cd "):
            folder /= command.removeprefix("cd ")
            continue
        if os.name == "nt" and re.search(r"['|]|/dev/", command):
            pytest.skip(f"the rest of the page needs a POSIX shell: {command}")
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        done = subprocess.run(command, shell=True, cwd=folder, env={**os.environ, "PATH": path}, timeout=60, **streams)
        assert_shows(done.stdout, expected)
    return folder


def run_in_a_world(project, language, body):
    if language == "lua":
        project.script("example", f"function M.OnCreate(self) {body}\nend")
        body = "objects: [{name: Example, components: [{type: script, script: example}]}]"
    with venus.World(project.root) as world:
        world.load_scene(project.write("scenes/example.yaml", body))
    assert world.errors == []


@pytest.mark.slow
@each_page
@pytest.mark.usefixtures("work_clock")
def test_the_examples_do_what_the_page_shows(project, page, monkeypatch):
    for folder in ("scripts", "scenes", "prefabs", "assets", "inputs", "examples"):
        shutil.copytree(ROOT / folder, project.root / folder, dirs_exist_ok=True)
    shutil.copy(ROOT / "venus.yaml", project.root)
    monkeypatch.chdir(project.root)
    names, found, here = {}, blocks(page), project.root
    for (words, body), (next_words, next_body) in zip(found, [*found[1:], ([], "")], strict=False):
        match words:
            case _ if "unchecked" in words:
                continue
            case [_, file] if file.startswith("file="):
                project.write(here / file.removeprefix("file="), body)
            case [_, file] if file.startswith("append="):
                path = here / file.removeprefix("append=")
                project.write(path, path.read_text("utf-8") + body)
            case ["lua" | "yaml" as language]:
                run_in_a_world(project, language, body)
            case ["python"]:
                exec(compile(body, page.name, "exec"), names)
            case ["console"]:
                here = run_console(here, body)
            case _:
                assert words in (["text"], ["text", "output"], ["mermaid"]), f"nothing runs this block:\n{body}"
        assert_shows("\n".join(project.printed()), next_body if next_words == ["text", "output"] else "")


@pytest.mark.parametrize("page", GENERATE["GENERATED"], ids=lambda page: page.name)
def test_generated_regions_are_up_to_date(page):
    assert read(page) == GENERATE["regenerate"](read(page)), "run: python docs/generate.py"


def test_every_class_and_member_of_the_lua_api_is_documented(project):
    # Methods and constants cannot be listed from a script, so it tries every word that could be one.
    sources = [path.read_text("utf-8") for path in ROOT.glob("venus/**/*.lua")]
    words = set(re.findall(r"\w+", " ".join([*sources, GENERATE["components"]()])))
    project.script(
        "probe",
        """function M.OnCreate(self)
          for name, class in pairs(_G) do
            if name:find("^%u") then
              for member in pairs(class) do print(name, member) end
              for _, word in ipairs(self.words) do if class[word] ~= nil then print(name, word) end end
            end
          end
        end""",
    )
    project.world().create("A").attach("probe", {"words": sorted(words)})
    members = {tuple(line.split()) for line in project.printed()}
    assert members > {("Vector3", "zero"), ("GameObject", "LookAt"), ("Mesh", "SetShape"), ("Script", "Order")}

    sections = [each.partition("\n") for page in GENERATE["PAGES"] for each in read(page).split("\n## ")[1:]]

    def documented(name, member):
        texts = (text for heading, _, text in sections if f"`{name}`" in heading)
        return any(re.search(rf"`(\w*[.:])?{member}\b", text) for text in texts)

    assert sorted(each for each in members if not documented(*each)) == []


@pytest.mark.parametrize("command", sorted(main.commands))
def test_every_flag_is_documented(command):
    flags = {flag for each in main.commands[command].params for flag in each.opts if flag.startswith("--")}
    pages = [text for text in map(read, GENERATE["PAGES"]) if f"`venus {command}" in text]
    assert pages
    assert set(re.findall(r"`(--[a-z-]+)", "".join(pages))) >= flags


@pytest.mark.slow
def test_the_readmes_commands(project):
    (_, install), (_, shown), (_, test) = blocks("README.md")[2:5]
    run_console(ROOT, f"$ {install.split('.venv/bin/')[-1]}{shown}")
    assert f"\n{test}" in read(".ci/run")


def test_the_readme_has_each_command_for_powershell_too():
    posix, windows = ("".join(body for words, body in blocks("README.md") if words[0] == each) for each in SHELLS)
    assert windows == posix.replace("python3", "py").replace(".venv/bin/", ".venv\\Scripts\\").replace(" && ", "; ")


def test_the_index_lists_every_page():
    index = read("docs/index.md")
    assert [page.name for page in GENERATE["PAGES"][1:] if f"({page.name})" not in index] == ["index.md"]


def test_every_link_leads_to_a_file_and_a_heading():
    def prose(page):
        return re.sub(r"^```.*?^```$", "", read(page), flags=re.DOTALL | re.MULTILINE)

    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    headings = {page: re.findall(r"^#+ (.*)", prose(page), re.MULTILINE) for page in pages}
    anchors = {
        page: {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings[page]} for page in pages
    }
    broken = []
    for page in pages:
        for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", prose(page)):
            target = (page.parent / file).resolve() if file else page
            if not target.exists() or (anchor and anchor not in anchors[target]):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []


def test_the_architecture_page_names_every_layer_and_feature():
    named = set(re.findall(r"`(\w+)/`", read("docs/architecture.md")))
    tops = ("venus", "venus/lua", "venus/_features", "venus/_world", "venus/_tools")
    assert named >= {path.name for each in tops for path in (ROOT / each).iterdir() if path.is_dir()} - {"__pycache__"}


def test_each_file_that_a_comment_or_a_page_names_is_there():
    sources = [*ROOT.glob("venus/**/*.py"), *ROOT.glob("venus/**/*.lua")]
    known = [path.as_posix() for path in (*sources, *ROOT.glob("tests/**/*.py"))]
    for file in (*sources, *GENERATE["PAGES"], ROOT / "CONTRIBUTING.md"):
        for name in re.findall(r"\b(?:lua|_[a-z]+)/[\w/]+\.(?:py|lua)\b", read(file)):
            assert any(each.endswith(f"/{name}") for each in known), f"{file.name} names {name}"


def test_the_sandbox_page_lists_exactly_the_globals(project):
    names = project.lua("for name in pairs(_G) do if not name:find('^%u') then print(name) end end")
    table = read("docs/sandbox.md").split("## What a script can reach")[1].split("| Classes")[0]
    assert set(re.findall(r"`(\w+)`", table)) == set(names)
