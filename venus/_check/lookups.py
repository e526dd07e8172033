"""Globals and members that a file reads, and that nothing provides."""

from collections.abc import Collection, Iterator

from venus._check.engine import Api
from venus._check.facts import Facts, Function, Kind
from venus._check.scopes import OBJECT
from venus._errors import Problem
from venus._wording import did_you_mean, quote


def unknown_globals(facts: Facts, api: Api, added: Collection[str]) -> Iterator[Problem]:
    """`added` is what the chunk was seen to make."""
    known = {*api.globals, *facts.made, *added}
    for use in facts.globals_read:
        name = use.name
        if name in known:
            continue
        if name in api.outside:
            if not (use.guarded or name in facts.tested):
                yield facts.problem(use.at, f"{quote(name)} is outside the sandbox, so it is nil")
        elif "_G" not in facts.opened and not (name in facts.tested and name in facts.probed):
            advice = did_you_mean(name, sorted(each for each in known if "." not in each))
            yield facts.problem(use.at, f"the global {quote(name)} is never set in this file{advice}")


def unknown_members(
    facts: Facts, api: Api, added: Collection[str], given_self: Collection[Function]
) -> Iterator[Problem]:
    """`given_self` are the functions whose first parameter is sure to be a behavior's `self`."""
    on_objects = api.value_members["GameObject"] | api.value_members["UIObject"]
    for owner, name, at, guarded in facts.members_read:
        if owner is None or owner.kind is Kind.PARAMETER or not owner.certain or owner.name in facts.made:
            continue
        if owner.function and (owner.function not in given_self or owner.name.lower() in facts.set_on_own):
            continue
        whole = f"{owner.name}.{name}"
        if owner.kind is Kind.VALUE:
            members = on_objects if owner.name == OBJECT else api.value_members[owner.name]
            subject = "self.object" if owner.name == OBJECT else f"a value of the class {owner.name}"
        elif owner.name in facts.opened or whole in facts.made or whole in added:
            continue
        else:
            members, subject = api.members[owner.name], owner.name
        if name not in members and whole not in facts.tested and not (guarded and owner.name in api.libraries):
            yield facts.problem(at, f"{subject} has no member {quote(name)}{did_you_mean(name, sorted(members))}")
