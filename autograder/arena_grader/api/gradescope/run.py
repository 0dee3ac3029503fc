"""Grade Gradescope's one submission."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena_grader.api.grading.submission import grade_submission
from arena_grader.api.review import Method, Reviewer
from arena_grader.course import Course
from arena_grader.formats.files import write_files
from arena_grader.gradebook import connect
from arena_grader.gradebook.assignment import Assignment, load_assignment
from arena_grader.gradebook.freshness import notebooks_digest
from arena_grader.gradebook.recording import Result
from arena_grader.gradebook.standings import CellKey, Standing, cell_points
from arena_grader.sandbox.runner import Runner
from lambda_arena.marking.template import Slot, Template


def run(root: Path) -> dict[str, Any]:
    """From the autograder's folder, what goes in results.json."""
    course = Course(root / "source" / "course")
    (name,) = course.assignments()
    with connect(course) as db:
        assignment, points = load_assignment(course, db, name), cell_points(db, name)
    # A score would give away how the hidden tests went, so what students see has a run of its own.
    as_shown = replace(
        assignment, templates=[_without_hidden_tests(each) for each in assignment.templates]
    )
    with Runner(course, assignment.library, []) as runner:
        full, visible = (
            grade_submission(each, root / "submission", runner, [])
            for each in (assignment, as_shown)
        )
    said = [
        f"{note.en}\n{note.zh}"
        for note in filter(None, [visible.cause, *visible.troubles, *visible.repairs])
    ]
    results: dict[str, Any] = {
        "output": "\n\n".join(said),
        "output_format": "text",
        "stdout_visibility": "hidden",
    }
    if full.cause:
        return results | {
            "tests": [{"name": "Not graded 未评分", "status": "failed", "visibility": "visible"}]
        }
    results["score"] = sum(filter(None, full.scores.values()))
    results["tests"] = [
        _test(method, "visible tests", "visible") | {"score": 0, "max_score": 0}
        for method in _methods(as_shown, visible, points)
    ] + [
        _test(method, "all tests", "after_published")
        for method in _methods(assignment, full, points)
    ]
    return results


def _without_hidden_tests(template: Template) -> Template:
    return replace(
        template,
        slots=[Slot(replace(s.cell, source=s.shown), s.shown, s.model) for s in template.slots],
    )


def _methods(
    assignment: Assignment, result: Result, points: dict[CellKey, float]
) -> Iterator[Method]:
    standing = Standing(
        {}, result.status, {key: score or 0 for key, score in result.scores.items()}
    )
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), result.files)
        for template in assignment.templates:
            automatic = {
                (template.name, slot.name): points[template.name, slot.name]
                for slot in template.tests
            }
            reviewer = Reviewer(template, automatic, sealed={notebooks_digest(result.files)})
            yield from reviewer.review(Path(folder), standing).methods


def _test(method: Method, scope: str, visibility: str) -> dict[str, Any]:
    lines = []
    for failure in method.failures:
        facts = failure.details | {"error": failure.error, "your line": failure.line}
        lines += [
            *(f"{label}: {value}" for label, value in facts.items() if value),
            *(failure.hint or ()),
            "",
        ]
    return {
        "name": f"{method.name} ({scope})",
        "score": method.earned,
        "max_score": method.possible,
        "status": "passed" if method.earned >= method.possible else "failed",
        "output": "\n".join(lines).strip(),
        "output_format": "text",
        "visibility": visibility,
    }
