"""Runs the engine's own arithmetic in a LuaJIT state apart, where numpy's many small calls would be too slow.

No script is in that state. So a kernel may be called at any time, even from a quick request, is always compiled, and
takes nothing from a game's heap.
"""

from collections.abc import Callable
from typing import cast

from venus._vm import luajit, trusted


def load_kernel(name: str) -> Callable[..., None]:
    """The function that a file returns, by its dotted name. It takes numbers, and arrays by their addresses."""
    return cast(Callable[..., None], luajit.new_runtime().execute(trusted.modules()[name.encode()]))
