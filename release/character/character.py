"""Write your answers in this file, and run it to check them. You need not use the notebook.

请在这个文件里作答，运行它即可自查，不必再做笔记本。
"""


# Problem 2.2: Character · 2.2 题：角色
#
# 100 points. You will write the class that every fighter in the arena is made from. By the end
# you can keep state in attributes, change it in methods, and let one object call another.
#
# 满分 100 分。 竞技场里的每位战士都来自同一个类，这次由你来写。做完本题，你将学会用属性保存状态、用方法改变
# 状态，并让一个对象调用另一个对象。


import lambda_arena
from lambda_arena import Buff, panels


# 1. What you are given · 已经提供的内容
#
# A `Buff(name, attack_bonus=0, defense_bonus=0, duration=3)` changes attack and defense for some
# turns. Either bonus may be negative. `decrease_duration()` takes one turn off and returns `True`
# once the buff has run out (0 turns or fewer). `copy()` makes a separate buff with the same
# values.
#
# `Buff(name, attack_bonus=0, defense_bonus=0,
# duration=3)`
# 是一种状态效果，会在若干回合内改变攻击和防御，两项加成都可以是负数。`decrease_duration()`
# 把剩余回合减一，效果到期（剩余回合不大于 0）时返回 `True`。`copy()`
# 复制出一个数值相同、互不影响的新效果。


from lambda_arena import Buff

rage = Buff("Rage", attack_bonus=5, duration=2)
print(rage)
print(rage.decrease_duration(), rage.duration)
print(rage.decrease_duration(), rage.duration)


# 2. Predict first · 先猜一猜
#
# Not graded. Decide on your answer before you open ours. 不计分。先想好答案，再展开对照。
#
# A. A fighter has 8 HP and defense 2, and is hit for 30. How much HP does it lose?
# 一名战士剩 8 点生命，防御为 2，受到 30 点攻击。它会损失多少生命？
#
# Answer · 答案
#
# `8`. After defense the hit is worth 28, but only 8 HP are there to lose.
#
# `8`。扣除防御后是 28，但它总共只剩 8 点生命。
#
# B. What does this print? 这段代码会输出什么？
#
# numbers = [1, 1, 2]
# for number in numbers:
#     if number == 1:
#         numbers.remove(number)
# print(numbers)
#
# Answer · 答案
#
# `[1, 2]`. Removing an item slides the rest to the left, so the loop steps over the next one.
#
# `[1, 2]`。删除一个元素后，后面的元素整体左移，循环就跳过了紧接着的那一个。
#
# C. What does this print? 这段代码会输出什么？
#
# print(int(13 * 1.5), round(13 * 1.5))
#
# Answer · 答案
#
# `19 20`. `int` cuts the fraction off; `round` goes to a nearest whole number.
#
# `19 20`。`int` 直接舍去小数部分，`round` 则取最接近的整数。


