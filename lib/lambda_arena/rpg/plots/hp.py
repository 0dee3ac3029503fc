"""The HP plots as matplotlib objects, under the names that version 0.1 released."""

from collections.abc import Collection, Sequence

from matplotlib.axes import Axes

from lambda_arena.plots.drawing import Drawing
from lambda_arena.rpg.battle import History
from lambda_arena.rpg.plots import curves
from lambda_arena.rpg.plots.curves import BOSS_NAME as BOSS_NAME
from lambda_arena.rpg.plots.curves import MARKERS as MARKERS
from lambda_arena.text import Language


class HpDrawing(Drawing):
    """Axes for HP against turns."""

    def __init__(self, ax: Axes | None, language: Language | None) -> None:
        super().__init__(ax, language)
        self.frame("turn", "hp")


class HpCurve(HpDrawing):
    """The drawing of `hp_curve`, which can be updated as a fight goes on."""

    def __init__(
        self,
        ax: Axes | None,
        language: Language | None,
        history: History,
        expected: Collection[str] = (),
    ) -> None:
        super().__init__(ax, language)
        self._expected = expected
        curves.draw_curve(self, history, expected)

    def update(self, history: History) -> None:
        """Draw this history in place of the last."""
        self.ax.clear()
        curves.draw_curve(self, history, self._expected)


class HpBand(HpDrawing):
    """The drawing of `hp_band`."""

    def __init__(
        self, ax: Axes | None, language: Language | None, histories: Sequence[History]
    ) -> None:
        super().__init__(ax, language)
        curves.draw_band(self, histories)


class HpComparison(HpDrawing):
    """The drawing of `hp_comparison`."""

    def __init__(
        self,
        ax: Axes | None,
        language: Language | None,
        reference: History,
        yours: History,
        parted_at: int | None,
    ) -> None:
        super().__init__(ax, language)
        curves.draw_comparison(self, reference, yours, parted_at)
