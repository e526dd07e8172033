"""Small model files, and reading them without a window."""

import base64
import io
import json
import struct

import numpy as np

CORNERS = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 0, 0], [1, 1, 0], [0, 1, 0]], "f4")
"""A square that faces +Z."""
_COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}


class Gltf(dict):
    """A document with one node, which has one primitive."""

    def __init__(self, positions=CORNERS, **attributes):
        self.data, self.primitive, self.node, self.material = b"", {"material": 0}, {"mesh": 0}, {}
        super().__init__(
            asset={"version": "2.0"}, scenes=[{"nodes": [0]}], nodes=[self.node], materials=[self.material],
            meshes=[{"primitives": [self.primitive]}], accessors=[], bufferViews=[],
            textures=[], images=[], samplers=[],
        )  # fmt: skip
        arrays = {"POSITION": positions, **attributes}
        self.primitive["attributes"] = {name: self.accessor(array) for name, array in arrays.items()}

    def view(self, data, **more):
        self["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data), **more})
        self.data += data + bytes(-len(data) % 4)
        return len(self["bufferViews"]) - 1

    def accessor(self, array, **more):
        kind = {1: "SCALAR", 2: f"VEC{array.shape[-1]}", 3: f"MAT{array.shape[-1]}"}[array.ndim]
        described = {"componentType": _COMPONENTS[array.dtype.name], "count": len(array), "type": kind}
        self["accessors"].append({"bufferView": self.view(array.tobytes()), **described, **more})
        return len(self["accessors"]) - 1

    def texture(self, picture, **sampler):
        self["images"].append({"bufferView": self.view(picture)})
        self["samplers"].append(sampler)
        self["textures"].append(dict.fromkeys(("source", "sampler"), len(self["textures"])))
        return len(self["textures"]) - 1

    def paint(self, picture, sampler=(), **info):
        self.material["pbrMetallicRoughness"] = {
            "baseColorTexture": {"index": self.texture(picture, **dict(sampler)), **info}
        }
        return self

    def text(self):
        uri = f"data:application/octet-stream;base64,{base64.b64encode(self.data).decode()}"
        return json.dumps({**self, "buffers": [{"uri": uri, "byteLength": len(self.data)}]}).encode()

    def binary(self):
        text = json.dumps({**self, "buffers": [{"byteLength": len(self.data)}]}).encode()
        chunks = ((b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", self.data))
        body = b"".join(struct.pack("<I4s", len(data), kind) + data for kind, data in chunks)
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def strip(*colors):
    """A PNG with a pixel of each color, from left to right."""
    from PIL import Image, ImageColor

    picture, file = Image.new("RGBA", (len(colors), 1)), io.BytesIO()
    picture.putdata([ImageColor.getcolor(each, "RGBA") for each in colors])
    picture.save(file, "PNG")
    return file.getvalue()


def read(project, name, content):
    """The surfaces of a model, and what is wrong with it."""
    from venus._models import read_model
    from venus._play.assets import Source

    project.write(f"assets/{name}", content)
    source = Source(project.world(), name)
    return read_model(source), source.problems


def areas(rows):
    """Of each triangle as seen from +Z; negative if it faces away."""
    a, b, c = rows[:, :3].reshape(-1, 3, 3).transpose(1, 0, 2)
    return np.cross(b - a, c - a)[:, 2] / 2
