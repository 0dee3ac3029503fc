"""The base classes of all panels: the frame, languages, undo, and reporting broken code."""

import sys
from abc import abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from html import escape
from pathlib import Path
from typing import Any, Generic, TypeVar

import ipywidgets as widgets

from lambda_arena.checks.playing import BrokenCode, Contract, playing
from lambda_arena.plots.choosing import has_matplotlib
from lambda_arena.text import Language, Text, as_html, course_language, first_language
from lambda_arena.text.labels import label, say

Game = TypeVar("Game")
Move = Callable[[Game], Text | None]
"""Changes the game, or returns the reason why it cannot."""

UNDO_DEPTH = 300
# A page's panels share their styles, so each carries every game's, after the rules that those refine.
_SHEETS = [Path(__file__).with_suffix(".css"), *Path(__file__).parents[1].glob("*/panels/*.css")]
_STYLE = "".join(path.read_text(encoding="utf-8") for path in _SHEETS)
_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_open: dict[object, list[tuple[object, "Frame"]]] = {}


class Frame:
    """A tree of widgets that shows in a notebook, and closes when its cell runs again."""

    title: str

    def __init__(self, language: Language | None = None) -> None:
        if language not in ("en", "zh", None):
            raise ValueError(f'language must be "en" or "zh", not {language!r}')
        self.language: Language = language or first_language()
        sheet = widgets.HTML(f'<style onload="{escape(_SCRIPT)}">{_STYLE}</style>')
        self.widget = widgets.VBox([styled(sheet, "style")])
        styled(self.widget, "panel", self.title)
        self._close_earlier_runs()

    def close(self) -> None:
        """Close every widget of the panel, which removes it from the page and frees it."""
        waiting = [self.widget]
        while waiting:
            widget = waiting.pop()
            waiting += getattr(widget, "children", ())
            waiting += [
                part for name in ("layout", "style") if (part := getattr(widget, name, None))
            ]
            widget.close()

    def _close_earlier_runs(self) -> None:
        shell = sys.modules["IPython"].get_ipython()
        request = getattr(shell, "parent_header", None) or {}
        cell = (request.get("metadata", {}).get("cellId"), self.title)
        run = shell.execution_count if shell else object()
        for earlier, frame in _open.get(cell, []):
            if earlier != run:
                frame.close()
        _open[cell] = [*(entry for entry in _open.get(cell, []) if entry[0] == run), (run, self)]

    def _repr_mimebundle_(self, **options: object) -> dict[str, Any]:
        # Spelt out, since a widget of ipywidgets 7 has no such method.
        view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        return {"application/vnd.jupyter.widget-view+json": view, "text/plain": repr(self)}

    def __repr__(self) -> str:
        return f"{label(self.title)}: {label('still')}"


