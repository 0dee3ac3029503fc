"""The rock-paper-scissors-lizard-Spock panel."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from html import escape
from random import Random
from typing import Any

from lambda_arena.checks.playing import BrokenCode
from lambda_arena.guard.capture import captured
from lambda_arena.guard.patching import seeded_random
from lambda_arena.panels.panel import Panel, chooser, reword, row
from lambda_arena.plots import has_matplotlib
from lambda_arena.plots.svg import side_by_side
from lambda_arena.rpsls.contract import CONTRACT
from lambda_arena.rpsls.match import (
    VERBS,
    WEAPONS,
    Judge,
    Round,
    counter_habits,
    play_round,
    rightful_winner,
)
from lambda_arena.rpsls.plots import weapons_svg
from lambda_arena.text import Language
from lambda_arena.text.labels import label, translate

RIGHT_POINTS = {"human": (1, 0), "computer": (0, 1), "tie": (0, 0)}


@dataclass
class Match:
    rounds: list[Round] = field(default_factory=list)
    printed: str = ""
    seed: int = 0


class WeaponsPanel(Panel[Match]):
    title = "rpsls"
    contracts = (CONTRACT,)

    def __init__(
        self, judge: Judge, draw: Callable[[], str], seed: int, language: Language | None
    ) -> None:
        super().__init__(seed, language)
        self._judge, self._draw = judge, draw
        self._pictures: dict[Language, tuple[Any, Any, Any]] = {}
        self.opponent = self.setting("opponent", chooser(2))
        throws = row(
            self.button(
                name,
                f"hand-{name}",
                partial(self.play, partial(self._throw, name)),
                captioned=False,
            )
            for name in WEAPONS
        )
        self.open(row([self.opponent]), self.stage, throws, self.message, self.picture)

    def restart(self) -> None:
        # The same seed would deal the same throws, which the player has now seen.
        if self.game and self.game.rounds and self.game.seed == self.seed.value:
            with self.adjusting():
                self.seed.value += 1
        super().restart()

    def new_game(self) -> Match:
        return Match(seed=self.seed.value)

    def copy_of(self, game: Match) -> Match:
        return replace(game, rounds=game.rounds.copy())

    def _throw(self, human: str, game: Match) -> None:
        rng = Random(f"{game.seed} {len(game.rounds)}")
        if self.opponent.value:
            computer = counter_habits([each["human"] for each in game.rounds], rng)
        else:
            with seeded_random(rng.random()):
                computer = str(self._draw())
        with captured() as printed:
            result = play_round(self._judge, human, computer)
        for name, points in (
            ("HUMAN_SCORE", result["human_points"]),
            ("COMPUTER_SCORE", result["computer_points"]),
        ):
            if type(points) is not int:
                raise BrokenCode(
                    label("bad_state", method="choice_result", attribute=name, value=repr(points))
                )
        game.rounds.append(result)
        game.printed = printed.text.strip()[:200]
        if (result["human_points"], result["computer_points"]) != RIGHT_POINTS[
            rightful_winner(human, computer)
        ]:
            self.warn(label("misjudged", **result))

    def show(self) -> None:
        for name in WEAPONS:
            self.buttons[name].description = translate(name, self.language).capitalize()
        reword(self.opponent, [self.say("random_opponent"), self.say("learning_opponent")])
        game = self.game or Match()
        last = game.rounds[-1] if game.rounds else None
        sides = [
            ("you", last and last["human"], sum(each["human_points"] for each in game.rounds)),
            (
                "computer",
                last and last["computer"],
                sum(each["computer_points"] for each in game.rounds),
            ),
        ]
        throws = "".join(
            f'<div class="la-throw la-side{side}">{self.say(who)}<b>{score}</b>'
            f'<i class="fa fa-{f"hand-{weapon}" if weapon else "question"}"></i></div>'
            for side, (who, weapon, score) in enumerate(sides)
        )
        printed = game.printed and self.say("printed", words=game.printed)
        self.stage.value = (
            f'<div class="la-stage">{throws}<div class="la-banner" role="status">{self._banner(last)}</div>'
            f'<div class="la-note">{escape(printed)}</div></div>'
        )
        self.picture.value = self._paint(game.rounds)

    def _banner(self, last: Round | None) -> str:
        if last is None:
            return self.say("pick")
        pair = (last["human"], last["computer"])
        outcome = self.say(f"round_{rightful_winner(*pair)}")
        for winner, loser in VERBS.keys() & {pair, pair[::-1]}:
            words = {"winner": winner, "verb": VERBS[winner, loser], "loser": loser}
            reason = self.say("beats", **{k: translate(v, self.language) for k, v in words.items()})
            return f"{reason.capitalize()} · {outcome}"
        return outcome

    def _paint(self, rounds: list[Round]) -> bytes:
        lit = (rounds[-1]["human"], rounds[-1]["computer"]) if rounds else None
        if not has_matplotlib():
            parts = weapons_svg.wheel(lit, self.language), weapons_svg.score(rounds, self.language)
            return side_by_side(*parts).on_night().encode()
        from lambda_arena.panels.pictures import LivePicture
        from lambda_arena.rpsls.plots.weapons import ScoreCurve, WeaponWheel

        if self.language not in self._pictures:
            picture = LivePicture(8, 2.8, dpi=130)
            wheel = WeaponWheel(picture.axes(0, 0, 0.42, 1), self.language)
            score = ScoreCurve(picture.axes(0.49, 0.14, 0.49, 0.74), self.language)
            self._pictures[self.language] = picture, wheel, score
        picture, wheel, score = self._pictures[self.language]
        wheel.update(lit)
        score.update(rounds)
        return bytes(picture.png([wheel, score]))

    def still(self) -> bytes:
        return bytes(self.picture.value)