# 3. The rules · 规则
#
# `__init__`, `is_alive` and `basic_attack` are written for you: read them first. The six methods
# below are yours. All amounts are whole numbers (`int`), and a method changes only what its rule
# says.
#
# `__init__`、`is_alive` 和 `basic_attack`
# 已经写好，请先读一遍。下面六个方法由你完成。所有数值都是整数（`int`）；规则没有提到的属性，一律不要改动。
#
# Method · 方法 | Points · 分值 | Rule · 规则
#
# `get_attack()` | 10
#     Return `base_attack` plus the `attack_bonus` of every buff. The result may be negative: do
#     not raise it to 0.
#     返回 `base_attack` 与所有效果的 `attack_bonus`
#     之和。结果可以是负数，不要把它改成 0。
#
# `get_defense()` | 10
#     The same, with `base_defense` and `defense_bonus`.
#     同上，改用 `base_defense` 和 `defense_bonus`。
#
# `take_damage(damage)` | 25
#     Lose the damage minus your defense: at least 0, and at most the HP left. Return the HP
#     really lost. Negative defense makes a hit hurt more. Ask `get_defense()` for the defense, so
#     that subclasses can change it.
#     损失的生命等于伤害减去防御，最少为 0，最多为剩余生命；返回实际损失。防御为负时受伤更重。防御值必须通过
#     `get_defense()` 获得，这样子类才能改写它。
#
# `heal(amount)` | 15
#     Gain `amount` HP, even from 0, but never go past `max_hp`. Return the HP really restored.
#     恢复 `amount` 点生命（生命为 0 时也一样），但不能超过 `max_hp`；返回实际恢复量。
#
# `update_buffs()` | 20
#     Age each buff by one turn. Drop those that ran out. The rest keep their order.
#     每个效果的剩余回合减一，移除到期的效果，其余效果保持原有顺序。
#
# `magic_attack(target)` | 20
#     Send 1.5 times `get_attack()`, cut to a whole number with `int`, to the target's
#     `take_damage`. Afterwards give the attacker a new buff named `"Exhaustion"`: attack -5,
#     defense -3, 2 turns. Every cast adds another. Return the line shown below, with the HP that
#     the target really lost.
#     把 `get_attack()` 的 1.5 倍用 `int` 取整，交给目标的
#     `take_damage`。之后给攻击者添加一个新的 `"Exhaustion"`（疲劳）效果：攻击
#     -5，防御 -3，持续 2
#     回合；每次施法都再叠加一个。返回值的格式见下表，其中的数字是目标实际损失的生命。
#
# Worked examples · 示例
#
# Before · 调用前 | Call · 调用 | Result · 结果
# attack 20, buff +5 · 攻击 20，效果 +5 | `get_attack()` | `25`
# defense 10, buff +3 · 防御 10，效果 +3 | `get_defense()` | `13`
# HP 100, defense 10 · 生命 100，防御 10 | `take_damage(25)` | `15`, HP `85`
# HP 50 / 100 | `heal(30)` | `30`, HP `80`
#
# durations 1, 2 · 剩余回合 1、2 | `update_buffs()`
#     one buff left; after a second call, none
#     剩一个效果；再调用一次就全部消失
#
# Mage: attack 15 · Mage：攻击 15
# Goblin: HP 50, defense 2 · Goblin：生命 50，防御 2 | `magic_attack(goblin)`
#     `"Mage uses magic attack on Goblin for 20 damage!"`
#     Goblin HP `30`
#
# Not graded: healing a negative amount, and negative damage against negative defense.
# 不考查：治疗量为负数，以及伤害和防御同时为负数的情况。
#
# 4. Your class · 你的类


from lambda_arena import Buff


class Character:
    """Anyone who can fight. 能够战斗的角色。"""

    def __init__(self, name, max_hp, attack, defense):
        self.name = name
        self.max_hp = max_hp
        self.current_hp = max_hp
        self.base_attack = attack
        self.base_defense = defense
        self.buffs = []

    def is_alive(self):
        return self.current_hp > 0

    def basic_attack(self, target):
        lost = target.take_damage(self.get_attack())
        return f"{self.name} attacks {target.name} for {lost} damage!"

    def get_attack(self):
        """Return the attack, with every buff. 返回计入所有效果后的攻击。"""
        # TODO: your code here. 在这里写你的代码。
        raise NotImplementedError

    def get_defense(self):
        """Return the defense, with every buff. 返回计入所有效果后的防御。"""
        # TODO: your code here. 在这里写你的代码。
        raise NotImplementedError

    def take_damage(self, damage):
        """Take a hit; return the HP really lost. 承受攻击，返回实际损失的生命。"""
        # TODO: your code here. 在这里写你的代码。
        raise NotImplementedError

    def heal(self, amount):
        """Heal; return the HP really restored. 治疗，返回实际恢复的生命。"""
        # TODO: your code here. 在这里写你的代码。
        raise NotImplementedError

    def update_buffs(self):
        """Age the buffs; drop those that ran out. 效果减少一回合，到期的移除。"""
        # TODO: your code here. 在这里写你的代码。
        raise NotImplementedError

    def magic_attack(self, target):
        """Hit hard, then tire; return the line. 先重击，后疲劳，返回战斗描述。"""
        # TODO: your code here. 在这里写你的代码。
        raise NotImplementedError


