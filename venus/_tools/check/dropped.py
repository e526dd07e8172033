"""What a script gives the engine, and is dropped or changed without an error."""

from collections.abc import Collection, Iterator

from venus._base.errors import Problem
from venus._base.wording import count
from venus._tools.check.facts import Facts, Function, Kind
from venus._tools.check.lookups import is_sure
from venus._tools.check.vocabulary import Api


def extra_arguments(facts: Facts, api: Api, given_self: Collection[Function]) -> Iterator[Problem]:
    for (callee, arguments, _), colon in facts.member_calls:
        name = callee.name
        most = api.most_arguments.get((name, callee.member, colon))
        is_replaced = name in facts.opened or f"{name}.{callee.member}" in facts.made
        if most is None or is_replaced or not is_sure(callee, facts, given_self):
            continue
        if extra := next((each for each in arguments[most:] if not (each.ref and each.ref.kind is Kind.NIL)), None):
            title = callee.member if colon else f"{name}.{callee.member}"
            takes = count(most, "argument") if most else "no arguments"
            yield facts.problem(extra.at, f"{title} takes {takes}, so this one is dropped")


def boolean_axes(facts: Facts, api: Api, given_self: Collection[Function]) -> Iterator[Problem]:
    """LuaJIT stores true as 1 and false as 0."""
    for use in facts.booleans_set:
        on_self = use.owner is not None and use.owner.kind is Kind.MEMBER and use.owner.name == "self"
        owners = facts.set_on_own.get(use.owner.member, []) if use.owner and on_self else [use.owner]
        known = [each for each in owners if each and each.kind is Kind.VALUE and is_sure(each, facts, given_self)]
        kinds = {each.name for each in known} if len(known) == len(owners) else set()
        if len(kinds) == 1 and len(use.name) == 1 and use.name in api.value_members.get(kind := kinds.pop(), ()):
            yield facts.problem(use.at, f"the {use.name} of a {kind} must be a number, not true or false")
