"""One language of a notebook cell, whether it holds code or Markdown."""

from typing import NamedTuple

from arena_grader.course.languages.code import code_in, is_code_in
from arena_grader.course.languages.markdown import is_markdown_in, markdown_in
from lambda_arena.text import CourseLanguage


class Split(NamedTuple):
    """A cell's source after one language was taken out of it."""

    source: str
    is_clean: bool  # whether the other language is all gone


def cell_in(kind: str, source: str, language: CourseLanguage) -> Split:
    """A cell's source in one language. What does not follow the convention is kept as written."""
    if language == "both":
        return Split(source, True)
    if kind == "code":
        code = code_in(source, language)
        return Split(code, is_code_in(code, language))
    text = markdown_in(source, language)
    # With words left over, the paragraphs may have been paired wrongly.
    return Split(text, True) if is_markdown_in(text, language) else Split(source, False)
