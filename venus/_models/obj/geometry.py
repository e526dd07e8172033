"""The vertices and faces of an .obj file."""

from array import array

import numpy as np

from venus._models.obj import text
from venus._models.surfaces import MOST_TRIANGLES, Array, limit_triangles

_MOST_VERTICES = 3 * MOST_TRIANGLES
_UNDRAWN = {b"p": "points", b"l": "lines", b"curv": "curves", b"surf": "free-form surfaces"}
_NOUNS = ("vertex", "texture coordinate", "normal")
_NO_COLOR = (-1.0, -1.0, -1.0)


class Geometry:
    """`vertices`, `positions`, `uvs` and `normals` have a row for each corner of each face, and `colors` for each
    vertex. `sizes`, `materials` and `smoothing` have one for each face. A corner with no normal has zeros."""

    def __init__(self, data: bytes, problems: list[str]) -> None:
        self.libraries: list[bytes] = []
        self._points, self._uvs, self._normals = array("d"), array("d"), array("d")
        self._corners, self._faces = array("q"), array("q")
        self._names: dict[bytes, int] = {b"": 0}
        self._groups: dict[bytes, int] = {b"0": 0}
        self._material = self._group = self._triangles = 0
        for line, keyword, rest in text.statements(data):
            try:
                self._take(line, keyword, rest, problems)
            except (ValueError, OverflowError):
                raise ValueError(f"line {line} is not a valid `{keyword.decode()}`") from None
            limit_triangles(self._triangles)
            if len(self._points) > 6 * _MOST_VERTICES:
                raise ValueError(f"it has more than {_MOST_VERTICES:,} vertices")
        self.material_names = list(self._names)

        faces, points = np.array(self._faces).reshape(-1, 7), np.array(self._points).reshape(-1, 6)
        self.sizes, self.materials, self.smoothing = faces.T[1:4]
        tables = points[:, :3], np.array(self._uvs).reshape(-1, 2), np.array(self._normals).reshape(-1, 3)
        rows = [self._rows(faces, column, len(table), problems) for column, table in enumerate(tables)]
        self.positions, self.uvs, self.normals = (
            np.pad(table, ((1, 0), (0, 0)))[chosen] for table, chosen in zip(tables, rows, strict=True)
        )
        self.vertices, colors = rows[0] - 1, points[:, 3:].clip(0)
        # Some scanners write colors as bytes.
        self.colors = np.where(points[:, 3:] < 0, 1, colors / 255 if colors.max(initial=0) >= 2 else colors)

    def _take(self, line: int, keyword: bytes, rest: bytes, problems: list[str]) -> None:
        words = rest.partition(b"#")[0].split()
        if keyword == b"v":
            x, y, z, *more = map(float, words)
            self._points.extend((x, y, z, *(more[:3] if len(more) >= 3 else _NO_COLOR)))
        elif keyword == b"f":
            self._face(line, words, problems)
        elif keyword == b"vt":
            u, *more = map(float, words)
            self._uvs.extend((u, more[0] if more else 0))
        elif keyword == b"vn":
            x, y, z = map(float, words[:3])
            self._normals.extend((x, y, z))
        elif keyword == b"usemtl":
            self._material = self._names.setdefault(rest, len(self._names))
        elif keyword == b"s":
            group = b"0" if words in ([], [b"off"]) else words[0]
            self._group = self._groups.setdefault(group, len(self._groups))
        elif keyword == b"mtllib":
            self.libraries.append(rest)
        elif keyword in _UNDRAWN and (problem := f"{_UNDRAWN[keyword]} are not drawn") not in problems:
            problems.append(problem)

    def _face(self, line: int, words: list[bytes], problems: list[str]) -> None:
        if len(words) < 3:
            problems.append("a face has fewer than 3 corners")
            return
        self._triangles += len(words) - 2
        for word in words if self._triangles <= MOST_TRIANGLES else ():
            vertex, uv, normal, *_ = (word + b"//").split(b"/")
            self._corners.extend((int(vertex), int(uv or 0), int(normal or 0)))
        so_far = len(self._points) // 6, len(self._uvs) // 2, len(self._normals) // 3
        self._faces.extend((line, len(words), self._material, self._group, *so_far))

    def _rows(self, faces: Array, column: int, total: int, problems: list[str]) -> Array:
        """What each corner refers to, from 1; 0 for nothing. A negative index counts back from its own face."""
        written = np.array(self._corners[column::3])
        rows = np.where(written < 0, written + np.repeat(faces[:, 4 + column], self.sizes) + 1, written)
        wrong = ((rows < 1) | (rows > total)) & ((written != 0) | (column == 0))
        if wrong.any():
            line = np.repeat(faces[:, 0], self.sizes)[wrong][0]
            problem = f"line {line} refers to {_NOUNS[column]} {written[wrong][0]}, which it does not have"
            if column == 0:
                raise ValueError(problem)
            problems.append(problem)
        return np.where(wrong, 0, rows)
