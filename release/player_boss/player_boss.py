"""Write your answers in this file, and run it to check them. You need not use the notebook.

请在这个文件里作答，运行它即可自查，不必再做笔记本。
"""


# Problem 2.3: Player and Boss · 2.3 题：玩家与首领
#
# 150 points. You will write two subclasses: the hero, and the professor who waits at the end of
# the course. By the end you can inherit from a class, extend its methods with `super()`, and give
# an object a memory of which phase it is in.
#
# 满分 150 分。 这次要写两个子类：主角，以及守在课程尽头的教授。做完本题，你将学会继承一个类、用
# `super()` 扩展父类的方法，并让对象记住自己所处的阶段。


import lambda_arena
from lambda_arena import Armor, Buff, Weapon, panels
from lambda_arena.reference.enemies import TA, Character, Enemy


# 1. What you are given · 已经提供的内容
#
# You build on a finished `Character`, so nothing from problem 2.2 can cost you points here.
# 本题使用一个已经写好的 `Character`，所以 2.2 题做得怎样不影响本题的分数。
#
# Class · 类 | What it has · 内容
#
# `Character`
#     `name`, `max_hp`, `current_hp`, `base_attack`, `base_defense`, `buffs`
#     `get_attack()`, `get_defense()`: the base plus every buff. 基础值加上所有效果。
#     `take_damage(damage)`, `heal(amount)`: return what really happened. 返回实际变化量。
#     `basic_attack(target)`, `magic_attack(target)`: hit, and return a line. 发起攻击并返回描述。
#     `is_alive()`, `update_buffs()`
#
# `Enemy(Character)`
#     Also `exp_reward`, `gold_reward`, `description`, and `choose_action(player)`, which plays
#     one turn and returns a line about it.
#     另有 `exp_reward`、`gold_reward`、`description`，以及 `choose_action(player)`：行动一个回合，并返回一句描述。
#
# `TA(Enemy)`
#     Casts its own buff when it lacks it. Otherwise a basic attack (70%) or magic (30%).
#     助教。身上没有专属效果时先施放它，否则普通攻击（70%）或魔法攻击（30%）。
# `Buff` | `Buff(name, attack_bonus=0, defense_bonus=0, duration=3)`
#
# `Weapon`, `Armor`
#     `Weapon(name, attack_bonus, price=0)`, `Armor(name, defense_bonus, price=0)`


from lambda_arena import Armor, Weapon
from lambda_arena.reference.enemies import TA, Character, Enemy

print(Weapon("Sword", 10), "and", Armor("Shield", 8))
print(TA.__name__, "is an Enemy:", issubclass(TA, Enemy))
print(Character("Mage", 80, 15, 5).basic_attack(Character("Goblin", 50, 8, 2)))


# 2. Predict first · 先猜一猜
#
# Not graded. Decide on your answer before you open ours. 不计分。先想好答案，再展开对照。
#
# A. What does this print? 这段代码会输出什么？
#
# class Animal:
#     def sound(self):
#         return "hm"
#
#     def greet(self):
#         return self.sound() + "!"
#
# class Cat(Animal):
#     def sound(self):
#         return super().sound() + "-meow"
#
# print(Cat().greet())
#
# Answer · 答案
#
# `hm-meow!`. `greet` is written in `Animal`, but `self` is a `Cat`, so the cat's `sound` runs. In
# the same way, the inherited `take_damage` will call *your* `get_defense`.
#
# `hm-meow!`。`greet` 虽然写在 `Animal` 里，但 `self` 是 `Cat`，所以运行的是猫的 `sound`。同理，继承来的 `take_damage`
# 会调用*你写的* `get_defense`。
#
# B. What does this print? 这段代码会输出什么？
#
# maximum = 100
# hp = maximum
# maximum += 20
# print(hp)
#
# Answer · 答案
#
# `100`. An assignment copies the value of that moment. It does not follow later changes.
#
# `100`。赋值只取当时的值，不会跟着之后的变化而变。
#
# C. A boss has 210 of 300 HP. Is that *strictly under* 70%?
# 首领的生命是 210 / 300，这算不算*严格低于* 70%？
#
# Answer · 答案
#
# No: it is exactly 70%. The first HP under it is 209.
#
# 不算，这恰好是 70%。要到 209 才算低于。


