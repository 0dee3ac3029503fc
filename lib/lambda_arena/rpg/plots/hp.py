"""HP against turns: one fight, many fights, or two versions of one."""

from collections.abc import Collection, Sequence

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from lambda_arena.plots.drawing import ALARM, SIDE_COLOURS, SIDE_STYLES, Drawing, roomy
from lambda_arena.rpg.battle import History, hp_series
from lambda_arena.rpg.plots import facts
from lambda_arena.rpg.plots.facts import BOSS_NAME as BOSS_NAME
from lambda_arena.text import Language

MARKERS = {"magic": ("*", 10), "heal": ("P", 7), "potion": ("D", 5), "buff": ("^", 6)}


class HpDrawing(Drawing):
    def __init__(self, ax: Axes | None, language: Language | None) -> None:
        super().__init__(ax, language)
        self.frame("turn", "hp")

    def side_line(self, side: int, values: Sequence[float] = ()) -> Line2D:
        return self.ax.plot(values, color=SIDE_COLOURS[side], ls=SIDE_STYLES[side], lw=2)[0]


class HpCurve(HpDrawing):
    """Made once for a fight, then updated. Given the `expected` effects, it keeps room for more."""

    def __init__(
        self,
        ax: Axes | None,
        language: Language | None,
        history: History,
        expected: Collection[str] = (),
    ) -> None:
        super().__init__(ax, language)
        self._live = bool(expected)
        self._lines = [self.side_line(side) for side in (0, 1)]
        entries: list[tuple[Artist, str]] = list(
            zip(self._lines, self.names(history["names"]), strict=True)
        )
        self._marks = {}
        effects = {turn["effect"] for turn in history["turns"]}
        for effect, (marker, size) in MARKERS.items():
            (mark,) = self.ax.plot(
                [], ls="", marker=marker, ms=size, color=self.ink, mew=0, zorder=3
            )
            self._marks[effect] = mark
            if effect in (expected or effects):
                entries.append((mark, self.say(effect)))
        self._phase_two = Rectangle((0, 0), 0, 1, color=ALARM, alpha=0.22, lw=0)
        self._phase_two.set_transform(self.ax.get_xaxis_transform())
        self.ax.add_artist(self._phase_two)
        if (threshold := facts.threshold(history)) is not None:
            line = self.ax.axhline(threshold, color=ALARM, ls=":", lw=1.3)
            entries += [(line, self.say("threshold")), (self._phase_two, self.say("phase_two"))]
        self.legend(entries, columns=len(entries) if len(entries) < 6 else 4)
        top = facts.top_hp(history)
        self.ax.set_ylim(-0.05 * top, 1.06 * top)
        self.moving = [self._phase_two, *self._lines, *self._marks.values()]

    def update(self, history: History) -> None:
        turns = history["turns"]
        for side, line in enumerate(self._lines):
            line.set_data(range(len(turns) + 1), hp_series(history, side))
        for effect, mark in self._marks.items():
            points = facts.moments(history, effect)
            mark.set_data([turn for turn, _ in points], [hp for _, hp in points])
        limit = roomy(len(turns), 20) if self._live else max(len(turns), 1)
        self.ax.set_xlim(-0.01 * limit, 1.02 * limit)
        frenzy = facts.frenzy_turn(history)
        self._phase_two.set_bounds(frenzy or 0, 0, 1.02 * limit - frenzy if frenzy else 0, 1)


class HpBand(HpDrawing):
    def __init__(
        self, ax: Axes | None, language: Language | None, histories: Sequence[History]
    ) -> None:
        super().__init__(ax, language)
        lines = []
        for side in (0, 1):
            low, median, high = facts.spread(histories, side)
            self.ax.fill_between(
                range(len(low)), low, high, color=SIDE_COLOURS[side], alpha=0.25, lw=0
            )
            lines.append(self.side_line(side, median))
        band = Rectangle((0, 0), 1, 1, color=self.ink, alpha=0.2, lw=0)
        names = [*self.names(histories[0]["names"]), self.say("band", count=len(histories))]
        self.legend(list(zip([*lines, band], names, strict=True)), columns=2)


class HpComparison(HpDrawing):
    def __init__(
        self,
        ax: Axes | None,
        language: Language | None,
        reference: History,
        yours: History,
        parted_at: int | None,
    ) -> None:
        super().__init__(ax, language)
        entries: list[tuple[Artist, str]] = []
        for side, name in enumerate(self.names(reference["names"])):
            (wide,) = self.ax.plot(
                hp_series(reference, side),
                color=SIDE_COLOURS[side],
                lw=7,
                alpha=0.3,
                solid_capstyle="butt",
            )
            thin = self.side_line(side, hp_series(yours, side))
            entries += [
                (wide, f"{name}: {self.say('reference')}"),
                (thin, f"{name}: {self.say('yours')}"),
            ]
        if parted_at is not None:
            line = self.ax.axvline(parted_at, color=ALARM, ls=":", lw=2)
            entries.append((line, self.say("first_difference")))
        self.legend(entries, columns=len(entries) // 2 + len(entries) % 2)
