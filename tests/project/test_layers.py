"""The trusted Lua keeps to its layers, as `lint-imports` has the Python do."""

import re
from graphlib import TopologicalSorter

from paths import ROOT

from venus._features import FEATURES
from venus._vm import trusted

# Highest first.
LAYERS = ["boot", "entries", "dump", "tools", "features", "saving", "reload", "code", "api", "behaviors"]
LAYERS += ["scripts", "stdlib", "limits", "math", "base"]
SOURCES = {name: file.read_text("utf-8") for name, file in trusted.sources().items()}
# A name that ends in a dot is completed as the engine runs, and stands for its folder.
REQUIRES = {
    name: set(re.findall(r'(?:require\("venus\.|ask\("module", ")([\w.]+)"', text)) - {"config", "serve"}
    for name, text in SOURCES.items()
}
EDGES = [(name, required) for name, each in REQUIRES.items() for required in each]


def rank(name):
    return LAYERS.index(name.partition(".")[0])


def test_every_required_file_is_there():
    assert len(EDGES) > 500
    assert [edge for edge in EDGES if edge[1] not in SOURCES and not edge[1].endswith(".")] == []


def test_requires_run_down_the_layers():
    assert [(name, required) for name, required in EDGES if rank(required) < rank(name)] == []


def test_no_file_requires_itself_through_others():
    assert set(TopologicalSorter(REQUIRES).static_order()) >= set(SOURCES)


def test_only_a_feature_and_the_tools_name_its_files():
    def feature(name):
        return name.split(".")[1] if name.startswith("features.") else None

    strays = [edge for edge in EDGES if feature(edge[1]) not in (None, "", feature(edge[0]))]
    assert [edge for edge in strays if not edge[0].startswith("tools.")] == []


def test_a_feature_asks_only_its_own_python_and_the_core():
    for name, text in SOURCES.items():
        asked = set(re.findall(r'(?:ask|try)\("(\w+)\.\w+"', text))
        assert asked <= set(name.split(".")[1:2] if name.startswith("features.") else ()), name


def test_each_folder_of_features_is_listed():
    assert {path.parent.name for path in ROOT.glob("venus/_features/*/__init__.py")} == set(FEATURES)
