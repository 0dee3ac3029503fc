"""Read and change the text of a course's files. A notebook's text is that of its cells."""

import json
from collections.abc import Callable
from difflib import SequenceMatcher
from typing import Any


def sources_of(content: bytes) -> list[str]:
    """The text of each of a notebook's cells, or else the whole file's as one."""
    if notebook := _notebook(content):
        return ["".join(cell["source"]) for cell in notebook["cells"]]
    return [content.decode(errors="surrogateescape").replace("\r\n", "\n")]


def with_sources(content: bytes, change: Callable[[str], str]) -> bytes:
    """The file with `change` made to each of its texts. If none changes, these same bytes."""
    old = sources_of(content)
    if (new := list(map(change, old))) == old:
        return content
    if not (notebook := _notebook(content)):
        text = new[0].replace("\n", "\r\n") if b"\r\n" in content else new[0]
        return text.encode(errors="surrogateescape")
    for cell, source in zip(notebook["cells"], new, strict=True):
        cell["source"] = source.splitlines(keepends=True)
    return _saved(notebook)


def without_outputs(content: bytes) -> bytes:
    """A notebook as it is before it has run. Any other file stays as it is."""
    notebook = _notebook(content)
    if not notebook or not any(cell.get("outputs") for cell in notebook["cells"]):
        return content
    notebook["metadata"].pop("widgets", None)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return _saved(notebook)


def difference(before: bytes, after: bytes) -> list[str]:
    """The lines of text that went, after `- `, and those that came, after `+ `."""
    old, new = ("\n".join(sources_of(content)).splitlines() for content in (before, after))
    lines = []
    for kind, start, end, first, last in SequenceMatcher(None, old, new, False).get_opcodes():
        if kind != "equal":
            lines += [f"- {line.strip()}" for line in old[start:end]]
            lines += [f"+ {line.strip()}" for line in new[first:last]]
    return lines


def _notebook(content: bytes) -> Any:
    try:
        notebook = json.loads(content)
        return notebook if all("source" in cell for cell in notebook["cells"]) else None
    except (ValueError, LookupError, TypeError):
        return None


def _saved(notebook: Any) -> bytes:
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()
