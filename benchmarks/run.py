"""Prints the table in docs/performance.md. Usage: python benchmarks/run.py [NAME...]"""

import sys
from importlib import import_module

NAMES = ("spinning", "guards", "library", "patterns", "physics", "ui", "machines", "loading", "memory")

if __name__ == "__main__":
    print("| Work | Measured | Goal, at most | Detail |\n|---|---|---|---|")
    for name in sys.argv[1:] or NAMES:
        for row in import_module(name).measure():
            print(row, flush=True)
