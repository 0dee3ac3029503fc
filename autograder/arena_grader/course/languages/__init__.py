"""Take one language out of bilingual sources. docs/languages.md gives the convention."""

from arena_grader.course.languages.cells import cell_in

__all__ = ["cell_in"]
