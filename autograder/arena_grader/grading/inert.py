"""Students' outputs, text and files with nothing left in them that a browser would run.

Formgrader shows them with the instructor's rights. nbconvert is slow to load and Gradescope lacks it,
so it is imported only for markup that is not plainly harmless. Without it, that is shown as text.
"""

import base64
import mimetypes
import re
from functools import cache
from html import escape
from typing import Any
from urllib.parse import quote, unquote
from xml.etree import ElementTree

from arena_grader.formats.files import Files
from lambda_arena.engine import Cell
from lambda_arena.guard.outputs import Output

SVG = "image/svg+xml"
_AS_TYPED = "arena_as_typed"
_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
_DATA = re.compile(r"text/plain|application/json|application/vnd\.lambda-arena\.\w+\+json")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")
_TAG = re.compile(r"<[A-Za-z/!?]")
_PICTURE_URL = r"(image/(?:png|jpeg|gif|webp);base64,)"
_SAFE_URL = re.compile(rf"https?:|mailto:|data:{_PICTURE_URL}|[\w./%#-]*\Z")
# All that the progress table uses, which every graded notebook shows.
_PLAIN_TAG = re.compile(
    r"</?(?:b|br|code|p|progress|span|table|td|th|tr)"
    r'(?: (?:style|value|max)="[\w #.:;-]*")*>'
)

_HTML_TAGS = (
    "a b blockquote br caption code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i img kbd li ol "
    "p pre s small span strong sub summary sup table tbody td tfoot th thead tr u ul"
)
_HTML_ATTRIBUTES = {
    "a": ["href", "title"],
    "img": ["src", "alt", "width", "height"],
    "td": ["colspan", "rowspan"],
    "th": ["colspan", "rowspan"],
}
_SVG_TAGS = re.compile(
    "svg|g|defs|use|symbol|marker|clipPath|mask|pattern|linearGradient|radialGradient|stop|"
    "path|rect|circle|ellipse|line|polyline|polygon|text|tspan|image"
)


def output(given: Output) -> Output:
    """A cell's output with only its text, pictures and harmless markup."""
    if "data" not in given:
        return given
    data = {mime: _shown(mime, value) for mime, value in given["data"].items()}
    kept = {mime: value for mime, value in data.items() if value is not None}
    # Metadata is written into the page too, and only a picture's size is needed.
    sizes = {
        mime: {key: size[key] for key in ("width", "height") if type(size.get(key)) in (int, float)}
        for mime, size in given.get("metadata", {}).items()
        if mime in _PICTURES and isinstance(size, dict)
    }
    return given | {"data": kept or {"text/plain": "[active output left out]"}, "metadata": sizes}


def _shown(mime: str, value: Any) -> Any:
    if _DATA.fullmatch(mime):
        return value
    text = _joined(value)
    if mime in _PICTURES and _BASE64.fullmatch(text):
        return text
    if mime == "text/html":
        return html(text).strip() or None
    if mime == "text/markdown":
        return markdown(text, {})
    if mime == "text/latex" and not _TAG.search(text) and "href" not in text:
        return text
    return _svg(text) if mime == SVG else None


def attachments(given: dict[str, Any]) -> dict[str, dict[str, str]]:
    """A text cell's attachments, with only the pictures."""
    kept: dict[str, dict[str, str]] = {}
    for name, bundle in given.items():
        for mime, value in bundle.items() if isinstance(bundle, dict) else ():
            text = _joined(value)
            if mime in _PICTURES and _BASE64.fullmatch(text):
                kept.setdefault(name, {})[mime] = text
            elif mime == SVG and (drawing := _svg(_decoded(text))):
                kept.setdefault(name, {})[mime] = base64.b64encode(drawing.encode()).decode()
    # JupyterLab percent-encodes the link to a name with a space, and nbconvert does not decode it.
    return {quote(name): bundle for name, bundle in kept.items()} | kept


