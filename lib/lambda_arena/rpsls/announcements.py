"""Read who won a round from words that a student chose, in English or Chinese.

Right work must never be misread, so only a whole, plain clause counts as naming a winner.
Anything else may mean anything.
"""

import re
from dataclasses import dataclass

LONGEST_LINE = 300  # the patterns below take far longer on a long line

# The text is put in lower case, and then capitals stand for who is meant:
# H and C for the human and the computer, X and Y for their weapons.
_COMPUTER = re.compile(
    r"(?<![a-z])(the )?(computer|cpu|ai|bot|robot|machine|pc)(?![a-z])|电脑|電腦|计算机|机器人?"
)
_HUMAN = re.compile(r"(?<![a-z])(the )?(you|human|player|user)(?![a-z])|你|您|玩家|用户|人类?")
_OPPONENT = {"H": "C", "C": "H", "X": "Y", "Y": "X"}
_WINNERS = {"H": "human", "C": "computer", "X": "human", "Y": "computer"}

_OPENING = (
    r"(?:(?:so|and|but|sorry|congratulations|congrats|haha|yay|oh no|this time"
    r"|恭喜|很?遗憾|抱歉|可惜|哈哈|所以|[本这]一?[局轮次把]) ?)*"
    r"|.*[^\x00-\x7f] "  # in Chinese, a space may part two clauses
)
_ENDING = (
    r"(?: ?(?:(?:this|the) (?:round|time|one|game)|again|with [XY]|[本这]一?[局轮次把]|[了啦]))*"
)
_WINS = (
    r"(?:has |have |'ve )?(?:wins?|won)(?: against| over)?|(?:is|are|'re) the winner"
    r"|beats?|defeats?|defeated|covers|cuts"
    r"|又?(?:[赢贏]|获胜|獲勝|胜利|胜出|胜|[获取]得了?胜利|战胜|打败|击败)了?"
)
_LOSES = r"(?:has |have |'ve )?(?:loses?|lost)(?: to)?|又?(?:[输輸]|失败|落败|败)给?了?"
_RESULT = re.compile(
    rf"(?:{_OPENING})(?P<who>[HCXY]) ?(?:(?P<wins>{_WINS})|{_LOSES})(?: ?[HCXY])?{_ENDING}"
)
_TITLE = re.compile(
    r"(?:(?:and )?(?:the )?winner is|(?:a |one )?point (?:to|for|goes to)"
    r"|(?:胜者|赢家|获胜者|胜方|获胜方)[是为]) ?(?P<who>[HCXY])"
)
_TITLE_COLON = re.compile(r"(winner)(?: is)? ?:|(胜者|赢家|胜方)[是为]? ?[:：]")
_TIE = re.compile(r"\b(?:tied?|draw)\b|平[局手]|打平")
_ONLY_A_TIE = re.compile(r"(?:it's |it is )?(?:a )?tie|(?:it's|it is) a draw|平[局手]")

# A clause, and what follows it: a question, a label ("Computer wins: 0") and a pause claim nothing.
_CLAUSE = re.compile(
    r"(?P<clause>[\w' ]+)(?P<unsure>[?？]|[:：=](?! *[XY])|[-(（\[|\t] *\d|(?:\.\.|…)[.… ]*(?=\w))?"
)
# When "I" plays too, or the computer is spoken to, "you" may be either side.
# And "next time, you lose" is about another round.
_UNREADABLE = re.compile(
    r"\bi (?:win|won|lose|lost|beat)|我(?:赢|输|获胜)|C[,，] ?H ?(?:win|lose|赢|输)"
    r"|H ?(?:win|lose|赢了|输了)[,，] ?C *(?:[!.！。]|$)"
    r"|(?:next (?:time|round)|下一?[次局轮把]|(?:\bif |如果)[\w ]*)[,，] ?[HC] ?\w"
)


@dataclass(frozen=True)
class Announcement:
    """What was printed for one round."""

    words: str
    human: str
    computer: str

    @property
    def pattern(self) -> str:
        """The words without the weapons' names, since listing those tells no outcome."""
        return self._with_weapons_as("<human's weapon>", "<computer's weapon>")

    def may_mean(self, winner: str) -> bool:
        """False only if the words plainly deny that "human", "computer" or "nobody" won."""
        lines = self._with_weapons_as("X", "Y").replace("’", "'").split("\n")
        text = "\n".join(line[-LONGEST_LINE:] for line in lines)
        text = _HUMAN.sub("H", _COMPUTER.sub("C", text))
        if _UNREADABLE.search(text) or (winner == "nobody" and _TIE.search(text)):
            return True
        text = _TITLE_COLON.sub(lambda title: "winner is " if title[1] else f"{title[2]}是", text)
        clauses = [
            " ".join(found["clause"].split())
            for found in _CLAUSE.finditer(text)
            if not found["unsure"]
        ]
        letters = {_winner_in(clause) for clause in clauses}
        # "Paper beats rock, so the computer wins" is wrong: a side outranks a weapon.
        named = {_WINNERS[letter] for letter in letters & {"H", "C"} or letters & {"X", "Y"}}
        if not named and any(map(_ONLY_A_TIE.fullmatch, clauses)):
            named = {"nobody"}
        return len(named) != 1 or winner in named

    def _with_weapons_as(self, human: str, computer: str) -> str:
        return self.words.lower().replace(self.human, human).replace(self.computer, computer)


def _winner_in(clause: str) -> str:
    if result := _RESULT.fullmatch(clause):
        return result["who"] if result["wins"] else _OPPONENT[result["who"]]
    title = _TITLE.fullmatch(clause)
    return title["who"] if title else ""
