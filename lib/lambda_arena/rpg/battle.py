"""The battle loop. It is handed its fighters, and records what they do as plain data."""

from collections.abc import Callable
from copy import copy, deepcopy
from typing import Any, Literal, Protocol, TypedDict

from lambda_arena.guard.patching import replace_method
from lambda_arena.rpg.items import Buff

Action = Literal["attack", "magic", "heal", "potion", "attack_up", "defense_up", "auto"]
Effect = Literal["attack", "magic", "heal", "potion", "buff", "frenzy", "nothing"]
Outcome = Literal["won", "lost", "draw"]

PLAYER_ACTIONS: tuple[Action, ...] = ("attack", "magic", "potion", "attack_up", "defense_up")
HEAL_AMOUNT = 20
TURN_LIMIT = 500
STANCES = {"attack_up": Buff("Focus", 8, 0, 3), "defense_up": Buff("Guard", 0, 8, 3)}


class Fighter(Protocol):
    """What a battle needs of a character. `reference.character.Character` explains each method."""

    name: str
    max_hp: int
    current_hp: int
    buffs: list[Buff]

    def is_alive(self) -> bool: ...
    def get_attack(self) -> int: ...
    def get_defense(self) -> int: ...
    def take_damage(self, damage: int) -> int: ...
    def heal(self, amount: int) -> int: ...
    def update_buffs(self) -> None: ...
    def basic_attack(self, target: Any) -> str: ...
    def magic_attack(self, target: Any) -> str: ...


Strategy = Callable[[Any, Any], Action]
"""Chooses an action from (me, foe). "auto" leaves the turn to the fighter's `choose_action`."""


class BuffState(TypedDict):
    """A buff at one moment."""

    name: str
    attack_bonus: int
    defense_bonus: int
    duration: int


class State(TypedDict):
    """A fighter's numbers at one moment."""

    hp: int
    max_hp: int
    attack: int
    defense: int
    buffs: list[BuffState]


class Turn(TypedDict):
    """The record of one fighter's move."""

    actor: int  # 0 is the player, 1 the foe
    action: Action  # what was chosen
    effect: Effect  # what was seen to happen
    line: str
    sent: int | None  # the damage handed to the target's take_damage
    returned: int | None  # and what that gave back
    before: list[State]  # both fighters, after the actor's buffs have aged
    after: list[State]


class History(TypedDict):
    """The record of a whole fight, as plain data."""

    names: list[str]
    start: list[State]
    turns: list[Turn]
    outcome: Outcome | None  # for the player; None while the fight goes on


def state_of(fighter: Fighter) -> State:
    """What a history records of a fighter."""
    return State(
        hp=fighter.current_hp,
        max_hp=fighter.max_hp,
        attack=fighter.get_attack(),
        defense=fighter.get_defense(),
        buffs=[
            BuffState(
                name=buff.name,
                attack_bonus=buff.attack_bonus,
                defense_bonus=buff.defense_bonus,
                duration=buff.duration,
            )
            for buff in fighter.buffs
        ],
    )


def always(action: Action) -> Strategy:
    """The strategy that plays one action every turn."""
    return lambda me, foe: action


def own_choice(me: Fighter, foe: Fighter) -> Action:
    """The strategy that leaves the move to `choose_action`, or attacks if there is none."""
    return "auto" if hasattr(me, "choose_action") else "attack"


