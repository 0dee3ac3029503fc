"""Take back what exporting a notebook to .py does to a cell that starts with a magic."""

import ast
import re

from lambda_arena.diagnosis.slips.compiling import BAD_CODE

# The magics whose body is Python
_CELL_MAGICS = "time|timeit|capture|prun|debug|writefile|file"
_STRING = r"""u?(?:'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")"""

# nbconvert passes the body to IPython as a string.
_CALL = re.compile(
    rf"""^get_ipython\(\)\.(?:run_cell_magic\(\s*u?['"](?:{_CELL_MAGICS})['"],\s*{_STRING}"""
    rf"""|run_line_magic\(\s*u?['"]time['"]),\s*({_STRING}),?\s*\)[ \t]*$""",
    re.MULTILINE,
)
# Colab turns the whole cell into comments.
_COMMENTED = re.compile(
    rf"^(# Commented out IPython magic.*\n# %%(?:{_CELL_MAGICS})\b.*\n)((?:#(?: .*)?(?:\n|\Z))+)",
    re.MULTILINE,
)


def unwrapped(script: str) -> str:
    """The script with each such cell's code as it was typed."""
    return _COMMENTED.sub(_uncommented, _CALL.sub(_body, script))


def _body(call: re.Match[str]) -> str:
    try:
        body: str = ast.literal_eval(call[1])
    except BAD_CODE:
        return call[0]
    return re.sub(r"(?m)^%%", "# %%", body).rstrip("\n")


def _uncommented(cell: re.Match[str]) -> str:
    return cell[1] + re.sub(r"(?m)^# ?", "", cell[2])
