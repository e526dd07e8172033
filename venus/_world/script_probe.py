"""Learns what a script declares, as `venus check` does: its file scope runs, and no behavior starts."""

import io
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import structs

from venus._base.accounts import Accounts
from venus._base.errors import Problem, Refusal
from venus._base.journal import Journal
from venus._features.hosting import Hosting
from venus._world.engine import Engine
from venus._world.field_tables import ScriptInfo, of_param

_LONGEST_SECONDS = 1.0


def probe(engine: Engine, script: str) -> ScriptInfo:
    """In a game of its own, since a file scope may make objects, print, and write saves."""
    options, project = engine.options, engine.options.project
    try:
        path = project.script(script)
    except Refusal as refusal:
        return ScriptInfo((), (), (Problem(project.expected_script(script), 0, 0, str(refusal)),))
    problems: list[Problem] = []
    journal = Journal(project)
    journal.divert = lambda problem, is_error: problems.append(problem) if is_error else None
    with TemporaryDirectory() as saves:
        limits = replace(options.limits, time=min(options.limits.time, _LONGEST_SECONDS))
        options = structs.replace(
            options, accounts=Accounts(list(project.folders)), limits=limits, save_dir=Path(saves)
        )
        options = structs.replace(options, edit=False, trace=False, output=io.StringIO())
        game = Engine(options, engine.settings, engine.mods, journal).game
        try:
            game.feature(Hosting).inherit(engine.game.feature(Hosting))
            ask, label = game.runtime.ask, game.runtime.scripts.enrol(path)
            ask("checking.begin_check")
            ask("checking.run_chunk", label, None)
            ask("checking.examine", label, True)
            params, states = ask("checking.params", label), ask("checking.states", label)
        finally:
            game.close()
    return ScriptInfo(tuple(map(of_param, params)), tuple(sorted(states or ())), tuple(problems))
