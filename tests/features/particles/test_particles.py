"""Particles, as a host reads them."""

import dataclasses

import numpy as np
import pytest
from cli_rig import invoke
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import venus


def emitter(fields, more="", name="A", others=""):
    return f"{{name: {name}, components: [{{type: particles, {fields}}}, {others}], {more}}}"


def scene(*objects):
    return f"objects: [{', '.join(objects)}]"


def alive(world):
    return sum(map(len, world.particles()))


def test_a_particle_flies_grows_and_fades_by_its_age(game):
    look = "size: 1, end_size: 3, color: '#ff0000', end_color: '#0000ff00'"
    fields = f"rate: 0, lifetime: 2, speed: 4, spread: 0, gravity: [0, -10, 0], {look}"
    world = game.load(scene(emitter(fields, "position: [1, 2, 3], rotation: [0, 0, -90], scale: 5")))
    game.run_in(world, "Particles.Get(GameObject.Find('A')):Burst(1)")
    world.find("A").destroy()
    world.step(frames=30)
    (batch,) = world.particles()
    assert (batch.image, batch.additive) == (None, False)
    assert [*batch.positions[0], *batch.sizes, *batch.colors[0]] == approx([3, 0.75, 3, 1.5, 0.75, 0, 0.25, 0.75])
    assert all(each.flags.c_contiguous and not each.flags.writeable for each in (batch.positions, batch.colors))
    world.step(frames=89)
    assert alive(world) == 1 and batch.sizes[0] == 1.5
    world.step()
    assert world.particles() == []


def test_the_end_is_as_the_start_until_it_is_set_and_only_new_ones_change(game):
    world = game.load(scene(emitter("rate: 0, size: 2, color: '#ff0000'")))
    code = """
        local p = Particles.Get(GameObject.Find('A'))
        assert(p:GetEndSize() == nil and p:GetEndColor() == nil)
        p:Burst(1); p:SetEndSize(0); p:SetEndColor("#0000ff"); p:Burst(1)
        assert(p:GetEndSize() == 0 and p:GetEndColor() == Color.new(0, 0, 1))
        p:SetEndSize(nil); p:SetEndColor(nil); p:SetSize(4); p:Burst(1)
    """
    game.run_in(world, code)
    world.step(frames=30)
    (batch,) = world.particles()
    assert (batch.sizes.tolist(), batch.colors[:, 0].tolist()) == ([2, 1, 4], [1, 0.5, 1])


@pytest.mark.parametrize(
    ("spread", "turn"), [(20, [0, 0, 0]), (60, [180, 0, 0]), (45, [70, 20, 130]), (180, [9, 0, 0])]
)
def test_directions_fill_the_cone_evenly(project, spread, turn):
    world = project.load(scene(emitter(f"rate: 0, lifetime: 2, spread: {spread}, max: 4000", f"rotation: {turn}")))
    project.run_in(world, "Particles.Get(GameObject.Find('A')):Burst(4000)")
    world.step(dt=1)
    points, up = world.particles()[0].positions, world.query("particles").matrices[0, :3, 1]
    edge = np.cos(np.radians(spread))
    assert np.linalg.norm(points, axis=1) == approx(1, abs=1e-5)
    assert (points @ up).min() == approx(edge, abs=0.005)
    assert points.mean(axis=0) == approx(up * (1 + edge) / 2, abs=0.03)


@pytest.mark.slow
def test_any_frames_leave_the_same_particles(project):
    project.script("move", "function M.Update(self) self.object:SetPosition(Vector3.right * 7 * Time.Time()) end")
    text = scene(emitter("rate: 333, lifetime: 0.77, gravity: [0, -3, 0]", others="{type: script, script: move}"))
    project.write("main.yaml", text)

    def after(moments):
        with venus.World(project.root) as world:
            world.load_scene("main.yaml")
            for dt in np.diff([0, *sorted(moments), 2]):
                world.step(dt=dt)
            return world.particles()[0].positions

    steady = after(np.arange(120) / 60)
    assert len(steady) == 257

    @settings(max_examples=30)
    @given(st.lists(st.floats(0, 2), max_size=12))
    def check(moments):
        assert after(moments) == approx(steady, abs=1e-4)

    check()


@pytest.mark.parametrize("rate", [24, 60, 144])
def test_a_body_leaves_an_even_trail(project, rate):
    body = "{type: collider}, {type: rigid_body, gravity_scale: 0, velocity: [10, 0, 0]}"
    world = project.load(scene(emitter("rate: 200, speed: 0, lifetime: 0.5", others=body)))
    world.step(dt=1 / rate, frames=rate)
    assert np.diff(world.particles()[0].positions[:, 0]) == approx(0.05, abs=1e-3)


