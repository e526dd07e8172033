"""Which mods have what they need, and the order in which those start."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from heapq import heappop, heappush

from venus._base.errors import GAME, Problem
from venus._base.wording import did_you_mean
from venus._mods.manifest import Manifest, Need

# Each suggestion compares the name with every id.
_MOST_SUGGESTIONS = 20


def unmet(need: Need, by_key: Mapping[str, Manifest], game_version: str | None) -> str | None:
    if need.key == GAME:
        version = game_version
        if version is None and len(need.versions):
            return f"{need}, and venus.yaml gives no version"
    elif other := by_key.get(need.key):
        version = other.version
    else:
        return f"{need}, which is missing"
    if version is None or not len(need.versions) or need.versions.contains(version):
        return None
    return f"{need}, and {need.id} is {version}"


class Order:
    """Each time, the first by id of those that wait for no other. One that cannot start gets a problem."""

    def __init__(self, by_key: Mapping[str, Manifest], game_version: str | None) -> None:
        self.started: list[Manifest] = []
        self._by_key, self._game_version = by_key, game_version
        self._waiting: dict[Manifest, dict[Need, None]] = {}
        self._users: dict[str, list[tuple[Manifest, Need]]] = defaultdict(list)
        self._ready: list[str] = []
        self._suggest = cache(lambda name: did_you_mean(name, [GAME, *(each.id for each in by_key.values())]))
        for manifest in by_key.values():
            if not manifest.problems:
                self._enter(manifest)
        self._settle([each for each in by_key.values() if each.problems])
        while self._waiting:
            self._settle(self._start_next() if self._ready else self._skip_a_cycle())

    def _enter(self, manifest: Manifest) -> None:
        others = []
        for need in manifest.needs:
            if need.key in self._by_key:
                others.append(need)
            # An optional one's range counts only once it is known to load.
            if (need.key == GAME or not need.optional) and (why := unmet(need, self._by_key, self._game_version)):
                is_missing = need.key != GAME and need.key not in self._by_key
                if is_missing and self._suggest.cache_info().currsize < _MOST_SUGGESTIONS:
                    why += self._suggest(need.id)
                manifest.problems.append(Problem(*need.place, f"it needs {why}"))
        if not manifest.problems:
            self._waiting[manifest] = dict.fromkeys(sorted(others, key=lambda need: need.optional))
            for need in others:
                self._users[need.key].append((manifest, need))
            if not others:
                heappush(self._ready, manifest.key)

    def _start_next(self) -> list[Manifest]:
        manifest = self._by_key[heappop(self._ready)]
        del self._waiting[manifest]
        self.started.append(manifest)
        return [manifest]

    def _skip_a_cycle(self) -> list[Manifest]:
        """Every one that is left waits for another that is."""
        chain: dict[Manifest, Need] = {}
        link = next(iter(self._waiting))
        while link not in chain:
            chain[link] = next(iter(self._waiting[link]))
            link = self._by_key[chain[link].key]
        cycle = list(chain)[list(chain).index(link) :]
        ids = [each.id for each in cycle]
        for at, manifest in enumerate(cycle):
            self._skip(
                manifest, chain[manifest], f"its dependencies are circular: {' -> '.join(ids[at:] + ids[: at + 1])}"
            )
        return cycle

    def _skip(self, manifest: Manifest, need: Need, message: str) -> None:
        del self._waiting[manifest]
        manifest.problems.append(Problem(*need.place, message))

    def _settle(self, decided: list[Manifest]) -> None:
        """Tells those that wait for them, which may decide more."""
        for other in decided:
            for manifest, need in self._users.pop(other.key, ()):
                if manifest not in self._waiting:
                    continue
                if other.problems:
                    why = None if need.optional else f"it needs {need.id}, which is skipped"
                else:
                    misfit = need.optional and unmet(need, self._by_key, self._game_version)
                    why = f"it works only with {misfit}" if misfit else None
                if why:
                    self._skip(manifest, need, why)
                    decided.append(manifest)
                    continue
                del self._waiting[manifest][need]
                if not self._waiting[manifest]:
                    heappush(self._ready, manifest.key)
