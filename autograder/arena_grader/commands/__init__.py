"""The commands, each with its line of help. Only this package prints.

A command with much to say has a module of its own, imported when it runs to keep start-up quick.
"""

import argparse
import sys

from arena_grader import api
from arena_grader.course import Course, printable

Arguments = argparse.Namespace


def run_init(args: Arguments) -> None:
    """copy a writable course into a new folder"""
    print(f"Made a course in {api.init(args.folder).root}. Next, in that folder: arena build")


def run_demo(args: Arguments) -> None:
    """make a course with a graded synthetic class, and open it in JupyterLab"""
    from arena_grader.commands.demo import demo

    demo(args.folder, lab=not args.no_lab)


def run_new(args: Arguments) -> None:
    """start another problem, from a small one that works"""
    print(
        f"Wrote {api.new_problem(Course(args.course), args.id)}. Edit it, then: arena build {args.id}"
    )


def run_build(args: Arguments) -> None:
    """make and prove the handouts, and register the assignments"""
    course = Course(args.course)
    course.assignments(args.id)
    from arena_grader.commands.build import build, check_release

    if args.check:
        check_release(course, args.id)
    else:
        build(course, args.id, args.force)


def run_lectures(args: Arguments) -> None:
    """write the lectures as pages for students, without your Notes"""
    for page in api.write_lecture_pages(Course(args.course)):
        print(f"Wrote {page}")


def run_roster(args: Arguments) -> None:
    """import students from a CSV or xlsx file, or from an LMS's export"""
    from arena_grader.commands.roster import import_roster

    import_roster(Course(args.course), args.file, args.encoding)


def run_due(args: Arguments) -> None:
    """set or show a deadline, or one student's extension"""
    from arena_grader.commands.due import set_due

    set_due(Course(args.course), args.id, " ".join(args.when), args.student)


def run_collect(args: Arguments) -> None:
    """file a {any_system} download, or a folder for each student, under submitted/"""
    from arena_grader.commands.collect import collect

    collect(Course(args.course), args.id, args.path, args.timezone, args.add_unknown)


def run_grade(args: Arguments) -> None:
    """grade submitted/ into autograded/ and the gradebook"""
    from arena_grader.commands.grade import grade

    grade(Course(args.course), args.id, args.force, args.jobs, args.kernel)


def run_feedback(args: Arguments) -> None:
    """write a page for each submission, in feedback/"""
    from arena_grader.commands.feedback import write_feedback

    write_feedback(Course(args.course), args.id, args.show_hidden)


def run_report(args: Arguments) -> None:
    """write a page on what the class should be taught again"""
    print(f"Wrote {api.write_report(Course(args.course), args.id)}")


def run_export(args: Arguments) -> None:
    """write the grades"""
    from arena_grader.commands.export import Request, export

    request = Request(
        args.format, args.output, args.by_method, args.template, args.column, args.force
    )
    export(Course(args.course), args.id, request)


def run_gradescope(args: Arguments) -> None:
    """make an autograder zip for Gradescope"""
    print(
        f"Wrote {api.write_bundle(Course(args.course), args.id)}. It holds the answers: keep it private."
    )


def complain(message: str) -> int:
    """Returns the exit status."""
    print(f"arena: {printable(message)}", file=sys.stderr)
    return 1
