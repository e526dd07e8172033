"""Globals, members and options that a file names, and that nothing provides."""

from collections.abc import Collection, Iterator

from venus._base.errors import Problem
from venus._base.wording import choose_from, did_you_mean, quote
from venus._tools.check.facts import Facts, Function, Kind, Ref, Use
from venus._tools.check.vocabulary import OBJECT, Api

_MOST_LISTED = 3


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
    for use in facts.members_read:
        owner = use.owner
        if owner is None or owner.kind is Kind.PARAMETER or not is_sure(owner, facts, given_self):
            continue
        whole = f"{owner.name}.{use.name}"
        if whole in facts.tested or (use.guarded and owner.name in api.libraries):
            continue
        if owner.kind is Kind.VALUE:
            yield from unknown_on_value(facts, api, owner.name, use)
        elif not (owner.name in facts.opened or whole in facts.made or whole in added):
            yield from _unknown(facts, use, owner.name, api.members[owner.name])


def unknown_on_value(facts: Facts, api: Api, kind: str, use: Use) -> Iterator[Problem]:
    subject = "an object" if kind == OBJECT else f"a value of the class {kind}"
    return _unknown(facts, use, subject, api.value_members[kind])


def is_sure(ref: Ref, facts: Facts, given_self: Collection[Function]) -> bool:
    """Whether nothing that led to it may have been replaced."""
    if not ref.certain or ref.name in facts.made or (ref.function and ref.function not in given_self):
        return False
    for step in ref.through:
        owner, _, member = step.partition(".")
        if step in facts.made or owner in facts.made or (owner == "self" and member in facts.set_on_own):
            return False
    return True


def unknown_options(facts: Facts, api: Api) -> Iterator[Problem]:
    """The keys, in a table that is written as an argument, which the call would refuse."""
    for call in facts.engine_calls():
        options = api.options.get((call.callee.name, call.callee.member))
        if not options or call.guarded or call.callee.name in facts.opened:
            continue
        index, known = options
        for name, (ref, at, *_) in call.argument(index).fields.items():
            if name not in known and not (ref and ref.kind is Kind.NIL):
                noun = "field" if call.callee.member == "Attach" else "option"
                yield facts.problem(at, f"{call.title} has no {noun} {quote(name)}{choose_from(name, known)}")


def _unknown(facts: Facts, use: Use, subject: str, members: Collection[str]) -> Iterator[Problem]:
    if use.name not in members:
        advice = did_you_mean(use.name, sorted(members))
        if not advice and len(members) <= _MOST_LISTED:
            advice = f"; it has only {', '.join(sorted(members))}"
        yield facts.problem(use.at, f"{subject} has no member {quote(use.name)}{advice}")
