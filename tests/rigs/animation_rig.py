"""A small animated model, and scenes of it."""

import numpy as np
from model_rig import CORNERS, Gltf

LOW, HIGH = [0, 1, 0], [0, 3, 0]
ARM, HAND, SKIN = range(3)


class Arm(Gltf):
    """Arm is 1 m up, and its child Hand is 1 m along X from it. A square is skinned to Hand, and can grow wider."""

    def __init__(self):
        super().__init__(JOINTS_0=np.tile(np.uint8([1, 0, 0, 0]), (6, 1)), WEIGHTS_0=np.float32([[1, 0, 0, 0]] * 6))
        self.node.update(name="Skin", skin=0)
        self["nodes"][:0] = (
            {"name": "Arm", "translation": LOW, "children": [1]},
            {"name": "Hand", "translation": [1, 0, 0]},
        )
        self.update(scenes=[{"nodes": [ARM, SKIN]}], skins=[{"joints": [ARM, HAND]}], animations=[])
        self.primitive["targets"] = [{"POSITION": self.accessor(CORNERS * np.float32(axis))} for axis in np.eye(3)[:2]]
        self.clip("Low", [0, 1], [LOW, LOW])
        self.clip("High", [0, 1], [HIGH, HIGH])
        self.clip("Lift", [0, 2], [LOW, HIGH])
        self.clip("Turn", [0, 1], [[0, 0, 0, 1], [0, 0, 0.5**0.5, 0.5**0.5]], "rotation")
        self.clip("Widen", [0, 1], [0, 0, 2, 0], "weights", SKIN)

    def clip(self, name, times, keys, path="translation", node=ARM, interpolation="LINEAR"):
        """Adds a channel to the clip of that name."""
        if not (clip := next((each for each in self["animations"] if each.get("name") == name), None)):
            self["animations"].append(clip := {"name": name, "samplers": [], "channels": []})
        clip["channels"].append({"sampler": len(clip["samplers"]), "target": {"node": node, "path": path}})
        times, keys = (self.accessor(np.float32(each)) for each in (times, keys))
        clip["samplers"].append({"input": times, "output": keys, "interpolation": interpolation})
        return clip


def hero(fields="", keys="", name="Hero", model="arm.glb", more=""):
    components = f"[{{type: mesh, model: '{model}'}}, {{type: animator, {fields}}}, {more}]"
    return f"{{name: {name}, components: {components}, {keys}}}"


def load(project, *objects, model=None, **options):
    project.write("assets/arm.glb", (model or Arm()).binary())
    return project.load(f"objects: [{', '.join(objects or [hero()])}]", **options)


def run(project, world, body):
    """Runs Lua with Hero's animator as `a`."""
    return project.run_in(world, f'local a = Animator.Get(GameObject.Find("Hero")); {body}')


def height(world, row=0):
    return world.query("animator").column("pose")[row][ARM, 1, 3]
