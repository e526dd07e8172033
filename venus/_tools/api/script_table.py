"""The types of what a script writes: its table, its states and its `self`, for 3D and for UI.

None has a `[string]` field for the script's own keys: the language server would take `object.Typo` for one of those.
A script writes `Script|table` instead.
"""

from collections.abc import Iterator

from venus._features import all_callbacks
from venus._tools.api.model import Class, Value

_STATE_FUNCTIONS = (
    Value("enter", "(fun(self: Self, fsm: FSM, data: any, from: string?))?", "On entering; `from` is nil at first"),
    Value("update", "(fun(self: Self, fsm: FSM, data: any, time: number, dt: number))?", "Each tick"),
    Value("exit", "(fun(self: Self, fsm: FSM, data: any, to: string?))?", "On leaving; `to` is nil at teardown"),
    Value("can_transition", "(fun(self: Self, to: string, data: any): any)?", "Whether a request may go through"),
)


def classes() -> Iterator[Class]:
    for ui, prefix, noun in ((False, "", "a 3D object"), (True, "UI", "a UI object")):
        types = {"Self": f"{prefix}Self", "FSM": "FSM" if ui else "FixedUpdateFSM"}
        own = [
            Value("object", "UIObject" if ui else "GameObject", "The object that it is on"),
            Value("behavior", "Behavior", "Its own handle"),
        ]
        table = list(_callbacks(ui, types["Self"]))
        state = [each.given(types) for each in _STATE_FUNCTIONS]
        # The language server gives a first parameter named `self` the type of the table that holds the function.
        parents = (types["Self"],)
        yield Class(f"{prefix}Script", f"The table that a script for {noun} returns.", parents, fields=table)
        yield Class(f"{prefix}Self", f"The `self` of a behavior on {noun}.", fields=own)
        yield Class(f"{prefix}State", f"A state in a script for {noun}.", parents, fields=state)


def _callbacks(ui: bool, own: str) -> Iterator[Value]:
    for callback in all_callbacks().values():
        if callback.family.ui or not ui:
            params = "".join(f", {each.name}: {each.lua_type}" for each in callback.arguments)
            yield Value(callback.name, f"(fun(self: {own}{params}))?", callback.when)
