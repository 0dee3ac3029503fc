"""Fold a handout's cells of checks, so that students read a title instead of the code.

Jupyter shows the first line of a folded cell, so that line becomes a comment. The cell also gets
its own import of the library, which lets it say what to do when it runs first after a restart.
"""

import ast
from typing import Any

from arena_grader.course import LIBRARY, Course, regions
from lambda_arena.engine import check_call, statements
from lambda_arena.text.bilingual import halves, has_chinese

_GAP = "\n\n\n"


def fold_checks(course: Course, notebook: Any, resources: Any) -> tuple[Any, Any]:
    """One of nbgrader's preprocessors. A cell that says itself whether it is folded stays so."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    imports = {
        name: ast.unparse(statement.node)
        for cell in reversed(code)
        for statement in statements(cell.source)
        if statement.is_import and statement.imports[0].partition(".")[0] == LIBRARY
        for name in statement.binds
    }
    for cell in code:
        flags = cell.metadata.get("nbgrader", {})
        # A cell magic has to stay on the first line.
        if flags.get("grade") and not flags.get("solution") and cell.source.lstrip()[:2] != "%%":
            _fold(cell, regions.without_hidden_tests(course, cell.source), imports)
    return notebook, resources


def unfolded(source: str) -> str:
    """A built cell's text as its author wrote it."""
    is_folded = source.startswith(("# Check ", "# 测试 "))
    return source.partition(_GAP)[2] if is_folded else source


def _fold(cell: Any, visible: str, imports: dict[str, str]) -> None:
    for node in (statement.node for statement in statements(visible)):
        if isinstance(node, ast.FunctionDef) and (call := check_call(node)):
            if line := imports.get(ast.unparse(call.func).partition(".")[0]):
                cell.source = f"# {_title(node, call)}\n{line}{_GAP}{cell.source}"
                cell.metadata.setdefault("jupyter", {}).setdefault("source_hidden", True)
            return


def _title(check: ast.FunctionDef, call: ast.Call) -> str:
    """Such as `Check heal: Healing restores HP.`, in the languages of the check's docstring."""
    given = [*call.args, *(each.value for each in call.keywords if each.arg == "target")]
    target = "".join(ast.unparse(each).strip("'").rpartition(".")[2] for each in given[:1])
    claim = " ".join((ast.get_docstring(check) or check.name.replace("_", " ")).split())
    if both := halves(claim):
        divide = claim[len(both.en) : -len(both.zh)]
        return f"Check {target}: {both.en}{divide}测试 {target}：{both.zh}"
    return f"测试 {target}：{claim}" if has_chinese(claim) else f"Check {target}: {claim}"
