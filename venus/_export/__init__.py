"""`venus export`, and the hook by which PyInstaller finds all of Venus."""

from pathlib import Path


def hook_dirs() -> list[str]:
    """PyInstaller's entry point."""
    return [str(Path(__file__).with_name("hooks"))]
