"""The instructor's guide, command by command."""

import re
import subprocess

from helpers import REPO, activated


def test_the_week_on_the_sample_class(tmp_path):
    commands = re.search(
        r"```sh\n(.*?)```", (REPO / "docs/instructor.md").read_text("utf-8"), re.DOTALL
    )[1]
    done = subprocess.run(
        ["sh", "-ec", commands], cwd=tmp_path, env=activated(), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "marked this as late" in done.stdout
    assert "1 ungradable (s5)" in done.stderr
    rows = (tmp_path / "course" / "upload.csv").read_text().splitlines()
    assert [row.split(",")[-1] for row in rows[1:]] == ["100.00", "100", "90", "100", "92"]
