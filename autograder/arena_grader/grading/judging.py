"""Judge what a student's process sends back for a test cell that has hidden tests beside it."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field

from arena_grader.grading.sealing import Expectation
from lambda_arena.checks import REPORT_MIME, CheckFailed, Report
from lambda_arena.checks.comparisons import Claim
from lambda_arena.engine import PreparedTest, Verdict, report_output, without_our_data
from lambda_arena.guard.outputs import Output, data_of, error_of, raised
from lambda_arena.text import Text

# What reading a claim may raise, as it comes from a process that ran student code.
_MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


@dataclass(eq=False)
class SealedTest(PreparedTest):
    """A whole test cell. Its reports are marked as hidden, so that no page quotes their values."""

    expectations: list[Expectation] = field(default_factory=list)  # by key
    hidden_checks: Container[str] = ()
    hints: Mapping[str, Text] = field(default_factory=dict)  # the problem's own, by name

    @property
    def is_sealed(self) -> bool:
        """Whether its marks need a value that the grader judges."""
        return any(each.is_required for each in self.expectations)

    def judge(self, outputs: list[Output]) -> Verdict:
        """A cell passes if it raised nothing, no claim is wrong, and none is missing."""
        verdict = super().judge(outputs)
        reported = next(data_of(verdict.outputs, REPORT_MIME), None)
        verdict.outputs = without_our_data(verdict.outputs)
        checks = verdict.record.checks if verdict.record else []
        for check in checks:
            for key, claim in check.claims:
                if mismatch := self._mismatch(key, claim):
                    report = Report(target=self.slot.method, check=check.name) | mismatch
                    return Verdict(self._failure(report), verdict.record, failed_hidden_check=check)
        if error_of(verdict.outputs):
            if reported and self.checks:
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