# 5. Hints and checks · 提示与测试
#
# Take the methods in any order. Where one method needs another, the check fixes the other's
# result, so a mistake costs points only once.
#
# 六个方法可以按任意顺序完成。如果一个方法依赖另一个，测试会固定后者的返回值，所以同一个错误不会重复扣分。
#
# `get_attack` · 10 points · 10 分
#
# Hint 1 · 提示 1
# self.buffs is a list. It may be empty, or hold many buffs.
# self.buffs 是一个列表，可能为空，也可能有很多个效果。
# Hint 2 · 提示 2
# Keep a running total in a local variable, so that self.base_attack stays as it is.
# 用一个局部变量来累加，这样就不会改动 self.base_attack。
# Hint 3 · 提示 3
# Look at the indentation of your return: inside the loop, it ends the method at the first buff.
# 留意 return 的缩进：如果写在循环里，方法在第一个效果处就结束了。


# `get_defense` · 10 points · 10 分
#
# Hint 1 · 提示 1
# It has the same shape as get_attack.
# 它的结构和 get_attack 一样。
# Hint 2 · 提示 2
# If you copied your code, two attribute names have to change.
# 如果是复制过来的代码，有两个属性名需要改。


# `take_damage` · 25 points · 25 分
#
# Hint 1 · 提示 1
# Work out the loss first. Change self.current_hp only when you know it.
# 先算出损失是多少，再去修改 self.current_hp。
# Hint 2 · 提示 2
# Try three hits on paper: an ordinary one, one weaker than the defense, and one bigger than the
# HP left.
# 在纸上试三种情况：普通的一击、比防御还低的一击、超过剩余生命的一击。
# Hint 3 · 提示 3
# max(a, b) keeps a number from falling too low, and min(a, b) keeps it from rising too high.
# max(a, b) 可以给数值设下限，min(a, b) 可以设上限。


# `heal` · 15 points · 15 分
#
# Hint 1 · 提示 1
# How much HP is missing right now? You cannot restore more than that.
# 现在缺多少生命？恢复量不可能超过这个数。
# Hint 2 · 提示 2
# Work out the amount before you change self.current_hp, then add it and return it.
# 先算出恢复量，再把它加到 self.current_hp 上，最后返回它。


# `update_buffs` · 20 points · 20 分
#
# Hint 1 · 提示 1
# decrease_duration() does two jobs: it ages the buff, and tells you whether it ran out. Call it
# once for each buff.
# decrease_duration() 做两件事：减少一回合，并告诉你效果是否到期。每个效果只调用一次。
# Hint 2 · 提示 2
# Go back to question B. What happens when a list shrinks while you loop over it?
# 回头看看问题 B：一边遍历列表一边删除元素，会发生什么？
# Hint 3 · 提示 3
# Collect the buffs that stay in a new list, or loop over a copy of the old one.
# 可以把要保留的效果放进一个新列表，也可以遍历原列表的副本。


# `magic_attack` · 20 points · 20 分
#
# In these checks the target is a punchbag: it notes the damage that you send, and loses a fixed
# amount.
# 这几条测试里的目标是一个“沙袋”：它会记下你传入的伤害，并损失固定的生命。
#
# Hint 1 · 提示 1
# Read basic_attack again. Yours has the same outline, with one more step.
# 再读一遍 basic_attack。你的方法和它思路相同，只是多了一步。
# Hint 2 · 提示 2
# The target works out its own loss, defense included. Keep what its take_damage returns.
# 损失多少由目标自己计算，防御也由它扣除。把 take_damage 的返回值保存下来。
# Hint 3 · 提示 3
# Order matters: hit, then make a fresh Buff for self.buffs, then return the line.
# 顺序很重要：先攻击，再新建一个 Buff 放进 self.buffs，最后返回描述。


if __name__ == "__main__":
    from lambda_arena.__main__ import main

    raise SystemExit(main([__file__]))
