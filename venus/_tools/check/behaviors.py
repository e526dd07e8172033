"""Mistakes in the table that a behavior's script returns, of which the engine says nothing."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from venus._base.callbacks import Callback, Family
from venus._base.errors import Problem
from venus._base.wording import quote
from venus._features import all_callbacks
from venus._features.physics.callbacks import COLLISION, NEEDS
from venus._tools.check.dry_run import Chunk, Field
from venus._tools.check.facts import Facts, Function, Kind
from venus._tools.check.habits import advice_on
from venus._tools.check.lookups import is_sure, unknown_on_value
from venus._tools.check.scene_files import Placement
from venus._tools.check.spelling import meant
from venus._tools.check.vocabulary import Api

_TIME_STEPS = ("dt", "delta", "deltatime", "delta_time")

_CALLBACKS = all_callbacks()


@dataclass
class Behavior:
    label: str
    chunk: Chunk
    files: Mapping[str, Facts]
    """Its own, and those of the modules that it leads to."""
    users: Mapping[str, Collection[Facts]]
    """The files that require each file."""
    state_functions: Collection[str]

    def is_evident(self) -> bool:
        """Whether its table shows it to be one. A module's `update(self, dt)` is its own affair."""
        for name, field in self.chunk.fields.items():
            if wanted := meant(name, _CALLBACKS):
                arguments = [each.name for each in _CALLBACKS[wanted].arguments]
                if name[:1].isupper() or self._fits(name, field, 1 + len(arguments)):
                    return True
            if advice_on(name) and (function := self._function(name, field)) and function.uses_handles:
                return True
            if any(meant(key, self.state_functions) and self._fits(key, each, 1) for key, each in field.fields.items()):
                return True
        return False

    def strays(self) -> Iterator[Problem]:
        facts = self.files[self.label]
        read = {use.name for use in facts.globals_read}
        for name, at, local in facts.loose:
            used = local.read if local else name in read or "_G" in facts.opened or name in facts.fields_read
            if name in _CALLBACKS and name not in self.chunk.fields and not used:
                advice = f"write function {facts.returns if facts.returns.isidentifier() else 'M'}.{name}(self)"
                yield facts.problem(at, f"{name} is not in the returned table, so it is never called; {advice}")
            elif (habit := advice_on(name)) and not used:
                yield facts.problem(at, f"{_never_called(name)}; {habit}, in the returned table")

    def misspellings(self, placement: Placement) -> Iterator[Problem]:
        fields = self.chunk.fields
        for name, field in fields.items():
            if name in _CALLBACKS:
                if field.kind not in ("function", "false"):
                    yield self._at(name, field, f"{name} is a {field.kind}, not a function, so it is never called")
            elif field.kind == "function":
                wanted = meant(name, _CALLBACKS)
                advice = advice_on(name) or (wanted and wanted not in fields and f"did you mean {quote(wanted)}?")
                if advice and not self._is_used(name, field):
                    yield self._at(name, field, f"{_never_called(name)}; {advice}")
            elif name in placement.states or self._is_state(name, field):
                for key, function in field.fields.items():
                    wanted = meant(key, self.state_functions)
                    if wanted and wanted not in field.fields and not self._is_used(key, function):
                        message = f"the state {name} never calls {quote(key)}; did you mean {quote(wanted)}?"
                        yield self._at(key, function, message)

    def signatures(self) -> Iterator[Problem]:
        for callback, field in self._callbacks():
            if not (function := self._function(callback.name, field)):
                continue
            facts, given = self.files[field.file], ("self", *(each.name for each in callback.arguments))
            clock = "FixedDeltaTime" if callback.name == "FixedUpdate" else "DeltaTime"
            advice = f"; use Time.{clock}()" if callback.family.phase else ""
            for index, parameter in enumerate(function.parameters):
                is_step = parameter.name.lower() in _TIME_STEPS
                if index == 0 and is_step:
                    message = f"{callback.name} is given self, not {parameter.name}{advice}"
                elif index < len(given) or parameter.assigned or parameter.tested or not (parameter.read or is_step):
                    continue
                elif parameter.name == "self":
                    message = f"the colon already declares self, so this one is nil; write .{callback.name}(self)"
                else:
                    message = f"{callback.name} is given only ({', '.join(given)}), so {parameter.name} is nil{advice}"
                yield facts.problem(parameter.at, message)
                break

    def never_called(
        self, on_ui_only: bool, without_collisions: bool, unheard: Collection[Family]
    ) -> Iterator[Problem]:
        for callback, field in self._callbacks():
            # What it inherits may be there for others.
            if field.file != self.label or self._is_used(callback.name, field):
                continue
            if on_ui_only and not callback.family.ui:
                message = f"{callback.name} is never called on a UI object, and this script is on no other kind"
                yield self._at(callback.name, field, message)
            elif callback.family in unheard:
                message = f"{callback.name} is never called, since its object lacks {NEEDS[callback.family]}"
                yield self._at(callback.name, field, message)
            elif without_collisions and callback.family is COLLISION:
                advice = "give its body collision_events: true, or call SetCollisionEvents(true)"
                message = f"{callback.name} is never called, since nothing turns collision events on; {advice}"
                yield self._at(callback.name, field, message)

    def lost_helpers(self, from_outside: Collection[str]) -> Iterator[Problem]:
        """`from_outside` are the fields that params and other scripts may put on its `self`."""
        files = self.files.values()
        for facts in () if self._may_fill_self else files:
            for owner, name, at, _ in facts.members_read:
                if not (owner and owner.kind is Kind.PARAMETER and owner.function in self.given_self and owner.certain):
                    continue
                field = self.chunk.fields.get(name)
                if not field or field.kind != "function" or name in from_outside:
                    continue
                if f"self.{name}" not in facts.tested and not any(name in each.set_on_own for each in files):
                    advice = f"call it through the table, as in M.{name}(self), or make it a local function"
                    yield facts.problem(at, f"self has no {quote(name)}: that is on the script's table; {advice}")

    def unknown_on_fields(self, api: Api, from_outside: Collection[str]) -> Iterator[Problem]:
        """As in `self.timer:Stop()`, where all that is ever put in that field is of one class."""
        for facts in () if self._may_fill_self else self.files.values():
            for use in facts.members_of_fields:
                owner = use.owner
                if not (owner and owner.function in self.given_self and owner.certain):
                    continue
                if owner.member in from_outside or f"self.{owner.member}.{use.name}" in facts.tested:
                    continue
                if kind := self._class_of(owner.member):
                    yield from unknown_on_value(facts, api, kind, use)

    def _class_of(self, field: str) -> str | None:
        kinds = {
            ref.name if ref and ref.kind is Kind.VALUE and is_sure(ref, facts, self.given_self) else None
            for facts in self.files.values()
            for ref in facts.set_on_own.get(field, ())
            if not (ref and ref.kind is Kind.NIL and ref.certain)
        }
        return kinds.pop() if len(kinds) == 1 else None

    @cached_property
    def _may_fill_self(self) -> bool:
        """With fields that no file names."""
        filled = any(facts.fills_tables for facts in self.files.values())
        return any(each.fills_self or (filled and each.lends_self) for each in self.given_self)

    @cached_property
    def given_self(self) -> set[Function]:
        """Its callbacks and state functions, and the helpers that they pass `self` to."""
        # One that is also called with a colon gets another table there.
        methods = set().union(*(facts.methods_called for facts in self.files.values()))
        fields = [(callback.name, field) for callback, field in self._callbacks()]
        for field in self.chunk.fields.values():
            if not field.fields.keys() & {"new", "New"}:  # That is a class, whose `update` is its own.
                fields += [each for each in field.fields.items() if each[0] in {*self.state_functions} - methods]
        pending = [found for name, field in fields if (found := self._function(name, field))]
        by_name: dict[str, list[Function]] = {}
        for function in self.files[self.label].functions:
            by_name.setdefault(function.name, []).append(function)
        reached = set(pending)
        while pending:
            for name in pending.pop().passes_self_to - methods:
                helpers = by_name.get(name, [])
                if len(helpers) == 1 and helpers[0] not in reached:
                    reached.add(helpers[0])
                    pending.append(helpers[0])
        return reached

    def _callbacks(self) -> Iterator[tuple[Callback, Field]]:
        for callback in _CALLBACKS.values():
            if (field := self.chunk.fields.get(callback.name)) and field.kind == "function":
                yield callback, field

    def _is_state(self, name: str, field: Field) -> bool:
        """Or is meant as one: a script names it, or it holds nothing but slips and is of no other use."""
        if field.fields.keys() & self.state_functions or any(name in facts.texts for facts in self.files.values()):
            return True
        return not self._is_used(name, field) and all(
            meant(key, self.state_functions) and each.file == self.label and each != self.chunk.fields.get(key)
            for key, each in field.fields.items()
        )

    def _is_used(self, name: str, field: Field) -> bool:
        users = (facts for label in {self.label, field.file} for facts in self.users.get(label, ()))
        readers = [*self.files.values(), *users]
        by_text = any(name in each.texts for each in readers) and any(each.computes_keys for each in readers)
        return by_text or any(name in each.fields_read for each in readers)

    def _fits(self, name: str, field: Field, most: int) -> bool:
        """Whether its parameters are those that the engine would pass."""
        if not (function := self._function(name, field)):
            return False
        names = [each.name for each in function.parameters]
        return function.uses_handles or names[1:2] == ["fsm"] or (len(names) <= most and names[:1] in ([], ["self"]))

    def _function(self, name: str, field: Field) -> Function | None:
        facts = self.files.get(field.file)
        return facts.function_at(field.line, field.last, name) if facts and facts.whole else None

    def _at(self, name: str, field: Field, message: str) -> Problem:
        """Where the field is set: by its function, if the name is written there."""
        home, own = self.files.get(field.file), self.files[self.label]
        for facts in (home or own, own):
            if places := facts.defined.get(name):
                return facts.problem(min(places, key=lambda at: abs(facts.line_of(at) - field.line)), message)
        return Problem(field.file if home else self.label, field.line if home else 1, 1, message)


def _never_called(name: str) -> str:
    return f"{quote(name)} is no callback, so it is never called"
