"""What pressing, sliding and dropping do, whichever device they come from."""

from venus._base.errors import ScriptError
from venus._features.widgets.components import BUTTON, DROP_TARGET, DROPDOWN, TOGGLE
from venus._features.widgets.dropdowns import Dropdowns
from venus._features.widgets.kit import Kit
from venus._features.widgets.surroundings import Point
from venus._features.widgets.values import snapped, span_of
from venus._scene.columns import Component
from venus._scene.node import Node
from venus._scene.sites import place_of

TRACK_INSET = 20
"""From each end of a slider to the middle of its knob."""
_SMOOTH_STEPS = 20


class Actions:
    def __init__(self, kit: Kit, dropdowns: Dropdowns) -> None:
        self._kit, self._dropdowns = kit, dropdowns

    def press(self, control: Component) -> None:
        if control.kind is BUTTON:
            self._move_machine(control)
            self._kit.send(control.node, "venus:pressed")
        elif control.kind is TOGGLE:
            self._kit.change(control, not control["value"])
        elif control.kind is DROPDOWN:
            self._dropdowns.open(control)

    def slide_to(self, slider: Component, at: Point) -> None:
        layout, (least, most) = self._kit.layout, span_of(slider)
        width = layout.room(slider.node)[0]
        inset = min(TRACK_INSET, width / 4)
        share = (layout.to_local(slider.node, at)[0] - inset) / (width - 2 * inset or 1)
        # Far finer than a pixel, and short to show.
        self._kit.change(slider, snapped(slider, least + (most - least) * round(min(max(share, 0), 1), 4)))

    def nudge(self, slider: Component, sign: int) -> None:
        least, most = span_of(slider)
        value = slider["value"] + sign * (slider["step"] or (most - least) / _SMOOTH_STEPS)
        # Rounding keeps twenty twentieths from falling short of the end.
        self._kit.change(
            slider, snapped(slider, least + round((value - least) / (most - least or 1), 12) * (most - least))
        )

    def target_for(self, dragged: Component, under: Node | None) -> Node | None:
        """The nearest drop target that takes it."""
        targets = self._kit.above(under, (DROP_TARGET,))
        fitting = (each.node for each in targets if each["enabled"] and each["group"] == dragged["group"])
        return next((node for node in fitting if dragged.node not in node.lineage()), None)

    def drop(self, dragged: Component, under: Node | None) -> None:
        if target := self.target_for(dragged, under):
            self._kit.send(target, "venus:dropped", dragged.node)

    def _move_machine(self, button: Component) -> None:
        verb = next((each for each in ("request", "push", "pop") if button[each]), None)
        context, state = self._kit.context, button[verb] if verb in ("request", "push") else ""
        if verb and (problem := context.runtime.ask("widgets.request", button.node.slot, verb, str(state))):
            file, line, column = place_of(button, state) or (button.node.path, None, None)
            message = f"the button {button.node.path} cannot {verb}: {problem}"
            context.journal.error(ScriptError(file, line, None, None, message, column=column or None))
