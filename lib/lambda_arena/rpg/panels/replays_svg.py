"""Replays where there is no matplotlib."""

from lambda_arena.rpg.panels.replays import ReplayView
from lambda_arena.rpg.plots import hp_svg
from lambda_arena.text import as_html, first_language
from lambda_arena.text.labels import say


class SvgReplayView(ReplayView):
    def _repr_html_(self) -> str:
        parts, language = [], first_language()
        for replay in self._distinct():
            words = "<br>".join(map(as_html, replay.verdict.shown()))
            parts.append(f"<p><b>{'✓' if replay.parted_at is None else '✗'}</b> {words}</p>")
            if replay.yours and replay.yours["turns"]:
                curves = hp_svg.comparison(
                    replay.reference, replay.yours, replay.parted_at, language
                )
                parts.append(f"<p>{curves.as_img(say('hp_curves', language))}</p>")
        return "".join(parts)
