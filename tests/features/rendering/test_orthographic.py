"""A camera with no perspective, for scripts, pointers, followers and hosts."""

from hypothesis import given
from hypothesis import strategies as st
from pyglm import glm
from pytest import approx

EYE = "{name: Eye, position: [3, 9, 20], rotation: [-30, 20, 5], components: [{type: camera, orthographic: 12}]}"


def test_rays_projections_and_the_hosts_matrices_agree(project):
    world = project.load(f"objects: [{EYE}]")
    project.script(
        "probe",
        """function M.OnCreate(self)
          local camera = Camera.GetMain()
          local origin, direction = camera:ScreenPointToRay(Vector2.new(self.x, self.y))
          self.point = origin + direction * self.depth
          self.seen, self.behind = camera:WorldToScreen(self.point), camera:WorldToScreen(origin - direction)
        end""",
    )
    assert world.camera.orthographic == 12

    @given(st.floats(0, 1280), st.floats(0, 720), st.floats(0.2, 900))
    def check(x, y, depth):
        state = world.create("P").attach("probe", {"x": x, "y": y, "depth": depth}).state
        assert tuple(state["seen"]) == approx((x, y), abs=1e-6) and state.get("behind") is None
        clip = world.camera.projection * world.camera.view * glm.vec4(*state["point"], 1)
        assert (640 + 640 * clip.x, 360 - 360 * clip.y) == approx((x, y), abs=0.05) and abs(clip.z) < clip.w == 1

    check()


def test_pointers_and_followers_ignore_depth(project):
    project.script("a", "function M.OnPointerDown(self) print('down') end")
    world = project.load("""
        objects:
          - {components: [{type: camera, orthographic: 10}]}
          - {name: Far, position: [4, 2, -90], components: [{type: collider}, {type: script, script: a}]}
        ui: [{size: [10, 10], components: [{type: panel}, {type: follow, target: Far}]}]
    """)
    world.step()
    assert world.ui_draw_list()[0].rect == approx((923, 211, 10, 10))
    for x in (970, 955):
        for down in (True, False):
            world.input.pointer("mouse", (x, 216), down=down)
            world.step()
    assert project.printed() == ["down"]
