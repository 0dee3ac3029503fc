"""The answer to problem 2.3."""

from lambda_arena.reference.character import Character
from lambda_arena.reference.enemies import Enemy
from lambda_arena.rpg import rules
from lambda_arena.rpg.items import Armor, Buff, Weapon


class Player(Character):
    """The hero: a character with gear, gold, potions and levels."""

    def __init__(self, name: str) -> None:
        super().__init__(name, max_hp=100, attack=15, defense=5)
        self.level = 1
        self.experience = 0
        self.gold = 50
        self.potions = 3
        self.equipped_weapon: Weapon | None = None
        self.equipped_armor: Armor | None = None

    def equip_weapon(self, weapon: Weapon) -> None:
        """Hold this weapon in place of any other."""
        self.equipped_weapon = weapon

    def equip_armor(self, armor: Armor) -> None:
        """Wear this armor in place of any other."""
        self.equipped_armor = armor

    def get_attack(self) -> int:
        """The attack, with buffs and weapon."""
        weapon = self.equipped_weapon
        return super().get_attack() + (weapon.attack_bonus if weapon else 0)

    def get_defense(self) -> int:
        """The defense, with buffs and armor."""
        armor = self.equipped_armor
        return super().get_defense() + (armor.defense_bonus if armor else 0)

    def spend_gold(self, amount: int) -> bool:
        """Pay if there is enough gold, and return whether there was."""
        if amount > self.gold:
            return False
        self.gold -= amount
        return True

    def use_potion(self) -> str | None:
        """Drink a potion and return a line that describes it, or None if there is none."""
        if self.potions <= 0:
            return None
        self.potions -= 1
        return f"Used a potion! Restored {self.heal(rules.POTION_HP)} HP."

    def add_experience(self, amount: int) -> str | None:
        """Grant every level that the experience pays for, and announce the last."""
        self.experience += amount
        announcement = None
        while self.experience >= self.level * rules.XP_A_LEVEL:
            self.experience -= self.level * rules.XP_A_LEVEL
            self.level += 1
            self.max_hp += rules.LEVEL_HP
            self.base_attack += rules.LEVEL_ATTACK
            self.base_defense += rules.LEVEL_DEFENSE
            self.current_hp = self.max_hp
            announcement = f"Level Up! You are now level {self.level}!"
        return announcement


class Boss(Enemy):
    """Basic attacks until badly hurt, then one turn of Frenzy, then magic for good."""

    def __init__(self) -> None:
        stats = rules.BOSS_HP, rules.BOSS_ATTACK, rules.BOSS_DEFENSE
        super().__init__("Professor Lambda", *stats, exp_reward=200, gold_reward=500)
        self.description = "The final exam, in person."
        self.in_frenzy = False

    def choose_action(self, player: Character) -> str:
        """Play one turn of the present phase, and return a line that describes it."""
        if self.in_frenzy:
            return self.magic_attack(player)
        if self.current_hp * 100 < self.max_hp * rules.FRENZY_PERCENT:
            self.in_frenzy = True
            attack, defense = rules.FRENZY_ATTACK, rules.FRENZY_DEFENSE
            self.buffs.append(Buff("Frenzy", attack, defense, rules.FRENZY_TURNS))
            return f"{self.name} enters a frenzy! (ATK {attack:+}, DEF {defense:+})"
        return self.basic_attack(player)
