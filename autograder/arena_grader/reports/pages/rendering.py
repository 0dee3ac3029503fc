"""Fill in the templates in this folder. Jinja escapes every value, so users' text stays text."""

import re
from functools import cache, lru_cache, partial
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
_LEXER = PythonLexer(stripnl=False)
_BEFORE_A_FUNCTION = re.compile(r"(?m)^(?= *def )")


def render(page: str, language: CourseLanguage = "both", **values: Any) -> bytes:
    """Return the template `page`.html, filled in with `values` in the course's language."""
    return (
        _environment(language).get_template(f"{page}.html").render(values).encode(errors="replace")
    )


def _coloured(code: str) -> str:
    """Highlight Python code, unless it is so long that this would be slow."""
    if len(code) > LONGEST_COLOURED:
        return code[:LONGEST_SHOWN]
    return Markup().join(
        map(_coloured_part, filter(None, _BEFORE_A_FUNCTION.split(code.strip("\n"))))
    )


@lru_cache(maxsize=2000)
def _coloured_part(code: str) -> Markup:
    """Highlighting is most of a page's cost, and a class has many functions in common."""
    return Markup(highlight(code, _LEXER, _FORMATTER))


def _with_code(words: str) -> Markup:
    """Set `backticked` parts as code."""
    parts = words.split("`")
    return Markup().join(
        Markup("<code>{}</code>").format(part) if index % 2 else part
        for index, part in enumerate(parts)
    )


def _breakable(name: str) -> Markup:
    """Let a long name wrap after a dot or an underscore, not within a word."""
    return Markup("<wbr>").join(re.split(r"(?<=\w[._])(?=[^\W\d_])", name))


def _safe_html() -> ModuleType:
    """Import that module on first use: most pages need not wait for a Markdown parser."""
    from arena_grader.reports.pages import safe_html

    return safe_html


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
        markdown=lambda cell: _safe_html().markdown(cell.source, cell.attachments, language),
        comment=lambda text: _safe_html().markdown(text, {}, language, keeps_line_breaks=True),
        output=lambda shown: _safe_html().output(shown, language),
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
