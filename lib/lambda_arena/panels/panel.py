"""The base class of a game's panel: settings, languages, undo, and reporting broken code."""

from abc import abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from html import escape
from typing import Any, Generic, TypeVar

import ipywidgets as widgets

from lambda_arena.checks.playing import BrokenCode, Contract, playing
from lambda_arena.guard.capture import Printed
from lambda_arena.panels.frame import Frame as Frame
from lambda_arena.panels.frame import styled as styled
from lambda_arena.plots.choosing import has_matplotlib
from lambda_arena.text import Language, Text, as_html, course_language
from lambda_arena.text.labels import label, say
from lambda_arena.text.words import ending_of

Game = TypeVar("Game")
Move = Callable[[Game], Text | None]
"""Changes the game, or returns the reason why it cannot."""

UNDO_DEPTH = 300


class Panel(Frame, Generic[Game]):
    """A playable game. Each move is made on a copy, which is kept only if the move works."""

    contracts: tuple[Contract, ...] = ()

    def __init__(self, seed: int, language: Language | None, code: Iterable[Any] = ()) -> None:
        """`code` is the classes or functions that play. The panel stops if one is defined anew."""
        super().__init__(language)
        self._asked_language = language
        if self.earlier and self.earlier._asked_language == language:
            self.language = self.earlier.language
        names = self.shell.user_ns if self.shell else {}
        named = {getattr(each, "__name__", ""): each for each in code}
        self._code = {name: each for name, each in named.items() if names.get(name) is each}
        self.printed = Printed()  # by the student's code, during the last move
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
        self.output = widgets.HTML()
        self.picture = widgets.Image(format="svg+xml")
        tools = [
            self.button("undo", "undo", self.undo, "small"),
            self.button("restart", "redo", self.restart, "small"),
        ]
        if course_language() == "both":
            tools.append(
                self.button("language", "", self.switch_language, "small", captioned=False)
            )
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

    @property
    def is_under_way(self) -> bool:
        """Whether a move has been made in the present game."""
        return self.game is not None and self.game is not self._opening

    def after_cell(self, source: str) -> None:
        """Stop if the notebook now has another version of the code that plays."""
        for name, code in self._code.items():
            if self.shell.user_ns.get(name) is not code:
                self.stop(label("code_changed", name=name))
                return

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
        under_way = self.is_under_way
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
            with playing(*self.contracts) as self.printed:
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
        self.printed = Printed()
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
                if switch := self.buttons.get("language"):
                    switch.description = "中文" if self.language == "en" else "English"
                for control, name in self._captions:
                    control.description = self.say(name)
                self.show()
        except Exception as error:  # an error in a button's handler would be invisible
            self._notes = [label("raised", method=self.title, error=repr(error))]
        self._show_notes()

    def _show_notes(self) -> None:
        lines = "<br>".join(as_html(note.say(self.language)) for note in self._notes)
        self.message.value = lines and f'<div class="la-message" role="alert">{lines}</div>'
        printed = escape(ending_of(self.printed.text))
        self.output.value = printed and (
            f'<div class="la-printed">{self.say("printed")}<pre tabindex="0">{printed}</pre></div>'
        )

    def _repr_mimebundle_(self, **options: object) -> dict[str, Any]:
        still = {"image/png": self.still()} if has_matplotlib() else {}
        return super()._repr_mimebundle_(**options) | still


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
