"""Gathers all that a world's scripts can reach, from the one declaration of each thing.

A class that others extend is a template: each of them gets a copy of its members, with its own name for `This`.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from string import ascii_uppercase

from venus._features import built_in_components
from venus._features.feature import NameType
from venus._features.hosting import Hosting
from venus._scene.component_type import ComponentType
from venus._scene.fields import Color, Field
from venus._scene.ui_keys import UI_KEYS
from venus._tools.api import annotations, hosted, lua_types, script_table
from venus._tools.api.model import Alias, Catalogue, Class, Function, Value
from venus._tools.api.names import name_types
from venus._vm import trusted
from venus._world.inspector import Inspector
from venus._world.world import World


def catalogue(world: World) -> Catalogue:
    inspector = Inspector(world)
    names = name_types(inspector)
    declared, libraries = annotations.read(trusted.API_FILES), annotations.read(r"^stdlib\.")
    declared["UIObject"].methods += _accessors(UI_KEYS.values())
    kinds, engine_kinds = inspector.options.types, built_in_components()
    for kind in engine_kinds.values():
        declared.setdefault(kind.lua_class, Class(kind.lua_class, parents=("Component",)))
        declared[kind.lua_class].parents += ("Repeatable",) * kind.repeatable
    templates = {"Repeatable", *(parent for each in declared.values() for parent in each.parents if parent in declared)}
    named = {name: _inherit(each, declared) for name, each in declared.items() if name not in templates}
    for name, owner in (("FSM", "UIObject"), ("FixedUpdateFSM", "GameObject")):
        named[name] = _given(named[name], Owner=owner)
    named["AnyObject"] = _either(named["GameObject"], named["UIObject"])

    classes, reachable = [*named.values(), *script_table.classes()], set(inspector.ask("engine_globals"))
    hosting = inspector.feature(Hosting)
    for each in classes:
        each.is_global = each.name in reachable and bool(each.statics)
        if each.fields:  # A value's functions double as its methods.
            each.methods += (replace(fn, params=fn.params[1:]) for fn in each.statics if _takes_first(fn, each.name))
    for name, kind in kinds.items():
        if kind is engine_kinds.get(name):
            entry = named[kind.lua_class]
        else:
            taken = kind.lua_class in (*(each.name for each in classes), *declared, *names, "JobName")
            parents = ("Component", "Repeatable") if kind.repeatable else ("Component",)
            entry = _inherit(Class(kind.lua_class, parents=parents, prefix="host." * taken), declared)
            classes.append(entry)
        classes.append(_complete_component(entry, kind))
    for each in named.values():
        if each.name in hosting.hidden:  # Its values may still be met, so their type stays.
            each.is_global, each.statics, each.constants = False, [], []
    replaced = {kind.lua_class for name, kind in engine_kinds.items() if kind is not kinds[name]}
    gone = [named[name] for name in hosting.hidden & {*named} if name in replaced or not named[name].methods]
    classes = [_given(each, This=each.type) for each in classes if not any(each is other for other in gone)]

    exposed = hosting.functions
    libraries["_G"].statics = [each for each in libraries["_G"].statics if each.name not in hosting.hidden]
    hosted.add_functions(exposed, classes, libraries["_G"])
    aliases = [
        *(_union(declared[name], declared) for name in ("Object", "StateMachine")),
        *(_name_alias(name, kind) for name, kind in names.items()),
        hosted.add_jobs(exposed, next(each for each in classes if each.type == "Behavior")),
    ]
    added = [each for each in libraries.values() if each.name in reachable and each.name[0] not in ascii_uppercase]
    return Catalogue(sorted(classes, key=lambda each: each.name.lower()), added, aliases)


def _name_alias(name: str, kind: NameType) -> Alias:
    return Alias(name, kind.doc, (Value("", "string"), *(Value("", lua_types.literal(each)) for each in kind.choices)))


def _takes_first(function: Function, kind: str) -> bool:
    return bool(function.params) and function.params[0].type == kind


def _inherit(entry: Class, declared: dict[str, Class]) -> Class:
    bases = [_inherit(declared[name], declared) for name in entry.parents if name in declared]
    statics = [function for each in (*bases, entry) for function in each.statics]
    methods = [function for each in (*bases, entry) for function in each.methods]
    return replace(entry, parents=(), statics=statics, methods=methods)


def _given(entry: Class, **types: str) -> Class:
    statics, methods = ([each.given(types) for each in group] for group in (entry.statics, entry.methods))
    return replace(entry, statics=statics, methods=methods)


def _union(template: Class, declared: dict[str, Class]) -> Alias:
    kinds = tuple(Value("", each.name) for each in declared.values() if template.name in each.parents)
    return Alias(template.name, template.doc, kinds)


def _either(first: Class, second: Class) -> Class:
    """A union would be refused wherever one of the two is wanted. This passes for both."""
    others = {each.name: each for each in second.methods}
    methods = []
    for method in first.methods:
        other = others.get(method.name)
        if other and (other != method or any("This" in each.type for each in (*method.params, *method.results))):
            params, results = _loosened(method.params, other.params), _loosened(method.results, other.results)
            methods.append(replace(method, params=params, results=results))
    doc = "An object whose tree is known only as the game runs. It has the methods of both classes."
    return Class("AnyObject", doc, (first.name, second.name), methods=methods)


def _loosened(values: tuple[Value, ...], others: tuple[Value, ...]) -> tuple[Value, ...]:
    pairs = zip(values, others, strict=True)
    return tuple(each if each.type == other.type else replace(each, type="any") for each, other in pairs)


def _complete_component(entry: Class, kind: ComponentType) -> Class:
    """Gives the type of the table that its `Attach` takes."""
    table = Class(f"{entry.type}.fields", f"What `{entry.name}.Attach` may set.")
    for each in kind.declared:
        table.fields.append(Value(each.name, annotations.optional(lua_types.of_setter(each.type)), each.doc))
    owner = "UIObject" if kind.ui else "GameObject"
    entry.doc, entry.is_global = re.sub(r"; see \[.*?\)", "", kind.doc), True
    entry.statics = [each.given({"Owner": owner, "Fields": table.name}) for each in entry.statics]
    entry.methods += _accessors(kind.declared)
    return table


def _range(field: Field) -> str:
    if isinstance(field.type, Color):
        return f"each channel {field.type.range}"
    # A vector with no bounds still says "on each axis".
    return field.type.range if re.search(r"\d", field.type.range) else ""


def _accessors(declared: Iterable[Field]) -> Iterator[Function]:
    for each in declared:
        doc = f"`{each.name}`. {each.doc.rstrip('.')}."
        value = Value("value", lua_types.of_setter(each.type), _range(each))
        yield Function(f"Get{each.accessor}", f"Gives {doc}", results=(Value("", lua_types.of_getter(each.type)),))
        yield Function(f"Set{each.accessor}", f"Sets {doc}", (value,))
