"""The hand-in check, as a command: python -m lambda_arena [FILE]"""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from lambda_arena.handin.rehearsal import rehearse
from lambda_arena.text.labels import label


def main(arguments: Sequence[str] | None = None) -> int:
    """Print the findings, and return 0 if the work is ready to hand in."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows gives a pipe or a file its legacy code page, which may lack ✓ and Chinese.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    parser = argparse.ArgumentParser(
        "python -m lambda_arena", description=str(label("hand_in_about"))
    )
    parser.add_argument("file", nargs="?", type=Path, help=".ipynb / .py")
    rehearsal = rehearse(parser.parse_args(arguments).file)
    for mark, words, detail in rehearsal.findings:
        print(f"{mark} " + "\n  ".join(filter(None, [*words.shown(), *detail.splitlines()])))
    return 0 if rehearsal.ready else 1


if __name__ == "__main__":
    sys.exit(main())
