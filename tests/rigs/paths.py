"""The repository, which is also a project with the demo game in it."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