def files(given: Files) -> Files:
    """A student's files without the web pages, which Formgrader would serve as they are."""
    kept = {}
    for name, content in given.items():
        kind = mimetypes.guess_type(f"./{name}")[0] or ""
        if kind == SVG and (drawing := _svg(content)):
            kept[name] = drawing.encode()
        elif not kind.endswith(("html", "xml")):
            kept[name] = content
    return kept


def markdown(source: str, pictures: dict[str, dict[str, str]]) -> str:
    """The source itself, unless it holds HTML or a harmful link: then what is safe of its page."""
    if not re.search(r"<[A-Za-z/!?]|\]\(|\]:", source):
        return source
    try:
        from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

        page, page_without_html = (
            MarkdownWithMath(
                IPythonRenderer(escape=escapes, attachments=pictures, exclude_anchor_links=True)
            ).render(source)
            for escapes in (False, True)
        )
    except Exception:  # there is no nbconvert, or Formgrader would fail on this too
        safe = f"<pre>{escape(source)}</pre>"
    else:
        drawings = {f"data:{SVG};base64,{each[SVG]}" for each in pictures.values() if SVG in each}
        urls = set(re.findall(r' (?:href|src)="([^"]*)"', page)) - drawings
        if page == page_without_html and all(map(_SAFE_URL.match, urls)):
            return source
        safe = html(page)
    # On one line it is one block of HTML, in which nothing is read as markdown again.
    return "<div>" + re.sub(r"\r\n?|\n", "&#10;", safe.strip()) + "</div>"


def typed_metadata(source: str) -> dict[str, str]:
    """Metadata that keeps a rewritten cell's own words, encoded so that they are not markup."""
    return {_AS_TYPED: quote(source, errors="replace")}


def as_typed(cell: Cell) -> str:
    """The text of a cell in autograded/ as the student typed it."""
    return unquote(str(cell.metadata.get(_AS_TYPED, ""))) or cell.source


def html(text: str) -> str:
    """The markup with only the tags and attributes that cannot run anything."""
    if not _TAG.search(_PLAIN_TAG.sub(" ", text)):
        return text
    try:
        sanitizer = _sanitizer()
    except ImportError:
        return escape(text)
    # The sanitizer refuses every data: address, so pictures pass through it as relative ones.
    text = re.sub(f"data:{_PICTURE_URL}", r"embedded-\1", text)
    return re.sub(f"embedded-{_PICTURE_URL}", r"data:\1", sanitizer.sanitize_html_tags(text))


@cache
def _sanitizer() -> Any:
    from nbconvert.preprocessors.sanitize import SanitizeHTML

    return SanitizeHTML(tags=_HTML_TAGS.split(), attributes=_HTML_ATTRIBUTES, strip=True)


def _svg(source: str | bytes) -> str | None:
    """Drawn again from its shapes alone. nbconvert's sanitizer knows only HTML."""
    try:
        root = _shapes(ElementTree.fromstring(source))
        if root is None or root.tag != "svg":
            return None
        root.set("xmlns", "http://www.w3.org/2000/svg")
        return ElementTree.tostring(root, encoding="unicode")
    except (ElementTree.ParseError, LookupError, RecursionError, ValueError):
        return None


def _shapes(element: ElementTree.Element) -> ElementTree.Element | None:
    tag = element.tag.rpartition("}")[2]
    if tag == "a":
        tag = "g"
    if not _SVG_TAGS.fullmatch(tag):
        return None
    copy = ElementTree.Element(tag)
    copy.text, copy.tail = element.text, element.tail
    for qualified, value in element.items():
        name = qualified.rpartition("}")[2]
        leads_out = name.lower() == "href" and not re.match(f"#|data:{_PICTURE_URL}", value)
        if not (name.lower().startswith("on") or leads_out or re.search(r"url\((?!#)", value)):
            copy.set(name, value)
    copy.extend([child for child in map(_shapes, element) if child is not None])
    return copy


def _joined(value: Any) -> str:
    return "".join(map(str, value)) if isinstance(value, list) else str(value)


def _decoded(text: str) -> bytes:
    try:
        return base64.b64decode(text)
    except ValueError:
        return b""
