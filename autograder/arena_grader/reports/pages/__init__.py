"""Self-contained HTML pages. Jinja escapes every value, so users' text stays text."""

import re
from functools import cache, partial
from types import ModuleType
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from lambda_arena.checks import verdicts
from lambda_arena.checks.failure import expectation_in
from lambda_arena.text import CourseLanguage, Text
from lambda_arena.text.bilingual import line_in

LONGEST_COLOURED = 30_000
LONGEST_SHOWN = 200_000

_FORMATTER = HtmlFormatter(nowrap=True)
_LEXER = PythonLexer()


def render(page: str, language: CourseLanguage = "both", **values: Any) -> bytes:
    return (
        _environment(language).get_template(f"{page}.html").render(values).encode(errors="replace")
    )


def _coloured(code: str) -> str:
    if len(code) > LONGEST_COLOURED:
        return code[:LONGEST_SHOWN]
    return Markup(highlight(code, _LEXER, _FORMATTER))


def _with_code(words: str) -> Markup:
    """Set `backticked` parts as code."""
    parts = words.split("`")
    return Markup().join(
        Markup("<code>{}</code>").format(part) if index % 2 else part
        for index, part in enumerate(parts)
    )


def _breakable(name: str) -> Markup:
    """A long name wraps after a dot or an underscore, not within a word."""
    return Markup("<wbr>").join(re.split(r"(?<=\w[._])(?=[^\W\d_])", name))


def _answers() -> ModuleType:
    """Most pages have no markdown or outputs, and need not wait for their renderer to load."""
    from arena_grader.reports.pages import answers

    return answers


@cache
def _environment(language: CourseLanguage) -> Environment:
    environment = Environment(
        loader=PackageLoader("arena_grader.reports", "pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        coloured=_coloured, with_code=_with_code, points=lambda value: f"{round(value, 2):g}"
    )
    environment.filters.update(
        breakable=_breakable,
        markdown=lambda cell: _answers().markdown(cell.source, cell.attachments, language),
        output=lambda shown: _answers().output(shown, language),
    )
    environment.globals.update(
        verdicts=verdicts,
        language=language,
        say=lambda en, zh: " ".join(Text(en, zh).shown(language)),
        shown=lambda en, zh: [line_in(words, language) for words in Text(en, zh).shown(language)],
        claim=partial(line_in, language=language),
        expectation=partial(expectation_in, language=language),
    )
    return environment
