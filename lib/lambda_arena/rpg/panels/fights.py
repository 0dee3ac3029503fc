"""The battle panels: what they share, the duel, and the arena."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from functools import partial
from random import Random
from typing import Any

import ipywidgets as widgets

from lambda_arena.checks.playing import BrokenCode, playing
from lambda_arena.panels.panel import Game, Panel, chooser, mark, reword, row, styled
from lambda_arena.plots.svg import SvgCanvas
from lambda_arena.rpg.battle import PLAYER_ACTIONS, Action, Battle, History, State, latest, state_of
from lambda_arena.rpg.campaign import ARMORS, STAGES, TAS, WEAPONS, Cast
from lambda_arena.rpg.contract import CONTRACT
from lambda_arena.rpg.items import Armor, Weapon
from lambda_arena.rpg.panels import scene
from lambda_arena.rpg.plots.curves import BOSS_NAME, draw_curve
from lambda_arena.rpg.tricks import TRICKS
from lambda_arena.text import Language, Text
from lambda_arena.text.labels import label, say, translate

FOES = (*(name for name, _ in TAS), BOSS_NAME)
ICONS = {
    "attack": "fist-raised",
    "magic": "bolt",
    "heal": "heart",
    "potion": "flask",
    "attack_up": "angle-double-up",
    "defense_up": "shield-alt",
}


class FightPanel(Panel[Game]):
    """A panel with two fighters, a button for each action, a log and an HP curve."""

    contracts = (CONTRACT,)
    actions: Sequence[Action] = PLAYER_ACTIONS

    def __init__(self, seed: int, language: Language | None, code: Iterable[Any] = ()) -> None:
        super().__init__(seed, language, code)
        self.log = widgets.HTML()
        moves = [self.button(name, ICONS[name], partial(self.act, name)) for name in self.actions]
        self.action_row = row(moves, "moves")
        self.foot = row([self.log, self.picture], "foot")

    @abstractmethod
    def battle_of(self, game: Game) -> Battle:
        """The battle that is being fought in this game."""

    @abstractmethod
    def sprites(self) -> Sequence[str]:
        """The names of the two fighters' portraits."""

    def exchange(self, game: Game, action: Action) -> None:
        """Play the player's action and the foe's reply."""
        self.battle_of(game).exchange(action)

    @property
    def history(self) -> History | None:
        """The record of the present fight, if there is one."""
        return None if self.game is None else self.battle_of(self.game).history

    def objection(self, game: Game, action: Action) -> Text | None:
        """Why this action cannot be played now, or None if it can."""
        battle = self.battle_of(game)
        if battle.history["outcome"]:
            return label("over")
        if action == "potion" and not getattr(battle.fighters[0], "potions", 0):
            return label("no_potion")
        return None

    def act(self, action: Action) -> None:
        """Handle a press of an action's button."""

        def move(game: Game) -> Text | None:
            if objection := self.objection(game, action):
                return objection
            self.exchange(game, action)
            return None

        self.play(move)

    def show_fight(self, logged: History | None, banner: str = "", heading: str = "") -> None:
        """Draw the present fight, with the log and the curve of the fight `logged`."""
        game = self.game
        if game is None:
            self.stage.value = scene.stage(None, self.sprites(), self.language)
        else:
            battle = self.battle_of(game)
            player, foe = battle.fighters
            self.stage.value = scene.stage(
                battle.history,
                self.sprites(),
                self.language,
                banner,
                scene.purse(player, self.language),
                heading,
                states=_coming_states(battle),
                trick=getattr(foe, "trick", ""),
            )
        for name in self.actions:
            # Dimmed, not disabled: a disabled button would drop the keyboard's focus.
            mark(self.buttons[name], "dim", game is not None and bool(self.objection(game, name)))
        self.foot.layout.display = None if logged else "none"
        if logged:
            self.log.value = scene.log(logged, self.language)
            curve = draw_curve(
                SvgCanvas(self.language, (400, 210)), logged, [*self.actions, "buff"]
            )
            self.picture.value = curve.on_night().encode()

    def still(self) -> bytes:
        from lambda_arena.rpg.panels.poster import poster

        return poster(self.title, self.history, self.sprites(), self.language)


