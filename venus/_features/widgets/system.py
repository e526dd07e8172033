"""The widgets of a game that has any."""

from venus._base.clock import Now
from venus._features.feature import Context
from venus._features.widgets.actions import Actions
from venus._features.widgets.components import SCROLL, WIDGETS
from venus._features.widgets.dropdowns import Dropdowns
from venus._features.widgets.keys import Keys
from venus._features.widgets.kit import Kit
from venus._features.widgets.looks import Looks
from venus._features.widgets.overlays import Overlays
from venus._features.widgets.pointing import Pointing
from venus._features.widgets.scrolls import Scrolls
from venus._features.widgets.selection import Selection
from venus._features.widgets.state import WidgetState
from venus._features.widgets.surroundings import Surroundings
from venus._features.widgets.text_fields import TextFields
from venus._features.widgets.theme import Theme
from venus._features.widgets.values import Values
from venus._scene.columns import Component
from venus._scene.decoration import Copy, Decoration, Overlay
from venus._scene.node import Node
from venus._scene.sites import warn_of

_SIZING = ("label", "options", "key", "style")


class WidgetSystem:
    """A frame costs nothing for a widget that the player is not using."""

    def __init__(self, context: Context, around: Surroundings) -> None:
        kit = self.kit = Kit(context, around, Theme(context.options.project))
        if not context.journal.divert:  # A check reads the theme by itself.
            kit.theme.report(context.journal)
        # An editor shows what the file has.
        self.values = None if context.options.edit else Values(kit)
        kit.before_event = self.flush  # A listener may well read the setting.
        self.scrolls, self.lists, self._fields = Scrolls(kit), Dropdowns(kit), TextFields(kit)
        self.selection, actions = Selection(kit, self.scrolls), Actions(kit, self.lists)
        parts = kit, self.selection, actions, self.scrolls, self.lists, self._fields
        self.pointing = Pointing(*parts)
        self._keys = Keys(*parts, self.pointing)
        self.looks = Looks(kit, self.scrolls, self.lists, self._fields)
        self._overlays = Overlays(kit, self.looks, self.lists)

    def attached(self, widget: Component) -> None:
        self.kit.nodes[widget.node.id] = widget.node
        self._check_style(widget)
        if widget.kind is SCROLL:
            self.scrolls.attached(widget)
        elif self.values:
            self.values.attached(widget)
        self.kit.layout.component_changed(widget)

    def changed(self, widget: Component, field: str) -> None:
        if widget.kind is SCROLL:
            self.scrolls.changed(widget)
        elif self.values:
            self.values.changed(widget, field)
        if field == "style":
            self._check_style(widget)
        if field in _SIZING:
            self.kit.layout.content_changed(widget.node)
        self.kit.layout.repaint(widget.node)

    def _check_style(self, widget: Component) -> None:
        journal = self.kit.context.journal
        if not journal.divert and (objection := self.kit.theme.objection(widget["style"])):
            warn_of(journal, widget, objection)

    def removed(self, widget: Component) -> None:
        node = widget.node
        if widget.kind is SCROLL:
            self.scrolls.removed(widget)
        elif self.values:
            self.values.removed(widget)
        if not any(each.kind in WIDGETS for each in node.components):
            self.kit.nodes.pop(node.id, None)
        if not node.doomed:
            self.kit.layout.component_changed(widget)

    def prepare(self) -> None:
        self.scrolls.settle_all()

    def decorate(self, node: Node) -> Decoration | None:
        return self.looks.decorate(node)

    def overlays(self) -> list[Overlay | Copy]:
        return self._overlays.all()

    def captor(self) -> Node | None:
        opened = self.lists.opened()
        return opened[0].node if opened else None

    def take_keys(self, now: Now) -> None:
        """After the pointers, and before any script's `Update`."""
        *_, real_delta = now
        self.selection.sync()
        self._keys.run(real_delta)
        self._fields.tick(real_delta)
        state = self.kit.state
        if state.coasting:
            self.scrolls.coast(real_delta)
        if state.tip:
            state.tip.seconds += real_delta
        self.kit.restyle()

    def end_frame(self, _: Now) -> None:
        """After the layout."""
        self.scrolls.settle_all()
        self.selection.sync()
        self.selection.hand_over_focus()
        # So that drawing, which a replay may leave out, finds nothing to bring up to date.
        self._fields.tick(0)
        self.lists.opened()
        self.flush()

    def flush(self) -> None:
        if self.values:
            self.values.flush()

    def refresh(self) -> None:
        """For another theme, font or language."""
        for node in self.kit.nodes.values():
            self.kit.layout.content_changed(node)
            self.kit.layout.repaint(node)

    def set_theme(self, theme: Theme) -> None:
        self.kit.theme = theme
        self.refresh()

    def put_back(self, state: WidgetState) -> None:
        self.kit.state = state
        self.kit.restyle(silently=True)

    def let_go(self) -> None:
        """The player's hands are not where they were at the save, and a release must press nothing."""
        state = self.kit.state
        state.grabs, state.hovers, state.coasting, state.tip, state.repeat = {}, {}, {}, None, None
        state.stick = state.right_stick = (0, 0)
        state.keys, state.pressed = list(self.kit.around.devices.held()), 0
        self.kit.restyle(silently=True)
