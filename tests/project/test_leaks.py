"""Work that is repeated leaves nothing behind. benchmarks/soak.py does the same for the whole game."""

import gc
import sys

SCENE = """
objects:
  - { name: Camera, position: [0, 0, 9], components: [{ type: camera }] }
  - { name: Box, components: [{ type: collider }, { type: particles, end_color: "#ff0000" }] }
"""


def test_vectors_and_colors_that_cross_the_engine_are_freed(project):
    project.write("scenes/main.yaml", SCENE)
    world = project.world()
    world.load_scene("scenes/main.yaml")
    box = world.find("Box")

    def blocks_after(rounds):
        for index in range(rounds):
            box.component("collider").center = (0, index / 1000, 0)
            box.component("particles").color = (index / 1000, 0, 0, 1)
            world.input.pointer("mouse", at=(index, 300))
            world.step()
            assert world.raycast((0, 0, 5), (0, 0, -1))
        gc.collect()
        return sys.getallocatedblocks()

    before = blocks_after(200)
    assert blocks_after(200) - before < 200
