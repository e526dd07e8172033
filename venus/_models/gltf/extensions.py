"""Which extensions are followed, and what becomes of a file that has others."""

from venus._models.gltf.schema import Document

_FOLLOWED = (
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
)
_METADATA = ("KHR_xmp", "KHR_xmp_json_ld")
_ENCODINGS = ("EXT_meshopt_compression", "EXT_texture_avif", "KHR_meshopt_compression", "KHR_texture_basisu")
"""Unless one is required, the file has the same in a plain form too."""
_COSMETIC = ("EXT_lights_", "EXT_texture_", "KHR_lights_", "KHR_materials_", "KHR_texture_")
"""The shape is right without these."""


def check(document: Document, problems: list[str]) -> None:
    optional = [name for name in document.extensions_used if name not in _ENCODINGS]
    for name in document.extensions_required:
        if name not in _FOLLOWED + _METADATA and not name.startswith(_COSMETIC):
            raise ValueError(f"it needs the extension {name}, which is not supported")
    if ignored := sorted({*document.extensions_required, *optional}.difference(_FOLLOWED, _METADATA)):
        problems.append(f"no support for {', '.join(ignored)}")
