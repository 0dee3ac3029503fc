"""Turn Python's complaint about a line into words that say what to type."""

import re
import unicodedata
from dataclasses import dataclass
from keyword import iskeyword

from lambda_arena.text import Text
from lambda_arena.text.messages import Messages

typos = Messages("diagnosis/slips/typos.toml")

LONGEST_QUOTE = 100

# Those that Unicode does not itself map to ASCII.
_LOOKALIKES = dict(zip("“”„「」‘’´。、【】《》−–—‐×÷", '"""""\'\'\'.,[]<>----*/', strict=True))
_LOOKALIKES |= {"≤": "<=", "≥": ">=", "≠": "!="}
_STRING_OR_COMMENT = re.compile(r""""[^"]*"|'[^']*'|#.*""")
_OPENS_A_BLOCK = re.compile(r"\s*(def|class|if|elif|else|for|while|try|except|finally|with)\b")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass(frozen=True)
class Slip:
    """One syntax error, with advice for the student."""

    line: int  # from 1
    advice: Text
    words: Text  # the place, the line's text and the advice
    defines: str  # the name of the function, class or variable that it is in


def explain_error(
    error: SyntaxError, lines: list[str], start: int, end: int, defines: str = ""
) -> Slip:
    """Advice on a syntax error in lines[start:end]. `error` counts its lines from `start`."""
    index = min(start + max(error.lineno or 1, 1), end) - 1
    column = error.offset or 0
    if odd := _odd_character(error, lines, index, range(start, end)):
        index, column = odd[0], odd[1] + 1
        advice = _about_character(lines[index][odd[1]])
    else:
        code = _code_of(lines[index]).rstrip()
        advice = _about_error(error, code)
        if isinstance(error, IndentationError):
            column = len(code) - len(code.lstrip()) + 1
        elif advice is typos.COLON:
            column = len(code) + 1
    shown = "".join(c if c.isprintable() else "□" for c in lines[index].strip(" "))
    if len(shown) > LONGEST_QUOTE:
        shown = shown[:LONGEST_QUOTE] + "…"
    words = typos.AT.format(line=index + 1, column=max(column, 1), text=shown, advice=advice)
    return Slip(index + 1, advice, words, defines)


def _code_of(line: str) -> str:
    """The line without its comment, and with its strings blotted out."""
    return _STRING_OR_COMMENT.sub(lambda m: "" if m[0][0] == "#" else "_" * len(m[0]), line)


def _odd_character(
    error: SyntaxError, lines: list[str], blamed: int, among: range
) -> tuple[int, int] | None:
    if named := re.search(r"character .*U\+([0-9A-F]{4,6})", error.msg):
        character = chr(int(named[1], 16))
        for index in (blamed, *among):
            for text in (_code_of(lines[index]), lines[index]):
                if character in text:
                    return index, text.index(character)
    for place, character in enumerate(_code_of(lines[blamed])):
        is_in_open_string = "unterminated" in error.msg and character not in "“”‘’＂＇"
        if not (character.isascii() or character.isalpha() or is_in_open_string):
            return blamed, place
    if isinstance(error, IndentationError):  # Python may blame the line after the tab
        tabbed = [index for index in among if re.match(r" *\t", lines[index])]
        if tabbed and (isinstance(error, TabError) or len(tabbed) < len(among) - 1):
            index = blamed if blamed in tabbed else tabbed[0]
            return index, lines[index].index("\t")
    return None


def _about_character(character: str) -> Text:
    code = f"U+{ord(character):04X}"
    plain = _LOOKALIKES.get(character, unicodedata.normalize("NFKC", character))
    if character == "\t":
        return typos.TAB
    if plain == " ":
        return typos.ODD_SPACE.format(code=code)
    if not character.isprintable():
        return typos.INVISIBLE.format(code=code)
    if plain.isascii():
        return typos.LOOKALIKE.format(character=character, code=code, plain=plain)
    return typos.FOREIGN.format(character=character, code=code)


def _about_error(error: SyntaxError, code: str) -> Text:
    if bracket := re.search(r"'(.)' was never closed|match opening parenthesis '(.)'", error.msg):
        opener = bracket[1] or bracket[2]
        return typos.UNCLOSED.format(opener=opener, closer=_CLOSERS[opener])
    if bracket := re.search("unmatched '(.)'", error.msg):
        return typos.UNOPENED.format(closer=bracket[1])
    if re.match(r"\s*(else +if|elseif|elsif) .*:", code):
        return typos.ELSE_IF
    first = re.match(r"\s*(\w+)(?: +\w|:$)", code)
    if first and iskeyword(first[1].lower()) and not iskeyword(first[1]):
        return typos.CAPITAL.format(typed=first[1], keyword=first[1].lower())
    if names := typos.explaining(error.msg):
        return typos[names[0]]
    if isinstance(error, IndentationError):
        return typos.INDENT
    if _OPENS_A_BLOCK.match(code) and ":" not in code and len(code.split()) > 1:
        return typos.COLON
    if error.msg == "expected ':'" and not code.endswith(":"):
        return typos.COLON
    return typos.OTHER.format(complaint=re.sub(r" (on|at) line \d+", "", error.msg))
