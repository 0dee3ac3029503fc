"""Become the warm process. Its socket is standard input, and its argument the library's folder."""

import sys
from pathlib import Path

import IPython.core.interactiveshell  # noqa: F401  (while bytecode may still be written)


def main() -> None:
    """Put the assignment's library first on the path, and serve."""
    library = sys.argv.pop()
    sys.path.insert(0, library)
    sys.dont_write_bytecode = True  # bytecode left there would make a later start differ
    try:
        from arena_grader.sandbox.warm import serve

        serve()
    except Exception:
        sys.stderr = sys.__stderr__  # the shell has taken it over
        if Path(library, "lambda_arena", "__init__.py").exists():
            raise  # otherwise the grader was killed, and another warm process has cleaned up


if __name__ == "__main__":
    main()
