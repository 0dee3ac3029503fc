"""The `test` of a failed check's session, for when that has been pasted into a cell."""

import sys
from contextlib import ExitStack

from lambda_arena.checks.test import Test

# Stand-ins would take the place of the student's own functions for good.
test = Test(vars(sys.modules["__main__"]), ExitStack(), use_stand_ins=False)
