"""The progress table: how each method's checks went when they were last run in this kernel."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from html import escape

from lambda_arena.checks import verdicts
from lambda_arena.checks.cells import left_behind
from lambda_arena.checks.examples import first_difference, handed_out
from lambda_arena.checks.failure import CheckFailed
from lambda_arena.checks.points import points_by_target
from lambda_arena.guard.grading import unless_grading
from lambda_arena.text import Text, as_html

_latest: dict[str, dict[str, Text]] = defaultdict(dict)
# For each target: its notebook's globals, and the class or function that was checked.
_checked: dict[str, tuple[dict[str, object], object]] = {}

_MARKS = {
    verdicts.PASSED: ("✓", "#009e73"),
    verdicts.PARTLY: ("◐", "#d98a00"),
    verdicts.WRONG: ("✗", "#d55e00"),
    verdicts.CELL_NOT_RUN: ("✗", "#d55e00"),
    verdicts.NOT_STARTED: ("○", "#888"),
    verdicts.NOT_RUN: ("○", "#888"),
}


def record(target: str, check: Callable[..., object], failure: CheckFailed | None) -> None:
    """Keep a check's outcome for the progress view."""
    if _is_outdated(target):
        _latest[target] = dict.fromkeys(_latest[target], verdicts.NOT_RUN)
    _checked[target] = check.__globals__, check.__globals__.get(target.partition(".")[0])
    _latest[target][check.__name__] = failure.verdict if failure else verdicts.PASSED


def forget() -> None:
    """Start afresh, as if no check had run."""
    _latest.clear()
    _checked.clear()


def _is_outdated(target: str) -> bool:
    """Whether the answer has been run again since it was checked."""
    namespace, answer = _checked.get(target, ({}, None))
    return callable(answer) and namespace.get(target.partition(".")[0]) is not answer


def any_wrong() -> bool:
    """Whether some check, as last run, met a wrong answer rather than a blank one."""
    return any(verdicts.WRONG in checks.values() for checks in _latest.values())


def _status(target: str) -> Text:
    seen = set(_latest[target].values())
    if left_behind(target):
        return verdicts.CELL_NOT_RUN
    if _is_outdated(target) or seen == {verdicts.PASSED, verdicts.NOT_RUN}:
        return verdicts.NOT_RUN
    if len(seen) > 1:
        return verdicts.PARTLY if verdicts.PASSED in seen else verdicts.WRONG
    return seen.pop() if seen else verdicts.NOT_RUN


class Progress:
    """The progress table, as text and as HTML."""

    def __init__(self, points: Mapping[str, float]) -> None:
        self.rows = [(target, _status(target), worth) for target, worth in points.items()]
        self.earned = sum(worth for _, status, worth in self.rows if status == verdicts.PASSED)
        self.total = sum(points.values())
        self.summary = verdicts.PROGRESS.format(earned=self.earned, total=self.total)
        self.examples = {
            target: difference
            for target, status, _ in self.rows
            if status == verdicts.PASSED and target in handed_out()
            if (difference := first_difference(handed_out()[target], _checked[target][0]))
        }
        self.notes = [*dict.fromkeys(filter(None, map(left_behind, points))), self.summary]

    def __repr__(self) -> str:
        rows = [
            f"{_MARKS[status][0]} {name} ({worth}): {status}" for name, status, worth in self.rows
        ]
        for target, example in self.examples.items():
            about = verdicts.EXAMPLE.format(target=target)
            rows += [*about.shown(), example.session, *example.outcome.shown()]
        return "\n".join([*rows, *(words for note in self.notes for words in note.shown())])

    def _repr_html_(self) -> str:
        left = 'style="text-align:left"'
        rows = "".join(
            f"<tr><td {left}><code>{escape(name)}</code></td>"
            f'<td {left}><b style="color:{_MARKS[status][1]}">{_MARKS[status][0]}</b> {status}</td>'
            f"<td>{worth}</td></tr>"
            for name, status, worth in self.rows
        )
        notes = "".join(
            f"{_paragraph(verdicts.EXAMPLE.format(target=target))}"
            f"<pre>{escape(example.session)}</pre>{_paragraph(example.outcome)}"
            for target, example in self.examples.items()
        ) + "".join(map(_paragraph, self.notes))
        return (
            f'<progress value="{self.earned}" max="{self.total}" style="width:26em"></progress>'
            f'<table style="margin-left:0;font-size:14px"><tr><th {left}>{verdicts.METHOD}</th>'
            f"<th {left}>{verdicts.STATUS}</th><th>{verdicts.POINTS}</th></tr>{rows}</table>"
            f"{notes}"
        )


def _paragraph(words: Text) -> str:
    return f"<p>{'<br>'.join(map(as_html, words.shown()))}</p>"


@unless_grading
def progress(points: Mapping[str, float] | None = None) -> Progress:
    """A table of what each method's checks last said. The points default to the test cells'."""
    return Progress(points_by_target(_checked) if points is None else points)
