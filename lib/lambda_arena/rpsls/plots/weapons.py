"""The match's plots as matplotlib objects, under the names that version 0.1 released."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from lambda_arena.plots.drawing import Drawing
from lambda_arena.rpsls.match import Round
from lambda_arena.rpsls.plots.figures import PLACES as PLACES
from lambda_arena.rpsls.plots.figures import RADIUS as RADIUS
from lambda_arena.rpsls.plots.figures import WHEEL_SIZE, draw_score, draw_wheel
from lambda_arena.text import Language


class WeaponWheel(Drawing):
    """The drawing of `weapon_wheel`."""

    def __init__(self, ax: Axes | None, language: Language | None) -> None:
        super().__init__(ax, language, WHEEL_SIZE)
        draw_wheel(self, None)

    def update(self, lit: tuple[str, str] | None) -> None:
        """Make the arrow between these two weapons stand out."""
        self.ax.clear()
        draw_wheel(self, lit)


class ScoreCurve(Drawing):
    """The drawing of `score_curve`."""

    def update(self, rounds: Sequence[Round]) -> None:
        """Draw these rounds in place of the last."""
        self.ax.clear()
        draw_score(self, rounds)
