"""nbgrader's marked regions in a source cell: the answers and the hidden tests."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from arena_grader.course import Course
from lambda_arena.engine import statements


class Region(NamedTuple):
    """The lines between a pair of markers, such as BEGIN SOLUTION and END SOLUTION."""

    first: int  # the index of the line that holds the opening marker
    last: int  # and of the closing one
    text: str
    owner: str  # the function around it, such as Character.heal; empty at the top level


def answers(course: Course, source: str) -> list[Region]:
    """The solution regions of a source cell."""
    return _regions(
        source,
        course.setting("ClearSolutions", "begin_solution_delimeter", "BEGIN SOLUTION"),
        course.setting("ClearSolutions", "end_solution_delimeter", "END SOLUTION"),
    )


def lacks_its_opening(course: Course, source: str) -> bool:
    """Whether a solution ends without beginning. nbgrader then blanks the whole cell."""
    end = course.setting("ClearSolutions", "end_solution_delimeter", "END SOLUTION")
    return end in source and not answers(course, source)


def hidden_tests(course: Course, source: str) -> list[Region]:
    """The regions of hidden tests in a source cell."""
    return _regions(
        source,
        course.setting("ClearHiddenTests", "begin_test_delimeter", "BEGIN HIDDEN TESTS"),
        course.setting("ClearHiddenTests", "end_test_delimeter", "END HIDDEN TESTS"),
    )


def without_hidden_tests(course: Course, source: str) -> str:
    """The cell as students get it."""
    lines = source.split("\n")
    for region in reversed(hidden_tests(course, source)):
        del lines[region.first : region.last + 1]
    return "\n".join(lines)


def functions(source: str) -> Iterator[tuple[str, ast.FunctionDef | ast.AsyncFunctionDef]]:
    """The top-level functions and methods, by qualified name."""
    for node in (statement.node for statement in statements(source)):
        prefix, members = (
            (f"{node.name}.", node.body) if isinstance(node, ast.ClassDef) else ("", [node])
        )
        for member in members:
            if isinstance(member, ast.FunctionDef | ast.AsyncFunctionDef):
                yield prefix + member.name, member


def _regions(source: str, begin: str, end: str) -> list[Region]:
    lines = source.split("\n")
    firsts = [index for index, line in enumerate(lines) if begin in line]
    lasts = [index for index, line in enumerate(lines) if end in line]
    if not firsts:
        return []
    spans = [(name, node.lineno, node.end_lineno or 0) for name, node in functions(source)]
    return [
        Region(
            first,
            last,
            "\n".join(lines[first + 1 : last]),
            next((name for name, start, stop in spans if start <= first < stop), ""),
        )
        for first, last in zip(firsts, lasts, strict=False)
    ]
