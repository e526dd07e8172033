from typing import Any


class Extensions:
    def __init__(self, *arguments: Any) -> None:
        self.requests: dict[str, Any] = {}

    def __getattr__(self, name: str) -> Any:
        return lambda *_: None
