"""The hand-in check, as a button."""

from html import escape
from typing import Any

import ipywidgets as widgets

from lambda_arena.guard.browser import IN_BROWSER
from lambda_arena.handin.picking import OpenNotebook
from lambda_arena.handin.rehearsal import Rehearsal, rehearse
from lambda_arena.panels.frame import Frame, lines_of, styled
from lambda_arena.panels.panel import row
from lambda_arena.text import Text
from lambda_arena.text.labels import label

_KINDS = {"✓": "good", "→": "good", "✗": "fault", "·": "remark"}


class HandInPanel(Frame):
    """A button that runs the hand-in check. Its findings show until the notebook changes."""

    title = "hand_in"

    def __init__(self) -> None:
        super().__init__()
        self.button = styled(
            widgets.Button(description=str(label("hand_in_button")), icon="check"), "go"
        )
        self.button.on_click(lambda _: self._check())
        about = label("hand_in_here" if IN_BROWSER else "hand_in_about")
        self.report = widgets.HTML(lines_of(about))
        self.widget.children += (row([self.button]), self.report)
        self._checked_cells: set[str] = set()

    def after_cell(self, source: str) -> None:
        """Withdraw the findings if this cell is not as it was in the file that was checked."""
        if self._checked_cells and source.strip() not in self._checked_cells:
            self.report.value = _outdated()

    def _check(self) -> None:
        self.report.value = str(label("checking"))
        manager = self.shell and self.shell.history_manager
        notebook = OpenNotebook(manager.input_hist_raw if manager else [], self.widget.model_id)
        rehearsal = Rehearsal()
        try:
            rehearsal = rehearse(notebook=notebook)
        except KeyboardInterrupt:
            rehearsal.note(label("hand_in_stopped"))
        except Exception as error:  # an error in a button's handler would be invisible
            rehearsal.fault(label("raised", method=label(self.title), error=repr(error)))
        self._checked_cells = rehearsal.cells
        *findings, verdict = rehearsal.findings
        findings.sort(key=lambda finding: finding[0] == "·")
        items = "".join(_finding(*each) for each in (verdict, *findings))
        self.report.value = (
            f'<div class="la-verdict"><div role="status">{items}</div>{_outdated()}</div>'
        )

    def _repr_mimebundle_(self, **options: object) -> dict[str, Any]:
        """The HTML shows where widgets may not, as in a notebook that is not trusted."""
        return super()._repr_mimebundle_() | {"text/html": self.notice.value}

    def __repr__(self) -> str:
        return f"{label(self.title)}: python -m lambda_arena"


def _finding(mark: str, words: Text, detail: str) -> str:
    return (
        f'<div class="la-finding la-{_KINDS[mark]}"><b>{mark}</b>'
        f"<div>{lines_of(words)}<pre>{escape(detail)}</pre></div></div>"
    )


def _outdated() -> str:
    return f'<div class="la-advice">{lines_of(label("hand_in_outdated"))}</div>'
