"""The UI's draw list."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_drawing import run

MENU = """
    ui:
      - name: A
        position: [10, 20]
        opacity: 0.5
        clip: true
        blocks_pointer: false
        components: [{type: text, text: Hi}, {type: image}, {type: panel}]
        children:
          - name: B
            position: [50, 50]
            opacity: 0.5
            clip: true
            children: [{name: C, scale: 2, components: [{type: panel}]}]
      - {name: D, anchor: bottom_right, components: [{type: panel}]}
"""


def summary(world):
    return [
        (item.object.name, item.kind, item.rect, item.clip, item.opacity, item.scale, dict(item.fields))
        for item in world.ui_draw_list()
    ]


def test_items_come_in_drawing_order_with_what_they_inherit(project):
    world = project.load(MENU)
    assert [item[:6] for item in summary(world)] == [
        *[("A", kind, (10, 20, 100, 100), None, 0.5, 1) for kind in ("panel", "image", "text")],
        ("C", "panel", (10, 20, 200, 200), (60, 70, 50, 50), 0.25, 2),
        ("D", "panel", (1180, 620, 100, 100), None, 1, 1),
    ]


def test_a_change_remakes_only_its_own_items(project):
    world = project.load(MENU)
    kept = world.ui_draw_list()
    world.ui_draw_list().clear()
    run(project, world, 'Text.Get(UIObject.Find("A")):SetText("Bye")')
    now = world.ui_draw_list()
    assert (kept[2].fields["text"], now[2].fields["text"]) == ("Hi", "Bye")
    assert now[3] is kept[3]
    run(project, world, 'UIObject.Find("A"):SetOpacity(0)')
    assert [item.object.name for item in world.ui_draw_list()] == ["D"]


def test_a_ui_query_maps_the_unit_square_to_the_rectangle(project):
    world = project.load(MENU)
    assert (world.query("panel").matrices[2] @ (1, 1, 0, 1)).tolist() == [1280, 720, 0, 1]
    world.screen_size = (400, 300)
    assert world.query("panel").matrices[2, :3, 3].tolist() == [300, 200, 0]
    assert world.ui_draw_list()[-1].rect == (300, 200, 100, 100)


CALLS = {
    "fade": "o:SetOpacity(n / 3)",
    "clip": "o:SetClip(n > 1)",
    "scale": "o:SetLocalScale(n)",
    "move": "o:SetLocalPosition(Vector2.new(n * 40, 0))",
    "show": "o:SetActive(n > 0)",
    "order": "o:SetSiblingIndex(n)",
    "adopt": "pcall(o.SetParent, o, all[n + 1])",
    "panel": "if Panel.Get(o) then Panel.Detach(o) else Panel.Attach(o) end",
    "round": "if Panel.Get(o) then Panel.Get(o):SetCornerRadius(n) end",
    "stack": "if Stack.Get(o) then Stack.Detach(o) else Stack.Attach(o) end",
    "destroy": "if n == 0 then o:Destroy() end",
}


@pytest.mark.slow
@settings(max_examples=18)
@given(changes=st.lists(st.tuples(st.sampled_from(list(CALLS)), st.integers(1, 4), st.integers(0, 3)), min_size=8))
def test_a_list_that_is_kept_up_matches_one_made_at_the_end(project, changes):
    cases = " ".join(f'if call == "{name}" then {code} end' for name, code in CALLS.items())
    project.script(
        "driver",
        f"""
        function M.OnCreate(self)
          local all = {{UIObject.Find("A"), UIObject.Find("B"), UIObject.Find("C"), UIObject.Find("D")}}
          self.behavior:Subscribe("change", function(_, call, at, n) local o = all[at]; {cases} end)
        end
        """,
    )
    results = []
    for watching in (True, False):
        with project.load(MENU) as world:
            world.create("Driver").attach("driver")
            for change in changes:
                if watching and change[2] != 2:
                    world.ui_draw_list()
                    world.query("panel")
                world.emit("change", *change)
            assert not world.errors, str(world.errors[0])
            results.append((summary(world), world.query("panel").matrices.tolist()))
    assert results[0] == results[1]
