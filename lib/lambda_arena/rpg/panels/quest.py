"""The campaign panel: a fight, then the shop, six times over."""

from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from random import Random

from lambda_arena.panels.panel import mark, row
from lambda_arena.rpg.battle import Action, Battle
from lambda_arena.rpg.campaign import GEAR, STAGES, Campaign, Cast, Ware, price_of
from lambda_arena.rpg.panels.fights import FightPanel, gear_name, sprites_at
from lambda_arena.text import Language, Text
from lambda_arena.text.labels import label

WARES: dict[str, Ware] = {f"buy-{gear.name.split()[0]}": gear for gear in GEAR}
WARES.update({"buy-potion": "potion", "buy-rest": "rest"})


class CampaignPanel(FightPanel[Campaign]):
    title = "campaign"

    def __init__(self, cast: Cast, name: str, seed: int, language: Language) -> None:
        super().__init__(seed, language)
        self._cast, self._name = cast, name
        wares = [
            self.button(key, "", partial(self.play, partial(_buy, ware)), "ware", captioned=False)
            for key, ware in WARES.items()
        ]
        leave = self.button(
            "next_fight", "fist-raised", partial(self.play, Campaign.leave_shop), "ware"
        )
        self.shop = row([*wares, leave])
        self.open(self.stage, self.shop, self.action_row, self.message, self.foot)

    def new_game(self) -> Campaign:
        return Campaign(self._cast, Random(self.seed.value), self._name)

    def copy_of(self, game: Campaign) -> Campaign:
        return deepcopy(game, {id(game.last_fight): game.last_fight})  # that one is finished

    def battle_of(self, game: Campaign) -> Battle:
        return game.battle

    def exchange(self, game: Campaign, action: Action) -> None:
        game.play(action)

    def sprites(self) -> Sequence[str]:
        return sprites_at(self.game.stage if self.game else 0)

    def show(self) -> None:
        game = self.game
        shopping = game is None or game.shopping
        self.shop.layout.display = None if shopping else "none"
        self.action_row.layout.display = "none" if shopping else None
        for key, ware in WARES.items():
            name = self.say(ware) if isinstance(ware, str) else gear_name(ware, self.language)
            self.buttons[key].description = f"{name} · {price_of(ware)} {self.say('coins')}"
            worn = game is not None and _is_worn(ware, game)
            mark(self.buttons[key], "worn", worn)
            mark(
                self.buttons[key],
                "dim",
                game is not None and not worn and price_of(ware) > game.player.gold,
            )
        if game is None:
            self.show_fight(None)
            return
        track = (
            f'<div class="la-track"><b>{"●" * game.stage}</b>{"○" * (STAGES - game.stage)}</div>'
        )
        self.show_fight(game.last_fight if shopping else self.history, self._banner(game), track)

    def _banner(self, game: Campaign) -> str:
        if game.won:
            return self.say("graduated")
        if not game.shopping:
            return ""
        if game.spoils is None:
            return self.say("shop", gold=game.player.gold)
        news = [self.say("spoils", gold=game.spoils.gold, experience=game.spoils.experience)]
        if game.spoils.levelled:
            news.append(self.say("levelled"))
        if game.spoils.potion:
            news.append(self.say("dropped"))
        return " ".join(news)


def _is_worn(ware: Ware, game: Campaign) -> bool:
    worn = (game.player.equipped_weapon, game.player.equipped_armor)
    return not isinstance(ware, str) and ware.name in [gear.name for gear in worn if gear]


def _buy(ware: Ware, game: Campaign) -> Text | None:
    if _is_worn(ware, game):
        return label("owned")
    if not game.shopping:  # a click that was on its way as the shop shut
        return label("your_move")
    return None if game.buy(ware) else label("too_dear")
