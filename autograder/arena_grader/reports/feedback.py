"""`arena feedback`: one self-contained HTML page for each submitted notebook."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from functools import partial
from pathlib import Path

from arena_grader.course import SECRET_FILE, TIME_FILE, ArenaError, Course
from arena_grader.course.languages import cell_in
from arena_grader.course.late_policy import rule_in_words
from arena_grader.formats.files import write_file
from arena_grader.formats.times import find_zone
from arena_grader.gradebook import Database, connect
from arena_grader.gradebook.assignment import load_assignment
from arena_grader.gradebook.freshness import current_standings, sealed_notebooks
from arena_grader.gradebook.handed_back import record_feedback
from arena_grader.gradebook.lateness import apply_penalties, late_work, penalty_of
from arena_grader.gradebook.lookup import find_student
from arena_grader.gradebook.standings import cell_points, graded_assignments
from arena_grader.grading.batch import refuse_if_left_out
from arena_grader.grading.exploring import explore_graded
from arena_grader.reports.hp_chart import hp_chart
from arena_grader.reports.own_work import own_work, unlabelled_cells
from arena_grader.reports.pages.rendering import render
from arena_grader.reports.review import Review, Reviewer
from lambda_arena.engine import Template, Unreadable, read_work, with_titles
from lambda_arena.text import CourseLanguage, Text


@dataclass
class Feedback:
    """Where the feedback on one assignment was written."""

    assignment: str
    folders: dict[str, Path]  # each student's, with a page for each notebook
    from_exchange: int  # how many `nbgrader release_feedback` can deliver
    # The students whose pages lack values, lines and plots, as another grader made their marks.
    without_details: list[str] = field(default_factory=list)


@dataclass
class LateNotice:
    """What a page says of late work. The times are in the course's zone."""

    handed_in: str
    deadline: str
    is_extended: bool
    rule: Text


def write_feedback(
    course: Course, only: str | None = None, show_hidden: bool = False, student: str | None = None
) -> list[Feedback]:
    """Write feedback pages into feedback/, for every graded assignment or `only` one.

    With `student`, only that student's pages are written. `show_hidden` reveals the hidden tests
    that failed.
    """
    written = []
    with course.lock(), connect(course) as db:
        if student is not None:
            student = find_student(course, db, student)
            refuse_if_left_out(db, [only] if only else [], student)
        for name in graded_assignments(course, db, only):
            feedback = _write_for_assignment(course, db, name, show_hidden, student)
            if feedback.folders or not student:
                written.append(feedback)
    if not written:
        raise ArenaError(f"{student} has no graded work{f' for {only}' if only else ''}")
    return written


def _write_for_assignment(
    course: Course, db: Database, name: str, show_hidden: bool, student: str | None
) -> Feedback:
    apply_penalties(course, db, name)
    built = load_assignment(course, db, name)
    standings = current_standings(course, db, name, built)
    points, sealed = cell_points(db, name), sealed_notebooks(db, name)
    reviewers = {each: Reviewer(each, points, show_hidden, sealed) for each in built.templates}
    ours = {t: unlabelled_cells(course.release / name / f"{t.name}.ipynb") for t in reviewers}
    late = _late_notices(course, db, name)
    # `release_feedback` copies a page's mode, and students must be able to read the copy.
    mode = 0o664 if course.setting("CourseDirectory", "groupshared", False) else 0o644
    feedback = Feedback(name, {}, 0)
    chosen = [row for row in standings if row.status != "missing" and student in (None, row.id)]
    wanted = {
        row.id: {
            template: targets
            for template, reviewer in reviewers.items()
            if (targets := reviewer.targets_that_lost(row))
        }
        for row in chosen
    }
    explored = explore_graded(course, built, wanted, replays=True)
    for standing, findings in zip(chosen, explored, strict=True):
        graded = course.autograded / standing.id / name
        folder = course.feedback / standing.id / name
        is_detailed = standing.was_ungradable or show_hidden
        pages = {}
        for template, reviewer in reviewers.items():
            review = reviewer.review(graded, standing, findings.get(template))
            is_detailed |= review.is_sealed
            _translate_tests(review, course.text_language)
            # What stands in for a file that could not be read is ours.
            written = [
                cell
                for cell in review.code
                if cell.grade_id or not (standing.was_ungradable or cell.source in ours[template])
            ]
            pages[template] = render(
                "feedback",
                course.language,
                notebook=template.name,
                standing=standing,
                review=review,
                work=own_work(written, template, course.text_language),
                titles=reviewer.titles,
                titled=partial(with_titles, titles=reviewer.titles),
                late=late.get(standing.id),
                maximum=sum(points.values()),
                chart=hp_chart(review.curves),
            )
        _write_pages(course.submitted / standing.id / name, folder, pages, mode)
        if not is_detailed:
            feedback.without_details.append(standing.id)
        feedback.folders[standing.id] = folder
        feedback.from_exchange += _add_exchange_files(graded, folder)
    record_feedback(course, db, name, feedback.folders)
    return feedback


def _write_pages(submitted: Path, folder: Path, pages: dict[Template, bytes], mode: int) -> None:
    """Write a page for each notebook, and a copy under each name that the exchange asks for."""
    named = {f"{template.name}.html": page for template, page in pages.items()}
    if (submitted / SECRET_FILE).exists():
        before = {(folder / name).read_bytes() for name in named if (folder / name).is_file()}
        for copy in folder.glob("*.html"):  # for names that an earlier attempt had
            if copy.name not in named and copy.read_bytes() in before:
                copy.unlink()
        # `fetch_feedback` asks for a page under the name of each notebook that was submitted.
        for path in submitted.glob("*.ipynb"):
            if f"{path.stem}.html" not in named:
                named[f"{path.stem}.html"] = pages[_template_of(path, list(pages))]
    for name, page in named.items():
        write_file(folder / name, page)
        (folder / name).chmod(mode)


def _template_of(notebook: Path, templates: list[Template]) -> Template:
    """The assignment's notebook that this renamed file is a copy of, or else its first."""
    with suppress(Unreadable, OSError):
        work = read_work(notebook)
        return next((each for each in templates if each.recognises(work)), templates[0])
    return templates[0]


def _late_notices(course: Course, db: Database, name: str) -> dict[str, LateNotice]:
    if not (late := late_work(db, name)):
        return {}
    policy, zone = penalty_of(course), find_zone(course.setting("Arena", "timezone", None) or "UTC")
    return {
        student: LateNotice(
            _local_time(work.handed_in, zone),
            _local_time(work.deadline, zone),
            work.is_extended,
            rule_in_words(policy, work.seconds),
        )
        for student, work in late.items()
    }


def _local_time(moment: datetime, zone: tzinfo) -> str:
    return f"{moment.replace(tzinfo=UTC).astimezone(zone):%Y-%m-%d %H:%M:%S} {zone}"


def _translate_tests(review: Review, language: CourseLanguage) -> None:
    """Put the tests shown into the course's language: grading restores the bilingual source."""
    for method in review.methods:
        for failure in method.failures:
            failure.test = cell_in("code", failure.test, language).source


def _add_exchange_files(graded: Path, folder: Path) -> bool:
    """Add the files that `release_feedback` needs. Returns whether the exchange knows this work."""
    # It stops at the first folder that lacks either file, so work from an LMS gets stand-ins.
    for name, stand_in in ((TIME_FILE, ""), (SECRET_FILE, secrets.token_hex())):
        if (graded / name).exists():
            write_file(folder / name, (graded / name).read_bytes())
        elif not (folder / name).exists():
            write_file(folder / name, stand_in.encode())
    return (graded / SECRET_FILE).exists()
