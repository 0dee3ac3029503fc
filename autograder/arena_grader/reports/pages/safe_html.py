"""Render users' Markdown and cell outputs as HTML with no script, link or remote picture."""

import base64
import re
from collections import Counter
from html import unescape
from typing import Any
from urllib.parse import unquote

from markupsafe import Markup, escape
from mistune import HTMLRenderer, create_markdown

from lambda_arena.engine import as_source
from lambda_arena.guard.outputs import Output
from lambda_arena.text import CourseLanguage, Text

LONGEST_RENDERED = 20_000  # not counting pictures

NO_PICTURE = Text("This picture cannot be shown here.", "此图片无法在这里显示。")

_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"(?s)RIFF....WEBP",
}
_DATA_ADDRESS = re.compile(r"data:(image/\w+);base64,((?:[\w+/=]|&#10;)+)")
_IMAGE_TAG = re.compile(r"""(?i)<img\s[^<>]*?src=["']([^"'<>]*)["'][^<>]*>""")
_TAG = re.compile(r"<(/?)([A-Za-z]\w*)(?:\s[^<>]*|/)?>")
# These lose their attributes. Grading turns a cell that holds any HTML wholly into HTML.
_KEPT_TAGS = re.compile(
    "b|i|u|s|em|strong|del|sub|sup|code|pre|p|h[1-6]|ul|ol|li|blockquote|table|thead|tbody|tr|th|td"
)
_DROPPED_TAGS = re.compile("a|div|span|font|center|small|details|summary")
# Markdown would turn `__init__` into a bold "init", and `a*b*c` into "abc" with a slanted b.
_PYTHON = r"__[a-z]+(?:_[a-z]+)*__|(?<=[A-Za-z0-9)\]])\*{1,2}(?=[A-Za-z0-9(])"
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


def markdown(
    source: str,
    attachments: dict[str, Any],
    language: CourseLanguage,
    keeps_line_breaks: bool = False,
) -> Markup:
    """Render Markdown, with the pictures in `attachments`. Very long text is shown as typed."""
    attachments = dict(attachments)

    def attach(found: re.Match[str]) -> str:
        name = f"pasted-{len(attachments)}"
        attachments[name] = {found[1]: unescape(found[2])}
        return f"attachment:{name}"

    # Colab pastes a picture into the text itself.
    text = _DATA_ADDRESS.sub(attach, source)
    if len(text) <= LONGEST_RENDERED:
        renderer = _Renderer(text, attachments, language)
        convert = create_markdown(
            renderer=renderer,
            hard_wrap=keeps_line_breaks,
            plugins=["table", "strikethrough", "math"],
        )
        convert.inline.register("python", _PYTHON, _as_typed, before="emphasis")
        try:
            return Markup(convert(text))
        except RecursionError:
            pass
    return Markup('<div class="typed">{}</div>').format(text)


def _as_typed(parser: Any, found: re.Match[str], state: Any) -> int:
    state.append_token({"type": "inline_html", "raw": found[0]})  # which _Renderer escapes
    return found.end()


def output(shown: Output, language: CourseLanguage) -> Markup:
    """Render one output of a code cell, as a picture, Markdown or plain text."""
    data = shown.get("data")
    if not isinstance(data, dict):
        data = {"text/plain": shown.get("text")}
    if shown["output_type"] == "error":
        data = {"text/plain": f"{shown.get('ename')}: {shown.get('evalue')}"}
    if any(mime.startswith("image/") for mime in data):
        return _picture(data, "", language)
    if "text/markdown" in data:
        return markdown(as_source(data["text/markdown"]), {}, language)
    text = _COLOUR_CODE.sub("", as_source(data.get("text/plain")))
    return Markup('<pre class="printed">{}</pre>').format(text) if text else Markup()


def _picture(bundle: object, label: str, language: CourseLanguage) -> Markup:
    """Embed the bundle's picture, or say that it cannot be shown. Its bytes decide its type."""
    for encoded in bundle.values() if isinstance(bundle, dict) else ():
        try:
            content = base64.b64decode(as_source(encoded))
        except ValueError:
            continue
        for mime, signature in _SIGNATURES.items():
            if re.match(signature, content):
                return Markup('<img src="data:{};base64,{}" alt="{}">').format(
                    mime, base64.b64encode(content).decode(), label
                )
    words = " ".join([*NO_PICTURE.shown(language), label]).strip()
    return Markup('<span class="quiet">[{}]</span>').format(words)


class _Renderer(HTMLRenderer):
    """mistune's renderer, limited to harmless tags.

    Its methods return plain strings: mistune joins them to its own tags, which Markup would
    escape.
    """

    def __init__(self, source: str, attachments: dict[str, Any], language: CourseLanguage) -> None:
        super().__init__(escape=True)
        self._attachments, self._language = attachments, language
        self._tags = Counter(slash + name.lower() for slash, name in _TAG.findall(source))

    def link(self, text: str, url: str, title: str | None = None) -> str:
        address = str(escape(unescape(url)))
        return text if text == address else f"{text} ({address})"

    def image(self, text: str, url: str, title: str | None = None) -> str:
        name = unescape(url).removeprefix("attachment:")
        bundle = self._attachments.get(name) or self._attachments.get(unquote(name))
        return str(_picture(bundle, Markup(text).striptags() or name, self._language))

    def inline_html(self, html: str) -> str:
        if picture := _IMAGE_TAG.fullmatch(html):
            return self.image("", picture[1])
        if tag := _TAG.fullmatch(html):
            slash, name = tag[1], tag[2].lower()
            if name in ("br", "hr"):
                return f"<{name}>"
            if _DROPPED_TAGS.fullmatch(name):
                return ""
            # One that was left open would restyle the rest of the page.
            if _KEPT_TAGS.fullmatch(name) and self._tags[name] == self._tags[f"/{name}"]:
                return f"<{slash}{name}>"
        return str(escape(unescape(html)))

    def block_html(self, html: str) -> str:
        parts = re.split(r"(<[^<>]*>)", html.strip())
        return f"<div>{''.join(map(self.inline_html, parts))}</div>"

    def inline_math(self, text: str) -> str:
        return f"<code>{escape(text)}</code>"

    def block_math(self, text: str) -> str:
        return f"<pre>{escape(text)}</pre>"
