"""Run a tiny problem in the warm process, so that each fork finds the checks' code optimised."""

import marshal

from arena_grader.sandbox.shell import Shell
from lambda_arena.checks import cell_runner, tally

ROUNDS = 8
_ANSWER = """
import lambda_arena
class Counter:
    def __init__(self):
        self.count = 0
    def add(self, amount):
        self.count += amount
        return self.count
Counter().count
"""
_TEST = """
@lambda_arena.check("Counter.add")
def passes(test):
    counter = Counter()
    test.pin(counter, reset=0)
    test.equal(counter.add(1), 1)
    test.equal([(Counter().add(1), "a")], [(1, "a")])
    test._claim("equal", [(Counter().add(1), "a")], 0)
@lambda_arena.check("Counter.add")
def fails(test):
    "It adds `amount`. 它会加上 `amount`。"
    test.equal(Counter().add(1), 2, "crash")
"""


def exercise(shell: Shell) -> None:
    """Run it a few times, with and without tracing, and leave the shell as it was."""
    names = dict(shell.user_ns)
    test = marshal.dumps(([compile(_TEST, "<>", "exec")], _TEST, {}, "", []))
    for number in range(ROUNDS):
        cell_runner.begin(1, 1, explains=number % 2 == 0)
        shell.run(_ANSWER, 10_000)
        shell.run("", 10_000, test)
    tally.forget()
    shell.forget(names)
