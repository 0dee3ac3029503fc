"""Exercise the check runner in the warm process, so that each fork finds it loaded and optimised."""

import marshal

from arena_grader.sandbox.shell import Shell
from lambda_arena.checks import tally, witness

ROUNDS = 4

_ANSWER = """
import lambda_arena
class Counter:
    def __init__(self):
        self.count = 0
    def add(self, amount):
        self.count += amount
        return self.count
"""
_TEST = """
@lambda_arena.check("Counter.add")
def passes(test):
    test.equal(Counter().add(1), 1)
    test.equal([(Counter().add(1), "a")], [(1, "a")])
    test._claim(Counter().add(1), 0)
@lambda_arena.check("Counter.add")
def fails(test):
    test.equal(Counter().add(1), 2, "crash")
"""


def exercise(shell: Shell) -> None:
    """Leaves the shell as it found it."""
    names, test = (
        dict(shell.user_ns),
        marshal.dumps((compile(_TEST, "<>", "exec"), None, _TEST, {})),
    )
    for _ in range(ROUNDS):
        witness.begin(1, 1, [], True)
        shell.run(_ANSWER, 10_000)
        shell.run("", 10_000, test)
        shell.run("lambda_arena.progress({'Counter.add': 1})", 10_000)
    tally.forget()
    shell.forget(names)
