"""Playing, fading, bones, saving, reloading and checking."""

import os
from dataclasses import make_dataclass

import pytest
from animation_rig import HIGH, Arm, height, hero, load, run
from cli_rig import invoke
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pytest import approx

import venus
from venus._features.animation import rigs

SWORD = "children: [{name: Sword, scale: 3, components: [{type: bone, bone: Hand}]}]"


def test_a_loop_wraps_and_stop_holds_the_pose(game):
    world = load(game, hero("autoplay: Lift, speed: 2"))
    world.step(frames=75)
    assert run(game, world, 'a:Play("Lift"); return {a:GetClip(), a:GetTime()}') == ["Lift", approx(0.5)]
    assert run(game, world, "a:Stop(); return {a:GetClip() == nil, a:GetTime()}") == [True, 0]
    world.step(frames=9)
    assert height(world) == approx(1.5)


@pytest.mark.parametrize(("speed", "last"), [(1, 3), (-1, 1)])
def test_the_end_is_sent_once_before_late_update_and_the_clip_can_be_played_again(game, speed, last):
    game.script("a", """
        function M.OnCreate(self)
          self.behavior:Subscribe("venus:animation_ended", function(_, clip) self.clip = clip end)
        end
        function M.LateUpdate(self) if self.clip then print(self.clip, Time.FrameCount()) end self.clip = nil end
    """)  # fmt: skip
    script = "{type: script, script: a}"
    world = load(game, hero(f"speed: {speed}", more=script), hero(name="Other", more=script))
    for frame in (120, 250):
        run(game, world, 'a:Play("Lift", {loop = false})')
        world.step(frames=130)
        assert (game.printed(), height(world)) == ([f"Lift\t{frame}"], last)


def test_a_fade_that_is_cut_short_goes_on_from_its_mix(game):
    world, heights = load(game), []
    for clip in ("High", "Low"):
        run(game, world, f'a:Play("{clip}", {{fade = 1}})')
        for _ in range(2):
            heights.append(height(world))
            world.step(frames=15)
    world.step(frames=30)
    assert [*heights, height(world)] == approx([1, 1.5, 2, 1.75, 1])


def test_rotations_and_weights_fade_evenly(project):
    world = load(project)
    run(project, world, 'a:Play("Turn", {loop = false})')
    world.step(frames=60)
    run(project, world, 'a:Play("Widen", {fade = 1})')
    world.step(frames=20)
    assert tuple(run(project, world, 'return a:GetBonePosition("Hand")')) == approx((0.5, 1 + 0.75**0.5, 0))
    assert world.query("animator").column("weights")[0] == approx([2 / 9, 0])


def test_a_clip_that_changes_in_every_frame_stays_smooth_and_small(project):
    project.script("a", """function M.Update(self)
      Animator.Get(self.object):Play(Time.FrameCount() % 2 == 0 and "Low" or "High", {fade = 1})
    end""")  # fmt: skip
    world, last = load(project, hero(more="{type: script, script: a}")), 1
    for _ in range(100):
        world.step()
        assert abs(last - (last := height(world))) < 0.1
    world.save(project.root / "a.save")
    world.restore(project.root / "a.save")
    assert height(world) == last


def test_clips_wait_in_a_pause_and_while_inactive(project):
    world = load(project, hero("autoplay: Lift"))
    it = world.find("Hero")
    for is_running in (False, True):
        run(project, world, f"Time.SetPaused({str(not is_running).lower()})")
        world.step(frames=15)
    for it.active in (False, True):
        world.step(frames=15)
    assert height(world) == approx(1.5)


