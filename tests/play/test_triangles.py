"""A model's shape, as the engine reads it with no window."""

import subprocess
import sys

import numpy as np
import pytest
from model_rig import CORNERS, Gltf, areas

from venus._base.errors import Refusal
from venus._base.project import Project
from venus._models import triangles_of
from venus._models.source import ProjectSource

SQUARE = "mtllib none.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n"


def read_triangles(project, name):
    with ProjectSource(Project(project.root), name) as source:
        return triangles_of(source)


def test_vertices_are_shared_and_a_mirror_keeps_the_front(project):
    gltf = Gltf().paint(b"no picture")
    gltf.node.update(scale=[-2, 1, 1], translation=[0, 0, 3])
    project.write("assets/a.glb", gltf.binary())
    vertices, triangles = read_triangles(project, "a.glb")
    assert sorted(vertices.tolist()) == [[-2, 0, 3], [-2, 1, 3], [0, 0, 3], [0, 1, 3]]
    assert areas(vertices[triangles.ravel()]).tolist() == [1, 1]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.obj", "v 0 0 0", "it has no triangles"),
        ("a.obj", "f 1 2 3", "line 1 refers to vertex 1"),
        ("a.glb", Gltf(CORNERS * np.float32("nan")).binary(), "it has numbers that are not finite"),
        ("a.gltf", "{", "it is not valid glTF"),
        ("a.glb", "version https://git-lfs.github.com/spec/v1", "it is only a Git LFS pointer"),
        ("a.fbx", "", "a model is a .gltf"),
        ("b.obj", "", "there is no file"),
    ],
    ids=range(7),
)
def test_a_bad_model_is_refused_with_the_cause(project, name, content, cause):
    project.write(f"assets/a{name[1:]}", content)
    with pytest.raises(Refusal, match=f'cannot load the model "{name}": {cause}'):
        read_triangles(project, name)


def test_it_needs_nothing_of_the_play_extra(project):
    project.write("assets/a.obj", SQUARE)
    project.write("assets/a.glb", Gltf().binary())
    code = """if 1:
        import pathlib, sys
        sys.modules.update(PIL=None, chardet=None, raylib=None)
        from venus._base.project import Project
        from venus._models import triangles_of
        from venus._models.source import ProjectSource
        project = Project(pathlib.Path(sys.argv[1]))
        print([len(triangles_of(ProjectSource(project, name))[1]) for name in ("a.obj", "a.glb")])
    """
    assert subprocess.check_output([sys.executable, "-c", code, project.root], text=True, timeout=60) == "[2, 2]\n"
