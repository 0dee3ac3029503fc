"""Replays, shown to a student or left as numbers for their feedback."""

import base64
from collections.abc import Callable
from typing import Any

from lambda_arena.rpg import plots
from lambda_arena.rpg.battle import History, hp_series
from lambda_arena.rpg.replay import CURVES_MIME, Replay, replay_all
from lambda_arena.text import as_html, first_language
from lambda_arena.text.labels import say


class ReplayView:
    def __init__(self, classes: dict[str, Callable[..., Any]]) -> None:
        self.replays = replay_all(**classes)

    def __repr__(self) -> str:
        return "\n".join(replay.verdict.say(first_language()) for replay in self._distinct())

    def _distinct(self) -> list[Replay]:
        """Leave out a fight that only stops for the reason that an earlier one gave."""
        told: dict[object, Replay] = {}
        for replay in self.replays:
            stopped = replay.parted_at is not None and replay.call is None
            reason = replay.verdict.en.partition(". ")[2] if stopped else ""
            told.setdefault(reason or id(replay), replay)
        return list(told.values())

    def _repr_html_(self) -> str:
        parts = []
        for replay in self._distinct():
            mark = "✓" if replay.parted_at is None else "✗"
            words = "<br>".join(map(as_html, replay.verdict.shown()))
            parts.append(f"<p><b>{mark}</b> {words}</p>")
            if replay.yours and replay.yours["turns"]:
                parts.append(_curves(replay.reference, replay.yours, replay.parted_at))
        return "".join(parts)


def _curves(reference: History, yours: History, parted_at: int | None) -> str:
    """On the panels' night sky, which suits a light theme and a dark one."""
    from lambda_arena.plots.drawing import NIGHT, Drawing, NotebookFigure

    figure = NotebookFigure(figsize=Drawing.size, layout="constrained", facecolor=NIGHT)
    ax = figure.add_subplot(facecolor=NIGHT)
    plots.hp_comparison(reference, yours, parted_at, ax, first_language())
    picture = base64.b64encode(figure._repr_png_()).decode()
    return (
        f'<p><img alt="{say("hp_curves", first_language())}" style="border-radius: 12px" '
        f'src="data:image/png;base64,{picture}"></p>'
    )


class CurveData(ReplayView):
    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        curves = [
            {
                "names": replay.reference["names"],
                "reference": [hp_series(replay.reference, side) for side in (0, 1)],
                "yours": [hp_series(replay.yours, side) for side in (0, 1)],
                "parted_at": replay.parted_at,
            }
            for replay in self.replays
            if replay.yours
        ]
        return {CURVES_MIME: {"curves": curves}}

    _repr_html_ = None  # type: ignore[assignment]
