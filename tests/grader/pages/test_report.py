"""The lecturer's page."""

from helpers import arena


def test_the_report_needs_grades(built):
    assert "run `arena grade`" in arena("report", "--course", built.root, fails=True)
