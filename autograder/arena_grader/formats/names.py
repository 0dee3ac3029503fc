"""File names: read from archives that do not say their encoding, and written for any system."""

import re
import unicodedata
from contextlib import suppress

_DEVICE = re.compile(r"(?i)^(con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³])(?= *(\.|$))")
# What real text in two-byte UTF-8 is made of, beside Latin letters.
_ALPHABETS = "[Ѐ-џҐґ]+|[Ά-ώ]+|[Ա-և]+|[א-ת]+|[ء-ۿ]+"


def portable(name: str) -> str:
    """Make one part of a path fit for any system, changing only what Windows forbids."""
    name = re.sub(r'[\x00-\x1f/\\:*?"<>|]|[. ]$', "_", name)
    return _DEVICE.sub(r"\1_", name)


def readable(name: str | bytes) -> str:
    """Decode a file's name, and drop the invisible marks in it."""
    text = unicodedata.normalize("NFC", name if isinstance(name, str) else _decoded(name))
    # Invisible marks come with pasted names, and are part of Persian spelling.
    text = re.sub("[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]", "", text)
    return re.sub(r"[^\S\n\r\t]", " ", text)  # such as the ideographic space in a name


def _decoded(name: bytes) -> str:
    from lambda_arena.engine import decode

    text, encoding = decode(name, western="cp437")
    if encoding.startswith("utf-8") and _is_gibberish(unicodedata.normalize("NFC", text)):
        with suppress(UnicodeError):
            return name.decode("gb2312")
    return text


def _is_gibberish(text: str) -> bool:
    """Some Chinese names in GBK are valid UTF-8 too, but then spell no word of any one alphabet."""
    if any(letter > "\u07ff" for letter in text):
        return False
    for before, run, after in re.findall("([A-Za-z]?)([^\0-\x7f]{2,})(?=([A-Za-z]?))", text):
        is_latin = bool(before or after) and re.fullmatch("[\xa0-žƠ-ưȘ-ț]+", run)
        is_word = re.fullmatch(_ALPHABETS, run.strip("«»\xa0")) and (
            len(run) > 4 or run in (run.lower(), run.upper(), run.title())
        )
        if not (is_latin or is_word or len(run) > 6):
            return True
    return False
