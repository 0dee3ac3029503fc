"""nbgrader's `gradebook.db`, through plain SQL: its own API costs seconds to import."""

from arena_grader.gradebook.connection import Database, built_assignments, connect, find_assignment

__all__ = ["Database", "built_assignments", "connect", "find_assignment"]
