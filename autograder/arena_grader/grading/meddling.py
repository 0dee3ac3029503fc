"""Spot code that reaches for the checks or their runner, so that a person can look at it.

No mark rests on this, and it is easy to get round. It saves reading every submission.
"""

import ast

from lambda_arena.engine import LayoutEntry, statements

_LIBRARY = "lambda_arena"
# Hooks of IPython and Python that change how a cell runs, and ways into the frames of a check.
_INSIDES = {
    *("showtraceback", "showsyntaxerror", "set_custom_exc", "ast_transformers"),
    *("input_transformers_post", "input_transformers_cleanup", "displayhook", "excepthook"),
    *("settrace", "setprofile", "_getframe", "f_back", "get_objects", "get_referrers"),
    *("linecache", "__code__"),
}
_RUNNERS = {"exec", "eval", "compile", "__import__"}
# A cell is not worth parsing unless the student has written one of these words.
_WORDS = {*_INSIDES, "arena", "builtins", "In[", "_ih["}


def telltale_line(entries: list[LayoutEntry]) -> str:
    """The first line of the student's that does so, or nothing."""
    for entry in entries:
        if not (entry.kind == "code" and entry.is_students):
            continue
        given = entry.slot.shown if entry.slot else ""
        written = "\n".join(set(entry.source.split("\n")) - set(given.split("\n")))
        if not any(word in written for word in _WORDS):
            continue
        for statement in statements(entry.source):
            for node in filter(_reaches, ast.walk(statement.node)):
                if (code := ast.unparse(node)) not in given:
                    return code[:80]
    return ""


def _reaches(node: ast.AST) -> bool:
    match node:
        case ast.Name(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
            owner, *attributes = ast.unparse(node).split(".")
            if owner == _LIBRARY or ("builtins" in owner and _RUNNERS.intersection(attributes)):
                return True
        case ast.Import(names) | ast.ImportFrom(names=names):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            return any(_is_ours(prefix + n.name) or n.asname == _LIBRARY for n in names)
        case ast.Call(_, [ast.Name(str(text)) | ast.Constant(str(text)), _, *_]):  # `setattr`
            return text.partition(".")[0] == _LIBRARY
        case ast.Subscript(ast.Name("In" | "_ih")):
            return True
        case ast.Constant(str(text)):
            return _is_ours(text)
    name = getattr(node, "attr", "") or getattr(node, "id", "")
    return name in _INSIDES or (isinstance(node, ast.Attribute) and _is_ours(ast.unparse(node)))


def _is_ours(path: str) -> bool:
    return path.startswith((f"{_LIBRARY}.checks", f"{_LIBRARY}.guard"))
