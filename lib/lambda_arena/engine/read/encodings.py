"""Text from bytes that were saved on any system that our users have."""

import codecs
import re

_MARKED = {
    codecs.BOM_UTF32_LE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
}
_GBK_RUN = re.compile(rb"(?:[\x81-\xfe][\x40-\xfe])+")


def decode(content: bytes, western: str = "cp1252") -> tuple[str, str]:
    """The text and the encoding that it was read in: Unicode, GBK, or else `western`."""
    marked = next((name for mark, name in _MARKED.items() if content.startswith(mark)), None)
    head = content[:200]
    if not marked and head.count(0) * 4 > len(head) > 0 and head.strip(b"\0"):
        marked = "UTF-16-LE" if head[1::2].count(0) > head[::2].count(0) else "UTF-16-BE"
    if marked:
        return content.decode(marked, errors="replace"), marked
    for encoding in ("utf-8-sig", "gb18030", western):
        if encoding != "gb18030" or _reads_as_chinese(content):
            try:
                return content.decode(encoding), encoding
            except UnicodeError:
                continue
    return content.decode("latin-1"), "latin-1"


def _reads_as_chinese(content: bytes) -> bool:
    """GBK also accepts most Western text, but there an accent sits inside a word of ASCII letters."""
    votes = 0
    for run in _GBK_RUN.finditer(content):
        beside = content[max(run.start() - 1, 0) : run.start()] + content[run.end() : run.end() + 1]
        in_a_word = re.search(rb"[A-Za-z]", beside) is not None
        high = sum(byte > 0x80 for byte in run[0])
        votes += 1 if high >= 4 or (high >= 2 and not in_a_word) else -1
    return votes > 0