# 3. The class `Player` · 玩家类 `Player`
#
# A new player has 100 HP, attack 15, defense 5, level 1, no experience, 50 gold, 3 potions and no
# gear. `__init__` and the two `equip_` methods are written for you. A method changes only what
# its rule says.
#
# 新玩家有 100 点生命、15 点攻击、5 点防御，等级为 1，没有经验和装备，带着 50 金币和 3
# 瓶药水。`__init__` 和两个 `equip_` 方法已经写好。规则没有提到的属性，一律不要改动。
#
# Method · 方法 | Points · 分值 | Rule · 规则
#
# `get_attack()` | 15
#     Return the parent's value, buffs included, plus the weapon's `attack_bonus` if there is a
#     weapon. It may be negative.
#     返回父类算出的值（已含各种效果）；如果装备了武器，再加上它的
#     `attack_bonus`。结果可以是负数。
#
# `get_defense()` | 15
#     The same, with the armor's `defense_bonus`.
#     同上，改用护甲的 `defense_bonus`。
#
# `spend_gold(amount)` | 15
#     With enough gold (exactly enough counts), pay and return `True`. Otherwise return `False`
#     and change nothing.
#     金币足够（恰好够也算）就付款并返回 `True`；否则返回 `False`，什么都不改变。
#
# `use_potion()` | 20
#     Spend one potion, even at full HP, and heal up to 50, never past `max_hp`. Return the line
#     below, with the HP really restored. With no potion left, return `None` and change nothing.
#     消耗一瓶药水（满血时也照样消耗），最多恢复 50 点生命，且不超过
#     `max_hp`。返回下表中的描述，数字是实际恢复量。没有药水时返回 `None`，什么都不改变。
#
# `add_experience(amount)` | 35
#     Experience adds up. When it reaches `level * 50`, take that much off and level up: `level`
#     +1, `max_hp` +20, `base_attack` +5, `base_defense` +2, and HP fills to the new maximum.
#     Return the line below, or `None` with no level-up.
#     经验会累积。达到 `level * 50` 时扣除这部分经验并升级：`level` 加
#     1，`max_hp` 加 20，`base_attack` 加 5，`base_defense` 加
#     2，生命回满到新的上限。升级时返回下表中的描述，否则返回 `None`。
#
# Worked examples · 示例
#
# A new player with · 新玩家，且 | Call · 调用 | Result · 结果
# weapon +10 · 武器 +10 | `get_attack()` | `25`
# armor +8 · 护甲 +8 | `get_defense()` | `13`
#
# gold 50 · 金币 50 | `spend_gold(30)`
#     `True`
#     gold `20` · 金币 `20`
#
# HP 40 | `use_potion()`
#     `"Used a potion! Restored 50 HP."`
#     HP `90`, potions `2` · 生命 `90`，药水 `2`
#
# HP 80 | `add_experience(60)`
#     `"Level Up! You are now level 2!"`
#     HP `120`, experience `10` · 生命 `120`，经验 `10`
#
# Not graded: negative amounts, and an award big enough for two level-ups at once.
# 不考查：数量为负数，以及一次获得的经验足够连升两级的情况。


from lambda_arena.reference.enemies import Character


class Player(Character):
    """The hero. 主角。"""

    def __init__(self, name):
        super().__init__(name, max_hp=100, attack=15, defense=5)
        self.level = 1
        self.experience = 0
        self.gold = 50
        self.potions = 3
        self.equipped_weapon = None
        self.equipped_armor = None

    def equip_weapon(self, weapon):
        self.equipped_weapon = weapon

    def equip_armor(self, armor):
        self.equipped_armor = armor

    def get_attack(self):
        """Return the attack, with buffs and weapon. 返回计入效果和武器后的攻击。"""
        # TODO: your code here. 在这里写你的代码。
        raise NotImplementedError

    def get_defense(self):
        """Return the defense, with buffs and armor. 返回计入效果和护甲后的防御。"""
        # TODO: your code here. 在这里写你的代码。
        raise NotImplementedError

    def spend_gold(self, amount):
        """Pay if you can; return whether you did. 钱够就付款，返回是否成功。"""
        # TODO: your code here. 在这里写你的代码。
        raise NotImplementedError

    def use_potion(self):
        """Drink a potion; return the line, or None. 喝药水，返回描述或 None。"""
        # TODO: your code here. 在这里写你的代码。
        raise NotImplementedError

    def add_experience(self, amount):
        """Gain experience; return the level-up line, or None. 获得经验，返回升级描述或 None。"""
        # TODO: your code here. 在这里写你的代码。
        raise NotImplementedError


# `get_attack` · 15 points · 15 分
#
# Hint 1 · 提示 1
# Character already adds up the buffs. super() lets you call its version of a method.
# Character 已经会累加各种效果了。通过 super() 可以调用父类的同名方法。
# Hint 2 · 提示 2
# self.equipped_weapon is None until a weapon is equipped, and None has no attack_bonus.
# 装备武器之前，self.equipped_weapon 是 None，而 None 没有 attack_bonus。


# `get_defense` · 15 points · 15 分
#
# Hint 1 · 提示 1
# It has the same shape as get_attack.
# 它的结构和 get_attack 一样。
# Hint 2 · 提示 2
# If you copied your code, check every name: the parent's method, the gear, and its bonus.
# 如果是复制过来的代码，请逐个检查名字：父类的方法、装备、装备的加成。


