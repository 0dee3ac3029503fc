"""Become a warm process. The arguments are `fork` or `once`, and the library's folder."""

import gc
import signal
import sys
from pathlib import Path


def main() -> None:
    """Put the assignment's library first on the path, and serve."""
    library, forks = sys.argv.pop(), sys.argv.pop() == "fork"
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.disable()  # loading makes no garbage worth the search; `run_cells` turns it on again
    import IPython.core.interactiveshell  # noqa: F401  (while bytecode may still be written)

    sys.path.insert(0, library)
    sys.dont_write_bytecode = forks  # bytecode left there would make a later start differ
    try:
        if forks:
            from arena_grader.sandbox.forking import serve
        else:
            from arena_grader.sandbox.warm import serve_once as serve
        serve()
    except Exception:
        sys.stderr = sys.__stderr__  # the shell has taken it over
        if Path(library, "lambda_arena", "__init__.py").exists():
            raise  # otherwise the grader was killed, and another warm process has cleaned up


if __name__ == "__main__":
    main()
