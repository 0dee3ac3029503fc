"""What differs when Python runs inside a browser."""

import sys

IN_BROWSER = sys.platform == "emscripten"  # so there is no thread, process or timer signal
# The same code takes longer there than at the grader, and all of it is traced.
SLOWNESS = 3 if IN_BROWSER else 1
