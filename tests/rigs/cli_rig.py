"""Runs a command in this process, which is much cheaper than starting one."""

import sys
from contextlib import chdir
from types import ModuleType

from click.testing import CliRunner

from venus._cli.main import main


def invoke(folder, *arguments):
    """What a world logs goes to `caplog`, not to the result's `stderr`."""
    with chdir(folder):
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def clean(folder, *arguments):
    """The lines of stdout."""
    done = invoke(folder, *arguments)
    assert done.exit_code == 0, done.stderr
    return done.stdout.splitlines()


def host(monkeypatch, setup):
    """The flags that have a command call `setup`."""
    module = ModuleType("studio")
    module.setup = setup
    monkeypatch.setitem(sys.modules, "studio", module)
    return "--host", "studio:setup"
