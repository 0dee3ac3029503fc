"""The progress table: how each method's checks went when they were last run in this kernel."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from html import escape

from lambda_arena.checks import verdicts
from lambda_arena.checks.cells import left_behind
from lambda_arena.checks.examples import Difference, first_difference, handed_out
from lambda_arena.checks.failure import CheckFailed
from lambda_arena.checks.handout import (
    GivenCell,
    notebook_of,
    notebooks,
    notebooks_in_folder,
    owner,
)
from lambda_arena.guard.grading import unless_grading
from lambda_arena.text import Text, as_html

_latest: dict[str, dict[str, Text]] = defaultdict(dict)
# For each target: its notebook's globals, and the class or function that was checked.
_checked: dict[str, tuple[dict[str, object], object]] = {}

MARKS = {
    verdicts.PASSED: ("✓", "#009e73"),
    verdicts.PARTLY: ("◐", "#d98a00"),
    verdicts.WRONG: ("✗", "#d55e00"),
    verdicts.CELL_NOT_RUN: ("✗", "#d55e00"),
    verdicts.NOT_STARTED: ("○", "#888"),
    verdicts.NOT_RUN: ("○", "#888"),
    verdicts.SEE_CELLS: ("·", "#888"),
    verdicts.BY_HAND: ("·", "#888"),
}
_OTHERS = {verdicts.SEE_CELLS: verdicts.OTHER_TESTS, verdicts.BY_HAND: verdicts.OTHER_WORK}


def record(target: str, check: Callable[..., object], failure: CheckFailed | None) -> None:
    """Keep a check's outcome for the progress view."""
    if _is_outdated(target):
        _latest[target] = dict.fromkeys(_latest[target], verdicts.NOT_RUN)
    _checked[target] = check.__globals__, check.__globals__.get(owner(target))
    _latest[target][check.__name__] = failure.verdict if failure else verdicts.PASSED


def forget(*targets: str) -> None:
    """Start afresh, as if no check had run: of these targets, or else of any."""
    for target in targets or {*_latest, *_checked}:
        _latest.pop(target, None)
        _checked.pop(target, None)


def _is_outdated(target: str) -> bool:
    """Whether the answer has been run again since it was checked."""
    namespace, answer = _checked.get(target, ({}, None))
    return callable(answer) and namespace.get(owner(target)) is not answer


def any_wrong() -> bool:
    """Whether some check, as last run, met a wrong answer rather than a blank one."""
    return any(verdicts.WRONG in checks.values() for checks in _latest.values())


def overall(seen: set[Text]) -> Text:
    """How a method stands, given what its checks said."""
    said = seen - {verdicts.NOT_RUN}
    if len(said) > 1:
        return verdicts.PARTLY if verdicts.PASSED in said else verdicts.WRONG
    is_unfinished = not said or seen == {verdicts.PASSED, verdicts.NOT_RUN}
    return verdicts.NOT_RUN if is_unfinished else said.pop()


def _status(target: str) -> Text:
    if left_behind(target):
        return verdicts.CELL_NOT_RUN
    return verdicts.NOT_RUN if _is_outdated(target) else overall(set(_latest[target].values()))


def refuted(statuses: Mapping[str, Text]) -> dict[str, Difference]:
    """For each target that passes, the first of the handout's examples that it gets wrong."""
    return {
        target: difference
        for target, status in statuses.items()
        if status == verdicts.PASSED and target in handed_out() and target in _checked
        if (difference := first_difference(handed_out()[target], _checked[target][0]))
    }


class Progress:
    """The progress table, as text and as HTML. `others` are the points that no check decides."""

    def __init__(self, points: Mapping[str, float], others: Mapping[Text, float]) -> None:
        statuses = {target: _status(target) for target in points}
        self.rows = [(target, statuses[target], worth) for target, worth in points.items()]
        self.rows += [(str(_OTHERS[status]), status, worth) for status, worth in others.items()]
        self.earned = round(sum(worth for _, s, worth in self.rows if s == verdicts.PASSED), 6)
        self.total = round(sum(worth for _, _, worth in self.rows), 6)
        self.summary = verdicts.PROGRESS.format(earned=self.earned, total=self.total)
        self.examples = refuted(statuses)
        self.notes = [*dict.fromkeys(filter(None, map(left_behind, points))), self.summary]

    def __repr__(self) -> str:
        rows = [
            f"{MARKS[status][0]} {name} ({worth}): {status}" for name, status, worth in self.rows
        ]
        notes = (words for note in self.notes for words in note.shown())
        return "\n".join([*rows, *examples_as_text(self.examples), *notes])

    def _repr_html_(self) -> str:
        left = 'style="text-align:left"'
        rows = "".join(
            f"<tr><td {left}>{name if status in _OTHERS else f'<code>{escape(name)}</code>'}</td>"
            f"<td {left}>{mark(status)} {status}</td><td>{worth}</td></tr>"
            for name, status, worth in self.rows
        )
        return (
            f'<progress value="{self.earned}" max="{self.total}" style="width:26em"></progress>'
            f'<table style="margin-left:0;font-size:14px"><tr><th {left}>{verdicts.METHOD}</th>'
            f"<th {left}>{verdicts.STATUS}</th><th>{verdicts.POINTS}</th></tr>{rows}</table>"
            f"{examples_as_html(self.examples)}{''.join(map(paragraph, self.notes))}"
        )


def mark(status: Text) -> str:
    """The status as a coloured sign, in HTML."""
    sign, colour = MARKS[status]
    return f'<b style="color:{colour}">{sign}</b>'


def paragraph(words: Text) -> str:
    """The words as HTML, with a line for each of the course's languages."""
    return f'<p style="margin:.4em 0">{"<br>".join(map(as_html, words.shown()))}</p>'


def examples_as_text(examples: Mapping[str, Difference]) -> Iterator[str]:
    """Each example, with what the student's code gave."""
    for target, example in examples.items():
        yield from verdicts.EXAMPLE.format(target=target).shown()
        yield from (example.session, *example.outcome.shown())


def examples_as_html(examples: Mapping[str, Difference]) -> str:
    """As `examples_as_text`, in HTML."""
    return "".join(
        f"{paragraph(verdicts.EXAMPLE.format(target=target))}"
        f"<pre>{escape(example.session)}</pre>{paragraph(example.outcome)}"
        for target, example in examples.items()
    )


@unless_grading
def progress(points: Mapping[str, float] | None = None) -> Progress:
    """A table of what each method's checks last said. The points default to the test cells'."""
    notebook = notebook_of(map(owner, points or _checked), notebooks() or notebooks_in_folder())
    if points is None:
        targets = dict.fromkeys(cell.target for cell in notebook if cell.target)
        points = {t: _sum(cell for cell in notebook if cell.target == t) for t in targets}
    elif not any(cell.target in points for cell in notebook):
        notebook = []
    by_hand = _sum(cell for cell in notebook if cell.role == "by hand")
    rest = round(_sum(notebook) - by_hand - sum(points.values()), 6)
    others = {verdicts.SEE_CELLS: rest, verdicts.BY_HAND: by_hand}
    return Progress(points, {status: worth for status, worth in others.items() if worth > 0})


def _sum(cells: Iterable[GivenCell]) -> float:
    return round(sum(cell.points for cell in cells), 6)