class Battle:
    """A fight that is played one turn at a time. The player moves first."""

    def __init__(self, player: Fighter, foe: Fighter, turn_limit: int = TURN_LIMIT) -> None:
        self.fighters = (player, foe)
        self.turn_limit = turn_limit
        self.hits_last_turn = 0
        self.history = History(
            names=[player.name, foe.name], start=self._states(), turns=[], outcome=None
        )
        self._judge()

    def __deepcopy__(self, memo: dict[int, Any]) -> "Battle":
        # Past turns never change, so copies share them and undo stays cheap in a long fight.
        twin = copy(self)
        twin.fighters = deepcopy(self.fighters, memo)
        twin.history = self.history.copy()
        twin.history["turns"] = self.history["turns"].copy()
        return twin

    @property
    def actor(self) -> int:
        """Whose turn it is: 0 for the player, 1 for the foe."""
        return len(self.history["turns"]) % 2

    def step(self, strategy: Strategy) -> Turn:
        """Play the next fighter's turn."""
        if self.history["outcome"]:
            raise ValueError("the fight is over")
        me, foe = self.fighters[self.actor], self.fighters[1 - self.actor]
        me.update_buffs()
        before = self._states()
        action = strategy(me, foe)

        hits: list[tuple[int, int]] = []
        take_damage = foe.take_damage

        def recorded(*args: int, **named: int) -> int:
            returned = take_damage(*args, **named)
            hits.append((next(iter([*args, *named.values()])), returned))
            return returned

        undo = replace_method(foe, "take_damage", recorded)
        try:
            line = perform(action, me, foe)
        finally:
            undo()
        self.hits_last_turn = len(hits)
        after = self._states()
        turn = Turn(
            actor=self.actor,
            action=action,
            effect=_effect(action, bool(hits), before[self.actor], after[self.actor]),
            line=line,
            sent=hits[0][0] if hits else None,
            returned=hits[0][1] if hits else None,
            before=before,
            after=after,
        )
        self.history["turns"].append(turn)
        self._judge()
        return turn

    def exchange(self, action: Action, foe_strategy: Strategy = own_choice) -> None:
        """Play the player's action, then the foe's reply if it can still make one."""
        self.step(always(action))
        if not self.history["outcome"]:
            self.step(foe_strategy)

    def _states(self) -> list[State]:
        return [state_of(fighter) for fighter in self.fighters]

    def _judge(self) -> None:
        player, foe = self.fighters
        if not player.is_alive():
            self.history["outcome"] = "lost"
        elif not foe.is_alive():
            self.history["outcome"] = "won"
        elif len(self.history["turns"]) >= self.turn_limit:
            self.history["outcome"] = "draw"


def fight(
    player: Fighter,
    foe: Fighter,
    strategy: Strategy = own_choice,
    foe_strategy: Strategy = own_choice,
    turn_limit: int = TURN_LIMIT,
) -> History:
    """Play a fight to its end."""
    battle = Battle(player, foe, turn_limit)
    while not battle.history["outcome"]:
        battle.step((strategy, foe_strategy)[battle.actor])
    return battle.history


def latest(history: History) -> list[State]:
    """Both fighters' states after the last turn."""
    return history["turns"][-1]["after"] if history["turns"] else history["start"]


def hp_series(history: History, side: int) -> list[int]:
    """One fighter's HP at the start and after each turn."""
    return [history["start"][side]["hp"], *(turn["after"][side]["hp"] for turn in history["turns"])]


def perform(action: Action, me: Any, foe: Fighter) -> str:
    """Play one action, and return the line that describes it."""
    match action:
        case "attack":
            return str(me.basic_attack(foe))
        case "magic":
            return str(me.magic_attack(foe))
        case "heal":
            return f"{me.name} heals {me.heal(HEAL_AMOUNT)} HP."
        case "potion":
            had_one, line = getattr(me, "potions", 0), me.use_potion()
            return str(line) if line or had_one else f"{me.name} has no potion left."
        case "attack_up" | "defense_up":
            me.buffs.append(STANCES[action].copy())
            return f"{me.name} casts {STANCES[action].name}!"
        case "auto":
            return str(me.choose_action(foe))
    raise ValueError(f"{action!r} is not an action")


def _effect(action: Action, hit: bool, before: State, after: State) -> Effect:
    if action in ("attack", "magic", "heal", "potion"):
        return action
    gained = [buff["name"] for buff in after["buffs"][len(before["buffs"]) :]]
    if "Frenzy" in gained:
        return "frenzy"
    if hit:
        return "magic" if "Exhaustion" in gained else "attack"
    return "buff" if gained else "nothing"
