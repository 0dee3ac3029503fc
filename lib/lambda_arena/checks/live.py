"""Edit, run, see: when an answer cell has run, run its checks and show how it stands, right below.

Nothing here is loaded while grading.
"""

import ast
import linecache
from collections.abc import Collection, Iterator
from contextlib import suppress
from html import escape
from pathlib import Path
from textwrap import indent
from time import perf_counter
from typing import Any

from lambda_arena.checks import tally, verdicts
from lambda_arena.checks.cells import has_run, left_behind, set_up_not_run
from lambda_arena.checks.examples import undone
from lambda_arena.checks.failure import CheckFailed, NotRunYet, NotStarted, hint_text
from lambda_arena.checks.handout import GivenCell, notebook_of, notebooks, owner
from lambda_arena.guard.browser import SLOWNESS
from lambda_arena.guard.capture import captured
from lambda_arena.text import Text
from lambda_arena.text.bilingual import line_in
from lambda_arena.text.words import ending_of

SECONDS = 3 * SLOWNESS  # after which no more cells are begun

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")
_BOX = "margin:.5em 0;padding:.1em .8em .4em;border-left:4px solid"
_PRE = "margin:.4em 0;padding:.4em .6em;background:#8881;white-space:pre-wrap;word-break:break-word"


def show_outcome(shell: Any, names: Collection[str], error: BaseException | None) -> None:
    """Add to the output of the cell that has just run, which defined these names or tried to."""
    from IPython.display import display

    if isinstance(error, CheckFailed) and error.stepper:
        display({"text/html": error.stepper.folded(), "text/plain": ""}, raw=True)
    notebook = notebook_of(names, notebooks())
    if cells := [cell for cell in notebook if cell.target and owner(cell.target) in names]:
        plain = (_as_check(shell, cell, cells) for cell in notebook if _is_plain_test(cell))
        _catch_up(shell)
        display(Standing(shell, [*cells, *filter(None, plain)]))


def _is_plain_test(cell: GivenCell) -> bool:
    return cell.role == "test" and not cell.target


def _as_check(shell: Any, cell: GivenCell, checks: list[GivenCell]) -> GivenCell | None:
    """A plain test that names one of these checks' targets, as one more check of it.

    Only a cell of nothing but asserts is safe to run out of turn. Any other loses its source.
    """
    try:
        tree = ast.parse(shell.transform_cell(cell.source))
    except SyntaxError:
        return None
    used = {getattr(node, "id", None) or getattr(node, "attr", None) for node in ast.walk(tree)}
    target = next((each.target for each in checks if _short(str(each.target)) in used), None)
    if not target:
        return None
    if not all(isinstance(node, ast.Assert) for node in tree.body):
        return cell._replace(target=target, source="")
    opening = f"import lambda_arena\n@lambda_arena.check({target!r})\n"
    name, body = f"asserts_{abs(hash(cell.source))}", indent(ast.unparse(tree), "    ")
    return cell._replace(target=target, source=f"{opening}def {name}(_test):\n{body}")


def _catch_up(shell: Any) -> None:
    """Run the set-up that a new kernel lacks. It only adds names: the student's own stay."""
    for cell in set_up_not_run():
        before = shell.user_ns.copy()
        with suppress(Exception), captured():
            _run(shell, cell)
            has_run.add(cell.source.strip())
        shell.user_ns.update(before)


def _run(shell: Any, cell: GivenCell) -> None:
    source, name = shell.transform_cell(cell.source), f"<check {hash(cell.source)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    exec(compile(source, name, "exec"), shell.user_ns)


class Standing:
    """How each method of one answer cell stands, and the first thing to mend."""

    def __init__(self, shell: Any, cells: list[GivenCell]) -> None:
        self.failures: list[CheckFailed] = []
        seen: dict[str, set[Text]] = {str(cell.target): set() for cell in cells}
        tally.forget(*seen)
        deadline = perf_counter() + SECONDS
        with undone(shell.user_ns), captured():
            for cell in cells:
                verdict = self._try(shell, cell) if perf_counter() < deadline else verdicts.NOT_RUN
                seen[str(cell.target)].add(verdict)
        self.rows = {target: tally.overall(each) for target, each in seen.items()}
        self.examples = tally.refuted(self.rows)
        begun = [each for each in self.failures if not isinstance(each, NotStarted)]
        self.first = next(iter(begun or self.failures), None)

    def _try(self, shell: Any, cell: GivenCell) -> Text:
        if any(_is_endless(each, cell.target) for each in self.failures):
            return verdicts.WRONG
        if not cell.source:
            return verdicts.NOT_RUN
        try:
            _run(shell, cell)
        except NotRunYet:
            return verdicts.NOT_RUN
        except CheckFailed as failure:
            self.failures.append(failure)
            return failure.verdict
        except Exception:  # it needs a cell further down, and says so when it is run itself
            return verdicts.NOT_RUN
        return verdicts.PASSED

    def _advice(self) -> Text | None:
        """What to do next, where that takes only a sentence."""
        if why := next(filter(None, map(left_behind, self.rows)), None):
            return why
        if isinstance(self.first, NotStarted):
            return verdicts.WRITE_NEXT.format(name=_short(self.first.report["target"]))
        if self.first or self.examples:
            return None
        return verdicts.RUN_CHECKS if verdicts.NOT_RUN in self.rows.values() else verdicts.ALL_PASS

    def __repr__(self) -> str:
        rows = [f"{tally.MARKS[status][0]} {name}: {status}" for name, status in self.rows.items()]
        advice = self._advice()
        rows += advice.shown() if advice else [str(self.first or "")]
        return "\n".join([*rows, *tally.examples_as_text(self.examples)])

    def _repr_html_(self) -> str:
        advice = self._advice()
        parts = [tally.paragraph(advice)] if advice else list(_failure(self.first))
        chips = "".join(
            f'<span style="white-space:nowrap;margin-right:1.2em" title="{status}">'
            f"{tally.mark(status)} <code>{escape(_short(target))}</code></span> "
            for target, status in self.rows.items()
        )
        key = " ".join(
            f'<span style="margin-right:.8em">{tally.mark(status)} {status}</span>'
            for status in dict.fromkeys(self.rows.values())
        )
        return (
            f'<div class=la-standing><style onload="{escape(_SCRIPT)}"></style>'
            f'{chips}<div style="font-size:.85em;opacity:.8">{key}</div>'
            f"{''.join(parts)}{tally.examples_as_html(self.examples)}</div>"
        )


def _failure(failure: CheckFailed | None) -> Iterator[str]:
    if not failure:
        return
    report = failure.report
    heading = f"{verdicts.MEND_FIRST}: <code>{escape(_short(report['target']))}</code>"
    yield f'<div style="{_BOX} #d55e00"><p style="margin:.4em 0"><b>{heading}</b> '
    yield escape(line_in(report.get("claim", ""))).replace("$", "<span>$</span>")
    yield f'</p><pre style="{_PRE}">{escape(chr(10).join(failure.facts()))}</pre>'
    if words := report.get("note") or report.get("hint"):
        yield tally.paragraph(hint_text(words))
    if printed := ending_of(failure.printed, 400):
        yield f'{verdicts.PRINTED}<pre style="{_PRE}">{escape(printed)}</pre>'
    yield f"{failure.stepper.folded(is_open=True) if failure.stepper else ''}</div>"


def _is_endless(failure: CheckFailed, target: str | None) -> bool:
    return (failure.report["target"], failure.report.get("hint")) == (target, "endless-loop")


def _short(target: str) -> str:
    return target.rpartition(".")[2]
