"""Say what to run when a game's cell is the first to be run on a new kernel."""

import sys
from typing import Any

from lambda_arena.checks import verdicts
from lambda_arena.checks.tally import paragraph
from lambda_arena.guard.browser import IN_BROWSER
from lambda_arena.guard.grading import under_grading


def advise_on_missing_names() -> None:
    """From now on, a panel's cell that lacks a class or function shows advice in place of the error."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell and not under_grading():
        shell.events.register("post_run_cell", _advise)


def _advise(result: Any) -> None:
    error = result and result.error_in_exec
    if type(error) is NameError and "panels." in result.info.raw_cell:
        from IPython.display import clear_output, display

        advice = verdicts.NEW_KERNEL.format(name=error.name)
        clear_output()
        if IN_BROWSER:  # that kernel has yet to show the error, and shows what it finds here
            sys.modules["IPython"].get_ipython()._last_traceback = None
        display({"text/html": paragraph(advice), "text/plain": str(advice)}, raw=True)


class NotRunYet(NameError):
    """A NameError that shows as advice on what to run."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of the frames."""
        return verdicts.NEW_KERNEL.format(name=self.name).shown()


def needs(*names: str) -> None:
    """Stop the calling cell unless these names are defined. Handouts of version 0.2 call this."""
    defined = sys._getframe(1).f_globals
    for name in names:
        if name not in defined:
            raise NotRunYet(f"name {name!r} is not defined", name=name)