class DuelPanel(FightPanel[tuple[Battle, Random]]):
    """Two characters of one class, whose stats are set with sliders."""

    title = "duel"
    actions = ("attack", "magic", "heal", "attack_up", "defense_up")

    def __init__(
        self,
        character: Callable[..., Any],
        names: tuple[str, str],
        seed: int,
        language: Language | None,
    ) -> None:
        super().__init__(seed, language, [character])
        self._character, self._names = character, names
        self.stats = [self._sliders(80, 15, 5), self._sliders(50, 12, 2)]
        columns = [styled(widgets.VBox(sliders), "stats") for sliders in self.stats]
        self.open(row(columns), self.stage, self.action_row, self.message, self.output, self.foot)

    def _sliders(self, hp: int, attack: int, defense: int) -> list[Any]:
        ranges = {"hp": (hp, 1, 300), "atk": (attack, 0, 60), "def": (defense, -10, 40)}
        return [
            self.setting(name, widgets.IntSlider(*values, continuous_update=False))
            for name, values in ranges.items()
        ]

    def new_game(self) -> tuple[Battle, Random]:
        mage, goblin = (
            self._character(name, *(slider.value for slider in sliders))
            for name, sliders in zip(self._names, self.stats, strict=True)
        )
        return Battle(mage, goblin), Random(self.seed.value)

    def battle_of(self, game: tuple[Battle, Random]) -> Battle:
        return game[0]

    def exchange(self, game: tuple[Battle, Random], action: Action) -> None:
        battle, rng = game
        # The foe copies only moves that the player has made, so it needs no method that is unwritten.
        seen = dict.fromkeys([*(turn["action"] for turn in battle.history["turns"]), action])
        battle.exchange(action, lambda me, foe: rng.choice(["attack", "attack", *seen]))

    def sprites(self) -> Sequence[str]:
        return "mage", "goblin"

    def show(self) -> None:
        self.show_fight(self.history)


class ArenaPanel(FightPanel[Battle]):
    """One fight of the campaign, with a free choice of level, gear and opponent."""

    title = "arena"

    def __init__(self, cast: Cast, name: str, seed: int, language: Language | None) -> None:
        super().__init__(seed, language, vars(cast).values())
        self._cast, self._name = cast, name
        self.level = self.setting("level", styled(widgets.Dropdown(options=range(1, 7)), "level"))
        self.weapon = self.setting("weapon", chooser(len(WEAPONS) + 1, chosen=3))
        self.armor = self.setting("armor", chooser(len(ARMORS) + 1, chosen=3))
        self.opponent = self.setting("opponent", chooser(STAGES, chosen=STAGES - 1))
        settings = row([self.level, self.weapon, self.armor, self.opponent])
        self.open(settings, self.stage, self.action_row, self.message, self.output, self.foot)

    def new_game(self) -> Battle:
        weapon, armor = (None, *WEAPONS)[self.weapon.value], (None, *ARMORS)[self.armor.value]
        player = self._cast.veteran(self._name, self.level.value, weapon, armor)
        return Battle(player, self._cast.foe(self.opponent.value, Random(self.seed.value)))

    def battle_of(self, game: Battle) -> Battle:
        return game

    def sprites(self) -> Sequence[str]:
        return sprites_at(self.opponent.value)

    def show(self) -> None:
        for dropdown, shelf in ((self.weapon, WEAPONS), (self.armor, ARMORS)):
            reword(
                dropdown, [self.say("none"), *(gear_name(gear, self.language) for gear in shelf)]
            )
        reword(self.opponent, [translate(name, self.language) for name in FOES])
        self.show_fight(self.history)


def _coming_states(battle: Battle) -> list[State]:
    """The numbers that the next exchange will use: buffs age before their owner moves."""
    try:
        with playing(CONTRACT):
            now = [state_of(fighter) for fighter in battle.fighters]
            if battle.history["outcome"]:
                return now
            player, foe = deepcopy(battle.fighters)
            player.update_buffs()
            foe.update_buffs()
            now[1]["attack"] = foe.get_attack()  # its defense meets the player's move unaged
            return [state_of(player), now[1]]
    except BrokenCode:  # the next move will say what is wrong
        return latest(battle.history)


def sprites_at(stage: int) -> Sequence[str]:
    """The two portraits for a stage of the campaign."""
    return "hero", TRICKS[stage].trick if stage < len(TAS) else "boss"


def gear_name(gear: Weapon | Armor, language: Language) -> str:
    """The gear's name and bonus, such as "Ruler ATK +8"."""
    stat, bonus = (
        ("atk", gear.attack_bonus) if isinstance(gear, Weapon) else ("def", gear.defense_bonus)
    )
    return f"{translate(gear.name, language)} {say(stat, language)} +{bonus}"
