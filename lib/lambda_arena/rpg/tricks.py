"""The tricks that the campaign's TAs play on top of their class. Each has a move that answers it.

A trick works through buffs and at most one hit a turn, so that the log can explain every number.
"""

from functools import cache
from typing import Any

from lambda_arena.rpg.battle import STANCES, Action
from lambda_arena.rpg.items import Buff

SHAKEN = Buff("Shaken", 0, -5, 3)
WHOLE_FIGHT = 999


def buff_named(name: str, fighter: Any) -> Any:
    """The fighter's newest buff of this name, or None."""
    return next((buff for buff in reversed(fighter.buffs) if buff.name == name), None)


class Trick:
    """A mixin for a TA's class. A TA whose trick is foiled loses a turn, and the trick for two more."""

    trick: str  # names its portrait and its label
    signature: Buff
    last_move: Action | None = None
    repeated = False
    was_hit = False
    hp_just_lost = 0

    def foiled(self: Any, player: Any) -> bool:
        """Whether the player's last move was the answer to this trick."""
        return False

    def play_trick(self: Any, player: Any) -> str:
        """Play a turn with the trick, and return its line."""
        return str(self.usual_turn(player))

    def usual_turn(self: Any, player: Any) -> str:
        """Play a turn as the TA's own class would."""
        return str(super().choose_action(player))  # type: ignore[misc]

    def take_damage(self: Any, damage: int) -> int:
        """Take a hit, and remember it for the coming turn."""
        self.was_hit = True
        self.hp_just_lost = super().take_damage(damage)  # type: ignore[misc]
        return int(self.hp_just_lost)

    def choose_action(self: Any, player: Any) -> str:
        """Play the trick, unless it is foiled now or was lately."""
        move = self._move_of(player)
        self.repeated, self.last_move = move == self.last_move, move
        if buff_named(SHAKEN.name, self):
            line = self.basic_attack(player)
        elif self.foiled(player):
            self.buffs = [SHAKEN.copy()]
            line = f"{self.name} is shaken, and loses a turn!"
        else:
            line = self.play_trick(player)
        self.was_hit, self.hp_just_lost = False, 0
        return str(line)

    def _move_of(self, player: Any) -> Action:
        """The player's last move, inferred from the hit or the buff that it left."""
        if self.was_hit:
            tired = buff_named("Exhaustion", player)
            return "magic" if tired and tired.duration > 1 else "attack"
        for action in ("attack_up", "defense_up"):
            stance = buff_named(STANCES[action].name, player)
            if stance and stance.duration == STANCES[action].duration:
                return action
        return "potion"

    def _pile_up(self: Any, name: str, attack: int, defense: int) -> None:
        if not buff_named(name, self):
            self.buffs.append(Buff(name, duration=WHOLE_FIGHT))
        pile = buff_named(name, self)
        pile.attack_bonus += attack
        pile.defense_bonus += defense


class Syntax(Trick):
    """Raises the Red Pen, then strikes off half of the player's full HP. Guard snaps the pen."""

    trick = "syntax"

    def foiled(self: Any, player: Any) -> bool:
        return bool(buff_named(self.signature.name, self) and buff_named("Guard", player))

    def play_trick(self: Any, player: Any) -> str:
        pen = buff_named(self.signature.name, self)
        if not pen:
            return str(self.usual_turn(player))
        lost = player.take_damage(player.get_defense() + player.max_hp // 2)
        self.buffs.remove(pen)
        return f"{self.name} strikes {player.name} with the {pen.name} for {lost} damage!"


class Scope(Trick):
    """Its Closure grows to match the player's attack. Magic breaks it open."""

    trick = "scope"

    def foiled(self: Any, player: Any) -> bool:
        return bool(buff_named(self.signature.name, self)) and self.last_move == "magic"

    def play_trick(self: Any, player: Any) -> str:
        line = self.usual_turn(player)
        if closure := buff_named(self.signature.name, self):
            attack = player.get_attack() - sum(buff.attack_bonus for buff in player.buffs)
            closure.defense_bonus = max(closure.defense_bonus, attack - self.base_defense)
        return str(line)


class Loop(Trick):
    """Grows each time that the player repeats a move. Another move breaks the loop."""

    trick = "loop"

    def foiled(self: Any, player: Any) -> bool:
        return bool(buff_named("Momentum", self)) and not self.repeated

    def play_trick(self: Any, player: Any) -> str:
        if self.repeated:
            self._pile_up("Momentum", 8, 10)
        return str(self.usual_turn(player))


class Recursion(Trick):
    """Heals whatever it has just lost, unless the player has Focus."""

    trick = "recursion"

    def play_trick(self: Any, player: Any) -> str:
        if not self.hp_just_lost or buff_named("Focus", player):
            return str(self.usual_turn(player))
        healed = self.heal(self.hp_just_lost)
        return f"{self.name} calls itself and heals {healed} HP. {self.usual_turn(player)}"


class Deadline(Trick):
    """Grows every turn. A potion buys an extension."""

    trick = "deadline"

    def foiled(self: Any, player: Any) -> bool:
        return bool(buff_named("Pressure", self)) and self.last_move == "potion"

    def play_trick(self: Any, player: Any) -> str:
        self._pile_up("Pressure", 6, 7)
        return str(self.usual_turn(player))


TRICKS: tuple[type[Trick], ...] = (Syntax, Scope, Loop, Recursion, Deadline)


def teach(trick: type, ta: Any, signature: Buff) -> Any:
    """Give a trick to a TA who casts `signature`, whatever class or function made that TA."""
    ta.__class__ = _mixed(trick, ta.__class__)
    ta.signature = signature
    return ta


@cache
def _mixed(trick: type, plain: type) -> type:
    return type(plain.__name__, (trick, plain), {})
