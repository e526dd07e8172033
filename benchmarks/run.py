"""Prints tables of measurements. Usage: python benchmarks/run.py [NAME...]"""

import sys
from importlib import import_module

NAMES = (
    "realgame",
    "growth",
    "comparison",
    "spinning",
    "gameplay",
    "scale",
    "garbage",
    "api",
    "loading",
    "memory",
    "guards",
    "patterns",
    "library",
    "physics",
    "navigation",
    "ui",
    "layout",
    "widgets",
    "machines",
    "services",
    "tweens",
    "particles",
    "network_sharing",
    "animation",
    "prefabs",
    "reloading",
    "drawing",
    "hosting",
    "mods",
    "accounts",
    "patches",
    "window",
    "hitches",
    "editor",
    "checking",
    "saving",
    "determinism",
    "debugging",
    "network_requests",
    "network_prediction",
    "network_sessions",
    "exporting",
)

if __name__ == "__main__":
    for name in sys.argv[1:] or NAMES:
        module = import_module(name)
        print(f"\n## {name}\n\n{module.__doc__.splitlines()[0]}\n")
        print("| Work | Measured | Goal, at most | Detail |\n|---|---|---|---|")
        for row in module.measure():
            print(row, flush=True)
