"""The hand-in check, as a button."""

from html import escape

import ipywidgets as widgets
from IPython.core.getipython import get_ipython

from lambda_arena.guard.browser import IN_BROWSER
from lambda_arena.handin.picking import OpenNotebook
from lambda_arena.handin.rehearsal import rehearse
from lambda_arena.panels.panel import Frame, row, styled
from lambda_arena.text import first_language
from lambda_arena.text.labels import label


class HandInPanel(Frame):
    """A button that runs the hand-in check, and the check's findings."""

    title = "hand_in"

    def __init__(self) -> None:
        super().__init__(first_language())
        self.button = styled(
            widgets.Button(description=str(label("hand_in_button")), icon="check"), "go"
        )
        self.button.on_click(lambda _: self._check())
        about = label("hand_in_here" if IN_BROWSER else "hand_in_about")
        self.report = widgets.HTML("<br>".join(about.shown()))
        self.widget.children += (row([self.button]), self.report)

    def _check(self) -> None:
        self.report.value = str(label("checking"))
        shell = get_ipython()
        history = shell.history_manager.input_hist_raw if shell and shell.history_manager else []
        try:
            findings = rehearse(notebook=OpenNotebook(history, self.widget.model_id)).findings
        except KeyboardInterrupt:
            findings = [("·", label("hand_in_stopped"), "")]
        except Exception as error:  # an error in a button's handler would be invisible
            findings = [("✗", label("raised", method=label(self.title), error=repr(error)), "")]
        items = [
            f'<div class="la-finding{" la-fault" if mark == "✗" else ""}"><b>{mark}</b> '
            f"{'<br>'.join(map(escape, words.shown()))}<pre>{escape(detail)}</pre></div>"
            for mark, words, detail in [findings[-1], *findings[:-1]]
        ]
        self.report.value = f'<div role="status">{"".join(items)}</div>'

    def __repr__(self) -> str:
        return f"{label(self.title)}: python -m lambda_arena"
