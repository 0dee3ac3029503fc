"""What a failed check raises, and how it reads."""

from textwrap import fill
from typing import Any, TypedDict, TypeGuard

from lambda_arena.checks import verdicts
from lambda_arena.text import CourseLanguage, Text, course_language
from lambda_arena.text.bilingual import line_in
from lambda_arena.text.mistakes import MISTAKES

REPORT_MIME = "application/vnd.lambda-arena.check+json"
HINT_COLUMNS = 100

Hint = str | tuple[str, str]
"""The name of a known mistake, or an author's own (English, Chinese) words."""


class Report(TypedDict, total=False):
    """Why a check failed, as plain data. Notebooks, feedback pages and Gradescope all show this."""

    target: str  # such as Character.heal
    check: str  # the check function's name
    claim: str  # its docstring
    call: str
    checked: str
    expected: str
    actual: str
    error: str
    line_number: int
    line: str
    hint: Hint
    note: tuple[str, str]  # words that fit only this failure, in place of the hint
    hidden: bool


class FaultyCheck(ValueError):
    """The check itself is wrong. That is the author's mistake, and never put to the student."""


def is_hint(value: object) -> TypeGuard[Hint]:
    """Whether it is a name, a sentence, or an (English, Chinese) pair."""
    is_pair = isinstance(value, tuple | list) and [*map(type, value)] == [str, str]
    return is_pair or isinstance(value, str)


def hint_text(hint: Hint) -> Text:
    """A hint's words. A name that no mistake has is taken for the words themselves."""
    if isinstance(hint, str):
        return MISTAKES.get(hint, Text(hint, ""))
    return Text(*hint)


def expectation_in(expected: str, language: CourseLanguage | None = None) -> str:
    """What a check wanted: an author's words follow the course's language, and a value does not."""
    is_value = expected.startswith(tuple("'\"([{<"))
    return expected if is_value else line_in(expected, language)


def _padded(label: Text) -> str:
    return " ".join(Text(f"{label.en:<9}", label.zh).shown())


def _hint_lines(hint: Text) -> list[str]:
    if course_language() != "both":
        return [f"  {verdicts.HINT}: {line_in(words)}" for words in hint.shown()]
    return [
        f"  {label}: {words}" for label, words in zip(verdicts.HINT, hint, strict=True) if words
    ]


def _wrap_english_hint(line: str) -> str:
    """Break a long hint between words, as JupyterLab would break it in the middle of one."""
    if not line.startswith(f"  {verdicts.HINT.en}: "):
        return line
    return fill(line, HINT_COLUMNS, subsequent_indent="    ", break_on_hyphens=False)


class CheckFailed(AssertionError):
    """The student's code gave a wrong result, or raised. It prints as a short report."""

    verdict = verdicts.WRONG
    mark = "✗"

    def __init__(self, report: Report) -> None:
        super().__init__()
        self.report = report
        # These are only for a student at the notebook. No grader sees them.
        self.session = self.printed = ""
        self.stepper: Any = None

    def facts(self) -> list[str]:
        """What ran and what came of it. After a session they are comments, so all can be pasted."""
        report, session = self.report, self.session.splitlines()
        line = report.get("line")
        is_plain = session and session[-1].startswith(">>>")  # in a loop, it shows less
        checked = report.get("checked")
        rows = [
            (verdicts.CALL, not is_plain and report.get("call")),
            (verdicts.CHECKED, f">>> {checked}" not in session[-1:] and checked),
            (verdicts.EXPECTED, expectation_in(report.get("expected", ""))),
            (verdicts.ACTUAL, report.get("actual")),
            (verdicts.ERROR, report.get("error")),
            (verdicts.YOUR_LINE, line and f"{report['line_number']} | {line}"),
        ]
        said = [f"{_padded(label)}  {value}" for label, value in rows if value]
        if not session:
            return said
        return [*session, *(f"# {part}" for row in said for part in row.splitlines())]

    def __str__(self) -> str:
        report = self.report
        lines = [" · ".join(filter(None, [f"{self.mark} {self.verdict}", report.get("target")]))]
        if report.get("claim"):
            lines.append(f"  {line_in(report['claim'])}")
        lines += [f"  {fact}" for fact in self.facts()]
        if words_for_it := report.get("note") or report.get("hint"):
            lines += ["", *_hint_lines(hint_text(words_for_it))]
        return "\n".join(lines)

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of the library's frames."""
        heading, *rest = str(self).split("\n")
        return [f"\x1b[1m{heading}\x1b[0m", *map(_wrap_english_hint, rest)]


class NotStarted(CheckFailed):
    """The function still raises NotImplementedError."""

    verdict = verdicts.NOT_STARTED
    mark = "○"


class CellNotRun(CheckFailed):
    """The answer cell failed when it was last run, so the kernel holds an older version."""

    verdict = verdicts.CELL_NOT_RUN


class NotRunYet(CheckFailed):
    """The check needs a name from a cell that this kernel has not run."""

    verdict = verdicts.NOT_RUN
    mark = "○"
