"""Paths from one object to another. A component's reference follows its object, but a param is only text."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from venus._editor.document import Document, Object


def from_holder(document: Document, holder: Object, path: Any) -> Any:
    """In a prefab a path starts at the object that holds it, since an instance may be anywhere."""
    if isinstance(path, list):
        return [from_holder(document, holder, each) for each in path]
    is_whole = document.editing.is_prefab and isinstance(path, str) and path.startswith("/")
    return posixpath.relpath(path, holder.path) if is_whole else path


@contextmanager
def kept(document: Document, moved: Object) -> Iterator[None]:
    """Surrounds a rename or a change of parent, after which each `object` param leads where it did."""
    editing, leads = document.editing, []
    for holder, index, name in editing.params_around(moved):
        script = (holder.get() or {})["script"][index]
        if any(
            each.name == name and each.kind == "object" for each in document.catalog.script(script["script"]).params
        ):
            leads.append((holder, index, name, editing.follow(holder, script["params"][name])))
    yield
    for holder, index, name, target in leads:
        scripts = (holder.get() or {})["script"][: index + 1]
        if target and editing.follow(holder, scripts[index]["params"][name]) != target:
            scripts[index]["params"][name] = from_holder(document, holder, target.path)
            holder.patch({"script": scripts})
            if editing.follow(holder, scripts[index]["params"][name]) != target:
                raise ValueError(f"the param {name} of {holder.path} could not tell {target.path} from its namesake")
