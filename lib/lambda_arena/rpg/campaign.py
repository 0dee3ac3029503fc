"""The campaign: five TAs and the Boss, with a shop between fights. It is handed its classes."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from random import Random
from typing import Any, Literal

from lambda_arena.rpg.battle import Action, Battle, History
from lambda_arena.rpg.items import Armor, Buff, Weapon
from lambda_arena.rpg.rules import XP_A_LEVEL as XP_A_LEVEL
from lambda_arena.rpg.tricks import TRICKS, buff_named, teach

TAS = (
    ("TA Syntax", Buff("Red Pen", 8, 0, 3)),
    ("TA Scope", Buff("Closure", 0, 6, 3)),
    ("TA Loop", Buff("Iteration", 5, 5, 3)),
    ("TA Recursion", Buff("Deep Stack", 6, 3, 4)),
    ("TA Deadline", Buff("Midnight", 7, 4, 3)),
)
STAGES = len(TAS) + 1
WEAPONS = (
    Weapon("Pencil", 3, 25),
    Weapon("Ruler", 8, 60),
    Weapon("Keyboard", 17, 120),
    Weapon("Compiler", 25, 300),
)
ARMORS = (
    Armor("Hoodie", 2, 20),
    Armor("Lab Coat", 5, 45),
    Armor("Textbook", 10, 100),
    Armor("Firewall", 18, 250),
)
GEAR: tuple[Weapon | Armor, ...] = (*WEAPONS, *ARMORS)
PRICES = {"potion": 30, "rest": 20}
VICTORY_HEAL = 20
POTION_CHANCE = 0.5

Ware = Weapon | Armor | Literal["potion", "rest"]


@dataclass(frozen=True)
class Cast:
    """The classes that a campaign makes its player, Boss and TAs from."""

    player: Callable[[str], Any]
    boss: Callable[[], Any]
    ta: Callable[[str, int, Buff, Random], Any]

    def foe(self, stage: int, rng: Random) -> Any:
        """Make the opponent for a stage, counted from 0."""
        if stage == len(TAS):
            return self.boss()
        name, buff = TAS[stage]
        return teach(TRICKS[stage], self.ta(name, stage + 1, buff, rng), buff)

    def veteran(self, name: str, level: int, weapon: Weapon | None, armor: Armor | None) -> Any:
        """Make a player who has earned this level and wears this gear."""
        player = self.player(name)
        for passed in range(1, level):
            player.add_experience(passed * XP_A_LEVEL)
        if weapon:
            player.equip_weapon(weapon)
        if armor:
            player.equip_armor(armor)
        return player


@dataclass(frozen=True)
class Spoils:
    """The rewards of one victory."""

    gold: int
    experience: int
    potion: bool
    levelled: bool


def price_of(ware: Ware) -> int:
    """What the shop asks for this, in gold."""
    return PRICES[ware] if isinstance(ware, str) else ware.price


class Campaign:
    """One player's way through the six fights, with a visit to the shop before each."""

    def __init__(self, cast: Cast, rng: Random, name: str = "Student") -> None:
        self.cast = cast
        self.rng = rng
        self.player = cast.player(name)
        self.has_begun = False  # with a purchase or a fight
        self.stage = 0
        self.shopping = True
        self.spoils: Spoils | None = None
        self.last_fight: History | None = None
        self.battle = self._next_battle()

    @property
    def over(self) -> bool:
        """Whether the Boss is beaten, or a fight was lost or drawn."""
        return self.battle.history["outcome"] is not None

    @property
    def won(self) -> bool:
        """Whether the Boss is beaten."""
        return self.stage == STAGES

    def needless(self, ware: Ware) -> Literal["owned", "worse", "rested"] | None:
        """Why this would do the player no good, or None if it would."""
        player = self.player
        if isinstance(ware, Weapon) and player.equipped_weapon:
            gain = ware.attack_bonus - player.equipped_weapon.attack_bonus
        elif isinstance(ware, Armor) and player.equipped_armor:
            gain = ware.defense_bonus - player.equipped_armor.defense_bonus
        elif ware == "rest" and player.current_hp >= player.max_hp:
            return None if buff_named("Exhaustion", player) else "rested"
        else:
            return None
        if gain == 0:
            return "owned"
        return "worse" if gain < 0 else None

    def buy(self, ware: Ware) -> bool:
        """Buy something that is useful and affordable, and return whether it was bought."""
        if not self.shopping:
            raise ValueError("the shop is shut during a fight")
        if self.needless(ware) or not self.player.spend_gold(price_of(ware)):
            return False
        if isinstance(ware, Weapon):
            self.player.equip_weapon(ware)
        elif isinstance(ware, Armor):
            self.player.equip_armor(ware)
        elif ware == "potion":
            self.player.potions += 1
        else:
            self.player.heal(self.player.max_hp)
            self.player.buffs = [buff for buff in self.player.buffs if buff.name != "Exhaustion"]
        self.battle, self.has_begun = self._next_battle(), True
        return True

    def leave_shop(self) -> None:
        """Begin the next fight."""
        self.shopping, self.has_begun = False, True

    def play(self, action: Action) -> None:
        """Play one exchange. After a victory, collect the rewards and open the shop."""
        self.leave_shop()
        self.battle.exchange(action)
        if self.battle.history["outcome"] == "won":
            self._collect_spoils(self.battle.fighters[1])
            self.stage += 1
            if not self.won:
                self.last_fight = self.battle.history
                self.battle = self._next_battle()
                self.shopping = True

    def recast(self, cast: Cast) -> "Campaign":
        """A copy that goes on from this point with new versions of the classes."""
        twin = deepcopy(self)
        player, foe = twin.battle.fighters
        twin.cast, twin.player = cast, cast.player(player.name)
        vars(twin.player).update(vars(player))
        twin.battle.fighters = twin.player, foe
        if self.stage == len(TAS):
            boss = cast.boss()
            if vars(boss).keys() == vars(foe).keys():
                vars(boss).update(vars(foe))
                twin.battle.fighters = twin.player, boss
            else:  # the new Boss keeps its phase in other attributes, so this fight starts over
                twin.battle = twin._next_battle()
        return twin

    def _next_battle(self) -> Battle:
        return Battle(self.player, self.cast.foe(self.stage, self.rng))

    def _collect_spoils(self, foe: Any) -> None:
        self.player.gold += foe.gold_reward
        levelled = bool(self.player.add_experience(foe.exp_reward))
        self.player.heal(VICTORY_HEAL)
        potion = self.rng.random() < POTION_CHANCE
        self.player.potions += potion
        self.spoils = Spoils(foe.gold_reward, foe.exp_reward, potion, levelled)
