"""Write your answers in this file, and run it to check them. You need not use the notebook.

请在这个文件里作答，运行它即可自查，不必再做笔记本。
"""


# Rock, paper, scissors, lizard, Spock · 石头剪刀布蜥蜴史波克
#
# 100 points. You will grow a three-weapon game into a five-weapon one, and replace a long list of
# cases with one line of arithmetic. By the end you can reason with `%`, draw at random, and
# change a global from inside a function.
#
# 满分 100 分。 你要把三种手势的猜拳扩展成五种，并用一行算式代替一长串分支。做完本题，你将学会运用取余运算
# `%`、随机选择，以及在函数里修改全局变量。


import random

import lambda_arena
from lambda_arena import panels, plots

HUMAN_SCORE = 0
COMPUTER_SCORE = 0


# 1. A game that works · 一个能玩的版本
#
# Number the weapons rock 0, paper 1, scissors 2. Each beats the one just below it, and rock wraps
# round to beat scissors. `% 3`, the remainder after dividing by 3, does the wrapping.
#
# 给手势编号：石头 0，布 1，剪刀 2。每种手势都能赢编号比它小 1
# 的那种；石头的编号最小，它赢的是编号最大的剪刀。三种手势就这样首尾相接，围成一圈。这种循环可以用 `%
# 3`（除以 3 的余数）来表示。


THREE_WEAPONS = ["rock", "paper", "scissors"]


def three_weapon_winner(human, computer):
    gap = (THREE_WEAPONS.index(human) - THREE_WEAPONS.index(computer)) % 3
    if gap == 0:
        return "nobody"
    if gap == 1:
        return "human"
    return "computer"


for throw in THREE_WEAPONS:
    print("human rock, computer", throw, "->", three_weapon_winner("rock", throw), "wins")


# Two bugs that hide each other · 两个互相掩盖的错误
#
# This version also names the right winners, yet it is wrong twice. The function credits the
# computer for a gap of 1, and the caller passes the arguments the wrong way round. Mend either
# one and run the cell: every winner flips. That is why your function is checked on its own, away
# from any caller.
#
# 下面这个版本判出的胜负也都对，其实却错了两处：差值为 1 时，函数误判为电脑获胜，调用时又把两个参数传反了。只改
# 其中一处再运行，胜负就全部颠倒。正因为两处错误可能互相抵消，测试才会直接调用你的函数，单独检查它。


def buggy_winner(human, computer):
    gap = (THREE_WEAPONS.index(human) - THREE_WEAPONS.index(computer)) % 3
    if gap == 0:
        return "nobody"
    if gap == 1:
        return "computer"  # bug 1 · 错误一
    return "human"


for throw in THREE_WEAPONS:
    winner = buggy_winner(throw, "rock")  # bug 2 · 错误二
    print("human rock, computer", throw, "->", winner, "wins")


# 2. Five weapons · 五种手势
#
# Weapons are lower-case strings. Mind the numbers: this is not the order of the game's name, and
# the arithmetic works only with this one.
#
# 手势用小写字符串表示。注意编号：它和游戏名称里的顺序不一样，而且只有按这个顺序，下面的算式才成立。
#
# Number · 编号 | In code · 字符串 | Weapon · 手势 | Beats · 能赢
# 0 | `"rock"` | rock · 石头 | lizard, scissors · 蜥蜴、剪刀
# 1 | `"paper"` | paper · 布 | rock, Spock · 石头、史波克
# 2 | `"scissors"` | scissors · 剪刀 | paper, lizard · 布、蜥蜴
# 3 | `"spock"` | Spock · 史波克 | scissors, rock · 剪刀、石头
# 4 | `"lizard"` | lizard · 蜥蜴 | Spock, paper · 史波克、布
#
# Let `a` be the number of the human's weapon, and `b` the computer's. The human wins when `(a -
# b) % 5` is 1 or 3, loses when it is 2 or 4, and ties at 0. Put the numbers round a circle,
# falling, and each weapon beats the first and the third after it. In the figure, each arrow runs
# from winner to loser.
#
# 设 `a` 是玩家（human）所出手势的编号，`b` 是电脑的。`(a - b) % 5` 等于 1 或 3
# 时玩家获胜，等于 2 或 4 时玩家落败，等于 0
# 时是平局。把编号从大到小排成一圈，每种手势都能赢它后面的第一个和第三个。下图的箭头由胜方指向负方。


# 3. Predict first · 先猜一猜
#
# Not graded. Decide on your answer before you open ours. 不计分。先想好答案，再展开对照。
#
# A. What does this print? 这段代码会输出什么？
#
# print((0 - 4) % 5)
#
# Answer · 答案
#
# `1`. In Python, `% 5` always gives 0 to 4, even for a negative number. So rock (0) beats lizard
# (4).
#
# `1`。在 Python 里，即使是负数，`% 5` 的结果也总在 0 到 4
# 之间。所以石头（0）赢蜥蜴（4）。
#
# B. And this? 这段呢？
#
# print(0 - 4 % 5)
#
# Answer · 答案
#
# `-4`. `%` binds tighter than `-`, so the brackets matter.
#
# `-4`。`%` 的优先级比 `-` 高，所以括号不能省。
#
# C. And this? 这段呢？
#
# visits = 0
#
# def visit():
#     visits = 1
#
# visit()
# print(visits)
#
# Answer · 答案
#
# `0`. Assigning inside a function makes a new local variable, unless the function declares the
# name `global`.
#
# `0`。在函数里赋值会创建新的局部变量，除非先用 `global` 声明这个名字。


