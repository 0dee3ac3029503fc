"""`arena build`: make the handouts."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from arena_grader import api
from arena_grader.cli.options import add_assignment, add_flag
from arena_grader.course import CONFIG_NAME, ArenaError, Course

if TYPE_CHECKING:  # it loads nbgrader
    from arena_grader.authoring.building.build import Built

HANDOUTS = "arena_grader.api.formgrader.Handouts"


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_assignment(parser, is_optional=True)
    add_flag(parser, "--check", "only check that release/ is up to date")
    add_flag(parser, "--force", "overwrite edits made to built files")
    add_flag(parser, "--accept", "first write the model answer's values into the checks")


def run(args: Namespace) -> None:
    """Build, or only check the last build."""
    course = Course(args.course)
    course.assignments(args.id)  # a mistyped id need not wait for nbgrader to load
    if args.check and args.accept:
        raise ArenaError("--check writes nothing, so it cannot go with --accept")
    if args.check:
        check_release(course, args.id)
        return
    if args.accept:
        _accept(course, args.id)
    build(course, args.id, args.force)


def _accept(course: Course, only: str | None) -> None:
    accepted = api.accept(course, only)
    for each in accepted:
        path, copies = (os.path.relpath(p, course.root) for p in (each.path, each.copies))
        print(f"{path} now expects the model answer's values. The earlier one is in {copies}")
        print(*(f"  {line}" for line in each.difference), sep="\n")
    if not accepted:
        print("No expected value has changed.")


@contextmanager
def show_failed_checks() -> Iterator[None]:
    """If the block stops because the model answer fails checks, print what went wrong in each."""
    try:
        yield
    except ArenaError as error:
        for failure in getattr(error, "failures", ()):
            print(f"  {failure}")
        sys.stdout.flush()
        raise


def build(course: Course, only: str | None = None, force: bool = False) -> None:
    """Build the handouts and lectures, and print what the author should know about each."""
    with show_failed_checks():
        show_built(course, api.build(course, only, force))


def show_built(course: Course, built: "list[Built]") -> None:
    """Print what the author should know about each handout, and renew the translated lectures."""
    for each in built:
        archive = f"{course.release.name}/{each.archive.name}"
        verdict = "built" if each.warnings else "the model answer gets full marks, the blank 0"
        print(f"{each.assignment}: {verdict} -> {archive}")
        for warning in each.warnings:
            print(f"  Warning: {warning}")
        if each.strays:
            print(f"  left in release/{each.assignment}/ but not zipped: {', '.join(each.strays)}")
        if each.copies:
            print(f"  replaced files that had been edited, and kept copies in {each.copies}")
        if each.borrows_hints:
            print(
                f"  it borrows the kit's hints: put your own in source/{each.assignment}/hints.toml"
            )
        if each.exact_floats:
            print(
                f"  test.equal expects a float in {', '.join(each.exact_floats)}, and a right answer "
                "may differ in its last digit: use test.close, unless the task says to round"
            )
        if each.exposes_hidden:
            print(
                "  `nbgrader generate_assignment` would hand out hidden/: "
                f"set c.GenerateAssignment.exporter_class = {HANDOUTS!r} in {CONFIG_NAME}"
            )
    for each in built:
        for other in each.only_after:
            print(f"Hand out {each.assignment} only after {other} closes: it ships that answer.")
        if each.forgeable:
            print(
                f"{each.assignment}: not sealed, so a forger could claim their marks: "
                f"{', '.join(each.forgeable)}. "
                "Give each a hidden comparison whose expected value is written out as a literal."
            )
    unsplit = [cell for each in built for cell in each.unsplit]
    if lectures := api.write_lectures(course):
        print(f"The lectures in one language are in {lectures.folder.name}/")
        for name in lectures.edited:
            print(f"  kept your edits to {name}: delete it to get a fresh copy")
        unsplit += lectures.unsplit
    if unsplit:
        other = "Chinese" if course.language == "en" else "English"
        print(f"These cells still hold {other}. Write `English · 中文`, or a paragraph in each:")
        for cell in unsplit:
            print(f"  {cell}")


def check_release(course: Course, only: str | None = None) -> None:
    """Say that release/ is up to date, or fail if it is not."""
    api.check_release(course, only)
    print("release/ matches source/")
