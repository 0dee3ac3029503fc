"""Whether a cell is Python, once IPython's additions are set aside."""

import ast
import re
import textwrap
import warnings

FILENAME = "<handed in>"
BAD_CODE = (SyntaxError, ValueError, RecursionError, MemoryError)

_RUNS_ITS_BODY = "time|timeit|capture|prun|debug"
_OTHER_LANGUAGE = re.compile(rf"\s*%%(?!({_RUNS_ITS_BODY})\b)[A-Za-z]")
_BARE_MAGIC = re.compile(r"\s*(pip|conda|cd|ls|cat|run|matplotlib|time|timeit) +[^\s=(].*\s*")
_CLASS_SLID_IN = re.compile(r"\n*( +)class .*:\n+(?!\1 ) ")
_TIMED = re.compile(r"^([ \t]*)%time +", re.MULTILINE)
_MAGIC = re.compile(
    r"^([ \t]*)(?:(?:\w[\w, ]*= *)?(?:%{1,2}[A-Za-z]|![A-Za-z./]).*|\?{1,2}[\w.]+|[\w.]+\?{1,2}) *$",
    re.MULTILINE,
)

warnings.filterwarnings("ignore", module=FILENAME)


def error_in(source: str) -> SyntaxError | None:
    """The syntax error that compiling this source gives, if any."""
    if "\0" in source:  # Python names no line for this one
        line = source.count("\n", 0, source.index("\0")) + 1
        return SyntaxError("invalid non-printable character U+0000", (FILENAME, line, 0, ""))
    try:
        compile(source, FILENAME, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except SyntaxError as error:
        return error
    except BAD_CODE:
        return SyntaxError("too deeply nested", (FILENAME, 1, 0, ""))
    return None


def without_magics(source: str) -> str:
    """The cell without IPython's magics and shell commands. Every line keeps its number."""
    source = source.replace("\r\n", "\n").replace("\r", "\n")
    if not _CLASS_SLID_IN.match(source):
        source = textwrap.dedent(source)
    if not error_in(source):
        return source
    if _OTHER_LANGUAGE.match(source) or _BARE_MAGIC.fullmatch(source):
        return "\n" * source.count("\n")
    return _MAGIC.sub(r"\1pass", _TIMED.sub(r"\1", source))
