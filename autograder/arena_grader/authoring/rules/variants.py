"""A variant: a copy of a problem with numbers of its own, for a resit or another section."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from arena_grader.authoring.rules.changing import RulesChange, change_rules, undone_on_failure
from arena_grader.authoring.rules.rewording import checked_numbers
from arena_grader.course import LIBRARY, ArenaError, Course
from arena_grader.course.catalogue import catalogue_path
from arena_grader.course.new import new_notebook_path
from arena_grader.course.rewriting import with_sources
from arena_grader.formats.files import read_files
from lambda_arena.text.setting import rules_path


def new_variant(
    course: Course, name: str, original: str, values: Mapping[str, object]
) -> RulesChange:
    """Copy a problem under a new id, and change the copy's rules. A failure leaves nothing."""
    course.assignments(original)
    notebook, root = new_notebook_path(course, name), course.root
    checked_numbers(course, original, values)
    copies = {}
    for file, content in read_files(course.source / original, skip=LIBRARY).items():
        path = notebook if file == f"{original}.ipynb" else notebook.parent / file
        copies[path] = _renamed(content, original, name) if path.suffix == ".ipynb" else content
    for path_of in (catalogue_path, rules_path):
        if path_of(root, name).exists():
            raise ArenaError(f"{path_of(root, name)} already exists")
        if path_of(root, original).exists():
            copies[path_of(root, name)] = path_of(root, original).read_bytes()
    if (path := rules_path(root, name)) in copies:
        copies[path] = _for_itself(copies[path], original, name)
    try:
        with undone_on_failure() as files:
            files.write(copies)
            return change_rules(course, name, values)
    except BaseException as error:
        shutil.rmtree(notebook.parent, ignore_errors=True)
        if isinstance(
            error, ArenaError
        ):  # the copy is gone, so any fault is the original's to mend
            error.args = (str(error).replace(f"rules/{name}.toml", f"rules/{original}.toml"),)
        raise


def _renamed(notebook: bytes, original: str, name: str) -> bytes:
    """The text tells students which file to hand in."""
    return with_sources(notebook, lambda text: text.replace(f"{original}.ipynb", f"{name}.ipynb"))


def _for_itself(rules_file: bytes, original: str, name: str) -> bytes:
    """Of the files elsewhere, only the catalogue is the variant's: lectures follow the original."""
    import tomlkit  # only a change of numbers needs it

    document = tomlkit.parse(rules_file.decode("utf-8-sig"))
    theirs, ours = (catalogue_path(Path(), each).as_posix() for each in (original, name))
    if phrases := document.pop("elsewhere", {}).get(theirs):
        document["elsewhere"] = {ours: phrases}
    return str(tomlkit.dumps(document)).encode()
