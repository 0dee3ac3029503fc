"""Spot code that reaches for the checks or their runner, so that a person can look at it.

No mark rests on this: it only names what sealing has already made useless.
"""

import re

from lambda_arena.engine.read.layout import Entry

_REACHES = re.compile(
    r"""
    \blambda_arena(\.\w+)*\s*=(?!=) | \b(as|del)\s+lambda_arena\b
    | \blambda_arena\.(checks|guard)\b | (attr|patch|patch\.object)\(\s*["']?lambda_arena
    | get_ipython\(\)\.(?!run_line_magic|run_cell_magic|magic|system|getoutput|config|__class__\.__name)
    | \bshow(traceback|syntaxerror)\b | \bset_custom_exc\b | _transformers(_\w+)?\b
    | \bsys\.(displayhook|excepthook|settrace|setprofile) | \b(In|_ih)\[
    | builtins(__)?\.(exec|eval|compile|__import__)\s*=(?!=)
    | \b(_getframe|f_back|get_objects|get_referrers|linecache|inspect\.stack)\b
    """,
    re.VERBOSE,
)
_STRING = re.compile(r"""(["'])(?!lambda_arena)[^"']*\1""")


def telltale_line(entries: list[Entry]) -> str:
    for entry in entries:
        if entry.kind == "code" and entry.is_students:
            given = entry.slot.shown if entry.slot else ""
            for line in entry.source.split("\n"):
                code = line.partition("#")[0].strip()
                if code not in given and _REACHES.search(_STRING.sub("", code)):
                    return code[:80]
    return ""
