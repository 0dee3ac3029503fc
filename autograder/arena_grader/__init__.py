"""The instructor's tool behind the `arena` command. Programs start from `arena_grader.api`."""

import sys

from arena_grader.aliases import OldPaths

sys.meta_path.insert(0, OldPaths())
