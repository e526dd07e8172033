"""States that a scene or a prefab names, and that no script above them has."""

from collections.abc import Callable, Iterable, Iterator

from venus._base.errors import Problem
from venus._base.wording import choose_from, did_you_mean, quote
from venus._scene.fields import Placed, StateName
from venus._scene.ui_keys import UI_KEYS
from venus._yaml.entry import Entry, ScriptEntry

StatesOf = Callable[[ScriptEntry], frozenset[str] | None]
"""None for a script that did not load."""


def unknown_states(entries: Iterable[Entry], states_of: StatesOf, is_whole: bool) -> Iterator[Problem]:
    """Unless the tree `is_whole` the machine may be further up, so only a near miss counts.

    Any script counts as a machine, since it may attach one to itself.
    """
    pending: list[tuple[Entry, frozenset[str]]] = [(entry, frozenset()) for entry in entries]
    seen = set()
    while pending:
        entry, above = pending.pop()
        if (id(entry), above) in seen:
            continue
        seen.add((id(entry), above))
        keys = [(key, value) for key, value in entry.ui_keys if isinstance(UI_KEYS[key].type.leaf, StateName)]
        yield from _missing(keys, above, is_whole)
        own = list(map(states_of, entry.scripts))
        if None not in own:
            known = above.union(*filter(None, own))
            for kind, values in entry.components:
                fields = [each for each in values.items() if isinstance(kind.fields[each[0]].type.leaf, StateName)]
                yield from _missing(fields, known, is_whole)
            pending += [(child, known) for child in entry.children]


def _missing(written: Iterable[tuple[str, object]], known: frozenset[str], is_whole: bool) -> Iterator[Problem]:
    for subject, value in written:
        for name in value if isinstance(value, tuple) else (value,):
            if isinstance(name, Placed) and name not in known and (is_whole or did_you_mean(name, sorted(known))):
                advice = choose_from(name, sorted(known)) if known else ""
                yield Problem(*name.place, f"warning: {subject}: no script above has the state {quote(name)}{advice}")
