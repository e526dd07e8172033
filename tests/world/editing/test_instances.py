"""What saving writes for a prefab's instances."""

DOOR = """
    name: Door
    children:
      - {name: Post}
      - name: Leaf
        components: [{type: collider}, {type: rigid_body}, {type: joint, kind: hinge, to: Post, limits: [0, 90]}]
"""


def saved(project, world):
    world.save_scene("scenes/main.yaml")
    return (project.root / "scenes/main.yaml").read_text()


def test_a_joint_in_each_of_several_instances_needs_no_override(project):
    project.write("prefabs/door.yaml", DOOR)
    world = project.load("objects:\n  - {prefab: door}\n  - {prefab: door}\n", mode="edit")
    world.instantiate("door", position=(5, 0, 0))
    text = saved(project, world)
    assert (text.count("prefab: door"), "joint" in text) == (3, False)


def test_an_instance_can_clear_its_joint_s_limits(project):
    project.write("prefabs/door.yaml", DOOR)
    world = project.load("objects:\n  - {prefab: door}\n", mode="edit")
    world.find("Leaf").patch({"joint": [{"limits": None}]})
    assert project.load(saved(project, world)).find("Leaf").get()["joint"][0]["limits"] is None


def test_an_override_of_a_text_clears_the_key_but_an_edit_keeps_it(project):
    project.write("locale/en.yaml", "play: Play")
    project.write("prefabs/button.yaml", "components: [{type: button, key: play}]")
    scene = """
        ui:
          - {prefab: button, name: Quit, components: [{type: button, label: Quit}]}
          - {prefab: button, name: Play}
    """
    world = project.load(scene, mode="edit")
    world.find("Play").patch({"button": {"label": "a note"}})
    assert [each.get()["button"]["label"] for each in project.load(saved(project, world)).roots] == ["Quit", "Play"]
