"""Model-written ways to announce a round in which the human's paper covered the computer's rock."""

import pytest

from lambda_arena.rpsls.announcements import Announcement

HUMAN_WON = [
    *("Human wins!", "You win", "YOU WON 🎉", "Player wins this round.", "You've won!"),
    *("You beat the computer", "The computer loses", "Computer lost to you", "Winner: human"),
    *("Result: you win", "paper vs rock -> You win", "You win! Score: 1-0", "Point to you"),
    *("You chose paper.\nComputer chose rock.\nYou are the winner", "You win: paper covers rock"),
    *("paper beats rock", "Rock loses to paper", "Congratulations you win", "Thinking... You win"),
    *("Computer loses! Better luck next time, computer.", "You win!\nHuman wins: 1, Ties: 0"),
    *("你赢了", "你赢了电脑", "玩家获胜", "恭喜你赢了！", "电脑输了", "电脑输给了你", "玩家 获胜"),
    *(
        "你出布 电脑出石头 你赢了",
        "本局玩家胜利",
        "胜者：玩家",
        "你战胜了电脑",
        "人类胜",
        "你赢啦～",
    ),
]
COMPUTER_WON = [
    *("Computer wins", "You lose", "You lose! Better luck next time.", "The computer beats you"),
    *("Sorry, you lost.", "CPU wins!", "The winner is the computer", "rock beats paper"),
    *("paper covers rock, so the computer wins", "Computer wins! Human: 1, Computer: 0"),
    *(
        "电脑赢了",
        "你输了",
        "很遗憾，你输了",
        "计算机获胜！",
        "电脑赢了你",
        "你输给了电脑",
        "机器人赢了",
    ),
]
UNSURE = [
    *(
        "I win",
        "我赢了",
        "I win, you lose",
        "You lose, computer!",
        "Computer, you lose",
        "1 : 0",
        "🎉",
    ),
    *(
        "Human wins: 1, Computer wins: 0",
        "Computer wins: 0",
        "Computer wins = 0",
        "Computer wins 0",
    ),
    *("Computer wins (0)", "0 computer wins", "Computer wins: False", "电脑胜：0", "电脑赢了0局"),
    *("You don't lose", "The computer didn't win", "Computer wins? No!", "电脑没赢", "你没有输"),
    *(
        "Computer wins... not!",
        "You lose nothing",
        "Next time, you lose!",
        "If you blink, you lose",
    ),
    *("You win some, you lose some", "Nobody wins", "没有人获胜", "电脑赢不了你", "Ready, draw!"),
]


def readings(words):
    said = Announcement(words, "paper", "rock")
    return {winner for winner in ("human", "computer", "nobody") if said.may_mean(winner)}


@pytest.mark.parametrize(
    ("messages", "winners"),
    [
        (HUMAN_WON, {"human"}),
        (COMPUTER_WON, {"computer"}),
        (["It's a tie!", "Tie", "平局"], {"nobody"}),
        (UNSURE, {"human", "computer", "nobody"}),
    ],
    ids=["human", "computer", "nobody", "unsure"],
)
def test_only_plain_words_name_a_winner(messages, winners):
    assert {words: readings(words) for words in messages if readings(words) != winners} == {}
