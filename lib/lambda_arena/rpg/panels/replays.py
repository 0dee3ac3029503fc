"""Replays, shown to a student or left as numbers for their feedback."""

import base64
from collections.abc import Callable
from typing import Any

from lambda_arena.rpg import plots
from lambda_arena.rpg.battle import hp_series
from lambda_arena.rpg.replay import CURVES_MIME, replay_all
from lambda_arena.text import as_html


class ReplayView:
    def __init__(self, classes: dict[str, Callable[..., Any]]) -> None:
        self.replays = replay_all(**classes)

    def __repr__(self) -> str:
        return "\n".join(replay.verdict.en for replay in self.replays)

    def _repr_html_(self) -> str:
        parts = []
        for replay in self.replays:
            mark = "✓" if replay.parted_at is None else "✗"
            words = "<br>".join(map(as_html, replay.verdict))
            parts.append(f"<p><b>{mark}</b> {words}</p>")
            if replay.yours and replay.yours["turns"]:
                figure: Any = plots.hp_comparison(replay.reference, replay.yours, replay.parted_at)
                picture = base64.b64encode(figure._repr_png_()).decode()
                parts.append(f'<p><img alt="HP curves" src="data:image/png;base64,{picture}"></p>')
        return "".join(parts)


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
