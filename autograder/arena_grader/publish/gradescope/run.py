"""What runs inside Gradescope: grade its one submission, and describe the result."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena_grader.course import Course
from arena_grader.formats.files import write_files
from arena_grader.gradebook import connect
from arena_grader.gradebook.assignment import Assignment, load_assignment
from arena_grader.gradebook.freshness import notebooks_digest
from arena_grader.gradebook.recording import Result
from arena_grader.gradebook.standings import CellKey, Standing, cell_points
from arena_grader.grading.submission import grade_submission
from arena_grader.reports.review import Method, Reviewer
from arena_grader.sandbox.runner import Runner
from lambda_arena.checks import verdicts
from lambda_arena.checks.failure import expectation_in
from lambda_arena.engine import Slot, Template
from lambda_arena.text import CourseLanguage, Text
from lambda_arena.text.bilingual import line_in

NOT_GRADED = Text("Not graded", "未评分")
VISIBLE_TESTS = Text("visible tests", "可见测试")
ALL_TESTS = Text("all tests", "全部测试")
CLAIM = Text("claim", "要求")


def run(root: Path, log: Callable[[str], object] = print) -> dict[str, Any]:
    """Grade the submission in Gradescope's autograder folder. Returns results.json's content.

    `log` gets what only the instructor may read.
    """
    course = Course(root / "source" / "course", standalone=True)
    (name,) = course.assignments()
    with connect(course) as db:
        assignment, points = load_assignment(course, db, name), cell_points(db, name)
    # A score would give away how the hidden tests went, so what students see has a run of its own.
    as_shown = replace(
        assignment, templates=[_without_hidden_tests(each) for each in assignment.templates]
    )
    with Runner(
        course, assignment.library, [], sources=assignment.all_code, secret=[root]
    ) as runner:
        log(runner.layers.shortfall or "Student code is confined.")
        # In this order, the run that students see can find nothing that the other has left behind.
        visible, full = (
            grade_submission(each, root / "submission", runner, [])
            for each in (as_shown, assignment)
        )
    for note in full.private:
        log(note.en)
    said = [
        "\n".join(note.shown(course.language))
        for note in filter(None, [visible.cause, *visible.troubles, *visible.repairs])
    ]
    results: dict[str, Any] = {
        "output": "\n\n".join(said),
        "output_format": "text",
        "stdout_visibility": "hidden",
    }
    if full.cause:
        title = " ".join(NOT_GRADED.shown(course.language))
        test = {"name": title, "status": "failed", "visibility": "visible"}
        return results | {"score": 0, "tests": [test]}  # Gradescope refuses results with no score
    results["score"] = sum(filter(None, full.scores.values()))
    results["tests"] = [
        _test(method, VISIBLE_TESTS, "visible", course.language) | {"score": 0, "max_score": 0}
        for method in _methods(as_shown, visible, points, may_quote=runner.layers.guard_files)
    ] + [
        _test(method, ALL_TESTS, "after_published", course.language)
        for method in _methods(assignment, full, points, may_quote=runner.layers.landlock > 0)
    ]
    return results


def _without_hidden_tests(template: Template) -> Template:
    return replace(
        template,
        slots=[Slot(replace(s.cell, source=s.shown), s.shown, s.model) for s in template.slots],
    )


def _methods(
    assignment: Assignment, result: Result, points: dict[CellKey, float], may_quote: bool
) -> Iterator[Method]:
    """The marks and failures of each method that has automatic tests.

    Unless they `may_quote` the code, which could have read a hidden test, all words are the author's.
    """
    standing = Standing(
        {}, result.status, {key: score or 0 for key, score in result.scores.items()}
    )
    sealed = [notebooks_digest(result.files)] if may_quote else []
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), result.files)
        for template in assignment.templates:
            automatic = {
                (template.name, slot.name): points[template.name, slot.name]
                for slot in template.tests
            }
            reviewer = Reviewer(template, automatic, sealed=sealed)
            yield from reviewer.review(Path(folder), standing).methods


def _test(method: Method, scope: Text, visibility: str, language: CourseLanguage) -> dict[str, Any]:
    """One method as an entry in the `tests` of results.json."""
    lines = []
    for failure in method.failures:
        details = failure.details
        facts = [
            (CLAIM, line_in(details.get("claim", ""), language)),
            (verdicts.CALL, details.get("call")),
            (verdicts.CHECKED, details.get("checked")),
            (verdicts.EXPECTED, expectation_in(details.get("expected", ""), language)),
            (verdicts.ACTUAL, details.get("actual")),
            (verdicts.ERROR, failure.error),
            (verdicts.YOUR_LINE, failure.line),
        ]
        lines += [f"{label.shown(language)[0]}: {value}" for label, value in facts if value]
        if failure.hint:
            hint = failure.note or failure.hint
            lines += [line_in(words, language) for words in hint.shown(language)]
        lines.append("")
    return {
        "name": f"{method.name} ({scope.shown(language)[0]})",
        "score": method.earned,
        "max_score": method.possible,
        "status": "passed" if method.earned >= method.possible else "failed",
        "output": "\n".join(lines).strip(),
        "output_format": "text",
        "visibility": visibility,
    }