@pytest.mark.parametrize("scale", ["2", "[-1, 2, 3]"])
def test_a_rider_is_on_its_bone_under_any_transform_and_keeps_its_scale(game, scale):
    world = load(game, hero("autoplay: Turn", f"position: [1, 2, 3], rotation: [10, 70, 0], scale: {scale}, {SWORD}"))
    world.step(frames=20)
    query, sword = world.query("animator"), world.find("Sword")
    place = (query.matrices[0] @ query.column("pose")[0, 1])[:3, 3]
    assert tuple(sword.position) == approx(place)
    assert tuple(run(game, world, 'return a:GetBonePosition("Hand")')) == approx(place)
    assert tuple(run(game, world, 'return a:GetBoneRotation("Hand")')) == approx(tuple(sword.rotation))
    assert tuple(run(game, world, 'return GameObject.Find("Sword"):GetLocalScale()')) == (3, 3, 3)


def test_a_rider_follows_a_clip_that_begins_late_in_the_frame(project):
    project.script("a", 'function M.LateUpdate(self) Animator.Get(self.object):Play("High") end')
    world = load(project, hero(keys=SWORD, more="{type: script, script: a}"))
    world.step()
    assert world.find("Sword").position.y == 3


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ('a:Play("lift")', '"arm.glb" has no clip "lift"; did you mean "Lift"?'),
        ('a:Play(("x"):rep(9999))', 'it has "Low", "High"'),
        ('a:GetBoneRotation("Hnad")', 'has no bone "Hnad"; did you mean "Hand"?'),
        ('a:Play("Low", {fdae = 1})', 'did you mean "fade"'),
        ('a:Play("Low", {fade = 0/0})', "fade must be a number of seconds"),
        ('a:Play("Low", {loop = 0})', "loop must be true or false"),
        ('a:Play("Low", 0.3)', "a table of options"),
        ('mesh:SetModel(nil); a:Play("Low")', "its object has no mesh with a model"),
        ('mesh:SetModel("none.glb"); a:GetClips()', 'cannot load the model "none.glb": there is no file'),
    ],
)
def test_a_mistake_is_an_error_at_its_line(game, code, message):
    game.write("assets/arm.glb", Arm().binary())
    error = game.lua_error(
        f'local a, mesh = Animator.Attach(self.object), Mesh.Attach(self.object, {{model = "arm.glb"}})\n{code}'
    )
    assert (error.script, error.line) == ("scripts/a.lua", 2) and message in error.message


def test_unknown_names_are_found_at_their_lines_by_a_check_and_in_play(project, caplog):
    project.write("assets/arm.glb", Arm().binary())
    project.write(
        "prefabs/hero.yaml", "components:\n- {type: mesh, model: arm.glb}\n- {type: animator, autoplay: Hihg}"
    )
    world = project.load("""
        objects:
          - prefab: hero
            components: [{type: animator, autoplay: Lfit}]
            children:
              - components: [{type: bone, bone: Hnad}]
    """)
    world.step(frames=9)
    assert [each.partition(": warning")[0] for each in caplog.messages] == ["scenes/main.yaml:3", "scenes/main.yaml:5"]
    done = invoke(project.root, "check")
    assert done.exit_code == 1
    for place, name in (
        ("prefabs/hero.yaml:3", "High"),
        ("scenes/main.yaml:3", "Lift"),
        ("scenes/main.yaml:5", "Hand"),
    ):
        assert any(
            line.startswith(place) and f'mean "{name}"' in line for line in (done.stdout + done.stderr).splitlines()
        )


def test_a_query_is_a_record_and_has_a_row_for_each_model(project):
    (other := Arm())["nodes"].append({})
    project.write("assets/other.glb", other.binary())
    world = load(project, hero("autoplay: Lift"), hero(model="other.glb"), "{components: [{type: animator}]}")
    first = world.query("animator")
    assert world.query("animator") is first
    world.step(frames=60)
    assert [len(each) for each in first.column("pose")] == [3, 4, 0]
    assert (first.column("pose")[0][0, 1, 3], height(world)) == (1, approx(2))
    with pytest.raises(ValueError, match='did you mean "pose"'):
        first.column("poses")


