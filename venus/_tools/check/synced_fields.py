"""Names in `sync` and `sync_owner` that no script has, so that nothing would be sent."""

from collections.abc import Collection, Iterable

from venus._base.errors import Refusal
from venus._base.wording import quote
from venus._features.network.sharing.components import SelfField
from venus._scene.fields import FieldType
from venus._tools.check.facts import Facts
from venus._tools.check.field_names import Check
from venus._tools.check.spelling import meant


class SyncedFields:
    def __init__(self, files: Collection[Facts], from_outside: Iterable[str]) -> None:
        """`from_outside` are the names that params and the host may put on a `self`."""
        self._on_self = {name for facts in files for name in facts.set_on_own}
        self._known = self._on_self.union(
            from_outside, *(names for facts in files for names in (facts.defined, facts.set_on_others, facts.texts))
        )
        self._may_be_computed = any(facts.fills_tables or not facts.whole for facts in files)

    def check_of(self, kind: FieldType) -> Check | None:
        return self._check if isinstance(kind, SelfField) else None

    def _check(self, name: str, _mod: str) -> None:
        if name not in self._known:
            near = meant(name, self._on_self)
            if near or not self._may_be_computed:
                advice = f"; did you mean {quote(near)}?" if near else ""
                raise Refusal(f"no script sets a field {quote(name)}, so it is never sent{advice}")
