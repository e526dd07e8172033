"""What each use of a name means for the checks. `scopes.py` finds the uses."""

from typing import NamedTuple

from venus._features import all_callbacks
from venus._tools.check.facts import Argument, Call, Facts, Kind, Ref, Use
from venus._tools.check.vocabulary import OBJECT, Api

PROTECTORS = ("pcall", "xpcall")
_ON_SELF = {"object": OBJECT, "behavior": "Behavior"}
# The class of what follows `self`, by the function's name.
_CALLBACKS = all_callbacks()
_SECOND = {name: each.arguments[0].lua_type for name, each in _CALLBACKS.items() if each.arguments}
_READERS = frozenset({"pairs", "ipairs", "next", "print", "rawequal", "rawget", "tostring", "type"})


class Site(NamedTuple):
    """A call as it is written."""

    callee: Ref | None
    leaf: str
    """The last name in the callee's text."""
    colon: bool
    arguments: list[Argument]
    ends_in_false: bool


def global_name(ref: Ref | None) -> str:
    return ref.name if ref and ref.kind is Kind.GLOBAL else ""


class Notes:
    """A method that gives a Ref gives what the expression stands for, if that is known."""

    def __init__(self, facts: Facts, api: Api) -> None:
        self._facts, self._api = facts, api
        self.depth = 0
        """How many functions the walk is in."""
        self.guards = 0
        """How many protected calls, and tests of what the platform has, it is under."""
        self.platform_tests = 0
        """How many such tests it has met."""

    def read_global(self, name: str, at: int) -> Ref:
        self._facts.globals_read.append(Use(None, name, at, self.guards > 0))
        return Ref(Kind.GLOBALS, "_G") if name in ("_G", "_ENV") else Ref(Kind.GLOBAL, name)

    def let_out(self, ref: Ref | None) -> None:
        """Whoever gets hold of a table can add to it."""
        if ref and ref.kind in (Kind.GLOBAL, Kind.GLOBALS):
            self._facts.opened.add(ref.name)

    def test(self, ref: Ref | None, probe: bool = False) -> None:
        if ref is None:
            return
        if ref.via:
            ref.via[-1].tested = True
        if ref.kind is Kind.GLOBAL:
            self._facts.tested.add(ref.name)
            self.platform_tests += ref.name in self._api.outside or ref.name == "_VERSION"
            if probe:
                self._facts.probed.add(ref.name)
        elif ref.kind is Kind.MEMBER:
            self._facts.tested.add(f"{ref.name}.{ref.member}")
            self.platform_tests += ref.name in self._api.libraries and ref.member not in self._api.members[ref.name]

    def is_platform(self, ref: Ref | None) -> bool:
        """Whether it is a part of Lua itself, in some version."""
        api = self._api
        return (
            ref is not None
            and ref.kind is not Kind.TEXT
            and any(ref.name in names for names in (api.outside, api.libraries, api.globals - api.members.keys()))
        )

    def set_field(
        self, owner: Ref | None, key: str | None, at: int, value: Ref | None = None, on_file_local: bool = False
    ) -> None:
        """`key` is None if it is computed."""
        facts, kind = self._facts, owner and owner.kind
        if key is None:
            self.let_out(owner)
            facts.fills_tables |= self.depth > 0
            if owner and kind is Kind.PARAMETER and owner.function:
                owner.function.fills_self = True
            return
        facts.defined[key].append(at)
        if owner and kind in (Kind.GLOBAL, Kind.GLOBALS):
            facts.made.add(key if kind is Kind.GLOBALS else f"{owner.name}.{key}")
        elif owner and kind is Kind.PARAMETER and owner.name == "self":
            facts.set_on_own[key].append(value)
        elif self.depth and not on_file_local:
            facts.set_on_others.add(key)

    def second_class(self, function: str, parameter: str) -> str | None:
        """Of the second parameter of a function with that name."""
        # Both kinds of machine have the same methods.
        is_machine = parameter == "fsm" and function in self._api.state_functions
        found = "FixedUpdateFSM" if is_machine else _SECOND.get(function)
        return found if found in self._api.value_members else None

    def read_member(self, owner: Ref | None, key: str | None, at: int, colon: bool, to_fill: bool) -> Ref | None:
        """`to_fill` if that is only to set a field of it: to write `M.idle.enter` is not to use `idle`."""
        facts, api = self._facts, self._api
        if name := global_name(owner):
            facts.probed.add(name)
        if key is None:
            facts.computes_keys = True
            return None
        on_self = owner.function if owner and owner.kind is Kind.PARAMETER else None
        if colon and not on_self:
            facts.methods_called.add(key)
        if not to_fill:
            facts.fields_read.add(key)
        if owner and owner.kind is Kind.MEMBER and owner.name == "self":
            facts.members_of_fields.append(Use(owner, key, at, self.guards > 0))
            return Ref(Kind.MEMBER, f"self.{owner.member}", key)
        if owner is None or owner.kind in (Kind.MEMBER, Kind.TEXT, Kind.NIL):
            return None
        if owner.kind is Kind.GLOBALS:
            if key in api.outside:
                self.read_global(key, at)
            return owner if key in ("_G", "_ENV") else Ref(Kind.GLOBAL, key, via=owner.via)
        if on_self and key in _ON_SELF:
            on_self.uses_handles = True
            return owner._replace(kind=Kind.VALUE, name=_ON_SELF[key], through=(f"self.{key}",))
        if on_self or owner.kind is Kind.VALUE or name in api.members:
            facts.members_read.append(Use(owner, key, at, self.guards > 0))
        if key in api.constants.get(name, ()):
            return owner._replace(kind=Kind.VALUE, through=(f"{name}.{key}",))
        name = "self" if on_self else "" if owner.kind is Kind.PARAMETER else owner.name
        return owner._replace(kind=Kind.MEMBER, name=name, member=key)

    def call(self, site: Site) -> Ref | None:
        facts, callee, plain = self._facts, site.callee, global_name(site.callee)
        first = site.arguments[0].ref if site.arguments else None
        self._pass(site, plain, first)
        self._call_by_leaf(site, first)
        if callee is None:
            return None
        if plain:
            facts.probed.add(plain)
        elif callee.kind is Kind.MEMBER and (callee.name, callee.member, site.colon) in self._api.most_arguments:
            facts.member_calls.append((Call(callee, site.arguments, self.guards > 0), site.colon))
        if plain in PROTECTORS and first and first.kind in (Kind.GLOBAL, Kind.MEMBER):
            self.test(first, probe=True)
            facts.calls.append(Call(first, site.arguments[1 + (plain == "xpcall") :], True))
        elif plain == "require" and first and first.kind is Kind.TEXT and first.name in self._api.libraries:
            return Ref(Kind.GLOBAL, first.name, via=callee.via)
        elif plain == "require" or (callee.kind is Kind.MEMBER and callee.name in self._api.members):
            facts.calls.append(Call(callee, site.arguments, self.guards > 0))
        return self._result(callee, first)

    def _pass(self, site: Site, plain: str, first: Ref | None) -> None:
        """What may become of the arguments."""
        refs = [each.ref for each in site.arguments]
        second = refs[1] if len(refs) > 1 else None
        if plain == "rawset" and second and second.kind is Kind.TEXT and not second.via:
            self.set_field(first, second.name, site.arguments[1].at)
        elif plain in ("rawset", "setmetatable"):
            self.set_field(first, None, 0)
        elif plain in ("type", "rawget"):
            self.test(first, probe=True)
        elif plain not in _READERS:
            for ref in refs:
                self.let_out(ref)
        for ref in refs:
            if ref and ref.kind is Kind.PARAMETER and ref.function and plain not in _READERS:
                ref.function.lends_self = True
        if first and first.kind is Kind.PARAMETER and first.function and not site.colon:
            first.function.passes_self_to.add(site.leaf)
        self._facts.computes_keys |= plain == "rawget"

    def _call_by_leaf(self, site: Site, first: Ref | None) -> None:
        """These count whatever they are called on."""
        facts = self._facts
        callee = site.callee if site.callee and site.callee.kind is Kind.MEMBER else Ref(Kind.MEMBER, "", site.leaf)
        facts.calls_by_name[callee.member].append((Call(callee, site.arguments, self.guards > 0), site.colon))
        if site.leaf == "Spawn" and first and first.kind is Kind.TEXT:
            facts.spawns.add(first.name)
        facts.finds_early |= not self.depth and site.leaf.startswith("Find")
        if site.leaf == "SetCollisionEvents" and not site.ends_in_false:
            own = site.callee is not None and site.callee.own and site.callee.certain
            facts.turns_own_collisions_on |= own
            facts.turns_collisions_on |= not own

    def _result(self, callee: Ref, first: Ref | None) -> Ref | None:
        if callee.kind is not Kind.MEMBER or not (found := self._api.results.get((callee.name, callee.member))):
            return None
        through = (*callee.through, f"{callee.name}.{callee.member}")
        own = callee.member in ("Get", "Attach") and first is not None and _is_own_object(first)
        return callee._replace(kind=Kind.VALUE, name=found, member="", through=through, own=own)


def _is_own_object(ref: Ref) -> bool:
    in_callback = ref.function is not None and ref.function.name in _CALLBACKS
    return in_callback and ref.kind is Kind.VALUE and ref.through == ("self.object",) and ref.certain
