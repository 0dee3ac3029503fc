"""Judge what a student's process sends back for a test cell that has hidden tests beside it."""

from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from arena_grader.grading.plain_tests import AsWritten
from arena_grader.grading.sealing import Expectation
from lambda_arena.checks import REPORT_MIME, CheckFailed, Report
from lambda_arena.checks.comparisons import Claim
from lambda_arena.checks.plain import OBJECT, Advice
from lambda_arena.engine import PreparedTest, Verdict, report_output, without_our_data
from lambda_arena.guard.outputs import Output, data_of, error_of, raised
from lambda_arena.text import Text

# What reading a claim may raise, as it comes from a process that ran student code.
_MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


@dataclass(eq=False)
class SealedTest(PreparedTest):
    """A whole test cell. Its reports are marked as hidden, so that no page quotes their values."""

    expectations: list[Expectation] = field(default_factory=list)  # by key
    hidden_checks: Container[str] = ()
    hints: Mapping[str, Text] = field(default_factory=dict)  # the problem's own, by name
    shares_variables: bool = False  # with later cells, which must not see it run on past a failure

    @property
    def is_sealed(self) -> bool:
        """Whether its marks need a value that the grader judges."""
        revealed = self.advice.get("revealed", {})
        return any(
            each.is_required and key not in revealed for key, each in enumerate(self.expectations)
        )

    def judge(self, outputs: list[Output]) -> Verdict:
        """A cell passes if it raised nothing, no claim is wrong, and none is missing."""
        verdict = super().judge(outputs)
        reported = next(data_of(verdict.outputs, REPORT_MIME), None)
        verdict.outputs = without_our_data(verdict.outputs)
        checks = verdict.record.checks if verdict.record else []
        for check in checks:
            objects = self._objects_among(check.claims)
            verdict.advice |= self._revealing(objects)
            for turn, (key, claim) in enumerate(check.claims, 1):
                if mismatch := self._mismatch(key, claim):
                    if self._ran_on(key):
                        verdict.advice["stop_after"] = turn
                    report = Report(target=self.slot.method, check=check.name) | mismatch
                    outputs = self._failure(report)
                    return replace(verdict, outputs=outputs, failed_hidden_check=check)
            like_the_models = self.advice.get("revealed", {})
            verdict.own_types += [
                kind for key, kind in objects.items() if key not in like_the_models
            ]
        if error_of(verdict.outputs):
            if reported:
                verdict.outputs.insert(0, report_output(reported | {"hidden": True}))  # type: ignore[arg-type]
                if checks and checks[-1].name in self.hidden_checks:
                    # It has tried itself without stand-ins already.
                    verdict.failed_hidden_check = checks[-1]._replace(used_stand_ins=False)
            return verdict
        claimed = {key for check in checks for key, _ in check.claims}
        if any(
            each.is_required and key not in claimed for key, each in enumerate(self.expectations)
        ):
            return self.silence()
        return verdict

    def _objects_among(self, claims: list[tuple[int, Claim]]) -> dict[int, str]:
        """By key, the type of each value in a plain comparison that was no plain data."""
        found = {}
        for key, claim in claims:
            with suppress(*_MALFORMED):
                if isinstance(self.expectations[key].comparison, AsWritten) and claim[0] == OBJECT:
                    found[key] = str(claim[1])[:40]
        return found

    def _revealing(self, keys: Iterable[int]) -> Advice:
        """Only the student's process can compare such an object, so it must learn what is expected."""
        revealed = {
            key: comparison.revealed
            for key in keys
            if isinstance(comparison := self.expectations[key].comparison, AsWritten)
        }
        return (
            Advice(revealed=self.advice.get("revealed", {}) | revealed) if revealed else self.advice
        )

    def _ran_on(self, key: int) -> bool:
        """Whether code that a later cell may notice has run after this comparison failed."""
        is_last = key in range(len(self.expectations)) and self.expectations[key].ends_the_cell
        return self.shares_variables and not is_last

    def _mismatch(self, key: int, claim: Claim) -> Report | None:
        try:
            expectation = self.expectations[key]
            if expectation.comparison.accepts(claim):
                return None
            report = expectation.comparison.explain_claim(claim)
            return report | Report(checked=expectation.checked, actual=report["actual"][:300])
        except _MALFORMED:
            return Report(hint="no-report")

    def _failure(self, report: Report) -> list[Output]:
        hint = report.get("hint")
        is_named = isinstance(hint, str) and hint in self.hints
        worded = report | Report(hint=self.hints[str(hint)]) if is_named else report
        return [report_output(report | Report(hidden=True)), raised(CheckFailed(worded))]
