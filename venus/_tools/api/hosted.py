"""A host's exposed functions and jobs."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from venus._features.hosting.exposed import Exposed
from venus._features.hosting.jobs import Job
from venus._features.hosting.signature import Signature
from venus._tools.api import lua_types
from venus._tools.api.annotations import optional
from venus._tools.api.model import Alias, Class, Function, Value
from venus._vm.lexer import KEYWORDS


def add_functions(exposed: Mapping[str, Exposed | Job], classes: list[Class], plain: Class) -> None:
    """Those with a bare name go to `plain`."""
    owners = {"": plain}
    for name, each in exposed.items():
        if isinstance(each, Exposed):
            owner, _, key = name.rpartition(".")
            if owner not in owners:
                taken = any(other.name == owner for other in classes)
                owners[owner] = Class(owner, "Functions of the host's.", is_global=True, prefix="host." * taken)
                classes.append(owners[owner])
            owners[owner].statics.append(_function(key, each.signature))


def add_jobs(exposed: Mapping[str, Exposed | Job], behavior: Class) -> Alias:
    """Gives `Request` a form for each job, and gives the type of their names."""
    jobs = [_function(name, each.exposed.signature) for name, each in exposed.items() if isinstance(each, Job)]
    behavior.methods = [
        replace(each, overloads=tuple(map(_request, jobs))) if each.name == "Request" else each
        for each in behavior.methods
    ]
    names = (Value("", f'"{job.name}"', f"({_listed(job)}) {job.doc}") for job in jobs)
    return Alias("JobName", "The name of one of the host's jobs.", (Value("", "string"), *names))


def _listed(job: Function) -> str:
    return ", ".join(f"{each.name}: {each.type}" for each in job.params)


def _request(job: Function) -> str:
    done = f"fun(self: table, result: {job.results[0].type if job.results else 'nil'}, error: string?)"
    return f'fun(self: Behavior, name: "{job.name}", arguments: any[]?, fn: {done}): ServiceHandle'


def _function(name: str, signature: Signature) -> Function:
    result = lua_types.of_python(signature.result)
    return Function(name, signature.doc, tuple(_params(signature)), () if result == "nil" else (Value("", result),))


def _params(signature: Signature) -> Iterator[Value]:
    for position, each in enumerate(signature.parameters, 1):
        name, kind = each.name, lua_types.of_python(each.annotation)
        if each.variadic:
            name = "..."
        elif not name.isascii() or name.encode() in (*KEYWORDS, b"goto"):
            name = f"{name}_" if name.isascii() else f"argument_{position}"
        yield Value(name, optional(kind) if each.optional else kind)
