from venus._journal import Journal
from venus._project import Project
from venus._scene.graph import Graph


class Audio:
    def __init__(self, graph: Graph, project: Project, journal: Journal) -> None: ...
