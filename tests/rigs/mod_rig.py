"""Mods for tests, as folders and as zips."""

from zipfile import ZIP_DEFLATED, ZipFile


def manifest(name, more=""):
    return {"mod.yaml": f"id: {name}\nversion: 1.10\n{more}"}


def init(body):
    return {"scripts/init.lua": f"return {{OnCreate = function(self) {body} end}}"}


def folder_mod(project, name, files=(), more="", under="mods"):
    for file, content in {**manifest(name, more), **dict(files)}.items():
        project.write(f"{under}/{name}/{file}", content)
    return project.root / under / name


def script_mod(project, body, name="extra"):
    """One whose `init.lua` is written as `project.script` would."""
    return folder_mod(project, name, {"scripts/init.lua": f"local M = {{}}; {body}\nreturn M"})


def write_zip(project, file, entries, method=ZIP_DEFLATED):
    with ZipFile(path := project.write(file, b""), "w", method) as archive:
        for name, content in entries.items() if isinstance(entries, dict) else entries:
            archive.writestr(name, content)
    return path


def zip_mod(project, name, files=(), more="", under="mods"):
    return write_zip(project, f"{under}/{name}.zip", {**manifest(name, more), **dict(files)})


def problems(world, name):
    return [str(each) for mod in world.mods if mod.id == name for each in mod.problems]
