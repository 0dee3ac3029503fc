"""The rock-paper-scissors-lizard-Spock panel."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from random import Random

from lambda_arena.checks.playing import BrokenCode, is_whole_number
from lambda_arena.guard.patching import seeded_random
from lambda_arena.panels.panel import Panel, chooser, reword, row
from lambda_arena.plots.svg import SvgCanvas, side_by_side
from lambda_arena.rpsls.announcements import Announcement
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
from lambda_arena.rpsls.plots.figures import draw_score, draw_wheel
from lambda_arena.text import Language
from lambda_arena.text.labels import label, translate

RIGHT_POINTS = {"human": (1, 0), "computer": (0, 1), "tie": (0, 0)}


@dataclass
class Match:
    """The rounds that were played so far."""

    rounds: list[Round] = field(default_factory=list)
    seed: int = 0


class WeaponsPanel(Panel[Match]):
    """A button for each weapon, the last round's result, and the running score."""

    title = "rpsls"
    contracts = (CONTRACT,)

    def __init__(
        self, judge: Judge, draw: Callable[[], str], seed: int, language: Language | None
    ) -> None:
        super().__init__(seed, language, [judge, draw])
        self._judge, self._draw = judge, draw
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
        self.open(row([self.opponent]), self.stage, throws, self.message, self.output, self.picture)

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
                computer = str.__str__(self._draw())  # the plain text of an Enum member too
        before = self.printed.text
        result = play_round(self._judge, human, computer)
        for name, points in (
            ("HUMAN_SCORE", result["human_points"]),
            ("COMPUTER_SCORE", result["computer_points"]),
        ):
            if not is_whole_number(points):
                raise BrokenCode(
                    label("bad_state", method="choice_result", attribute=name, value=repr(points))
                )
        game.rounds.append(result)
        winner = rightful_winner(human, computer)
        said = Announcement(self.printed.text.removeprefix(before), human, computer)
        if (result["human_points"], result["computer_points"]) != RIGHT_POINTS[winner]:
            self.warn(label("misjudged", **result))
        elif not said.may_mean("nobody" if winner == "tie" else winner):
            self.warn(label("misannounced", **result))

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
        banner = f'<div class="la-banner" role="status">{self._banner(last)}</div>'
        self.stage.value = f'<div class="la-stage">{throws}{banner}</div>'
        lit = (last["human"], last["computer"]) if last else None
        wheel = draw_wheel(SvgCanvas(self.language, (304, 288)), lit)
        scores = draw_score(SvgCanvas(self.language, (476, 288)), game.rounds)
        self.picture.value = side_by_side(wheel, scores).on_night().encode()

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

    def still(self) -> bytes:
        from lambda_arena.panels.pictures import LivePicture
        from lambda_arena.plots.drawing import Drawing

        picture = LivePicture(7.2, 2.8, dpi=100)
        drawing = Drawing(picture.axes(0, 0.1, 1, 0.9), self.language)
        draw_wheel(drawing, None)
        picture.figure.text(0.5, 0.04, drawing.say("still"), ha="center", size=9, **drawing.text)
        return picture.png()
