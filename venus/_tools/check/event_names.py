"""Events that miss their listeners, and requests their handlers, by a slip in the name."""

import re
from collections.abc import Collection, Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA

from venus._base.errors import Problem
from venus._base.wording import quote
from venus._tools.check.facts import Argument, Facts, Kind
from venus._tools.check.spelling import meant

# Each is a function, its class, which argument is the name, and whether it emits. A method has no class.
_Functions = tuple[tuple[str, str | None, int, bool], ...]
_OF_EVENTS: _Functions = (
    ("Emit", "Events", 0, True),
    ("Send", "Events", 1, True),
    ("Emit", "Net", 0, True),
    ("EmitTo", "Net", 1, True),
    ("Subscribe", None, 0, False),
    ("WaitForEvent", "Task", 0, False),
    ("Record", None, 0, False),
)
_OF_REQUESTS: _Functions = (("Ask", None, 1, True), ("Handle", None, 0, False))
_ENGINES = "venus:"
# What tells siblings apart, as in "wave2" and "move_x".
_ORDINALS = re.compile(r"\d+|(?<=[\W_])[^\W_]$|(?<=[a-z])[A-Z]$")


class _Side:
    """The emitters, or the listeners."""

    def __init__(self) -> None:
        self.written: list[tuple[str, Facts, int]] = []
        self.names: set[str] = set()
        self.is_open = False
        """Whether some call has a name that is not written in it."""

    def add(self, facts: Facts, argument: Argument) -> None:
        if (ref := argument.ref) and ref.kind is Kind.TEXT and ref.certain:
            self.written.append((ref.name, facts, argument.at))
            self.names.add(ref.name)
        else:
            self.is_open = True


def misspelt_events(
    files: Collection[Facts], engines: Collection[str], hosts: Collection[str], in_data: str
) -> Iterator[Problem]:
    """`hosts` are names that the host may emit or hear. `in_data` is the text of scenes, prefabs and data modules."""
    yield from _slips(files, _OF_EVENTS, ("hears the event", "emits the event"), engines, hosts, in_data)
    yield from _slips(files, _OF_REQUESTS, ("handles the request", "makes the request"), (), (), in_data)


def _slips(
    files: Collection[Facts],
    functions: _Functions,
    verbs: tuple[str, str],
    engines: Collection[str],
    hosts: Collection[str],
    in_data: str,
) -> Iterator[Problem]:
    emitters, listeners = _Side(), _Side()
    emitters.names.update(engines)
    elsewhere: set[str] = set()
    for facts in files:
        for function, owner, index, emits in functions:
            for call, colon in facts.calls_by_name.get(function, ()):
                # Not a library's own function of that name.
                if call.callee.name == owner or (colon and not (emits and owner)):
                    (emitters if emits else listeners).add(facts, call.argument(index))
    used = {(facts.label, at) for side in (emitters, listeners) for _, facts, at in side.written}
    for facts in files:
        elsewhere.update(text for at, text in facts.literals.items() if (facts.label, at) not in used)

    for side, other, verb in ((emitters, listeners, verbs[0]), (listeners, emitters, verbs[1])):
        folded = {name: _fold(name) for name in sorted(other.names) if _fold(name)}
        for name, facts, at in side.written:
            if name in other.names or name in hosts or not facts.whole:
                continue
            near = _slip_for(name, folded, side.names)
            if not near and side is listeners and engines:
                if _ENGINES + name in engines and not other.is_open:
                    near = _ENGINES + name
                elif name.startswith(_ENGINES):
                    yield facts.problem(at, f"the engine has no event {quote(name)}")
            if not near:
                continue
            if not (other.is_open and (name in elsewhere or re.search(rf"(?<!\w){re.escape(name)}(?!\w)", in_data))):
                yield facts.problem(at, f"nothing {verb} {quote(name)}; did you mean {quote(near)}?")


def _slip_for(name: str, folded: dict[str, str], likeliest: set[str]) -> str | None:
    """One letter at most, since events come in pairs such as "door_locked" and "door_unlocked"."""
    near = process.extract(_fold(name), folded, scorer=OSA.distance, score_cutoff=1)
    stem = _ORDINALS.sub("", name)
    others = {other for _, distance, other in near if not distance or _ORDINALS.sub("", other) != stem}
    return meant(name, others & likeliest) or meant(name, others)


def _fold(name: str) -> str:
    return name.replace("_", "").casefold()
