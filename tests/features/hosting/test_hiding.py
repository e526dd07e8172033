"""A host keeps a name that the engine has taken since the release."""

from dataclasses import make_dataclass

import pytest
from cli_rig import clean, host, invoke

from venus._features.hosting import reserved


def component(name):
    return make_dataclass(name, [("level", int, 3)])


def after_a_restore(project, world, body):
    world.save(save := project.root / "game.save")
    world.restore(save)
    return project.run_in(world, body)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setup", "use"),
    [
        (lambda world: world.expose("Mods")(lambda: 3), "Mods()"),
        (lambda world: world.expose("load")(lambda: 3), "load()"),
        (lambda world: world.expose("Mods.IsLoaded")(lambda a, b: a + b), "Mods.IsLoaded(1, 2)"),
        (lambda world: world.register_component("perks", component("Mods")), "Mods.Attach(self.object):GetLevel()"),
    ],
)
def test_a_hosts_global_hides_the_engines(project, monkeypatch, setup, use):
    setup(world := project.world())
    assert project.run_in(world, f"return {use}") == 3 == after_a_restore(project, world, f"return {use}")
    flags = host(monkeypatch, setup)
    assert clean(project.root, "check", *flags) == []
    assert ("function Mods.GetVersion" in "".join(clean(project.root, "api", "--output", "-", *flags))) == (
        use == "load()"
    )


def test_nothing_is_left_of_a_hidden_class(project, monkeypatch):
    def setup(world):
        world.expose("Mods.Count")(lambda: 1)
        world.expose("Mods.Sum")(lambda: 2)

    setup(world := project.world())
    assert project.run_in(world, "return {Mods.Count(), Mods.Sum(), Mods.IsLoaded == nil}") == [1, 2, True]
    project.script("a", "Mods.GetVersion('a')")
    assert 'Mods has no member "GetVersion"' in invoke(project.root, "check", *host(monkeypatch, setup)).stdout


@pytest.fixture
def newer(monkeypatch):
    """As if lights and bodies had come after the release."""
    monkeypatch.setattr(reserved, "GLOBALS", reserved.GLOBALS - {"Light", "FixedRigidBody"})
    monkeypatch.setattr(reserved, "COMPONENTS", reserved.COMPONENTS - {"light", "rigid_body"})


@pytest.mark.slow
@pytest.mark.usefixtures("newer")
@pytest.mark.parametrize(
    ("name", "lua_class"), [("light", "Light"), ("light", "Lamp"), ("lamp", "Light"), ("rigid_body", "FixedRigidBody")]
)
def test_a_hosts_component_hides_the_engines(project, monkeypatch, name, lua_class):
    def setup(world):
        world.register_component(name, component(lua_class))

    setup(world := project.world())
    project.script("a", f"function M.OnCreate(self) self.own = {lua_class}.Get(self.object) self.own:SetLevel(6) end")
    engines = ", {type: light, range: 2}" * (name == "lamp")
    scene = f"objects: [{{name: A, components: [{{type: {name}, level: 5}}, {{type: script, script: a}}{engines}]}}]"
    world.load_scene(project.write("scenes/main.yaml", scene))
    world.step()
    assert after_a_restore(project, world, f"return {lua_class}.Get(GameObject.Find('A')):GetLevel()") == 6
    assert world.find("A").get()[name] == {"level": 6}
    assert project.run_in(world, "return rawget(_G, 'Light') == nil") == (lua_class == "Lamp")
    flags = host(monkeypatch, setup)
    assert clean(project.root, "check", *flags) == []
    assert f"{lua_class}:GetLevel" in "".join(clean(project.root, "api", "--output", "-", *flags))
