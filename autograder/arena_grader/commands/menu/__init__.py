"""Each command's flags and line of help, which is its function's docstring.

A command with much to say has a module of its own, imported when it runs to keep start-up quick.
"""

import argparse
from collections.abc import Callable
from typing import Protocol

Arguments = argparse.Namespace


class Command(Protocol):
    """Adds the command that `run` is named after. Its subject is "DIR", "ID" or "[ID]"."""

    def __call__(
        self, run: Callable[[Arguments], None], subject: str = ""
    ) -> argparse.ArgumentParser: ...
