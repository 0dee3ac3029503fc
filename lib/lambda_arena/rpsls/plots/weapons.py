"""The five-point figure, and the running score of a match."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyArrowPatch

from lambda_arena.plots.drawing import SIDE_COLOURS, SIDE_STYLES, Drawing, roomy
from lambda_arena.rpsls.match import VERBS, Round
from lambda_arena.rpsls.plots.facts import PLACES, RADIUS, ends, lit_pair, running_scores
from lambda_arena.text import Language
from lambda_arena.text.labels import NAMES


class WeaponWheel(Drawing):
    size = (3.8, 3.6)

    def __init__(self, ax: Axes | None, language: Language | None) -> None:
        super().__init__(ax, language)
        self.ax.set(xlim=(-1.3, 1.3), ylim=(-1.15, 1.34), aspect="equal")
        self.ax.set_axis_off()
        for number, (name, place) in enumerate(PLACES.items()):
            self.ax.add_patch(
                Circle(place, RADIUS, fc=(SIDE_COLOURS[0], 0.2), ec=SIDE_COLOURS[0], lw=1.5)
            )
            words = f"{number}\n" + self.words(NAMES[name], between="\n")
            self.ax.text(*place, words, ha="center", va="center", size=9, **self.text)
        for pair in VERBS:
            self.ax.add_patch(
                FancyArrowPatch(
                    *ends(pair), arrowstyle="-|>", mutation_scale=12, color=self.ink, alpha=0.45
                )
            )
        self._arrow = FancyArrowPatch(
            (0, 0), (1, 1), arrowstyle="-|>", mutation_scale=20, lw=3.5, color=SIDE_COLOURS[1]
        )
        self.ax.add_patch(self._arrow)
        box = {"boxstyle": "round,pad=0.25", "fc": SIDE_COLOURS[1], "lw": 0}
        style: dict[str, Any] = self.text | {"color": "black", "bbox": box}
        self._verb = self.ax.text(0, 0, "", ha="center", va="center", size=9, **style)
        self.moving = [self._arrow, self._verb]

    def update(self, lit: tuple[str, str] | None) -> None:
        pair = lit_pair(lit)
        for artist in self.moving:
            artist.set_visible(pair is not None)
        if pair:
            self._arrow.set_positions(*ends(pair))
            self._verb.set_text(self.words(NAMES[VERBS[pair]]))


class ScoreCurve(Drawing):
    def __init__(self, ax: Axes | None, language: Language | None) -> None:
        super().__init__(ax, language)
        self.frame("round", "score")
        self._lines = [
            self.ax.plot([], color=c, ls=s, lw=2)[0]
            for c, s in zip(SIDE_COLOURS, SIDE_STYLES, strict=True)
        ]
        self.legend(list(zip(self._lines, (self.say("you"), self.say("computer")), strict=True)))
        self.moving = list(self._lines)

    def update(self, rounds: Sequence[Round]) -> None:
        scores = running_scores(rounds)
        for line, values in zip(self._lines, scores, strict=True):
            line.set_data(range(len(values)), values)
        top = roomy(max(map(max, scores)), 5)
        self.ax.set(xlim=(0, roomy(len(rounds))), ylim=(-0.03 * top, 1.03 * top))
