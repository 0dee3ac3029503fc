"""What the commands do, for Python programs. These return data and print nothing.

To add a function, import it in `exports.py` and describe it in docs/api.md.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arena_grader.api.exports import *  # noqa: F403
else:
    from arena_grader.api import lazy

    __all__, __getattr__ = list(lazy.HOMES), lazy.load
