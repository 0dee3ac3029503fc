"""What Gradescope runs, in place of `arena`. The argument is the autograder's folder."""

import json
import sys
from pathlib import Path

from arena_grader.formats.files import write_file
from arena_grader.publish.gradescope.run import run

if __name__ == "__main__":
    root = Path(sys.argv[1])
    write_file(root / "results" / "results.json", json.dumps(run(root)).encode())
