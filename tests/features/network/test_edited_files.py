"""Shared objects that outlast an edit of the file that they were built from."""

import pytest
from sharing_rig import game, paths, script, shared, state

import venus

DOOR = shared(
    "Door", script("door"), f"children: [{shared('Lock', script('lock'), fields='sync: [kind]')}]", "sync: [kind]"
)
LAMP = shared("Lamp", script("lamp"), fields="sync: [kind]")
SHELF = "{name: Shelf, position: [0, 5, 0], children: [%s]}"


@pytest.fixture(autouse=True)
def scripts(project):
    for name in ("door", "lock", "lamp"):
        project.script(name, f"function M.OnCreate(self) self.kind = '{name}' end")


@pytest.mark.parametrize(
    "edited",
    [
        (DOOR, SHELF % LAMP, "{name: Tree}"),
        (SHELF % LAMP, DOOR),
        (shared("New", script("lamp")), DOOR.replace("children: [", "children: [{name: Knob}, "), SHELF % LAMP),
    ],
    ids=["appended", "swapped", "inserted"],
)
def test_a_room_s_copies_keep_their_scripts_after_an_edit_of_its_scene(project, party, caplog, edited):
    game(project, DOOR, SHELF % LAMP)
    p = party(room=project.root / "a.room")
    p.server.close()
    game(project, *edited)
    p.serve()
    ann = p.join()
    for name in ("door", "lock", "lamp"):
        copy = ann.find(name.title())
        assert ([each.state["kind"] for each in copy.behaviors], copy.position) == (
            [name],
            p.server.find(copy.name).position,
        )
    assert ann.find("Lamp").path == "/Shelf/Lamp"
    assert (ann.find("/Door/Lock").exists, ann.find("New"), ann.find("Knob"), ann.errors) == (True, None, None, [])
    assert [each.message for each in caplog.records] == [
        "a.room: warning: scenes/main.yaml has other objects now; the room keeps its own until a scene loads"
    ]


def test_one_that_its_file_has_lost_is_still_copied(project, party, caplog):
    game(project, DOOR, LAMP)
    p = party(room=project.root / "a.room")
    p.server.close()
    game(project, LAMP)
    p.serve()
    ann = p.join()
    assert (ann.find("/Door/Lock").behaviors, state(ann, "/Lamp", "lamp")["kind"]) == ([], "lamp")
    assert "scenes/main.yaml: warning: the server has an object that this file no longer has" in caplog.text


def test_an_instance_of_an_earlier_prefab_keeps_its_scripts(project, party):
    project.write("prefabs/door.yaml", DOOR)
    game(project)
    p = party(room=project.root / "a.room")
    p.server.instantiate("door").name = "Old"
    p.server.close()
    project.write("prefabs/door.yaml", DOOR.replace("children: [", f"children: [{LAMP}, "))
    p.serve()
    p.server.instantiate("door")
    ann = p.join()
    kinds = {name: [each.behaviors[0].state["kind"] for each in ann.find(name).children] for name in ("Old", "Door")}
    assert kinds == {"Old": ["lock"], "Door": ["lamp", "lock"]}


def test_a_room_opens_without_a_prefab_but_not_without_its_scene(project, party):
    prefab = project.write("prefabs/lamp.yaml", LAMP)
    scene = game(project)
    p = party(room=project.root / "a.room")
    p.server.instantiate("lamp")
    p.server.close()
    prefab.unlink()
    p.serve()
    assert p.join().find("Lamp").behaviors == []
    p.server.close()
    scene.rename(scene.with_name("other.yaml"))
    with pytest.raises(venus.SaveError, match=r"its players have to load scenes/main\.yaml"):
        project.world().serve("scenes/other.yaml", room=p.room, network=p.network)


def test_an_object_that_its_file_has_ceased_to_share_is_not_doubled(project, party):
    game(project, LAMP)
    p = party(room=project.root / "a.room")
    p.server.close()
    game(project, "{name: Lamp}")
    p.serve()
    assert paths(p.join()) == ["/Lamp", "/Player1"]