def test_an_inactive_emitter_gives_none_and_leaves_no_trail_to_where_it_comes_back(project):
    world = project.load(scene(emitter("rate: 60, speed: 0, lifetime: 9")))
    world.step(frames=10)
    thing = "local a = GameObject.Find('A'); "
    project.run_in(world, thing + "a:SetActive(false); Particles.Get(a):Burst(5)")
    world.step(frames=10)
    project.run_in(world, thing + "a:SetActive(true); a:SetPosition(Vector3.new(9, 0, 0))")
    world.step(frames=10)
    project.run_in(world, thing + "a:SetActive(false); a:SetPosition(Vector3.new(5, 0, 0)); a:SetActive(true)")
    world.step(frames=2)
    assert world.particles()[0].positions[:, 0].tolist() == [0] * 10 + [9] * 10 + [5] * 2


def test_they_stop_in_a_pause_and_go_with_their_scene(project):
    project.script("last", "function M.OnDestroy(self) Particles.Get(self.object):Burst(5) end")
    world = project.load(scene(emitter("rate: 60", others="{type: script, script: last}")))
    world.step(frames=10)
    before = world.particles()[0].positions
    project.run_in(world, "Time.SetTimeScale(0)")
    world.step(frames=100)
    assert np.array_equal(world.particles()[0].positions, before)
    world.load_scene("scenes/main.yaml")
    assert world.particles() == []
    world.find("A").destroy()
    world.step()
    assert alive(world) == 5
    world.close()
    assert world.particles() == []


def test_they_are_in_neither_the_hash_nor_a_save_nor_the_random_numbers(project):
    def run(count):
        project.script("a", f"function M.Update(s) Particles.Get(s.object):Burst({count}); print(math.random()) end")
        fields = "end_size: 1, end_color: '#00ff0080'"
        world = project.load(scene(emitter(fields, others="{type: script, script: a}")), deterministic=True)
        world.step(frames=9)
        return world, project.printed()

    (idle, numbers), (world, same) = run(0), run(9)
    assert (idle.hash(), numbers) == (world.hash(), same) and alive(world) > alive(idle)
    world.save(project.root / "a.save")
    world.restore(project.root / "a.save")
    assert world.particles() == [] and world.hash() == idle.hash()
    world.step()
    assert alive(world) == 9


@pytest.mark.slow
def test_the_counts_follow_emitters_that_come_and_go(project):
    project.script(
        "a",
        """function M.OnCreate(self)
          local thing = GameObject.Find("E" .. self.which) or GameObject.Create("E" .. self.which)
          local p = Particles.Get(thing) or Particles.Attach(thing, {rate = 0, max = 700})
          p:SetLifetime(self.life); p:SetSize(self.serial); p:SetAdditive(self.serial % 2 == 1); p:Burst(self.count)
          if self.ends then Particles.Detach(thing) end
        end""",
    )
    acts = st.tuples(st.integers(0, 2), st.integers(1, 5), st.integers(0, 600), st.booleans(), st.integers(0, 2))

    @settings(max_examples=30)
    @given(st.lists(acts, max_size=25))
    def check(steps):
        model, owners = [], {}
        with venus.World(project.root, limits=venus.Limits(particles=1500)) as world:
            for serial, (which, life, count, ends, wait) in enumerate(steps):
                params = {"which": which, "life": life, "count": count, "ends": ends, "serial": serial}
                world.create("A").attach("a", params)
                owner = owners.setdefault(which, serial)
                room = min(1500 - len(model), 700 - sum(each[0] == owner for each in model))
                model += [(owner, serial, world.time + life)] * min(count, room)
                if ends:
                    del owners[which]
                world.step(dt=wait)
                model = [each for each in model if each[2] > world.time]
                sizes = [size for batch in world.particles() for size in batch.sizes.tolist()]
                assert sizes == sorted((each[1] for each in model), key=lambda size: size % 2)

    check()


def test_huge_numbers_stay_under_the_limit_and_finite(game):
    huge = "rate: 1e300, max: 1e15, speed: 1e6, lifetime: 1e6, gravity: [1e6, 0, 0]"
    far = emitter("rate: 99", "position: [1e300, 0, 0]", "B")
    world = game.load(scene(far, emitter(huge)), limits=venus.Limits(particles=2000))
    game.run_in(world, "for _, n in ipairs({'B', 'A'}) do Particles.Get(GameObject.Find(n)):Burst(1e300) end")
    for dt in (0, 1e-300, 1 / 60, 1e9, 1):
        world.step(dt=dt)
        assert alive(world) == 2000 and np.isfinite(world.particles()[0].positions).all()


