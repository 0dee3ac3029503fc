"""Set aside each function that does not compile, so that the code around it can run."""

import ast
import re
from dataclasses import dataclass, field
from difflib import get_close_matches

from lambda_arena.diagnosis.slips.compiling import error_in, without_magics
from lambda_arena.diagnosis.slips.outline import Outline, Part, as_it_looks, block_error
from lambda_arena.diagnosis.slips.wording import Slip, explain_error
from lambda_arena.text import Text

MOST_LINES = 5000
MOST_SLIPS = 200


@dataclass
class Isolated:
    """Source that compiles, and the syntax errors that were taken out of it."""

    source: str
    slips: list[Slip] = field(default_factory=list)


def describe_slips(source: str) -> list[Text]:
    """One sentence for each function, or other statement, that a notebook could not compile."""
    if not error_in(without_magics(source)):
        return []
    return [slip.words for slip in isolate(source).slips]


def isolate(source: str, given: str = "") -> Isolated:
    """Make the source compile, keeping every line's number.

    A broken function raises SyntaxError when called, and any other broken statement is dropped.
    `given` is the code as handed out: its `class` lines and finished functions replace broken ones.
    """
    typed = re.split(r"\r\n?|\n", source)
    lines = without_magics(source).split("\n")
    result, slips = lines.copy(), list[Slip]()
    owner, defined = "", set[str]()
    handed_out: dict[str, list[str]] | None = None
    for part in Outline(lines).parts() if len(lines) <= MOST_LINES else ():
        if len(slips) == MOST_SLIPS:
            break
        owner = owner if part.indent else ""
        name = "" if part.kind == "other" else _name_in(lines[part.head])
        if part.error:
            handed_out = handed_out or _definitions(given)
            if name and f"{owner}.{name}" not in handed_out:
                name = _name_meant(lines[part.head], owner, handed_out, defined) or name
            first_word = re.split(r"\W", lines[part.start].strip())[0]
            slips.append(explain_error(part.error, typed, part.start, part.end, name or first_word))
            ours = handed_out.get(f"{owner}.{name}", [])
            own = lines[part.start : part.end]
            if part.kind == "class":
                new = ours or [_class_line(name, lines[part.head])]
            elif part.kind == "other" or (f"{owner}.{name}" in defined and "def" not in own[0]):
                new = [f"{part.indent}pass"]
            else:
                new = _restored(own, ours, part.indent) or _raising(name, part, slips[-1])
            new += [""] * (len(own) - len(new))
            result[part.start : part.end] = [*new[: len(own) - 1], "\n".join(new[len(own) - 1 :])]
        defined.add(f"{owner}.{name}")
        owner = name if part.kind == "class" else owner
    isolated = Isolated("\n".join(result), slips)
    if not slips and (error := error_in(isolated.source)):  # no part is wrong on its own
        slips.append(explain_error(error, typed, 0, len(lines)))
    return isolated


def _name_in(head: str) -> str:
    words = re.findall(r"[^\W\d]\w*", re.split("[(:]", as_it_looks(head))[0])
    words = [each for each in words if each not in ("async", "def", "class")]
    return words[-1] if words and not error_in(f"{words[-1]} = 0") else "_"


def _definitions(source: str) -> dict[str, list[str]]:
    """The lines of each function and each `class` line, by "Owner.name" or ".name"."""
    lines, found, owner = source.split("\n"), {}, ""
    for part in Outline(lines).parts():
        owner = owner if part.indent else ""
        if part.kind != "other" and not part.error:
            name = _name_in(lines[part.head])
            found[f"{owner}.{name}"] = lines[part.start : part.end]
            owner = name if part.kind == "class" else owner
    return found


def _name_meant(head: str, owner: str, handed_out: dict[str, list[str]], defined: set[str]) -> str:
    """The handed-out name that a misspelt `def` or `class` line most likely meant, or ""."""
    heads = {
        lines[0].strip(): key.removeprefix(f"{owner}.")
        for key, lines in handed_out.items()
        if key.startswith(f"{owner}.") and key not in defined
    }
    close = get_close_matches(as_it_looks(head).strip(), heads, 1, 0.85)
    return heads[close[0]] if close else ""


def _class_line(name: str, head: str) -> str:
    bases = re.search(r"\(([\w., ]*)", as_it_looks(head))
    line = f"class {name}({bases[1] if bases else ''}):"
    return f"class {name}:" if error_in(f"{line} pass") else line


def _restored(own: list[str], ours: list[str], indent: str) -> list[str]:
    """A broken function that was handed out finished, with its handed-out lines put back."""
    if _is_blank_function(ours):
        return []
    mended = own.copy()
    for line in ours:
        changed = {as_it_looks(each).strip(): each for each in mended if each not in ours}
        if line not in own and (close := get_close_matches(line.strip(), changed, 1, 0.8)):
            mended[mended.index(changed[close[0]])] = line
    margin = ours[0].removesuffix(ours[0].lstrip())
    whole = [indent + line.removeprefix(margin) for line in ours if line.strip()]
    return next((lines for lines in (mended, whole) if not block_error(lines, indent)), [])


def _is_blank_function(lines: list[str]) -> bool:
    """Whether these handed-out lines leave the function for the student to write."""
    if not lines:
        return True
    source = "\n".join(["if True:", *lines] if lines[0][:1].isspace() else lines)
    nodes = list(ast.walk(ast.parse(source)))
    body = next(
        (n.body for n in nodes if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef)), []
    )
    does_nothing = all(
        isinstance(each, ast.Pass)
        or (isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant))
        for each in body
    )
    return does_nothing or any(getattr(node, "id", "") == "NotImplementedError" for node in nodes)


def _raising(name: str, part: Part, slip: Slip) -> list[str]:
    head = f"{part.indent}def {name}(*args, **kwargs):"
    message = f"line {slip.line}: {slip.advice}"
    gap = slip.line - part.start - 2
    if gap < 0:
        return [f"{head} raise SyntaxError({message!r})"]
    return [head, *[""] * gap, f"{part.indent}    raise SyntaxError({message!r})"]
