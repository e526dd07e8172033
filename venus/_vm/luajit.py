"""Finds LuaJIT in lupa."""

from importlib import import_module
from typing import Any

_HOW_TO_GET = (
    "Venus needs lupa with LuaJIT 2.1, and this lupa has none (its macOS wheels leave it out). "
    "Install LuaJIT and pkg-config, then build lupa against them: "
    "LUPA_NO_BUNDLE=true pip install --force-reinstall --no-binary lupa lupa==2.8"
)


def new_runtime(**options: Any) -> Any:
    """A state whose strings are bytes."""
    # A plain `import lupa` is PUC Lua. `lupa.lua` is what a build against the system's library is called.
    for name in ("lupa.luajit21", "lupa.lua"):
        try:
            runtime = import_module(name).LuaRuntime(encoding=None, **options)
        except ImportError:
            continue
        if runtime.lua_implementation.startswith(b"LuaJIT 2.1"):
            return runtime
    raise ImportError(_HOW_TO_GET)
