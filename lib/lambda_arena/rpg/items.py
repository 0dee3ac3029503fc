"""Buffs and equipment: the small classes that students are given."""

from dataclasses import dataclass


# Two casts of one spell are two buffs, so `buffs.remove(buff)` must go by identity.
@dataclass(eq=False)
class Buff:
    """A change to attack and defense that lasts some turns."""

    name: str
    attack_bonus: int = 0
    defense_bonus: int = 0
    duration: int = 3

    def decrease_duration(self) -> bool:
        """Take one turn off, and say whether the buff has run out."""
        self.duration -= 1
        return self.duration <= 0

    def copy(self) -> "Buff":
        """A separate buff with the same numbers."""
        return Buff(self.name, self.attack_bonus, self.defense_bonus, self.duration)

    def __str__(self) -> str:
        bonuses = {"ATK": self.attack_bonus, "DEF": self.defense_bonus}
        effect = ", ".join(f"{stat} {bonus:+}" for stat, bonus in bonuses.items() if bonus)
        return f"{self.name}: {effect or 'No effect'} ({self.duration} turns)"


class Equipment:
    """Something that a player buys and wears."""

    def __init__(self, name: str, price: int = 0) -> None:
        self.name = name
        self.price = price

    def __repr__(self) -> str:
        return self.name


class Weapon(Equipment):
    """Equipment that adds to attack."""

    def __init__(self, name: str, attack_bonus: int, price: int = 0) -> None:
        super().__init__(name, price)
        self.attack_bonus = attack_bonus

    def __repr__(self) -> str:
        return f"{self.name} (ATK {self.attack_bonus:+})"


class Armor(Equipment):
    """Equipment that adds to defense."""

    def __init__(self, name: str, defense_bonus: int, price: int = 0) -> None:
        super().__init__(name, price)
        self.defense_bonus = defense_bonus

    def __repr__(self) -> str:
        return f"{self.name} (DEF {self.defense_bonus:+})"
