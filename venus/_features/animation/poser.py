"""Works out the poses of many instances of one rig, by `pose.lua`."""

from collections.abc import Sequence

import numpy as np

from venus._features.animation.playback import Playback
from venus._models.rig import NUMBERS, Rig
from venus._models.surfaces import Array
from venus._vm.kernel import load_kernel


class Poser:
    def __init__(self) -> None:
        self._kernel = load_kernel("features.animation.pose")

    def pose(self, rig: Rig, playbacks: Sequence[Playback]) -> tuple[Array, Array]:
        """(instances, nodes, 4, 4) in the model's space, and (instances, weights). A missing clip is at rest."""
        jobs: list[float] = []
        clips, rest = rig.clips, rig.rest
        for playback in playbacks:
            mix, so_far = playback.mix(), 0.0
            jobs.append(len(mix))
            for track, share in mix:
                so_far += share
                jobs += clips.get(track.clip or "", rest).addresses
                jobs += track.time, share / so_far if share else 0
        count, packed = len(playbacks), np.array(jobs, np.float64)
        scratch = np.empty(2 * (NUMBERS * rig.count + rig.weight_count + rig.most_lists))
        poses, weights = np.empty((count, rig.count, 4, 4)), np.empty((count, rig.weight_count))
        sizes = rig.count, rig.weight_count, len(rig.links), len(rig.fixed)
        outputs = (each.ctypes.data for each in (scratch, poses, weights))
        self._kernel(count, packed.ctypes.data, *sizes, *rig.addresses, *outputs)
        poses.flags.writeable = weights.flags.writeable = False
        return poses, weights
