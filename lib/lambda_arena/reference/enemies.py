"""The enemies that problem 2.3 gives to the student."""

from random import Random

from lambda_arena.reference.character import Character
from lambda_arena.rpg.items import Buff


class Enemy(Character):
    """A character that plays its own turns and pays a reward when beaten."""

    def __init__(
        self, name: str, max_hp: int, attack: int, defense: int, exp_reward: int, gold_reward: int
    ) -> None:
        super().__init__(name, max_hp, attack, defense)
        self.exp_reward = exp_reward
        self.gold_reward = gold_reward
        self.description = ""

    def choose_action(self, player: Character) -> str:
        """Play one turn, and return a line that describes it."""
        return self.basic_attack(player)


class TA(Enemy):
    """A teaching assistant, who keeps a favourite buff up and now and then casts magic."""

    MAGIC_CHANCE = 0.3

    def __init__(self, name: str, difficulty: int, buff: Buff, rng: Random) -> None:
        super().__init__(
            name,
            max_hp=50 + 15 * difficulty,
            attack=8 + 3 * difficulty,
            defense=2 + difficulty,
            exp_reward=30 + 10 * difficulty,
            gold_reward=20 + 15 * difficulty,
        )
        self.description = f"A teaching assistant of difficulty {difficulty}."
        self.difficulty = difficulty
        self.own_buff = buff
        self.rng = rng

    def choose_action(self, player: Character) -> str:
        """Cast the buff if it is not active, or else attack."""
        if all(buff.name != self.own_buff.name for buff in self.buffs):
            self.buffs.append(self.own_buff.copy())
            return f"{self.name} casts {self.own_buff.name}!"
        if self.rng.random() < self.MAGIC_CHANCE:
            return self.magic_attack(player)
        return self.basic_attack(player)
