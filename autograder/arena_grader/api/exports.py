"""The names that `arena_grader.api` offers. Type checkers import this file; `lazy.py` reads it."""

from arena_grader.authoring.building.accepting import accept
from arena_grader.authoring.building.build import build, check_release
from arena_grader.authoring.proving.prove import prove
from arena_grader.authoring.rules.changing import change_rules, list_rules
from arena_grader.authoring.rules.variants import new_variant
from arena_grader.authoring.upgrading.upgrade import upgrade
from arena_grader.collection.collect import collect
from arena_grader.collection.deadlines import set_due
from arena_grader.collection.journal import undo_collect
from arena_grader.collection.roster import import_roster
from arena_grader.course import ArenaError, Course
from arena_grader.course.kit import init
from arena_grader.course.new import new_problem
from arena_grader.grading.batch import grade
from arena_grader.manual.regrades import regrade
from arena_grader.manual.rescoring import rescore
from arena_grader.manual.restore import restore
from arena_grader.manual.sheet import split_marks, write_marks
from arena_grader.manual.sheet_import import import_marks
from arena_grader.manual.withdrawals import drop, withdraw
from arena_grader.publish.gradescope.bundle import write_bundle
from arena_grader.publish.lecture_pages import write_lecture_pages
from arena_grader.publish.lectures import write_lectures
from arena_grader.publish.site.build import write_site
from arena_grader.reports.class_report import write_report
from arena_grader.reports.export import export, graded_assignments, standings
from arena_grader.reports.feedback import write_feedback
from arena_grader.reports.feedback_zip import write_feedback_zip
from arena_grader.reports.lecture.writing import write_mistakes_lecture
from arena_grader.reports.similarity.comparing import similar
from arena_grader.reports.status import status
