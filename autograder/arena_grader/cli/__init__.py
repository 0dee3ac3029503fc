"""The `arena` command, which is the only part of the grader that prints.

Each command is a module of its name, with `add_arguments(parser)` and `run(args)`, and has a line
in `menu.py`.
"""

from argparse import Namespace as Arguments

from arena_grader.cli.entry_point import main

__all__ = ["Arguments", "main"]
