"""A whole game, to and from its saved state."""

import hashlib
import operator
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

import msgspec

from venus._base.collector import lasting, uncollected
from venus._base.errors import Refusal
from venus._mods.mod import Mod
from venus._scene.stage import Request
from venus._vm.runtime import Lists
from venus._world.game import Game
from venus._world.saving import objects
from venus._world.saving.container import around
from venus._world.saving.state import ClockState, LuaState, SaveState, Token, save_keys, whole_state

# A stamp's first item is the script's name.
_STAMP = 5


def capture(game: Game, mods: Iterable[Mod]) -> Iterator[bytes]:
    """A `SaveState` in MessagePack, in pieces."""
    with uncollected():
        game.runtime.prepare_to_save()
        heap, stamps, appendix = game.runtime.capture(whole=True)
        own = _own_state(game, stamps) | {"mods": versions_of(mods)}
        states = {key: game.features[name].capture() for name, key in save_keys().items()}
        own |= {key: each for key, each in states.items() if each is not None}
        return around(lambda raw: whole_state()(**own, lua=LuaState(raw, stamps, appendix)), heap.drain())


def lua_lists(game: Game) -> Lists:
    heap, stamps, appendix = game.runtime.capture(whole=True)
    return msgspec.msgpack.decode(b"".join(heap.drain())), stamps, appendix


def versions_of(mods: Iterable[Mod]) -> dict[str, str | None]:
    return {mod.id: mod.version for mod in mods if mod.loaded}


def digest(game: Game) -> str:
    """Of what a save holds, less the versions of mods and all about scripts that only matters after an edit."""
    with uncollected():
        heap, stamps, _ = game.runtime.capture(whole=False)
        own = _own_state(game, stamps)
        own["next_scene"] = own["next_scene"] and own["next_scene"][0]
        own["graph"] = {key: part for key, part in msgspec.structs.asdict(own["graph"]).items() if part}
        # So that a new feature leaves the hash of a game that does not use it as it was.
        features = {name: state for name, each in game.features.items() if (state := each.digest()) is not None}
        sha = hashlib.sha256()
        for piece in around(lambda raw: [own | {"lua": (raw, stamps[::_STAMP])}, features], heap.drain()):
            sha.update(piece)
        return sha.hexdigest()


def restore(game: Game, state: SaveState, warn: Callable[[str], None]) -> Lists:
    """Puts back all but Lua, whose lists it gives. The game is new, and after a Refusal fit only to be closed."""
    runtime, stage = game.runtime, game.context.stage
    with lasting():
        objects.restore(game.graph, state.graph, game.context.options.accounts.mods, warn)
    game.clock.put_back(*msgspec.structs.astuple(state.clock))
    mod_of = game.context.options.project.mod_of
    stage.name = state.scene
    stage.request = Request(*state.next_scene, mod_of(state.next_scene[1])) if state.next_scene else None
    with suppress(Refusal):
        stage.path = game.context.options.project.scene(state.scene) if state.scene else None
    game.loader.started_mods.update(state.started_mods)
    for name, key in save_keys().items():
        game.features[name].restore(getattr(state, key, None), warn)

    runtime.publish(game.clock.now)
    return _checked(state.lua.heap), _checked(state.lua.stamps), state.lua.appendix


def _own_state(game: Game, stamps: list[Token]) -> dict[str, Any]:
    stage, loaded = game.context.stage, {name.lower() for name in stamps[::_STAMP] if isinstance(name, bytes)}
    return {
        "graph": objects.capture(game.graph, game.context.options.accounts.mods),
        "clock": ClockState(*game.clock.state()),
        "scene": stage.name,
        "next_scene": stage.request and stage.request[:3],
        # One whose init.lua did not load gets another chance after a restore.
        "started_mods": sorted(mod for mod in game.loader.started_mods if f"{mod}:init".lower().encode() in loaded),
    }


def _checked(tokens: list[Token]) -> list[Token]:
    # A NaN may carry bits that LuaJIT would take for a pointer. A real one is written another way.
    if any(map(operator.ne, tokens, tokens)):
        raise Refusal("it is damaged: it has a number that is none")
    return tokens
