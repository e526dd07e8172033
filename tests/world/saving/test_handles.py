"""A host's handles mean the same after a restore, or are stale."""

from hypothesis import given
from hypothesis import strategies as st


def test_a_save_from_another_run_keeps_only_the_handles_of_namesakes(project):
    project.script("a", "")
    project.script("b", "")
    project.start({"Sky": "a", "Hero": "a", "Chest": "a"}).save(project.root / "a.save")
    world = project.start({"Sky": "a", "Logo": "a", "Chest": "b"})
    objects = world.roots
    behaviors = [each.behaviors[0] for each in objects]
    world.restore(project.root / "a.save")
    assert [each.name for each in objects] == ["Sky", None, "Chest"]
    assert [each.exists for each in behaviors] == [True, False, False]
    assert [old == new for old, new in zip(objects, world.roots, strict=True)] == [True, False, True]

    hero = world.find("Hero")
    hero.destroy()
    world.restore(project.root / "a.save")
    assert hero.name == "Hero"


@given(st.lists(st.tuples(st.sampled_from(["create", "destroy", "save", "restore"]), st.integers(0, 9)), max_size=14))
def test_a_handle_exists_just_when_its_object_is_in_the_game(project, steps):
    project.script("a", "")
    with project.world() as world:
        made, live, saves = [], set(), []
        for verb, choice in steps:
            if verb == "create":
                live.add(len(made))
                made.append((each := world.create(f"N{len(made)}"), each.attach("a")))
            elif verb == "destroy" and made:
                made[choice % len(made)][0].destroy()
                live.discard(choice % len(made))
            elif verb == "save":
                world.save(project.root / f"{len(saves)}.save")
                saves.append(set(live))
            elif verb == "restore" and saves:
                world.restore(project.root / f"{choice % len(saves)}.save")
                live = set(saves[choice % len(saves)])
            expected = [(f"N{n}", True) if n in live else (None, False) for n in range(len(made))]
            assert [(each.name, behavior.exists) for each, behavior in made] == expected
