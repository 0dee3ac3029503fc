"""The campaign panel: a fight, then the shop, six times over."""

from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from html import escape
from random import Random
from typing import Any

import ipywidgets as widgets

from lambda_arena.panels.panel import focus, mark, row, styled
from lambda_arena.rpg.battle import Action, Battle
from lambda_arena.rpg.campaign import GEAR, STAGES, Campaign, Cast, Ware, price_of
from lambda_arena.rpg.panels.fights import FightPanel, gear_name, sprites_at
from lambda_arena.text import Language, Text
from lambda_arena.text.labels import label, translate

WARES: dict[str, Ware] = {f"buy-{gear.name.split()[0]}": gear for gear in GEAR}
WARES.update({"buy-potion": "potion", "buy-rest": "rest"})


class CampaignPanel(FightPanel[Campaign]):
    """The whole campaign, with the shop between fights."""

    title = "campaign"

    def __init__(self, cast: Cast, name: str, seed: int, language: Language | None) -> None:
        super().__init__(seed, language, vars(cast).values())
        self._cast, self._name, self._first_seed = cast, name, seed
        self._unfinished: Campaign | None = None  # from the last run of this cell
        if (earlier := self.earlier) and (earlier._name, earlier._first_seed) == (name, seed):
            self._unfinished = earlier.game if earlier.is_under_way else earlier._unfinished
            with self.adjusting():
                self.seed.value = earlier.seed.value
        wares = [
            self.button(key, "", partial(self.play, partial(_buy, ware)), "ware", captioned=False)
            for key, ware in WARES.items()
        ]
        self._sign = styled(widgets.HTML(), "title")
        leave = self.button("next_fight", "fist-raised", self._go_to_battle)
        counter = [self._sign, row(wares, "wares"), row([leave])]
        self.shop = styled(widgets.VBox(counter), "shop")
        # The moves stay where they are, so a click too many lands on them and not in the shop.
        self.open(self.stage, self.action_row, self.shop, self.message, self.output, self.foot)

    def new_game(self) -> Campaign:
        if self._unfinished is None or self._unfinished.over:
            return Campaign(self._cast, Random(self.seed.value), self._name)
        self.warn(label("resumed"))
        game, self._unfinished = self._unfinished.recast(self._cast), None
        return game

    @property
    def is_under_way(self) -> bool:
        return self.game is not None and self.game.has_begun

    def copy_of(self, game: Campaign) -> Campaign:
        return deepcopy(game, {id(game.last_fight): game.last_fight})  # that one is finished

    def battle_of(self, game: Campaign) -> Battle:
        return game.battle

    def exchange(self, game: Campaign, action: Action) -> None:
        game.play(action)

    def objection(self, game: Campaign, action: Action) -> Text | None:
        if game.won:
            return label("campaign_over")
        return label("in_the_shop") if game.shopping else super().objection(game, action)

    def _go_to_battle(self) -> None:
        focus(self.buttons["attack"])  # before the shop hides, and drops the focus that it holds
        if self.game is None or self.game.shopping:
            self.play(Campaign.leave_shop)

    def sprites(self) -> Sequence[str]:
        return sprites_at(self.game.stage if self.game else 0)

    def show(self) -> None:
        game = self.game
        shopping = game is None or game.shopping
        self.shop.layout.display = None if shopping else "none"
        for key, ware in WARES.items():
            self._show_ware(self.buttons[key], ware)
        if game is None:
            self.show_fight(None)
            return
        self._sign.value = escape(self.say("shop", gold=game.player.gold))
        track = (
            f'<div class="la-track"><b>{"●" * game.stage}</b>{"○" * (STAGES - game.stage)}</div>'
        )
        self.show_fight(game.last_fight if shopping else self.history, self._banner(game), track)

    def _show_ware(self, button: Any, ware: Ware) -> None:
        game = self.game
        name = self.say(ware) if isinstance(ware, str) else gear_name(ware, self.language)
        price = f"{price_of(ware)} {self.say('coins')}"
        needless = game.needless(ware) if game else None
        if (
            game
            and ware == "rest"
            and not needless
            and game.player.current_hp >= game.player.max_hp
        ):
            name = self.say("rest_tired")
        button.description = f"{name}\n{self.say('worn') if needless == 'owned' else price}"
        too_dear = game is not None and price_of(ware) > game.player.gold
        mark(button, "worn", needless == "owned")
        mark(button, "dim", needless != "owned" and (too_dear or bool(needless)))

    def _banner(self, game: Campaign) -> str:
        if game.won:
            return self.say("graduated")
        if not game.shopping:
            return ""
        if game.spoils is None:
            return self.say("first_foe")
        news = [self.say("spoils", gold=game.spoils.gold, experience=game.spoils.experience)]
        if game.spoils.levelled:
            news.append(self.say("levelled"))
        if game.spoils.potion:
            news.append(self.say("dropped"))
        foe = translate(game.battle.history["names"][1], self.language)
        return " ".join([*news, self.say("next_foe", foe=foe)])


def _buy(ware: Ware, game: Campaign) -> Text | None:
    if not game.shopping:  # a click that was on its way as the shop shut
        return label("your_move")
    if needless := game.needless(ware):
        return label(needless)
    return None if game.buy(ware) else label("too_dear")
