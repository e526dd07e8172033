"""glTF's materials and textures."""

from PIL import Image

from venus._models import images
from venus._models.gltf import schema
from venus._models.gltf.container import Container
from venus._models.gltf.looks import Look, Mapping
from venus._models.gltf.schema import item
from venus._models.maps import Maps
from venus._models.surfaces import Map, Material, Sampling


class Materials:
    def __init__(self, container: Container, problems: list[str]) -> None:
        self._container, self._document, self._problems = container, container.document, problems
        self._maps = Maps(problems)
        self._looks: dict[int | None, Look] = {}

    def get(self, index: int | None) -> Look:
        if index not in self._looks:
            declared = schema.Material() if index is None else item(self._document.materials, index, "material")
            self._looks[index] = self._look(declared)
        return self._looks[index]

    def _look(self, declared: schema.Material) -> Look:
        metal, glossy = declared.pbr_metallic_roughness, declared.extensions.glossy
        color = glossy.diffuse_factor if glossy else metal.base_color_factor
        painted = glossy.diffuse_texture if glossy else metal.base_color_texture
        unlit, opaque = declared.extensions.unlit is not None, declared.alpha_mode == "OPAQUE"
        undrawn = {
            "normalTexture": declared.normal_texture,
            "occlusionTexture": declared.occlusion_texture,
            "metallicRoughnessTexture": metal.metallic_roughness_texture,
            "specularGlossinessTexture": glossy and glossy.specular_glossiness_texture,
        }
        self._problems += [f"{name} is not drawn" for name, info in undrawn.items() if info and not unlit]

        glow = tuple(each * declared.extensions.strength.emissive_strength for each in declared.emissive_factor)
        glowing = declared.emissive_texture if any(glow) else None
        color_map, glow_map = self._map(painted, opaque), self._map(glowing, opaque=True)
        material = Material(
            color_map,
            (0, 0, 0) if glowing and not glow_map else glow,
            glow_map,
            blended=declared.alpha_mode == "BLEND",
            cutoff=declared.alpha_cutoff if declared.alpha_mode == "MASK" else 0,
            two_sided=declared.double_sided,
            unlit=unlit,
        )
        return Look(
            material, color, opaque, _mapping(painted if color_map else None), _mapping(glowing if glow_map else None)
        )

    def _map(self, info: schema.TextureInfo | None, opaque: bool) -> Map | None:
        if info is None:
            return None
        texture = item(self._document.textures, info.index, "texture")
        index = texture.source if texture.extensions.webp.source is None else texture.extensions.webp.source
        if index is None:
            self._problems.append(f"texture {info.index} has no image in a format that is supported")
            return None
        image, sampler = item(self._document.images, index, "image"), schema.Sampler()
        if texture.sampler is not None:
            sampler = item(self._document.samplers, texture.sampler, "sampler")
        sampling = Sampling(sampler.mag_filter, sampler.min_filter, sampler.wrap_s, sampler.wrap_t)
        name = f"image {index}" if image.uri is None or image.uri.startswith("data:") else f'image "{image.uri}"'
        return self._maps.get((image, opaque), name, sampling, lambda: self._decode(image, opaque))

    def _decode(self, image: schema.Image, opaque: bool) -> Image.Image:
        if image.buffer_view is not None:
            data = bytes(self._container.view(image.buffer_view))
        elif image.uri is not None:
            data = self._container.fetch(image.uri)
        else:
            raise ValueError("it has no data")
        picture = images.decode(self._container.source, data, upright=False)
        if opaque:
            picture.putalpha(255)
        return picture


def _mapping(info: schema.TextureInfo | None) -> Mapping | None:
    if info is None:
        return None
    transform = info.extensions.transform
    number = info.tex_coord if transform.tex_coord is None else transform.tex_coord
    return Mapping(f"TEXCOORD_{number}", transform.offset, transform.rotation, transform.scale)
