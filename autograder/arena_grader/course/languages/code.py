"""One language of a code cell's comments, docstrings and hints. No other string is touched."""

import ast
import io
import json
import re
import sys
import tokenize
from collections.abc import Iterator
from contextlib import suppress

from arena_grader.course.languages.markdown import is_markdown_in, markdown_in
from lambda_arena.diagnosis.slips.compiling import error_in
from lambda_arena.text import Language
from lambda_arena.text.bilingual import has_chinese, has_english, line_in

# Where a check's words for the student start, among the arguments.
_FIRST_WORDS = {"equal": 2, "close": 2, "true": 1, "about": 3, "check": 1, "raises": sys.maxsize}
_WORD_NAMES = ("hint", "known", "errors")
_LITERAL = re.compile(r"""([rRuU]?(?:"{3}|'{3}|"|'))(.*?)("{3}|'{3}|"|')""", re.DOTALL)


def code_in(source: str, language: Language) -> str:
    """The code with its comments, docstrings and hints in one language."""
    lines = source.split("\n")
    for comment in _comments(source):
        row, column = comment.start
        words = comment.string.lstrip("# ")
        start = column + len(comment.string) - len(words)
        lines[row - 1] = lines[row - 1][:start] + line_in(words, language)
    source = "\n".join(lines)

    # The tree counts columns in bytes.
    content = source.encode()
    starts = [0, *(found.end() for found in re.finditer(b"\n", content))]
    for node in sorted(_words(source), key=lambda n: (n.lineno, n.col_offset), reverse=True):
        start = starts[node.lineno - 1] + node.col_offset
        end = starts[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0)
        chosen = _literal_in(node, content[start:end].decode(), language)
        content = content[:start] + chosen.encode() + content[end:]
    return content.decode()


def is_code_in(source: str, language: Language) -> bool:
    """Whether the code's comments, docstrings and hints are free of the other language."""
    if language == "en":
        return not any(map(has_chinese, source.split("\n")))
    words = [comment.string for comment in _comments(source)]
    words += [str(node.value) for node in _words(source) if isinstance(node, ast.Constant)]
    return not any(map(has_english, words))


def _literal_in(node: ast.expr, written: str, language: Language) -> str:
    if isinstance(node, ast.Tuple):
        english, chinese = ast.literal_eval(node)
        chosen = (english or chinese) if language == "en" else (chinese or english)
        return json.dumps(chosen, ensure_ascii=False)
    parts = _LITERAL.fullmatch(written)
    if not parts or parts[3] in parts[2] or not has_chinese(parts[2]):
        return written
    words = markdown_in(parts[2], language)
    if not is_markdown_in(words, language):
        return written
    room = " " if words.endswith(parts[3][0]) else ""
    return parts[1] + words + room + parts[3]


def _comments(source: str) -> list[tokenize.TokenInfo]:
    comments = []
    with suppress(SyntaxError, tokenize.TokenError):
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if token.type == tokenize.COMMENT:
                comments.append(token)
    return comments


def _words(source: str) -> set[ast.expr]:
    """The docstrings, and the strings and pairs of strings that a check gives as its words."""
    try:
        tree = ast.parse(_magics_as_comments(source))
    except SyntaxError:
        return set()
    places: list[ast.expr] = []
    for node in ast.walk(tree):
        match node:
            case ast.Expr(ast.Constant(str()) as docstring):
                places.append(docstring)
            case ast.Assign([ast.Name(name)], value) if name in _WORD_NAMES and "check(" in source:
                places.append(value)
            case ast.Assert(_, ast.expr() as message) if "check(" in source:
                places.append(message)
            case ast.Call(ast.Attribute(ast.Name("test" | "lambda_arena"), name) | ast.Name(name)):
                if name in _FIRST_WORDS:
                    names = (*_WORD_NAMES, "expected") if name == "true" else _WORD_NAMES
                    places += node.args[_FIRST_WORDS[name] : 3 if name == "true" else None]
                    places += [each.value for each in node.keywords if each.arg in names]
    return {words for place in places for words in _literals(place)}


def _magics_as_comments(source: str) -> str:
    """Turn IPython's `%` and `!` lines into comments, leaving every other letter in its place."""
    if not error_in(source):
        return source
    lines = source.split("\n")
    for row, line in enumerate(lines):
        code = line.lstrip(" ")
        if code.startswith(("%", "!")):
            lines[row] = line.replace(code[0], "#", 1)
    return "\n".join(lines)


def _literals(node: ast.expr) -> Iterator[ast.expr]:
    match node:
        case ast.Constant(str()) | ast.Tuple([ast.Constant(str()), ast.Constant(str())]):
            yield node
        case ast.Dict(_, values):
            for value in values:
                yield from _literals(value)
