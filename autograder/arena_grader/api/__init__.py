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
    "build": "authoring.building.build",
    "check_release": "authoring.building.build",
    "prove": "authoring.proving.prove",
    "upgrade": "authoring.upgrading.upgrade",
    "write_lectures": "publish.lectures",
    "write_lecture_pages": "publish.lecture_pages",
    "import_roster": "collection.roster",
    "set_due": "collection.deadlines",
    "collect": "collection.collect",
    "undo_collect": "collection.journal",
    "grade": "grading.batch",
    "regrade": "manual.regrades",
    "write_marks": "manual.sheet",
    "import_marks": "manual.sheet_import",
    "withdraw": "manual.withdrawals",
    "drop": "manual.withdrawals",
    "restore": "manual.restore",
    "export": "reports.export",
    "graded_assignments": "reports.export",
    "standings": "reports.export",
    "write_feedback": "reports.feedback",
    "write_feedback_zip": "reports.feedback_zip",
    "write_report": "reports.class_report",
    "write_site": "publish.site.build",
    "write_bundle": "publish.gradescope.bundle",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from arena_grader.authoring.building.build import build as build
    from arena_grader.authoring.building.build import check_release as check_release
    from arena_grader.authoring.proving.prove import prove as prove
    from arena_grader.authoring.upgrading.upgrade import upgrade as upgrade
    from arena_grader.collection.collect import collect as collect
    from arena_grader.collection.deadlines import set_due as set_due
    from arena_grader.collection.journal import undo_collect as undo_collect
    from arena_grader.collection.roster import import_roster as import_roster
    from arena_grader.course import ArenaError as ArenaError
    from arena_grader.course import Course as Course
    from arena_grader.course.kit import init as init
    from arena_grader.course.new import new_problem as new_problem
    from arena_grader.grading.batch import grade as grade
    from arena_grader.manual.regrades import regrade as regrade
    from arena_grader.manual.restore import restore as restore
    from arena_grader.manual.sheet import write_marks as write_marks
    from arena_grader.manual.sheet_import import import_marks as import_marks
    from arena_grader.manual.withdrawals import drop as drop
    from arena_grader.manual.withdrawals import withdraw as withdraw
    from arena_grader.publish.gradescope.bundle import write_bundle as write_bundle
    from arena_grader.publish.lecture_pages import write_lecture_pages as write_lecture_pages
    from arena_grader.publish.lectures import write_lectures as write_lectures
    from arena_grader.publish.site.build import write_site as write_site
    from arena_grader.reports.class_report import write_report as write_report
    from arena_grader.reports.export import export as export
    from arena_grader.reports.export import graded_assignments as graded_assignments
    from arena_grader.reports.export import standings as standings
    from arena_grader.reports.feedback import write_feedback as write_feedback
    from arena_grader.reports.feedback_zip import write_feedback_zip as write_feedback_zip
else:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"arena_grader.{_HOMES[name]}"), name)
