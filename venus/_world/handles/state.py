"""The view of a behavior's `self` table."""

from collections.abc import Callable, Iterator, MutableMapping
from typing import Any


class State(MutableMapping[Any, Any]):
    __slots__ = ("_ask",)

    def __init__(self, ask: Callable[..., Any]) -> None:
        self._ask = ask

    def __getitem__(self, key: Any) -> Any:
        value = self._ask("get", key)
        if value is None:
            raise KeyError(key)
        return value

    def __setitem__(self, key: Any, value: Any) -> None:
        self._ask("set", {key: value}, key)

    def __delitem__(self, key: Any) -> None:
        if key not in self:
            raise KeyError(key)
        self[key] = None

    def __contains__(self, key: object) -> bool:
        return bool(self._ask("has", key))

    def __iter__(self) -> Iterator[Any]:
        """The keys whose values can be copied out."""
        return iter(self._ask("keys") or ())

    def __len__(self) -> int:
        return len(self._ask("keys") or ())

    def __repr__(self) -> str:
        return repr(dict(self))
