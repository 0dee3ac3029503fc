"""What the commands do, for Python programs. These return data and print nothing.

Each name is imported at its first use, since nbgrader and Jinja are slow to load.
"""

from importlib import import_module
from typing import TYPE_CHECKING

_HOMES = {
    "ArenaError": "course",
    "Course": "course",
    "init": "course.kit",
    "new_problem": "course.new",
    "build": "api.building",
    "check_release": "api.building",
    "prove": "api.proving",
    "upgrade": "api.upgrading",
    "write_lectures": "api.building.lectures",
    "write_lecture_pages": "api.building.lecture_pages",
    "import_roster": "api.roster",
    "set_due": "api.deadlines",
    "collect": "api.collecting",
    "undo_collect": "api.collecting.journal",
    "grade": "api.grading",
    "regrade": "api.marking.requests",
    "write_marks": "api.marking.sheet",
    "import_marks": "api.marking.returning",
    "withdraw": "api.withdrawing",
    "drop": "api.withdrawing",
    "restore": "api.restoring",
    "export": "api.exporting",
    "graded_assignments": "api.exporting",
    "standings": "api.exporting",
    "write_feedback": "api.feedback",
    "write_feedback_zip": "api.returning",
    "write_report": "api.report",
    "write_site": "api.site",
    "write_bundle": "api.gradescope.bundle",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from arena_grader.api.building import build as build
    from arena_grader.api.building import check_release as check_release
    from arena_grader.api.building.lecture_pages import write_lecture_pages as write_lecture_pages
    from arena_grader.api.building.lectures import write_lectures as write_lectures
    from arena_grader.api.collecting import collect as collect
    from arena_grader.api.collecting.journal import undo_collect as undo_collect
    from arena_grader.api.deadlines import set_due as set_due
    from arena_grader.api.exporting import export as export
    from arena_grader.api.exporting import graded_assignments as graded_assignments
    from arena_grader.api.exporting import standings as standings
    from arena_grader.api.feedback import write_feedback as write_feedback
    from arena_grader.api.gradescope.bundle import write_bundle as write_bundle
    from arena_grader.api.grading import grade as grade
    from arena_grader.api.marking.requests import regrade as regrade
    from arena_grader.api.marking.returning import import_marks as import_marks
    from arena_grader.api.marking.sheet import write_marks as write_marks
    from arena_grader.api.proving import prove as prove
    from arena_grader.api.report import write_report as write_report
    from arena_grader.api.restoring import restore as restore
    from arena_grader.api.returning import write_feedback_zip as write_feedback_zip
    from arena_grader.api.roster import import_roster as import_roster
    from arena_grader.api.site import write_site as write_site
    from arena_grader.api.upgrading import upgrade as upgrade
    from arena_grader.api.withdrawing import drop as drop
    from arena_grader.api.withdrawing import withdraw as withdraw
    from arena_grader.course import ArenaError as ArenaError
    from arena_grader.course import Course as Course
    from arena_grader.course.kit import init as init
    from arena_grader.course.new import new_problem as new_problem
else:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"arena_grader.{_HOMES[name]}"), name)
