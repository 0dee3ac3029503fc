"""Load the well-known libraries that a course uses once, and not again for each run."""

import importlib
import sys
from collections.abc import Iterable
from contextlib import suppress

from arena_grader.sandbox.shell import Shell
from lambda_arena.guard.chance import fix_chance

# A cell for each library that has it load what it would otherwise load on first use.
_FIRST_USES = {
    "numpy": "import numpy.random, numpy.testing; numpy.unique([1.0])",
    "pandas": """
import io, pandas.testing
table = pandas.read_csv(io.StringIO("a,b\\nx,1.5"))
table.groupby("a").mean().merge(table, on="b").describe()
""",
    "matplotlib.pyplot": """
%matplotlib inline
import matplotlib.pyplot as plt, sys
plt.plot([1, 2], label="a"), plt.bar(["a"], [1]), plt.scatter([1], [1]), plt.hist([1])
plt.title("a"), plt.legend()
if "pandas" in sys.modules:
    sys.modules["pandas"].Series([1]).plot.bar()
""",
}


def load(modules: Iterable[str]) -> None:
    """Import these, each as far as its dotted name is a module."""
    fix_chance()  # some seed a generator of their own as they load
    for name in modules:
        with suppress(Exception):  # a cell that imports it will say what is wrong
            importlib.import_module(name)


def use_once(shell: Shell) -> None:
    """Make a first table and figure with whichever libraries are loaded, and leave no trace."""
    names = dict(shell.user_ns)
    for module, cell in _FIRST_USES.items():
        if module in sys.modules:
            shell.run(cell, 0)
    shell.forget(names)
