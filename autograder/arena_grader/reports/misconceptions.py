"""Group a class's failures into misconceptions, and rank them by how many students showed each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from arena_grader.course import regions
from arena_grader.reports.anonymising import Vocabulary, anonymised
from arena_grader.reports.failures import Failure
from arena_grader.reports.review import Review
from lambda_arena.engine import is_stub, notes
from lambda_arena.text import Text
from lambda_arena.text.mistakes import MISTAKES

# These hints say that something went wrong, and nothing of why.
_WITHOUT_CAUSE = {
    *(MISTAKES[name] for name in ("crash", "assert-failed", "no-report", "typing-slip")),
    *(notes.STOPS[name] for name in ("Crash", "Killed", "SyntaxError")),
}
# These name only a kind of error, which quite different mistakes can raise.
_KINDS_OF_ERROR = {
    MISTAKES[name]
    for name in (
        "bad-argument",
        "divides-by-zero",
        "no-such-item",
        "not-defined",
        "unknown-attribute",
        "unknown-name",
        "wrong-kind-of-value",
    )
}


class Sighting(NamedTuple):
    """One student's showing of one mistake."""

    student: str
    place: str  # the method, or its class if several of its methods broke
    method: str  # the first that failed
    failure: Failure
    example: str  # their code, anonymised


@dataclass
class Mistake:
    """One kind of mistake, with a sighting for each student who made it."""

    hint: Text
    sightings: list[Sighting]

    @property
    def students(self) -> int:
        """How many made it."""
        return len(self.sightings)

    @property
    def places(self) -> list[str]:
        """Where it was made, the commonest place first."""
        return [place for place, _ in Counter(each.place for each in self.sightings).most_common()]

    @property
    def example(self) -> str:
        """The shortest code from its commonest place."""
        places = self.places
        return min(
            self.sightings, key=lambda s: (not s.example, places.index(s.place), len(s.example))
        ).example

    @property
    def has_cause(self) -> bool:
        """Whether it is a misconception at all, and not just an error that some code raised."""
        is_lone_error = self.hint in _KINDS_OF_ERROR and self.students == 1
        return not (is_lone_error or self.hint in _WITHOUT_CAUSE)


def ranked(sightings: Iterable[Sighting]) -> list[Mistake]:
    """Group by hint, the commonest first. Errors go together only if alike, and in one place."""
    groups: dict[tuple[Text, str, str], dict[str, Sighting]] = defaultdict(dict)
    for each in sightings:
        hint = each.failure.hint
        assert hint
        is_error = hint in _KINDS_OF_ERROR or hint in _WITHOUT_CAUSE
        key = (hint, each.place, each.failure.error) if is_error else (hint, "", "")
        groups[key].setdefault(each.student, each)
    found = [Mistake(hint, list(group.values())) for (hint, *_), group in groups.items()]
    return sorted(found, key=lambda each: -each.students)


def sightings_in(student: str, review: Review, vocabulary: Vocabulary) -> Iterator[Sighting]:
    """One student's mistakes. Methods that fail with the same hint or error count as one."""
    by_hint: dict[Text, dict[str, Failure]] = defaultdict(dict)
    hint_for_error: dict[str, Text] = {}
    for method in review.methods:
        # Later failures of a method tend to follow from its first.
        failure = method.failures[0] if method.failures else None
        if failure and (hint := failure.hint) and hint != MISTAKES["not-started"]:
            if ":" in failure.error:  # its whole message, not just its kind
                hint = hint_for_error.setdefault(failure.error, hint)
            by_hint[hint][method.name] = failure
    for hint, failures in by_hint.items():
        first = next(iter(failures))
        classes = {name.partition(".")[0] for name in failures}
        place = classes.pop() if len(failures) > 1 and len(classes) == 1 else first
        is_about_printing = first in vocabulary.printing or hint == MISTAKES["missing-return"]
        line, example = failures[first].line, ""
        # With several methods broken and no line to blame, the fault may be in none of them.
        if line or len(failures) == 1:
            example = _sample_code(review, first, line, vocabulary, is_about_printing)
        yield Sighting(student, place, first, failures[first], example)


def _sample_code(
    review: Review, method: str, line: str, vocabulary: Vocabulary, is_about_printing: bool
) -> str:
    """The anonymised function that holds the line at fault, or else the method that failed."""
    written, blamed = {}, []
    for cell in review.code:
        lines = [each.strip() for each in cell.source.split("\n")]
        for name, node in regions.functions(cell.source):
            if not is_stub(node):
                written[name] = node
                if line and line.strip() in lines[node.lineno - 1 : node.end_lineno]:
                    blamed.append(name)
    if blamed and method not in blamed:
        method = blamed[0]
    return anonymised(written[method], vocabulary, is_about_printing) if method in written else ""
