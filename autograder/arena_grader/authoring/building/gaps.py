"""Find expected values in the text of a test cell, and the places where one is left out."""

import ast

import asttokens

from arena_grader.grading.calls import comparison_kinds
from lambda_arena.engine import is_check, parse_cell


def with_gaps_marked(source: str) -> str:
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
    if isinstance(actual, ast.Starred) or not (span := span_of(source, call)):
        return []
    if call.keywords:
        first = _offset(source, call.keywords[0].lineno, call.keywords[0].col_offset)
        return [(first, first, "..., ")]
    last = len(source[: span[1] - 1].rstrip())
    return [(last, last, " ..." if source[last - 1] == "," else ", ...")]


def span_of(source: str, node: ast.expr) -> tuple[int, int] | None:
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