# `spend_gold` · 15 points · 15 分
#
# Hint 1 · 提示 1
# Decide first, and pay afterwards.
# 先判断，再付款。
# Hint 2 · 提示 2
# With 50 gold, can you buy something that costs 50? Check your comparison.
# 有 50 金币，能买标价 50 的东西吗？检查一下你用的比较运算符。


# `use_potion` · 20 points · 20 分
#
# Hint 1 · 提示 1
# Deal with the empty bag first, and return early.
# 先处理没有药水的情况，直接返回。
# Hint 2 · 提示 2
# You inherit a method that respects max_hp and tells you how much it restored.
# 你继承了一个方法，它不会超过 max_hp，还会告诉你实际恢复了多少。


# `add_experience` · 35 points · 35 分
#
# Hint 1 · 提示 1
# Add the amount first. Then compare the total with what this level needs.
# 先把经验加上，再拿总数和当前等级所需的经验比较。
# Hint 2 · 提示 2
# The cost depends on the level before it rises. Which of the two should you change first?
# 所需经验取决于升级之前的等级。扣经验和升等级，应该先做哪个？
# Hint 3 · 提示 3
# Go back to question B: raise the maximum before you fill the HP.
# 回头看看问题 B：要先提高上限，再回满生命。


# 4. The class `Boss` · 首领类 `Boss`
#
# Professor Lambda has 300 HP, attack 25 and defense 10. Write `choose_action(player)` (50
# points). It plays one turn and returns the line that describes it. You may add attributes of any
# name in `__init__`; each new `Boss()` starts in phase 1.
#
# Lambda 教授有 300 点生命、25 点攻击、10 点防御。请完成
# `choose_action(player)`（50
# 分）：每次调用只行动一个回合，并返回这个回合的描述。你可以在 `__init__`
# 里添加任意名字的属性；每个新建的 `Boss()` 都从第一阶段开始。
#
# 1. Phase 1: basic attacks only.
# 第一阶段： 只用普通攻击。
# 2. Frenzy: on its first turn with HP *strictly under* 70% of the maximum, it does not attack. It
# gives itself a buff named `"Frenzy"` (attack +40, defense -20, 999 turns) and returns the line
# below.
# 狂暴： 生命*严格低于*上限的 70% 之后，它的第一个回合不攻击，而是给自己加上名为 `"Frenzy"`
# 的效果（攻击 +40，防御 -20，持续 999 回合），并返回下表中的描述。
# 3. Phase 2: magic attacks only, for good, even if it is healed. Frenzy is applied just once.
# 第二阶段： 从此只用魔法攻击，即使生命回升也不例外。狂暴只触发一次。
# 4. Ageing buffs is the battle loop's job. `choose_action` never does it.
# 效果的回合数由战斗循环负责减少，`choose_action` 不要去管。
#
# Worked example · 示例
#
# Three turns against a new player named Student. 对手是名叫 Student 的新玩家，连续三个回合。
#
# Boss HP · 首领生命 | Returned line · 返回的描述 | Student HP · Student 的生命
# 210 | `"Professor Lambda attacks Student for 20 damage!"` | `80`
# 200 | `"Professor Lambda enters a frenzy! (ATK +40, DEF -20)"` | `80`
# 200 | `"Professor Lambda uses magic attack on Student for 80 damage!"` | `0`


from lambda_arena import Buff
from lambda_arena.reference.enemies import Enemy


class Boss(Enemy):
    """The final exam, in person. 活生生的期末考试。"""

    def __init__(self):
        super().__init__("Professor Lambda", 300, 25, 10, exp_reward=200, gold_reward=500)
        # Add any attributes that you need here. 需要的属性可以加在这里。

    def choose_action(self, player):
        """Play one turn; return its line. 行动一个回合，返回描述。"""
        # TODO: your code here. 在这里写你的代码。
        raise NotImplementedError


# `choose_action` · 50 points · 50 分
#
# The checks use a plain `Character` as the player, so they work before your `Player` does.
# 测试用一个普通的 `Character` 充当玩家，所以 `Player` 还没写完也能运行。
#
# Hint 1 · 提示 1
# There are three kinds of turn. The two attacks are inherited, and each already returns its line.
# 回合一共有三种。两种攻击都是继承来的，而且本身就会返回描述。
# Hint 2 · 提示 2
# HP alone cannot tell you whether the frenzy has already happened. The boss has to remember it.
# 光看生命值，无法知道是否已经狂暴过。首领需要自己记住这件事。
# Hint 3 · 提示 3
# A local variable is gone when the method returns; an attribute of self stays. Ask about that
# memory before you look at the HP.
# 局部变量在方法返回后就消失了，self 的属性则会保留。先查看这份记忆，再判断生命值。


if __name__ == "__main__":
    from lambda_arena.__main__ import main

    raise SystemExit(main([__file__]))