class Panel(Frame, Generic[Game]):
    """A playable game. Each move is made on a copy, which is kept only if the move works."""

    contracts: tuple[Contract, ...] = ()

    def __init__(self, seed: int, language: Language | None) -> None:
        super().__init__(language)
        self.game: Game | None = None
        self.buttons: dict[str, Any] = {}
        self._past: deque[tuple[Game, list[Any]]] = deque(maxlen=UNDO_DEPTH)
        self._settings: list[Any] = []
        self._begun_with: list[Any] = []  # the settings' values when this game began
        self._opening: Game | None = None
        self._notes: list[Text] = []
        self._captions: list[tuple[Any, str]] = []
        self._adjusting = False

        self._heading = styled(widgets.HTML(), "title")
        self.seed = styled(self.setting("seed", widgets.IntText(seed)), "seed")
        self.seed.remove_class("la-setting")
        self.stage = widgets.HTML()
        self.message = widgets.HTML()
        self.picture = widgets.Image(format="svg+xml")
        tools = [
            self.button("undo", "undo", self.undo, "small"),
            self.button("restart", "redo", self.restart, "small"),
            self.button("language", "", self.switch_language, "small", captioned=False),
        ]
        if course_language() != "both":
            self.buttons["language"].layout.display = "none"
        self.widget.children += (row([self._heading, self.seed, *tools]),)

    @abstractmethod
    def new_game(self) -> Game:
        """Start a game from the present settings."""

    @abstractmethod
    def show(self) -> None:
        """Draw `self.game`, which is None while the student's code cannot start one."""

    @abstractmethod
    def still(self) -> bytes:
        """A PNG of the panel, to show where there is no kernel. It needs matplotlib."""

    def open(self, *parts: Any) -> None:
        """Add these widgets below the title row, and start the first game."""
        self.widget.children += parts
        self.restart()

    def button(
        self, name: str, icon: str, action: Callable[[], None], *kinds: str, captioned: bool = True
    ) -> Any:
        """Make a button with the CSS classes `kinds`. If `captioned`, it shows the label `name`."""
        button = self.buttons[name] = styled(widgets.Button(icon=icon), name, *kinds)
        button.on_click(lambda _: action())
        if captioned:
            self._captions.append((button, name))
        return button

    def setting(self, name: str, control: Any) -> Any:
        """Caption a control with the label `name`, and make a change of it restart the game."""
        control.observe(lambda _: None if self._adjusting else self.restart(), "value")
        self._settings.append(control)
        self._captions.append((control, name))
        return styled(control, "setting")

    def say(self, name: str, **values: object) -> str:
        """The label of this name, in the panel's language."""
        return say(name, self.language, **values)

    def restart(self) -> None:
        """Begin a new game. Undo brings back one that was under way."""
        under_way = self.game is not None and self.game is not self._opening
        if under_way:
            self._remember()
        self.game = None
        self.play(None)
        if under_way and self.game is not None:
            self.warn(label("restarted"))
            self._show_notes()

    def warn(self, note: Text) -> None:
        """Add a line to the message under the game."""
        self._notes.append(note)

    def play(self, move: Move[Game] | None) -> None:
        """Make a move, starting a game first if there is none, and show the result or the error."""
        self._notes = []
        try:
            with playing(*self.contracts):
                game = self.new_game() if self.game is None else self.copy_of(self.game)
                refusal = move(game) if move else None
        except BrokenCode as broken:
            details = [broken.place, broken.hint]
            self._notes = [broken.reason, *filter(None, details), label("mend")]
        else:
            if refusal:
                self.warn(refusal)
            else:
                if self.game is None:
                    self._begun_with = [control.value for control in self._settings]
                    self._opening = None if move else game
                self._remember()
                self.game = game
        self._render()

    def copy_of(self, game: Game) -> Game:
        """A copy of the game that a move may change."""
        return deepcopy(game)

    def undo(self) -> None:
        """Take back the last move or restart."""
        if self._past:
            (self.game, self._begun_with), self._notes = self._past.pop(), []
            with self.adjusting():
                for control, value in zip(self._settings, self._begun_with, strict=True):
                    control.value = value
        elif self.game is not None:
            self._notes = [label("nothing_to_undo")]
        self._render()

    def switch_language(self) -> None:
        """Change between English and Chinese."""
        self.language = "zh" if self.language == "en" else "en"
        self._render()

    @contextmanager
    def adjusting(self) -> Iterator[None]:
        """Change settings without restarting the game."""
        self._adjusting = True
        try:
            yield
        finally:
            self._adjusting = False

    def _remember(self) -> None:
        if self.game is not None:
            self._past.append((self.game, self._begun_with))

    def _render(self) -> None:
        try:
            with self.adjusting():
                self._heading.value = f"<i>λ</i><b>{self.say(self.title)}</b>"
                other = "中文" if self.language == "en" else "English"
                self.buttons["language"].description = other
                for control, name in self._captions:
                    control.description = self.say(name)
                self.show()
        except Exception as error:  # an error in a button's handler would be invisible
            self._notes = [label("raised", method=self.title, error=repr(error))]
        self._show_notes()

    def _show_notes(self) -> None:
        lines = "<br>".join(as_html(note.say(self.language)) for note in self._notes)
        self.message.value = lines and f'<div class="la-message" role="alert">{lines}</div>'

    def _repr_mimebundle_(self, **options: object) -> dict[str, Any]:
        still = {"image/png": self.still()} if has_matplotlib() else {}
        return super()._repr_mimebundle_(**options) | still


def styled(widget: Any, *kinds: str) -> Any:
    """Give a widget the CSS class `la-<kind>` for each kind."""
    for kind in kinds:
        widget.add_class(f"la-{kind}")
    return widget


def mark(widget: Any, kind: str, on: bool) -> None:
    """Turn one of a widget's CSS classes on or off."""
    (widget.add_class if on else widget.remove_class)(f"la-{kind}")


def focus(widget: Any) -> None:
    """Give a widget the keyboard's focus."""
    if hasattr(widget, "focus"):  # not in ipywidgets 7
        widget.focus()


def row(children: Iterable[Any], *kinds: str) -> Any:
    """Lay widgets side by side, with the CSS classes `kinds`."""
    return styled(widgets.HBox(list(children)), "row", *kinds)


def reword(dropdown: Any, names: list[str]) -> None:
    """Rename a dropdown's choices. Each one's value is its position."""
    chosen, options = dropdown.value, tuple((name, index) for index, name in enumerate(names))
    if dropdown.options != options:
        dropdown.options = options
        dropdown.value = chosen


def chooser(count: int, chosen: int = 0) -> Any:
    """A dropdown of `count` choices, which `reword` then names."""
    return widgets.Dropdown(options=[(str(index), index) for index in range(count)], value=chosen)
