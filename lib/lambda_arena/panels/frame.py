"""The box around every panel, and its life in a notebook.

A panel is replaced when its cell runs again. It stops, and says what to run, in three cases:

- The code changes: the kernel calls `after_cell`, and the panel may `stop` itself.
- The kernel restarts or is shut down: panel.css and panel.js notice that in the page.
- The page is opened without that kernel: no widget is left, so a plain output beside it speaks.
"""

import sys
from html import escape
from pathlib import Path
from typing import Any
from zlib import crc32

import ipywidgets as widgets
from IPython.display import display

from lambda_arena.text import Language, Text, as_html, first_language
from lambda_arena.text.labels import label

_WIDGET_MIME = "application/vnd.jupyter.widget-view+json"
_HERE = Path(__file__).parent
_SHEETS = [_HERE / "panel.css", *sorted(_HERE.parent.glob("*/panels/*.css"))]
_RULES = "".join(path.read_text("utf-8") for path in _SHEETS)
# Style sheets reach the whole page, where another handout's panels may be open with other rules.
_SCOPE = f"sheet-{crc32(_RULES.encode()):x}"
_STYLE = _RULES.replace(".la-panel", f".la-panel.la-{_SCOPE}")
_SCRIPT = (_HERE / "panel.js").read_text("utf-8")
_LOST_STYLE = (_HERE / "frame.css").read_text("utf-8")

# By cell and title: the number of the run that made them, and the panels.
_open: dict[tuple[str | None, str], tuple[object, list[Any]]] = {}


class Frame:
    """A tree of widgets that shows in a notebook, and closes when its cell runs again."""

    title: str

    def __init__(self, language: Language | None = None) -> None:
        if language not in ("en", "zh", None):
            raise ValueError(f'language must be "en" or "zh", not {language!r}')
        self.language: Language = language or first_language()
        self.shell = sys.modules["IPython"].get_ipython()
        sheet = widgets.HTML(f'<style onload="{escape(_SCRIPT)}">{_STYLE}</style>')
        self.notice = styled(widgets.HTML(self._notice(label("kernel_gone"))), "notice")
        self.widget = widgets.VBox([styled(sheet, "style"), self.notice])
        styled(self.widget, "panel", _SCOPE, self.title)
        self.earlier: Any = self._replace_earlier_run()

    def after_cell(self, source: str) -> None:
        """Called whenever the notebook has run a cell, with that cell's text."""

    def stop(self, why: Text) -> None:
        """Show only these words from now on."""
        self.notice.value = self._notice(why)
        styled(self.widget, "stopped")

    def close(self) -> None:
        """Close every widget of the panel, which removes it from the page and frees it."""
        self.earlier = None
        waiting = [self.widget]
        while waiting:
            widget = waiting.pop()
            waiting += getattr(widget, "children", ())
            waiting += [
                part for name in ("layout", "style") if (part := getattr(widget, name, None))
            ]
            widget.close()

    def _notice(self, why: Text) -> str:
        words = label("has_stopped", title=label(self.title), why=why)
        return f'<div class="la-advice" role="alert">{lines_of(words)}</div>'

    def _replace_earlier_run(self) -> "Frame | None":
        """Close what this cell showed when it last ran, and return the panel that this replaces."""
        shell = self.shell
        request = getattr(shell, "parent_header", None) or {}
        cell = (request.get("metadata", {}).get("cellId"), self.title)
        run = shell.execution_count if shell else object()
        if shell and _tell_open_panels not in shell.events.callbacks["post_run_cell"]:
            shell.events.register("post_run_cell", _tell_open_panels)
        last_run, frames = _open.get(cell, (run, []))
        _open[cell] = run, [*frames, self] if last_run == run else [self]
        if last_run == run:
            return None
        for frame in frames:
            frame.close()
        return frames[0] if shell else None

    def _ipython_display_(self) -> None:
        display(self._repr_mimebundle_(), raw=True)
        note = (
            f'<div class="la-lost-panel" style="display:none">{self._notice(label("kernel_gone"))}'
        )
        display({"text/html": f"<style>{_LOST_STYLE}</style>{note}</div>"}, raw=True)

    def _repr_mimebundle_(self, **options: object) -> dict[str, Any]:
        # Spelt out, since a widget of ipywidgets 7 has no such method.
        view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        return {_WIDGET_MIME: view, "text/plain": repr(self)}

    def __repr__(self) -> str:
        return f"{label(self.title)}: {label('still')}"


def _tell_open_panels(result: Any) -> None:
    for _, frames in _open.values() if result else ():
        for frame in frames:
            frame.after_cell(result.info.raw_cell)


def styled(widget: Any, *kinds: str) -> Any:
    """Give a widget the CSS class `la-<kind>` for each kind."""
    for kind in kinds:
        widget.add_class(f"la-{kind}")
    return widget


def lines_of(words: Text) -> str:
    """The words as HTML, with a line for each of the course's languages."""
    return "<br>".join(map(as_html, words.shown()))
