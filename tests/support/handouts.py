"""A handout as a student has it."""

import shutil
import subprocess
import sys

from arena_grader.formats.files import write_files


class Unzipped:
    def __init__(self, course, parent):
        shutil.unpack_archive(course.release / "character.zip", parent)
        self.folder = parent / "character"

    def __call__(self, files, *arguments):
        """Save these files, and run the hand-in check. Returns its status and its words."""
        write_files(self.folder, files)
        command = [sys.executable, "-X", "utf8", "-m", "lambda_arena", *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8")
        assert done.stderr == "", done.stderr
        return done.returncode, done.stdout
