"""The answer to problem 2.2."""

from lambda_arena.rpg import rules
from lambda_arena.rpg.items import Buff


class Character:
    """Anyone who can fight."""

    def __init__(self, name: str, max_hp: int, attack: int, defense: int) -> None:
        self.name = name
        self.max_hp = max_hp
        self.current_hp = max_hp
        self.base_attack = attack
        self.base_defense = defense
        self.buffs: list[Buff] = []

    def is_alive(self) -> bool:
        """Whether any HP are left."""
        return self.current_hp > 0

    def get_attack(self) -> int:
        """The attack, with every buff counted."""
        return self.base_attack + sum(buff.attack_bonus for buff in self.buffs)

    def get_defense(self) -> int:
        """The defense, with every buff counted."""
        return self.base_defense + sum(buff.defense_bonus for buff in self.buffs)

    def take_damage(self, damage: int) -> int:
        """Take a hit, and return the HP really lost."""
        lost = min(max(damage - self.get_defense(), 0), self.current_hp)
        self.current_hp -= lost
        return lost

    def heal(self, amount: int) -> int:
        """Heal up to the maximum, and return the HP really restored."""
        restored = min(amount, self.max_hp - self.current_hp)
        self.current_hp += restored
        return restored

    def update_buffs(self) -> None:
        """Age every buff by one turn, and drop those that ran out."""
        self.buffs = [buff for buff in self.buffs if not buff.decrease_duration()]

    def basic_attack(self, target: "Character") -> str:
        """Hit the target, and return a line that describes it."""
        lost = target.take_damage(self.get_attack())
        return f"{self.name} attacks {target.name} for {lost} damage!"

    def magic_attack(self, target: "Character") -> str:
        """Hit harder, and pay for it with Exhaustion."""
        lost = target.take_damage(int(self.get_attack() * rules.MAGIC_FACTOR))
        bonuses = rules.EXHAUSTION_ATTACK, rules.EXHAUSTION_DEFENSE
        self.buffs.append(Buff("Exhaustion", *bonuses, duration=rules.EXHAUSTION_TURNS))
        return f"{self.name} uses magic attack on {target.name} for {lost} damage!"
