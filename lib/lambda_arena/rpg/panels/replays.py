"""Replays, shown to a student or left as numbers for their feedback."""

from collections.abc import Callable
from html import escape
from typing import Any

from lambda_arena.diagnosis.stepper import Stepper
from lambda_arena.plots.svg import SvgCanvas
from lambda_arena.rpg.battle import hp_series
from lambda_arena.rpg.plots.curves import draw_comparison
from lambda_arena.rpg.replay import CURVES_MIME, Replay, replay_all, steps_to_fault
from lambda_arena.text import as_html, first_language
from lambda_arena.text.labels import label, say
from lambda_arena.text.words import ending_of


class ReplayView:
    """Shows, for each recorded fight, where the student's classes first differ from it."""

    def __init__(self, classes: dict[str, Callable[..., Any]]) -> None:
        self.replays, self._classes = replay_all(**classes), classes

    def __repr__(self) -> str:
        return "\n".join(replay.verdict.say(first_language()) for replay in self._distinct())

    def _distinct(self) -> list[Replay]:
        """Leave out a fight that only stops for the reason that an earlier one gave."""
        first_with: dict[object, Replay] = {}
        for replay in self.replays:
            first_with.setdefault(replay.broken or id(replay), replay)
        return list(first_with.values())

    def _repr_html_(self) -> str:
        parts, language = [], first_language()
        for replay in self._distinct():
            mark = "✓" if replay.is_same else "✗"
            words = "<br>".join(map(as_html, replay.verdict.shown()))
            parts.append(f"<p><b>{mark}</b> {words}</p>")
            if not replay.is_same:
                parts.append(Stepper(steps_to_fault(replay, self._classes)).folded())
            if printed := escape(ending_of(replay.printed)):
                parts.append(f"<p>{label('printed')}</p>")
                parts.append(f'<pre style="max-height:9em;overflow:auto">{printed}</pre>')
            if replay.yours and replay.yours["turns"]:
                canvas = SvgCanvas(language)
                curves = draw_comparison(canvas, replay.reference, replay.yours, replay.parted_at)
                parts.append(f"<p>{curves.as_img(say('hp_curves', language))}</p>")
        return "".join(parts)


class CurveData(ReplayView):
    """While grading, stores the replays' HP as numbers, for the feedback page to draw."""

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        curves = [
            {
                "names": replay.reference["names"],
                "reference": [hp_series(replay.reference, side) for side in (0, 1)],
                "yours": [hp_series(replay.yours, side) for side in (0, 1)],
                "parted_at": replay.parted_at,
                "verdict": list(replay.verdict),
            }
            for replay in self.replays
            if replay.yours
        ]
        return {CURVES_MIME: {"curves": curves}}

    _repr_html_ = None  # type: ignore[assignment]
