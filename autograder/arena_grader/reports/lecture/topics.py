"""Choose what the lecture is about: the commonest misconceptions, or else the most failed checks."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from arena_grader.course import Course
from arena_grader.gradebook import Database
from arena_grader.gradebook.assignment import Assignment
from arena_grader.gradebook.freshness import sealed_notebooks
from arena_grader.gradebook.standings import Standing, cell_points
from arena_grader.reports.anonymising import Vocabulary
from arena_grader.reports.misconceptions import Mistake, Sighting, ranked, sightings_in
from arena_grader.reports.review import Review, Reviewer
from lambda_arena.engine import Slot, Template
from lambda_arena.text import Text
from lambda_arena.text.mistakes import MISTAKES

MOST_TOPICS = 5


@dataclass
class Topic:
    """One mistake, or one failed check."""

    template: Template
    test: Slot  # the one that it failed most
    check: str  # the visible function there that it failed most, if there is one
    students: list[str]  # they are counted, and never shown
    hint: Text | None
    places: list[str]  # the methods in which it was made; empty for a failed check


def topics_of(
    course: Course, db: Database, built: Assignment, graded: list[Standing], by_mistake: bool
) -> list[Topic]:
    """The topics, with the most students first. Work that was not begun is no mistake."""
    mistakes: list[Topic] = []
    checks: list[Topic] = []
    points, sealed = cell_points(db, built.name), sealed_notebooks(db, built.name)
    for template in built.templates:
        reviewer, vocabulary = Reviewer(template, points, sealed=sealed), Vocabulary(template)
        reviews = [
            (row, reviewer.review(course.autograded / row.id / built.name, row)) for row in graded
        ]
        seen = [
            each for row, review in reviews for each in sightings_in(row.id, review, vocabulary)
        ]
        mistakes += [_mistake(template, each) for each in ranked(seen) if each.has_cause]
        checks += _failed_checks(template, reviews, seen)
    topics = mistakes if by_mistake and mistakes else checks
    return sorted(topics, key=lambda topic: -len(topic.students))[:MOST_TOPICS]


def _mistake(template: Template, found: Mistake) -> Topic:
    there = [each.failure for each in found.sightings if each.place == found.places[0]]
    (cell, check), _ = Counter((each.cell, each.check) for each in there).most_common(1)[0]
    test = next(slot for slot in template.tests if slot.name == cell)
    students = [each.student for each in found.sightings]
    return Topic(template, test, check, students, found.hint, found.places)


def _failed_checks(
    template: Template, reviews: list[tuple[Standing, Review]], seen: list[Sighting]
) -> Iterator[Topic]:
    """Each method's most failed test, with the commonest hint that has a cause."""
    failed = {
        test: [row.id for row, review in reviews if _has_failed(template, test, row, review)]
        for test in template.tests
    }
    for method in dict.fromkeys(test.method for test in failed):
        test = max((each for each in failed if each.method == method), key=lambda t: len(failed[t]))
        if failed[test]:
            there = [
                each for each in seen if each.method == method and each.student in failed[test]
            ]
            hint = next((each.hint for each in ranked(there) if each.has_cause), None)
            checks = Counter(each.failure.check for each in there if each.failure.cell == test.name)
            check = max(checks, key=checks.__getitem__, default="")
            yield Topic(template, test, check, failed[test], hint, [])


def _has_failed(template: Template, test: Slot, row: Standing, review: Review) -> bool:
    method = next((each for each in review.methods if each.name == test.method), None)
    is_blank = method and any(
        each.hint == MISTAKES["not-started"] or each.error.startswith("NotImplementedError")
        for each in method.failures
    )
    return not is_blank and row.cells.get((template.name, test.name), 0) < test.points
