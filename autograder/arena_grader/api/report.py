"""One page that tells a lecturer what to teach again."""

import ast
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from arena_grader.api.review import Review, Reviewer
from arena_grader.course import Course, regions
from arena_grader.formats.files import write_file
from arena_grader.gradebook import Database, connect
from arena_grader.gradebook.assignment import load_assignment
from arena_grader.gradebook.freshness import current_standings, sealed_notebooks
from arena_grader.gradebook.standings import Standing, cell_points, graded_assignments
from arena_grader.pages import render
from lambda_arena.marking.statements import is_stub
from lambda_arena.text import Text
from lambda_arena.text.mistakes import MISTAKES


@dataclass
class Misconception:
    method: str
    hint: Text
    example: str
    students: int = 0


def write_report(course: Course, only: str | None = None) -> Path:
    """Returns the page's path."""
    with connect(course) as db:
        parts = [_part(course, db, name) for name in graded_assignments(course, db, only)]
    path = course.root / "reports" / f"{only or 'report'}.html"
    write_file(path, render("report", course.language, course=course.id, parts=parts))
    return path


def _part(course: Course, db: Database, name: str) -> dict[str, Any]:
    built = load_assignment(course, db, name)
    points, everyone = cell_points(db, name), current_standings(course, db, name, built)
    graded = [row for row in everyone if row.score is not None]
    passed: Counter[str] = Counter()
    found: dict[tuple[str, Text], Misconception] = {}
    for template in built.templates:
        reviewer = Reviewer(template, points, sealed=sealed_notebooks(db, name))
        for standing in graded:
            review = reviewer.review(course.autograded / standing.id / name, standing)
            for method in review.methods:
                passed[method.name] += method.earned >= method.possible
                # Later failures of a method tend to follow from its first.
                hint = method.failures[0].hint if method.failures else None
                if hint and hint != MISTAKES["not-started"]:
                    if (method.name, hint) not in found:
                        example = _anonymous_example(review, method.name, standing)
                        found[method.name, hint] = Misconception(method.name, hint, example)
                    found[method.name, hint].students += 1

    maximum, scores = sum(points.values()), [sum(row.cells.values()) for row in graded]
    tenths = Counter(min(int(10 * score / (maximum or 1)), 10) for score in scores)
    return {
        "name": name,
        "statuses": Counter(row.status for row in everyone).most_common(),
        "scores": scores,
        "maximum": maximum,
        "median": median(scores or [0]),
        "histogram": [tenths[tenth] for tenth in range(11)],
        "pass_rates": [(method, count / len(graded)) for method, count in passed.items()],
        "misconceptions": sorted(found.values(), key=lambda each: -each.students),
        "for_a_human": [row for row in everyone if row.concerns or row.status == "ungradable"],
    }


def _anonymous_example(review: Review, method: str, standing: Standing) -> str:
    """The student's function, without the comments, docstring and names that could give them away."""
    versions = [
        node
        for cell in review.code
        for name, node in regions.functions(cell.source)
        if name == method
    ]
    written = [node for node in versions if not is_stub(node)]
    if not written:
        return ""
    node = written[-1]
    node.body = [
        line
        for line in node.body
        if not isinstance(getattr(line, "value", None), ast.Constant)
        or not isinstance(line, ast.Expr)
    ]
    code = ast.unparse(node)
    for field in ("email", "id", "first_name", "last_name"):
        if len(identity := standing.student[field] or "") > 1 and not (
            identity.isdigit() and len(identity) < 4
        ):
            code = re.sub(
                rf"(?<![A-Za-z0-9]){re.escape(identity)}(?![A-Za-z0-9])",
                "student",
                code,
                flags=re.IGNORECASE,
            )
    return code
