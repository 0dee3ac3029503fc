"""A student's markdown and outputs as inert HTML: no script, no link, and only embedded pictures."""

import base64
import re
from html import unescape
from typing import Any
from urllib.parse import unquote

from markupsafe import Markup, escape
from mistune import HTMLRenderer, create_markdown

from lambda_arena.guard.outputs import Output
from lambda_arena.marking.reading import as_source
from lambda_arena.text import CourseLanguage, Text

LONGEST_RENDERED = 20_000  # not counting pictures

NO_PICTURE = Text("This picture cannot be shown here.", "此图片无法在这里显示。")

_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"(?s)RIFF....WEBP",
}
_DATA_ADDRESS = re.compile(r"data:(image/\w+);base64,([\w+/=]+)")
_IMAGE_TAG = re.compile(r"""(?i)<img\s[^<>]*?src=["']([^"'<>]*)["'][^<>]*>""")
_STYLE_TAG = re.compile(r"</?(b|i|u|em|strong|sub|sup)>")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


def markdown(source: str, attachments: dict[str, Any], language: CourseLanguage) -> Markup:
    attachments = dict(attachments)

    def attach(found: re.Match[str]) -> str:
        name = f"pasted-{len(attachments)}"
        attachments[name] = {found[1]: found[2]}
        return f"attachment:{name}"

    # Colab pastes a picture into the text itself.
    text = _DATA_ADDRESS.sub(attach, source)
    if len(text) <= LONGEST_RENDERED:
        renderer = _Renderer(text, attachments, language)
        convert = create_markdown(renderer=renderer, plugins=["table", "strikethrough", "math"])
        try:
            return Markup(convert(text))
        except RecursionError:
            pass
    return Markup('<div class="typed">{}</div>').format(text)


def output(shown: Output, language: CourseLanguage) -> Markup:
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
    """Its own first bytes decide whether it is a picture, whatever type it claims."""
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
    """Returns plain strings: mistune joins them to its own tags, which Markup would escape."""

    def __init__(self, source: str, attachments: dict[str, Any], language: CourseLanguage) -> None:
        super().__init__(escape=True)
        self._source, self._attachments, self._language = source, attachments, language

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
        if re.fullmatch(r"<br ?/?>", html):
            return "<br>"
        # One that was left open would restyle the rest of the page.
        tag = _STYLE_TAG.fullmatch(html)
        if tag and self._source.count(f"<{tag[1]}>") == self._source.count(f"</{tag[1]}>"):
            return html
        return str(escape(html))

    def block_html(self, html: str) -> str:
        parts = re.split(r"(<[^<>]*>)", html.strip())
        return f"<p>{''.join(map(self.inline_html, parts))}</p>"

    def inline_math(self, text: str) -> str:
        return f"<code>{escape(text)}</code>"

    def block_math(self, text: str) -> str:
        return f"<pre>{escape(text)}</pre>"