# 4. Your functions · 你的函数
#
# Take them in any order: the checks lend you working conversions where a function needs them.
#
# 四个函数可以按任意顺序完成：如果某个函数要用到名称和编号的转换，测试时会临时换上正确的转换函数。
#
# `choice_to_number(choice)` · 15 points · 15 分
#
# Return the weapon's number, as an `int`. `choice_to_number("paper")` is `1`.
# 返回手势的编号（`int`）。例如 `choice_to_number("paper")` 是 `1`。
#
# Hint 1 · 提示 1
# An if chain, a dictionary or a list will all do.
# 用一串 if、字典或列表都可以。
# Hint 2 · 提示 2
# See how three_weapon_winner finds a number, and check the order in the table above.
# 看看 three_weapon_winner 是怎么得到编号的，再核对上表里的顺序。


import lambda_arena


def choice_to_number(choice):
    """Return the weapon's number. 返回手势的编号。"""
    # TODO: your code here. 在这里写你的代码。
    raise NotImplementedError


# `number_to_choice(number)` · 15 points · 15 分
#
# Return the name of the weapon with that number. `number_to_choice(1)` is `"paper"`.
# 返回该编号对应的手势名称。例如 `number_to_choice(1)` 是 `"paper"`。
#
# Hint 1 · 提示 1
# This is the previous function, backwards.
# 它和上一个函数正好相反。
# Hint 2 · 提示 2
# Which kind of collection finds an item by a number that starts at 0?
# 哪种容器可以用从 0 开始的编号取出元素？


import lambda_arena


def number_to_choice(number):
    """Return the weapon's name. 返回手势的名称。"""
    # TODO: your code here. 在这里写你的代码。
    raise NotImplementedError


# `random_computer_choice()` · 20 points · 20 分
#
# Return one of the five names at random. On every call, each is equally likely, whatever came
# before.
# 随机返回五个名称之一。每次调用时，五种手势的概率都相等，与之前的结果无关。
#
# Hint 1 · 提示 1
# The random module is already imported. Run help(random.choice) or help(random.randint) in a new
# cell.
# random 模块已经导入。新建一个单元格，运行 help(random.choice) 或 help(random.randint) 看看。
# Hint 2 · 提示 2
# randint includes both of its ends, but randrange leaves the last one out. Return a name, not a
# number.
# randint 包含两端，randrange 则不含右端。要返回的是名称，不是编号。


import lambda_arena


def random_computer_choice():
    """Return a random weapon's name. 随机返回一种手势的名称。"""
    # TODO: your code here. 在这里写你的代码。
    raise NotImplementedError


# `choice_result(human_choice, computer_choice)` · 50 points · 50 分
#
# Judge the two names that it is given: `a` is the number of `human_choice`, and `b` of
# `computer_choice`. Add 1 to the winner's global, `HUMAN_SCORE` or `COMPUTER_SCORE`; on a tie,
# change neither. Then print the outcome. The wording is yours, as long as a reader can tell the
# three outcomes apart and it names no wrong winner.
#
# 根据传入的两个名称判定胜负：`a` 是 `human_choice`（玩家）的编号，`b` 是
# `computer_choice`（电脑）的编号。给胜方的全局变量（`HUMAN_SCORE` 或
# `COMPUTER_SCORE`）加
# 1，平局则都不变，然后打印结果。打印什么内容由你决定，只要能分清输、赢、平局，并且没有把赢家说错。
#
# Call · 调用 | `(a - b) % 5` | Effect · 效果 | Prints, say · 输出示例
# `choice_result("paper", "rock")` | 1 | `HUMAN_SCORE` +1 | `Human wins!`
# `choice_result("rock", "spock")` | 2 | `COMPUTER_SCORE` +1 | `Computer wins!`
# `choice_result("lizard", "lizard")` | 0 | none · 无 | `It's a tie!`
#
# Hint 1 · 提示 1
# Start from three_weapon_winner. What changes when there are five weapons?
# 从 three_weapon_winner 入手。手势变成五种之后，哪些地方要改？
# Hint 2 · 提示 2
# Now two of the gaps win, and two lose. Go back to question B for the brackets.
# 现在，表示获胜和落败的差值各有两个。括号该加在哪里，可以回头看看问题 B。
# Hint 3 · 提示 3
# Go back to question C: to change the scores, the function has to declare them global.
# 回头看看问题 C：要修改分数，必须先在函数里用 global 声明它们。


import lambda_arena


def choice_result(human_choice, computer_choice):
    """Score one round and print its outcome. 判定一局的胜负，计分并打印结果。"""
    # TODO: your code here. 在这里写你的代码。
    raise NotImplementedError


if __name__ == "__main__":
    from lambda_arena.__main__ import main

    raise SystemExit(main([__file__]))
