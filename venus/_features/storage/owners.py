"""Whose a slot is, who may use it, and what each mod calls it."""

from collections.abc import Iterable
from typing import NamedTuple

from venus._base.document import Node, Scalar
from venus._base.errors import GAME, Refusal
from venus._base.project import split_name
from venus._base.reader import Reader
from venus._base.wording import did_you_mean, printable, quote
from venus._features.storage.folder import folder_of, slot_file


class Slot(NamedTuple):
    owner: str
    name: str
    """As the script spelt it, without an id."""
    files: tuple[str, ...]
    """The owner's, then any that a load falls back on."""


class Owners:
    def __init__(self, mods: Iterable[str], trusted: Iterable[str]) -> None:
        self._ids = {mod.lower(): mod for mod in mods}
        self.trusted = {self._ids[mod.lower()] for mod in (GAME, *trusted) if mod.lower() in self._ids}

    def party(self, mod: str) -> str:
        """Whose slots its bare names mean. A trusted mod acts as the game."""
        return GAME if mod in self.trusted else mod

    def find(self, mod: str, written: str, changing: bool) -> Slot:
        """Refuses a slot that the mod may not read, or may not change."""
        party, (prefix, name) = self.party(mod), split_name(written)
        owner = self._ids.get(prefix.lower()) if prefix else party
        if owner is None:
            hint = did_you_mean(str(prefix), self._ids.values())
            raise Refusal(printable(f"there is no mod for the slot {quote(written)}{hint}"))
        file = slot_file(name)
        if party not in (GAME, owner) and (changing or owner != GAME):
            right = "may load the game's slots, but not write or delete them"
            right = right if owner == GAME else "cannot use another mod's slots"
            raise Refusal(f"the mod {mod} {right}, unless venus.yaml has `trust: [{mod}]`")
        own = folder_of(owner) + file
        return Slot(owner, name, (own,) if prefix or owner == GAME else (own, file))

    def listed_for(self, mod: str) -> dict[str, str]:
        """What goes before the name of each slot that it may list, by the slot's folder."""
        party = self.party(mod)
        owners = self._ids.values() if party == GAME else (GAME, party)
        return {folder_of(owner): "" if owner == party else f"{owner}:" for owner in owners}

    def names_of(self, slot: Slot) -> dict[str, str]:
        """For an event: bare for those to whom the bare name means it."""
        own = self.trusted if slot.owner == GAME else {slot.owner} - self.trusted
        return {"": f"{slot.owner}:{slot.name}", **dict.fromkeys(own, slot.name)}


def read_trust(reader: Reader, node: Node) -> tuple[str, ...]:
    """An id that no installed mod has is no fault, since players choose their mods."""
    ids = []
    for item in [node] if isinstance(node, Scalar) else reader.items(node, "trust"):
        if (text := reader.text(item, "an item of trust", "a mod's id")) is None:
            continue
        if not text or any(each.isspace() or each in ",:/\\*" for each in text):
            reader.wrong(item, "an item of trust", "one mod's id, as in trust: [save_menu, cloud]")
        ids.append(text)
    return tuple(ids)
