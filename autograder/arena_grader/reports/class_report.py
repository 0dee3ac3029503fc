"""`arena report`: one page on the class's commonest mistakes, pass rates and scores."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from arena_grader.course import Course
from arena_grader.formats.files import write_file
from arena_grader.gradebook import Database, connect
from arena_grader.gradebook.assignment import Assignment, load_assignment
from arena_grader.gradebook.freshness import current_standings, sealed_notebooks
from arena_grader.gradebook.lateness import apply_penalties
from arena_grader.gradebook.standings import Standing, cell_points, graded_assignments
from arena_grader.grading.exploring import explore_graded
from arena_grader.reports.anonymising import Vocabulary
from arena_grader.reports.misconceptions import Sighting, ranked, sightings_in
from arena_grader.reports.pages.rendering import render
from arena_grader.reports.review import Reviewer
from lambda_arena.engine import cell_titles, with_titles
from lambda_arena.text import CourseLanguage, Text


@dataclass
class Misconception:
    """A mistake as the page shows it: where, its hint, anonymised code and how many made it."""

    method: str  # or several, with commas between them
    hint: Text
    example: str
    students: int = 0


@dataclass
class _PassRate:
    """How many students got full marks for one method."""

    method: str
    passed: int = 0
    marked: int = 0
    waiting: int = 0  # for a manual grade


@dataclass
class _Hole:
    """An example that some work with full marks gets wrong, so that the checks should have it."""

    target: str
    session: str
    students: list[str] = field(default_factory=list)


def write_report(course: Course, only: str | None = None) -> Path:
    """Write the report on every graded assignment, or `only` one. Returns the page's path."""
    with connect(course) as db:
        parts = [_section(course, db, name) for name in graded_assignments(course, db, only)]
    path = course.root / "reports" / f"{only or 'report'}.html"
    write_file(path, render("report", course.language, course=course.id, parts=parts))
    return path


def _section(course: Course, db: Database, name: str) -> dict[str, Any]:
    """The values that the page's template shows for one assignment."""
    apply_penalties(course, db, name)
    built = load_assignment(course, db, name)
    points, everyone = cell_points(db, name), current_standings(course, db, name, built)
    graded = [row for row in everyone if row.score is not None]
    rates: dict[tuple[str, str], _PassRate] = {}
    sightings: list[Sighting] = []
    for template in built.templates:
        reviewer = Reviewer(template, points, sealed=sealed_notebooks(db, name))
        vocabulary = Vocabulary(template)
        titled = partial(_title, reviewer.titles, course.language)
        for standing in graded:
            review = reviewer.review(course.autograded / standing.id / name, standing)
            for method in review.methods:
                rate = rates.setdefault(
                    (template.name, method.name), _PassRate(titled(method.name))
                )
                if method.waiting:
                    rate.waiting += 1
                else:
                    rate.marked += 1
                    rate.passed += method.earned >= method.possible
            sightings += sightings_in(standing.id, review, vocabulary)

    maximum, scores = sum(points.values()), [sum(row.cells.values()) for row in graded]
    tenths = Counter(max(0, min(int(10 * score / (maximum or 1)), 10)) for score in scores)
    titles = {n: title for each in built.templates for n, title in cell_titles(each).items()}
    found: list[Misconception] = []
    errors: list[Misconception] = []
    for each in ranked(sightings):
        places = ", ".join(_title(titles, course.language, place) for place in each.places)
        card = Misconception(places, each.hint, each.example, each.students)
        (found if each.has_cause else errors).append(card)
    return {
        "name": name,
        "titled": lambda note: with_titles(Text(note, note), titles).en,
        "statuses": Counter(row.status for row in everyone).most_common(),
        "scores": scores,
        "maximum": maximum,
        "median": median(scores or [0]),
        "histogram": [tenths[tenth] for tenth in range(11)],
        "pass_rates": list(rates.values()),
        "shared": [each for each in found if each.students > 1],
        "lone": [each for each in found if each.students == 1],
        "errors": errors,
        "refuted": _refuted(course, built, graded),
        "for_a_human": [row for row in everyone if row.concerns or row.status == "ungradable"],
    }


def _title(titles: dict[str, Text], language: CourseLanguage, name: str) -> str:
    return titles[name].shown(language)[0] if name in titles else name


def _refuted(course: Course, built: Assignment, graded: list[Standing]) -> list[_Hole]:
    """The examples that are wrong in work with full marks from the tests."""
    wanted = {
        row.id: {
            template: list(dict.fromkeys(slot.method for slot in template.tests))
            for template in built.templates
            if all(row.cells.get((template.name, s.name), 0) >= s.points for s in template.tests)
        }
        for row in graded
        if not (row.was_ungradable or row.by_hand.keys() & _test_keys(built))
    }
    holes: dict[str, _Hole] = {}
    explored = explore_graded(course, built, wanted, replays=False)
    for student, findings in zip(wanted, explored, strict=True):
        for target, example in (
            pair for each in findings.values() for pair in each.examples.items()
        ):
            holes.setdefault(example.session, _Hole(target, example.session)).students.append(
                student
            )
    return list(holes.values())


def _test_keys(built: Assignment) -> set[tuple[str, str]]:
    return {(template.name, slot.name) for template in built.templates for slot in template.tests}
