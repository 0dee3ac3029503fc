"""`arena build --accept`: write the model answer's values into the checks that expect others."""

import ast
import json
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import asttokens

from arena_grader.authoring.building.failed_checks import FailedCheck, failed_checks
from arena_grader.authoring.building.handout import make_handout, model_files, model_template
from arena_grader.course import Course
from arena_grader.course.edits import keep_copies
from arena_grader.course.rewriting import difference, with_sources
from arena_grader.formats.files import write_file
from arena_grader.grading.calls import comparison_kinds
from arena_grader.sandbox.runner import Runner
from lambda_arena.engine import cells_from, is_check, parse_cell


@dataclass
class Accepted:
    """What changed in one notebook."""

    path: Path
    difference: list[str]
    copies: Path  # the folder that keeps the notebook as it was


def accept(course: Course, only: str | None = None) -> list[Accepted]:
    """Rewrite the source notebooks' expected values, and return those that changed."""
    done = []
    with course.lock():
        for assignment in course.assignments(only):
            for path, content in with_models_values(course, assignment).items():
                lines = difference(path.read_bytes(), content)
                done.append(Accepted(path, lines, keep_copies(course, [path])))
                write_file(path, content)
    return done


def with_models_values(course: Course, assignment: str) -> dict[Path, bytes]:
    """The new content of each of a problem's notebooks in which an expected value changes."""
    handout, changed = make_handout(course, assignment, "both"), {}
    with Runner(course, handout.library, []) as runner:
        session = partial(runner.session, model_files(course, handout))
        for name in handout.sources:
            template, path = (
                model_template(course, handout, name),
                course.source / assignment / name,
            )
            content = path.read_bytes()
            # As they stand in the file, without the heading that the build gives each.
            written = {c.grade_id: c.source for c in cells_from(json.loads(content)["cells"])}
            sources = {slot: written[slot.name] for slot in template.tests}
            for slot, source in sources.items():
                slot.cell.source = _with_gaps_marked(source)
            failures = failed_checks(template, runner.limits, session)
            filled = {
                was: _filled(slot.cell.source, own)
                for slot, was in sources.items()
                if (own := [each for each in failures if each.cell == slot.name and each.literal])
            }
            if (new := with_sources(content, partial(_looked_up, filled))) != content:
                changed[path] = new
    return changed


def _looked_up(new_sources: dict[str, str], source: str) -> str:
    return new_sources.get(source, source)


def _with_gaps_marked(source: str) -> str:
    """Make `test.equal(f(2))` into `test.equal(f(2), ...)`, which has a literal to rewrite."""
    tree, edits = parse_cell(source, "cell") or ast.Module([], []), []
    for check in filter(is_check, tree.body):
        tests = [argument.arg for argument in check.args.args]
        for node in ast.walk(check):
            match node:
                case ast.Call(ast.Attribute(ast.Name(owner), method), [actual], named):
                    kind = comparison_kinds().get(method) if owner in tests else None
                    takes_one = "expected" in getattr(kind, "__annotations__", ())
                    if takes_one and all(each.arg not in ("expected", None) for each in named):
                        edits += _gap_in(source, node, actual)
    return str(asttokens.util.replace(source, edits))


def _gap_in(source: str, call: ast.Call, actual: ast.expr) -> list[tuple[int, int, str]]:
    if isinstance(actual, ast.Starred) or not (span := _span(source, call)):
        return []
    if call.keywords:
        first = _offset(source, call.keywords[0].lineno, call.keywords[0].col_offset)
        return [(first, first, "..., ")]
    last = len(source[: span[1] - 1].rstrip())
    return [(last, last, " ..." if source[last - 1] == "," else ", ...")]


def _filled(source: str, failures: list[FailedCheck]) -> str:
    spans = {_span(source, each.written): each.literal for each in failures if each.written}
    edits = [(*span, literal) for span, literal in spans.items() if span]
    return str(asttokens.util.replace(source, edits))


def _span(source: str, node: ast.expr) -> tuple[int, int] | None:
    """Where a node stands in its cell. None if it is not there, as when a magic has shifted it."""
    try:
        start = _offset(source, node.lineno, node.col_offset)
        end = _offset(source, node.end_lineno or 0, node.end_col_offset or 0)
        found = ast.parse(f"({source[start:end]})", mode="eval").body
    except (AttributeError, SyntaxError):
        return None
    return (start, end) if ast.dump(found) == ast.dump(node) else None


def _offset(source: str, line: int, utf8_column: int) -> int:
    lines = asttokens.LineNumbers(source)
    return lines.line_to_offset(line, lines.from_utf8_col(line, utf8_column))
