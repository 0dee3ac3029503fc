"""A cell's outputs, in the notebook format."""

import traceback
from collections.abc import Iterator
from typing import Any

Output = dict[str, Any]

# A graded test cell's own account of how it went. It is read by the grader, and never shown.
RECORD_MIME = "application/vnd.lambda-arena.record+json"
LONGEST_RECORD = 30 * 2**20
# Curves that a cell leaves for the feedback page to draw.
CURVES_MIME = "application/vnd.lambda-arena.curves+json"


def error_output(name: str, message: str, lines: list[str] | None = None) -> Output:
    """An error as a notebook stores it. `lines` are its traceback."""
    return {
        "output_type": "error",
        "ename": name,
        "evalue": message,
        "traceback": lines or [f"{name}: {message}"],
    }


def raised(error: BaseException) -> Output:
    """An exception as a notebook stores it, with only the cells' own frames.

    IPython's coloured traceback would take longer to make than grading a notebook does.
    """
    if hasattr(error, "_render_traceback_"):
        lines = error._render_traceback_()
    else:
        frames = traceback.extract_tb(error.__traceback__, limit=-20)
        in_cells = [f for f in frames if f.filename.startswith("<") or "ipykernel_" in f.filename]
        lines = traceback.format_list(in_cells) + traceback.format_exception_only(error)
    kept = [line.rstrip()[:2000] for line in lines[:50]]
    return error_output(type(error).__name__, _message(error)[:2000], kept)


def describe(error: BaseException) -> str:
    """The last line of the error's traceback."""
    return f"{type(error).__name__}: {_message(error)}".strip(": ")


def _message(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:
        return ""


def error_of(outputs: list[Output]) -> Output | None:
    """The first error among a cell's outputs, if there is one."""
    return next((output for output in outputs if output["output_type"] == "error"), None)


def data_of(outputs: list[Output], mime: str) -> Iterator[dict[str, Any]]:
    """The JSON objects that these outputs hold under one MIME type."""
    for output in outputs:
        if isinstance(data := output.get("data", {}).get(mime), dict):
            yield data
