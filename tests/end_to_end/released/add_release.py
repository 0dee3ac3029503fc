"""Tell `arena upgrade` what a release put into courses: add_release.py VERSION ITS_CHECKOUT"""

import json
import sys
from pathlib import Path

from arena_grader.course import CONFIG_NAME, LIBRARY
from arena_grader.course.edits import RELEASED_FILE, content_digest
from arena_grader.formats.files import read_files

version, checkout = sys.argv[1], Path(sys.argv[2])
files = {CONFIG_NAME: (checkout / CONFIG_NAME).read_bytes()}
parts = ["source", "release", "notebooks", "sample"]
if version != "0.1.0":  # which kept its catalogue to itself
    parts.append("catalogue")
for part in parts:
    files |= {f"{part}/{n}": c for n, c in read_files(checkout / part, skip=LIBRARY).items()}
files |= read_files(checkout / "lib")
released = json.loads(RELEASED_FILE.read_bytes()) if RELEASED_FILE.exists() else {}
released[version] = {name: content_digest(content) for name, content in sorted(files.items())}
RELEASED_FILE.write_text(json.dumps(released, indent=0) + "\n")
