"""Storage: the save slots and the settings that scripts keep in the save folder."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

from venus._features.feature import Context, Feature, Step, Steps, When
from venus._features.storage.folder import Storage
from venus._features.storage.owners import Owners, read_trust
from venus._features.storage.pacing import Pacing
from venus._features.storage.prefs import DEEPEST, LARGEST, Prefs, PrefsRequests
from venus._features.storage.slots import LARGEST_INFO, SlotRequests, Slots
from venus._vm.wire import to_bytes


class SaveFolder(Feature):
    events = ("venus:save_written", "venus:save_failed")
    settings: ClassVar = {"trust": read_trust}

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.storage = Storage(context.options.save_dir, context.engine)
        self.owners = Owners(context.options.project.folders, context.settings.others.get("trust", ()))
        pacing = Pacing(context.options.accounts)
        self.slots = Slots(self.storage, self.owners, pacing, context)
        self._prefs = Prefs(self.storage, self.owners, pacing, context)
        self.pref_observers = self._prefs.observers

    def requests(self) -> Sequence[object]:
        wire = self.context.runtime.wire
        return SlotRequests(self.storage, self.owners, self.slots.queue, self.context), PrefsRequests(self._prefs, wire)

    def lua_config(self) -> dict[str, Any]:
        return {"largest": LARGEST, "deepest": DEEPEST, "largest_info": LARGEST_INFO}

    def steps(self) -> Steps:
        slots, prefs = self.slots, self._prefs
        return {
            Step.SAVES: When(slots.queue, lambda _: slots.serve()),
            Step.END: lambda _: prefs.flush() if prefs.due else None,
        }

    def get_pref(self, mod: str, key: str) -> Any:
        return self._prefs.sheet(to_bytes(mod)).values.get(key)

    def set_pref(self, mod: str, key: str, value: Any, caller: str, place: tuple[str, int]) -> None:
        self._prefs.put(to_bytes(mod), key, value, caller, place)
        self.context.runtime.call(b"storage.forget_prefs", to_bytes(mod), phase=False)

    def inherit(self, before: Self) -> None:
        self.owners.trusted = before.owners.trusted
        self._prefs.copy_from(before._prefs)

    def is_at_rest(self) -> bool:
        return not self.slots.queue

    def memento(self) -> object:
        return self._prefs.memento()

    def rewind(self, memento: Any, before: Self) -> None:
        self._prefs.rewind(memento)

    def finish(self) -> None:
        self._prefs.flush(closing=True)


FEATURE = SaveFolder
