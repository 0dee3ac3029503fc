"""Check that the points which a notebook's text promises are those that its cells give."""

import ast
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from arena_grader.course import ArenaError
from lambda_arena.checks.points import points_in
from lambda_arena.engine import statements

# These read the prose of Markdown cells, such as "`heal` (15 points)" and "满分 100 分".
_NUMBER = r"(\d+(?:\.\d+)?)"
_POINTS = re.compile(rf"{_NUMBER} ?(?:(?:points?|pts?|marks?)\b|分(?![钟之母子数]))", re.IGNORECASE)
_TOTAL = re.compile(
    rf"(?im)^\*\*{_NUMBER} (?:points?|marks?)\.?\*\*|(?:满分|总分)[:：为]? ?{_NUMBER}"
    rf"|\btotal(?: of)?:?\** {_NUMBER} (?:points|marks)|{_NUMBER} (?:points|marks) in (?:all|total)"
)
_CODE = re.compile(r"`([\w.]+)(?:\([^`]*\))?`")
_WORTH = re.compile(rf"{_CODE.pattern} ?(?:[(（]|is worth )\**{_POINTS.pattern}")
_COLUMN = re.compile(r"(?i)\W*(points|marks|分值|分数)\W*(分值|分数)?\W*")

Promise = tuple[str | None, float]  # the target's name, or None for the total


def refuse_wrong_points(assignment: str, notebooks: Mapping[str, Any]) -> None:
    """Raise ArenaError if text or a progress table states other points than the graded cells."""
    whole = sum(map(_total, notebooks.values()))
    mismatches = [each for notebook in notebooks.values() for each in _mismatches(notebook, whole)]
    if mismatches:
        listed = "; ".join(dict.fromkeys(mismatches))
        raise ArenaError(f"{assignment}, {listed}. Change the text or the cells' points")


def _mismatches(notebook: Any, whole: float) -> Iterator[str]:
    """Describe each wrong promise. `whole` is the total of all the assignment's notebooks."""
    worth, total = points_in(notebook), _total(notebook)
    unnamed = total - sum(worth.values())  # a cell with no check may be any function's
    for cell in notebook["cells"] if worth else ():
        read = _in_progress_table if cell["cell_type"] == "code" else _in_text
        label = cell["metadata"].get("nbgrader", {}).get("grade_id") or cell.get("id")
        for target, said in read(cell["source"], worth):
            real = worth.get(target, 0) if target else total
            spans = [(real, real + unnamed)] if target else [(total, total), (whole, whole)]
            if not any(least - 0.005 <= said <= most + 0.005 for least, most in spans):
                yield (
                    f"cell {label}: it gives {target or 'the whole problem'} {said:g} points, "
                    f"but the graded cells give {real:g}"
                )


def _total(notebook: Any) -> float:
    flags = [cell["metadata"].get("nbgrader", {}) for cell in notebook["cells"]]
    return sum(each.get("points", 0) for each in flags if each.get("grade") or each.get("task"))


def _in_progress_table(source: str, worth: Mapping[str, float]) -> Iterator[Promise]:
    """The points that a call such as `progress({"heal": 15})` states."""
    for statement in statements(source) if "progress" in source else ():
        for call in (node for node in ast.walk(statement.node) if isinstance(node, ast.Call)):
            given = [*call.args, *(keyword.value for keyword in call.keywords)]
            if given and ast.unparse(call.func).rpartition(".")[2] == "progress":
                with suppress(ValueError, TypeError):
                    yield from (dict.fromkeys(worth, 0) | ast.literal_eval(given[0])).items()


def _in_text(source: str, worth: Mapping[str, float]) -> Iterator[Promise]:
    """The points stated as a total, beside a function, in a heading or in a table."""

    def only_target(text: str) -> str | None:
        """The graded function that the text names, if it names one and nothing else."""
        names = _CODE.findall(text)
        found = [t for t in worth if any(t == name or t.endswith(f".{name}") for name in names)]
        return found[0] if len(found) == len(names) == 1 else None

    text = re.sub(r"(?s)```.*?```", "", source)
    yield from ((None, float("".join(numbers))) for numbers in _TOTAL.findall(text))
    for match in _WORTH.finditer(text):
        if target := only_target(match[0]):
            yield target, float(match[2])
    column = None  # of the points, while the lines are those of a table
    for line in text.splitlines():
        row = line.strip().strip("|").split("|")
        if line.startswith("#") and (target := only_target(line)):
            yield from ((target, float(number)) for number in _POINTS.findall(line))
        if len(row) == 1:
            column = None
        elif column is None:
            column = next((n for n, title in enumerate(row) if _COLUMN.fullmatch(title)), None)
        elif column < len(row) and (target := only_target(row[0])):
            yield from ((target, float(n)) for n in re.findall(_NUMBER, row[column])[:1])