@pytest.mark.parametrize(
    ("count", "why"), [("-1", "negative"), ("0/0", "finite"), ("'9'", "a number"), ("", "a number")]
)
def test_a_wrong_count_is_an_error_at_its_line(project, count, why):
    error = project.lua_error(f"Particles.Attach(self.object):Burst({count})")
    assert error.line == 1 and why in error.message


def test_a_greedy_mod_gives_way_to_the_game_and_to_a_modest_mod(project):
    for mod, frame, count in (("greedy", 1, 1e9), ("modest", 3, 100)):
        project.write(f"mods/{mod}/mod.yaml", f"{{id: {mod}, version: 1}}")
        project.write(
            f"mods/{mod}/scripts/init.lua",
            f"""return {{Update = function()
              if Time.FrameCount() ~= {frame} then return end
              local thing = GameObject.Create("Spark")
              Particles.Attach(thing, {{rate = 0, max = 1e9}}):Burst({count}); thing:Destroy()
            end}}""",
        )
    world = project.load(scene(emitter("rate: 0, max: 1e9")), limits=venus.Limits(particles=1200))

    def used():
        world.step(frames=2)
        return [each.particles for each in world.usage().values()]

    assert used() == [0, 900, 0]
    assert used() == [0, 800, 100]
    project.run_in(world, "Particles.Get(GameObject.Find('A')):Burst(1e9)")
    assert used() == [800, 300, 100] and alive(world) == 1200


def test_images_make_batches_and_their_names_do_not_pile_up(project, caplog):
    project.script(
        "a",
        """function M.Update(self)
          local p = Particles.Get(self.object)
          for i = 1, 300 do p:SetImage(Time.FrameCount() .. "-" .. i .. ".png"); p:Burst(1) end
        end""",
    )
    world = project.load(scene(emitter("rate: 0, lifetime: 0.01, max: 1e9", others="{type: script, script: a}")))
    world.step(frames=9)
    assert {batch.image for batch in world.particles()} == {f"9-{i}.png" for i in range(1, 301)}
    assert "over 1,024 images" not in caplog.text
    world.step(dt=0, frames=4)
    assert alive(world) == 1500 and len(world.particles()) == 1025 and "over 1,024 images" in caplog.text


def test_check_finds_missing_images_at_their_lines(project):
    objects = "objects:\n- components: [{type: particles, image: a.png}]\n- components: [{type: mesh, texture: b.png}]"
    project.write("scenes/main.yaml", objects)
    project.script("a", "function M.OnCreate(self)\n Particles.Attach(self.object, {image = 'c.png'}) end")
    done = invoke(project.root, "check")
    lines = (done.stdout + done.stderr).splitlines()
    for place, name in (("main.yaml:2:", "a.png"), ("main.yaml:3:", "b.png"), ("a.lua:2:", "c.png")):
        assert any(place in line and name in line for line in lines), lines


def test_an_editor_sets_and_clears_the_ends(project):
    world = project.load(scene(emitter("end_size: 2")), mode="edit")
    world.find("A").patch({"particles": {"end_size": None, "end_color": "#ff000000"}})
    world.save_scene(project.root / "scenes/main.yaml")
    world.load_scene("scenes/main.yaml")
    fields = world.query("particles").fields[0]
    assert (fields["end_size"], tuple(fields["end_color"]), world.particles()) == (None, (1, 0, 0, 0), [])


def test_a_hosts_component_keeps_the_name(project):
    world = project.world()
    world.register_component("particles", dataclasses.make_dataclass("Particles", [("count", int, 3)]))
    world.load_scene(project.write("main.yaml", scene(emitter("count: 4"))))
    world.step(frames=30)
    assert project.run_in(world, "return Particles.Get(GameObject.Find('A')):GetCount()") == 4
    assert world.particles() == []


@pytest.mark.parametrize("deed", ["Burst(1e9)", "SetRate(1e9)"])
def test_a_mod_pays_for_what_it_has_the_games_emitter_give_off(project, deed):
    project.write("mods/greedy/mod.yaml", "{id: greedy, version: 1}")
    code = f"if Time.FrameCount() == 2 then Particles.Get(GameObject.Find('A')):{deed} end"
    project.write("mods/greedy/scripts/init.lua", f"return {{Update = function() {code} end}}")
    world = project.load(scene(emitter("rate: 0, max: 1e9")), limits=venus.Limits(particles=1200))
    world.step(frames=5)
    assert [each.particles for each in world.usage().values()] == [0, 900]
