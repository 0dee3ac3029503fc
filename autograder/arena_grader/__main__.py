from arena_grader.cli import main

raise SystemExit(main())