ACTIONS = st.sampled_from(
    [
        'a:Play("Turn", {fade = 0.2})',
        'a:Play("Lift", {fade = 0.5, loop = false})',
        'a:Play("Widen")',
        "a:Stop()",
        "a:SetSpeed(-7)",
        'a:SetAutoplay("High")',
        'Mesh.Get(GameObject.Find("Hero")):SetModel("ARM.glb")',
        'Animator.Detach(GameObject.Find("Hero")); Animator.Attach(GameObject.Find("Hero"))',
    ]
)


@pytest.mark.slow
@settings(max_examples=6, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(ACTIONS, min_size=3, max_size=6))
def test_a_save_goes_on_bit_for_bit_whoever_reads_the_poses(project, actions):
    world = load(project, hero("autoplay: Turn", SWORD), hero("autoplay: Turn", name="Other"), deterministic=True)
    for action in actions:
        run(project, world, action)
        world.step(frames=4)
    world.save(project.root / "a.save")
    other = project.world(deterministic=True)
    other.restore(project.root / "a.save")
    for _ in range(9):
        world.step()
        other.query("animator")
        other.step()
    assert world.hash() == other.hash()
    assert (world.query("animator").column("pose") == other.query("animator").column("pose")).all()
    run(project, world, "a:Stop()")
    run(project, other, 'a:Play("Low")')
    assert world.hash() != other.hash()
    world.close()
    other.close()


def test_an_edited_model_goes_on_and_a_half_written_one_is_not_taken(project, caplog, monkeypatch):
    monkeypatch.setattr(rigs, "_CHECK_SECONDS", 0)
    world, reloaded = load(project, hero("autoplay: Lift", SWORD)), []
    world.watch()
    world.subscribe("venus:reloaded", reloaded.append)
    world.step(frames=30)
    project.write("assets/arm.glb", Arm().binary()[:99])
    world.step(frames=30)
    assert (height(world), caplog.text.count("cut short")) == (approx(2), 1)
    (model := Arm()).clip("Lift", [0, 2], [[1, 0, 0], HIGH], node=1)
    os.utime(project.write("assets/arm.glb", model.binary()), (1, 1))
    world.step(frames=30)
    assert (tuple(world.find("Sword").position), reloaded) == (approx((0.25, 4.75, 0)), ["assets/arm.glb"])


def test_a_mod_pays_for_its_animators_and_cannot_stop_the_games(project, caplog):
    (model := Arm())["nodes"] += [{}] * 400
    project.write("mods/crowd/mod.yaml", "{id: crowd, version: 1}")
    project.write("mods/crowd/scripts/init.lua", """return {OnCreate = function(self)
      for _ = 1, 20 do
        local object = GameObject.Create("Extra")
        object:SetParent(self.object)
        Mesh.Attach(object, {model = "game:arm.glb"})
        Animator.Attach(object, {autoplay = "Lift"})
      end
    end}""")  # fmt: skip
    world = load(project, hero("autoplay: High"), model=model, limits=venus.Limits(host_memory=1))
    world.step()
    assert "Extra cannot play" in caplog.text and "Hero cannot play" not in caplog.text
    assert 300_000 < world.usage()["crowd"].host_memory < 0.75 * 2**20
    assert height(world, world.query("animator").objects.index(world.find("Hero"))) == 3
    for each in world.query("animator").objects:
        each.destroy()
    world.step()
    assert sum(each.host_memory for each in world.usage().values()) < 5000


def test_another_spelling_of_a_model_shares_its_keys(project):
    used = []
    for spelling in ("arm.glb", "ARM.glb"):
        world = load(project, hero(), hero(model=spelling))
        world.step()
        used.append(world.usage()["game"].host_memory)
    assert used[0] == used[1]


def test_a_host_keeps_its_own_components_of_those_names(project, caplog):
    world = project.world()
    for name in ("animator", "bone"):
        world.register_component(name, make_dataclass(name.title(), [("pose", float, 2)]))
    world.load_scene(project.write("scenes/main.yaml", "objects: [{components: [{type: animator}, {type: bone}]}]"))
    world.step()
    world.save(project.root / "a.save")
    world.restore(project.root / "a.save")
    assert (world.query("animator").column("pose").tolist(), caplog.messages) == ([2], [])
