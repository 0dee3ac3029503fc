"""The library that Lambda Arena's notebooks import.

Importing it loads no game, answer, widget or plot. The games' names are in `aliases.py`.
"""

from lambda_arena import python_version as python_version  # first: the rest needs a newer Python

# isort: split
from lambda_arena.aliases import ALIASES
from lambda_arena.checks import check as check
from lambda_arena.checks import progress as progress

__getattr__ = ALIASES.forwarder(__name__)
