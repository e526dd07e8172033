"""The audio source, and the type of its clip."""

from pathlib import Path

from venus._base.assets import find_clip
from venus._base.project import Project
from venus._scene.component_type import ComponentType
from venus._scene.fields import Asset, Boolean, Field, Number, Text

MASTER, RANGE, BUS = "master", 30.0, Text(1024)


class ClipAsset(Asset, frozen=True):
    must_exist = True

    def find(self, project: Project, name: str) -> Path:
        return find_clip(project, name)


AUDIO_SOURCE = ComponentType(
    "audio_source",
    "AudioSource",
    "Plays one clip at a time; see [Audio](audio.md).",
    (
        Field("clip", ClipAsset(), None, "A sound file under `assets/`"),
        Field("volume", Number(0, 1), 1, "1 is the clip as it was recorded"),
        Field("pitch", Number(0.01, 10), 1, "The speed of playback: 2 is an octave up"),
        Field("loop", Boolean(), False, "Whether the clip repeats until it is stopped"),
        Field("autoplay", Boolean(), False, "Whether it plays each time that its object becomes active"),
        Field("spatial", Boolean(), False, "Whether it is heard from where its object is"),
        Field("range", Number(0.01, 1e9), RANGE, "Metres from the camera at which a spatial one has faded out"),
        Field("bus", BUS, MASTER, "The bus whose volume it follows"),
    ),
    restarts=True,
)
