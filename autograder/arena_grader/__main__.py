"""`python -m arena_grader` is the `arena` command."""

from arena_grader.cli import main

raise SystemExit(main())
