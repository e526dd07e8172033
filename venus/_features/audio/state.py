"""What a save has of audio."""

from typing import Annotated

from msgspec import Meta, Struct


class AudioState(Struct):
    looping: list[int]
    buses: dict[str, tuple[Annotated[float, Meta(ge=0, le=1)], str]]
