"""The starter script: a handout as a plain .py file, for students who work in an editor."""

import html
import re
import textwrap
from typing import Any

from arena_grader.course.languages import cell_in
from lambda_arena.engine import answer_variable, cell_from
from lambda_arena.text import CourseLanguage

OPENING = '''"""Write your answers in this file, and run it to check them. You need not use the notebook.

请在这个文件里作答，运行它即可自查，不必再做笔记本。
"""'''
CLOSING = """\
if __name__ == "__main__":
    from lambda_arena.__main__ import main

    raise SystemExit(main([__file__]))
"""
# A cell with this tag is about using the notebook itself.
NOTEBOOK_ONLY = "notebook-only"

_WRITE_HERE = "# Write your answer between the quotes. 请把回答写在两组引号之间。"
_TABLE_ROW = re.compile(r"(?m)^\|(.*)\|$")
_TABLE_RULE = re.compile(r"(?m)^\|[-:| ]+\|\n")
_MARKUP = re.compile(r"(?m)</?(details|summary|p|code)>|\*\*|^```\w*\n?")


def starter_script(notebook: dict[str, Any], language: CourseLanguage = "both") -> str:
    """Return the notebook's text as comments, with its given code and its stubs.

    A written question gets a string to fill in. Tests are left out, because running the script
    runs the hand-in check, which has them.
    """
    cells = [cell_from(cell) for cell in notebook["cells"]]
    last = max(
        (place for place, cell in enumerate(cells) if cell.nbgrader.get("grade")),
        default=len(cells),
    )
    parts = [cell_in("code", OPENING, language).source]
    for cell in cells[: last + 1]:
        is_test = cell.nbgrader.get("grade") and not cell.nbgrader.get("solution")
        if cell.kind == "markdown" and cell.nbgrader.get("solution"):
            advice = cell_in("code", _WRITE_HERE, language).source
            parts.append(f'{advice}\n{answer_variable(cell.grade_id)} = r"""\n{cell.source}\n"""')
        elif not is_test and NOTEBOOK_ONLY not in cell.metadata.get("tags", []):
            parts.append(cell.source if cell.kind == "code" else _as_comment(cell.source))
    return "\n\n\n".join([*parts, CLOSING])


def _as_comment(markdown: str) -> str:
    """Turn Markdown into wrapped comment lines without markup."""
    text = _TABLE_ROW.sub(_table_row, _TABLE_RULE.sub("", markdown))
    text = _MARKUP.sub("", text.replace("<br>", "\n"))
    lines = []
    for line in html.unescape(re.sub(r"\n{3,}", "\n\n", text)).strip().split("\n"):
        indent = " " * (len(line) - len(line.lstrip()))
        is_chinese = len(line.encode()) > 1.6 * len(line)  # its letters are twice as wide
        lines += textwrap.wrap(
            line if indent else line.lstrip("# "),
            56 if is_chinese else 96,
            subsequent_indent=indent,
        ) or [""]
    return "\n".join(f"# {line}".rstrip() for line in lines)


def _table_row(row: re.Match[str]) -> str:
    """Keep a short row on one line, and indent a long row's last column below the others."""
    cells = [cell.strip() for cell in row[1].split("|")]
    if sum(map(len, cells)) < 90 and "<br>" not in row[1]:
        return " | ".join(cells)
    return f"\n{' | '.join(cells[:-1])}\n    " + cells[-1].replace("<br>", "\n    ")
