"""Tells a failure from an interruption."""


def is_fault(error: BaseException) -> bool:
    """A panic in Rapier is no `Exception`, and its class cannot be imported."""
    return isinstance(error, Exception) or type(error).__name__ == "PanicException"
