"""Say what to run when a game's cell is the first to be run on a new kernel."""

import sys

from lambda_arena.text.messages import Messages

ADVICE = Messages("panels/reopening.toml")


class NotRunYet(NameError):
    """A NameError that shows as advice on what to run."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of the frames."""
        return ADVICE.NEW_KERNEL.format(name=self.name).shown()


def needs(*names: str) -> None:
    """Stop the calling cell, with advice, unless the notebook has defined these names."""
    defined = sys._getframe(1).f_globals
    for name in names:
        if name not in defined:
            raise NotRunYet(f"name {name!r} is not defined", name=name)
