"""The editor's commands, with no window."""

import pytest

from venus._editor import actions, references
from venus._editor.document import Document

CART = """\
name: Cart
components:
  - { type: rigid_body }
  - { type: joint, to: Wheel }
  - { type: script, script: cart, params: { wheel: Wheel, word: Wheel } }
children:
  - { name: Axle, position: [0.1, 0, 0], rotation: [0, 90, 0] }
  - { name: Wheel, position: [0.3, 0.7, 0] }
"""


@pytest.fixture
def document(project):
    project.script("cart", 'Script.Param("wheel", nil, {type = "object"}) Script.Param("word", "")')
    document = Document(project.world(mode="edit"), project.root)
    document.open(project.write("prefabs/cart.yaml", CART))
    return document


def test_references_in_a_prefab_follow_an_object_that_is_moved_and_renamed(document):
    wheel, axle = document.world.find("Wheel"), document.world.find("Axle")
    actions.move(document, [wheel], axle, None)
    with document.edit(), references.kept(document, wheel):
        wheel.name = "Tyre"
    assert document.save()
    text = document.path.read_text("utf-8")
    assert "to: Axle/Tyre }" in text and "{ wheel: Axle/Tyre, word: Wheel }" in text
    assert "{ name: Tyre, position: [0, 0.7, 0.2], rotation: [0, -90, 0] }" in text
    document.undo()
    document.undo()
    assert document.editing.content().decode() == CART


def test_a_command_that_is_refused_in_part_does_nothing_and_says_why(document):
    cart, wheel, axle = map(document.world.find, ("Cart", "Wheel", "Axle"))
    actions.move(document, [wheel, cart], axle, None)
    assert document.notice == ("/Cart cannot become its own ancestor", True)
    document.select(cart)
    actions.delete(document)
    assert "one root" in document.notice[0]
    assert (document.editing.content().decode(), document.editing.can_undo) == (CART, False)


def test_save_as_never_takes_the_place_of_another_file(document, project):
    other = project.write("prefabs/other.yaml", "name: Other")
    assert not document.save(other) and other.read_text("utf-8") == "name: Other"


def test_a_param_is_never_handed_to_a_namesake(document):
    wheel = document.world.find("Wheel")
    with document.edit(), references.kept(document, wheel):
        wheel.name = "Axle"
    assert document.notice == ("the param wheel of /Cart could not tell /Cart/Axle from its namesake", True)
    assert document.editing.content().decode() == CART


def test_an_abandoned_gesture_leaves_undo_and_redo_as_they_were(document):
    wheel = document.world.find("Wheel")
    wheel.name = "Tyre"
    renamed = document.editing.content()
    document.undo()
    for x in (1, 12):
        with document.edit("typing"):
            wheel.position = (x, 0, 0)
    assert not document.editing.abandon("another")
    document.abandon("typing")
    assert (document.editing.content().decode(), document.modified, document.editing.can_undo) == (CART, False, False)
    document.redo()
    assert (document.editing.content(), document.editing.can_redo) == (renamed, False)
