"""The parts of a glTF document that are read, with the defaults of the specification."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta, Struct, field

_T = TypeVar("_T")
_Whole = Annotated[int, Meta(ge=0)]
_Vec2 = tuple[float, float]
_Vec3 = tuple[float, float, float]
_Vec4 = tuple[float, float, float, float]
_Wrap = Literal[33071, 33648, 10497]


def item(items: Sequence[_T], index: int, noun: str) -> _T:
    if index >= len(items):
        raise ValueError(f"it refers to {noun} {index}, which it does not have")
    return items[index]


class _Object(Struct, rename="camel", kw_only=True, frozen=True):
    pass


class Buffer(_Object, frozen=True):
    uri: str | None = None


class BufferView(_Object, frozen=True):
    buffer: _Whole
    byte_length: _Whole
    byte_offset: _Whole = 0
    byte_stride: _Whole = 0


class SparseValues(_Object, frozen=True):
    buffer_view: _Whole
    byte_offset: _Whole = 0


class SparseIndices(_Object, frozen=True):
    buffer_view: _Whole
    component_type: Literal[5121, 5123, 5125]
    byte_offset: _Whole = 0


class Sparse(_Object, frozen=True):
    count: _Whole
    indices: SparseIndices
    values: SparseValues


class Accessor(_Object, frozen=True):
    component_type: Literal[5120, 5121, 5122, 5123, 5125, 5126]
    count: _Whole
    type: Literal["SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"]
    buffer_view: _Whole | None = None
    byte_offset: _Whole = 0
    normalized: bool = False
    sparse: Sparse | None = None


class Draco(_Object, frozen=True):
    buffer_view: _Whole
    attributes: dict[str, _Whole]


class PrimitiveExtensions(_Object, frozen=True):
    draco: Draco | None = field(name="KHR_draco_mesh_compression", default=None)


class Primitive(_Object, frozen=True):
    attributes: dict[str, _Whole]
    indices: _Whole | None = None
    material: _Whole | None = None
    mode: Literal[0, 1, 2, 3, 4, 5, 6] = 4
    targets: list[dict[str, _Whole]] = []
    extensions: PrimitiveExtensions = PrimitiveExtensions()


class Mesh(_Object, frozen=True):
    primitives: list[Primitive]
    weights: list[float] = []


class Node(_Object, frozen=True):
    name: Any = None
    children: list[_Whole] = []
    mesh: _Whole | None = None
    skin: _Whole | None = None
    matrix: Annotated[list[float], Meta(min_length=16, max_length=16)] | None = None
    translation: _Vec3 = (0, 0, 0)
    rotation: _Vec4 = (0, 0, 0, 1)
    scale: _Vec3 = (1, 1, 1)
    weights: list[float] = []


class Skin(_Object, frozen=True):
    joints: list[_Whole]
    inverse_bind_matrices: _Whole | None = None


class Target(_Object, frozen=True):
    path: str
    node: _Whole | None = None


class Channel(_Object, frozen=True):
    sampler: _Whole
    target: Target


class Keyframes(_Object, frozen=True):
    input: _Whole
    output: _Whole
    interpolation: Literal["STEP", "LINEAR", "CUBICSPLINE"] = "LINEAR"


class Animation(_Object, frozen=True):
    channels: list[Channel]
    samplers: list[Keyframes]


class Scene(_Object, frozen=True):
    nodes: list[_Whole] = []


class Image(_Object, frozen=True):
    uri: str | None = None
    buffer_view: _Whole | None = None


class Sampler(_Object, frozen=True):
    mag_filter: Literal[9728, 9729] = 9729
    min_filter: Literal[9728, 9729, 9984, 9985, 9986, 9987] = 9987
    wrap_s: _Wrap = 10497
    wrap_t: _Wrap = 10497


class ImageChoice(_Object, frozen=True):
    source: _Whole | None = None


class TextureExtensions(_Object, frozen=True):
    webp: ImageChoice = field(name="EXT_texture_webp", default=ImageChoice())


class Texture(_Object, frozen=True):
    source: _Whole | None = None
    sampler: _Whole | None = None
    extensions: TextureExtensions = TextureExtensions()


class Transform(_Object, frozen=True):
    offset: _Vec2 = (0, 0)
    rotation: float = 0
    scale: _Vec2 = (1, 1)
    tex_coord: _Whole | None = None


class TextureInfoExtensions(_Object, frozen=True):
    transform: Transform = field(name="KHR_texture_transform", default=Transform())


class TextureInfo(_Object, frozen=True):
    index: _Whole
    tex_coord: _Whole = 0
    extensions: TextureInfoExtensions = TextureInfoExtensions()


class MetallicRoughness(_Object, frozen=True):
    base_color_factor: _Vec4 = (1, 1, 1, 1)
    base_color_texture: TextureInfo | None = None
    metallic_roughness_texture: TextureInfo | None = None


class SpecularGlossiness(_Object, frozen=True):
    diffuse_factor: _Vec4 = (1, 1, 1, 1)
    diffuse_texture: TextureInfo | None = None
    specular_glossiness_texture: TextureInfo | None = None


class Strength(_Object, frozen=True):
    emissive_strength: float = 1


class MaterialExtensions(_Object, frozen=True):
    unlit: _Object | None = field(name="KHR_materials_unlit", default=None)
    strength: Strength = field(name="KHR_materials_emissive_strength", default=Strength())
    glossy: SpecularGlossiness | None = field(name="KHR_materials_pbrSpecularGlossiness", default=None)


class Material(_Object, frozen=True):
    pbr_metallic_roughness: MetallicRoughness = MetallicRoughness()
    normal_texture: TextureInfo | None = None
    occlusion_texture: TextureInfo | None = None
    emissive_texture: TextureInfo | None = None
    emissive_factor: _Vec3 = (0, 0, 0)
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    extensions: MaterialExtensions = MaterialExtensions()


class Asset(_Object, frozen=True):
    version: str = "2.0"
    min_version: str = "2.0"


class Header(_Object, frozen=True):
    """What can be read of any version."""

    asset: Asset = Asset()


class Document(_Object, frozen=True):
    extensions_used: list[str] = []
    extensions_required: list[str] = []
    scene: _Whole = 0
    scenes: list[Scene] = []
    nodes: list[Node] = []
    meshes: list[Mesh] = []
    skins: list[Skin] = []
    animations: Any = None
    """Each is checked apart, so that a broken one costs neither the others nor the model."""
    materials: list[Material] = []
    textures: list[Texture] = []
    samplers: list[Sampler] = []
    images: list[Image] = []
    accessors: list[Accessor] = []
    buffer_views: list[BufferView] = []
    buffers: list[Buffer] = []
