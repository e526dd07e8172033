"""What differs between operating systems, for tests that depend on it."""

import os

import pytest


def posix(what):
    """Marks a test that needs `what`, which Windows lacks."""
    return pytest.mark.skipif(os.name != "posix", reason=f"Windows has no {what}")


def symlink(path, target):
    """Makes a symbolic link, or skips the test."""
    try:
        path.symlink_to(target, target_is_directory=(path.parent / target).is_dir())
    except OSError:
        if os.name == "posix":
            raise
    if not path.is_symlink():  # Wine says that it has made one, and has not.
        pytest.skip("it needs symbolic links, which Windows allows in Developer Mode")


def need_letter_case(folder):
    """Skips the test unless names that differ only in letter case are two files."""
    if folder.with_name(folder.name.swapcase()).exists():
        pytest.skip("this file system ignores case")


CAP = """import os
if os.name == "posix":
    import resource
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
"""
"""The start of a child's program that may run away. On Windows only the parent's timeout caps it."""
