"""The five-weapon problem's own comparisons, which let a grader judge draws and printed words."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from lambda_arena.checks.comparisons import About, Claim, Comparison
from lambda_arena.checks.failure import Report
from lambda_arena.checks.values import plain
from lambda_arena.guard.capture import KEPT_CHARACTERS
from lambda_arena.rpsls.announcements import Announcement


@dataclass
class FairDraws(Comparison, method="fair_draws"):
    """A list of `count` draws must give each of `names` an equal chance, whatever came before."""

    names: Sequence[str]
    count: int

    @staticmethod
    def claim(actual: Any) -> Claim:
        return [plain(draw).text for draw in actual]

    def accepts(self, claim: Claim) -> bool:
        return not self.explain_claim(claim)

    def explain_claim(self, claim: Claim) -> Report:
        names, chance = list(map(repr, self.names)), 1 / len(self.names)
        if len(claim) != self.count or set(claim) != set(names):
            drawn = " ".join(sorted(set(claim)))
            return Report(expected=" ".join(names), actual=drawn, hint="weapon-missing")
        repeats = sum(map(operator.eq, claim, claim[1:]))
        counts = [
            (claim.count(name), About(self.count, chance, "weapon-favoured")) for name in names
        ]
        counts.append((repeats, About(self.count - 1, chance, "draws-patterned")))
        failures = (about.explain_claim(n) for n, about in counts if not about.accepts(n))
        return next(failures, Report())


@dataclass
class Announces(Comparison, method="announces"):
    """What was printed for each round must fit its winner, and tell the outcomes apart.

    A round is the human's weapon, the computer's, and "human", "computer" or "nobody".
    """

    rounds: Sequence[tuple[str, str, str]]

    @staticmethod
    def claim(actual: Any) -> Claim:
        return list(actual)

    def accepts(self, claim: Claim) -> bool:
        return not self.explain_claim(claim)

    def explain_claim(self, claim: Claim) -> Report:
        heard = [
            (winner, Announcement(words[:KEPT_CHARACTERS], human, computer))
            for words, (human, computer, winner) in zip(claim, self.rounds, strict=True)
        ]
        for winner, said in heard:
            if not (said.words and said.may_mean(winner)):
                hint = "winner-misnamed" if said.words else "nothing-printed"
                return Report(expected=winner, actual=plain(said.words).text, hint=hint)
        for (winner, said), (other, also) in combinations(heard, 2):
            if winner != other and said.pattern == also.pattern:
                wanted = f"{winner} ≠ {other}"
                return Report(expected=wanted, actual=plain(said.words).text, hint="words-misfit")
        return Report()
