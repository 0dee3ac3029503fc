"""Find the pairs of authors who share more rare code than chance explains.

A shape that only a share p of the others have is worth -log(p) when two authors share it. The lines
of one short method are not independent choices, so it takes IDIOM_SIZE of shared code to earn that
worth once. Among n pairs, chance reaches about log(n), and a pair is listed at MARGIN above that.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import dataclass
from itertools import combinations

from arena_grader.reports.similarity.shapes import CodeLine, Passage, Shape

IDIOM_SIZE = 40  # about four lines
MARGIN = 3.0


@dataclass
class SharedPassage:
    """A passage of each author's, and the numbers of the lines in which they are rarely alike."""

    passages: tuple[Passage, Passage]
    marked: tuple[set[int], set[int]]
    others: int  # how many more authors have its rarest part


@dataclass
class SimilarPair:
    """Two authors whose work a person should compare."""

    first: str
    second: str
    strength: float  # the evidence, as a multiple of what it takes to be listed
    shared: list[SharedPassage]

    @property
    def lines(self) -> int:
        """How many of the first author's lines are marked."""
        return sum(len(each.marked[0]) for each in self.shared)


def most_sharers(authors: int) -> int:
    """Return how many authors may share a shape before it is ignored as common."""
    return max(4, min(authors // 10, 30))


def similar_pairs(work: dict[str, list[Passage]], outsiders: Container[str]) -> list[SimilarPair]:
    """List the pairs worth a look, the strongest first. Two `outsiders` are never a pair."""
    sizes: dict[Shape, Counter[str]] = defaultdict(Counter)  # how much of each author's code has it
    for author, passages in work.items():
        for line in (line for passage in passages for line in passage.lines):
            for shape in set(line.shapes):
                sizes[shape][author] += line.size
    sharers = {s: len(who) for s, who in sizes.items() if 1 < len(who) <= most_sharers(len(work))}
    worth = {s: math.log((len(work) - 1) / (n - 1)) / IDIOM_SIZE for s, n in sharers.items()}
    needed = math.log(max(math.comb(len(work), 2), 1)) + MARGIN

    # Only the few who share a rare shape meet here, so the cost grows with the class, not its square.
    at_most: dict[tuple[str, str], float] = defaultdict(float)
    for shape in sharers:
        for one, other in combinations(sizes[shape], 2):
            at_most[one, other] += worth[shape] * sizes[shape][one]
    pairs = []
    for (one, other), bound in at_most.items():
        if bound >= needed and not (one in outsiders and other in outsiders):
            both = _shapes_in(work[one]) & _shapes_in(work[other]) & worth.keys()
            shared = {shape: worth[shape] for shape in both}
            evidence = min(_evidence(work[each], shared) for each in (one, other))
            if evidence >= needed:
                side_by_side = _side_by_side(work[one], work[other], shared, sharers)
                pairs.append(SimilarPair(one, other, evidence / needed, side_by_side))
    return sorted(pairs, key=lambda pair: (-round(pair.strength, 6), pair.first, pair.second))


def _shapes_in(passages: list[Passage]) -> set[Shape]:
    return {shape for passage in passages for line in passage.lines for shape in line.shapes}


def _worth_of(line: CodeLine, shared: dict[Shape, float]) -> float:
    """A line counts once, by the rarest shared block that it is in."""
    return line.size * max(shared.get(shape, 0) for shape in line.shapes)


def _evidence(passages: list[Passage], shared: dict[Shape, float]) -> float:
    # A line that an author repeats, such as a print, is one choice.
    best: dict[Shape, float] = defaultdict(float)
    for line in (line for passage in passages for line in passage.lines):
        best[line.shapes[0]] = max(best[line.shapes[0]], _worth_of(line, shared))
    return sum(best.values())


def _side_by_side(
    ours: list[Passage],
    theirs: list[Passage],
    shared: dict[Shape, float],
    sharers: dict[Shape, int],
) -> list[SharedPassage]:
    """Match each of our passages that has a shared shape with one of theirs, the rarest first."""
    rows = []
    for passage in sorted(ours, key=lambda each: -_evidence([each], shared)):
        if own := {shape: shared[shape] for shape in _shapes_in([passage]) & shared.keys()}:
            match = max(theirs, key=lambda each: _evidence([each], own))
            both = _shapes_in([match]) & own.keys()
            marked = _marked(passage, both), _marked(match, both)
            rows.append(SharedPassage((passage, match), marked, min(sharers[s] for s in both) - 2))
    return rows


def _marked(passage: Passage, shapes: set[Shape]) -> set[int]:
    return {n for line in passage.lines if shapes.intersection(line.shapes) for n in line.numbers}
